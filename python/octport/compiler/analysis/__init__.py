"""Static analyses of Octave syntax trees.

`names` collects the variables that code reads and assigns, and most other modules build on it.
`dataflow` defines the variable states that code generation tracks. `bounds`, `integer_variables`,
`loop_index_base` and `global_variables` each supply one decision to code generation.
"""
