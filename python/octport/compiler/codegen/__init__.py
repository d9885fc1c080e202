"""Generate Python source from Octave syntax trees, inferring types in the same traversal.

`dispatch` declares the generic functions that compile a node. Their handlers are grouped by
construct: expressions in `literals`, `operators`, `ranges`, `indexing`, `subscripts` and `handles`;
assignment targets in `assignment` and `indexed_assignment`; statements in `statements`, `branches`,
`loops` and `declarations`. `algebra`, `arithmetic`, `arguments`, `conversions`, `deletion`,
`growth`, `integers`, `maps` and `naming` support them.

Every handler takes a `FunctionBuilder`, the state of one pass over one function, and returns the
objects defined in `python_expressions` and `python_statements`. `blocks` and `functions` compile
whole bodies into the specializations held by `program`, and `modules` renders those as text.
"""
