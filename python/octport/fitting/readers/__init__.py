"""Reading a data file as a stream of row batches. By default, the last column is y.

`dispatch` selects a reader: `mat_file` or `octave_text`, which share `variables`, or `delimited`,
which also reads the text that `workbook` extracts from a sheet. Each returns the `DataSource` of
`stream`, with the columns that `columns` and `row_numbers` select.

`delimited` infers the `dialect`, the `number_format` and the `header` from the first lines, and
`chunks` parses the rest in parallel. `first_row`, `multiline`, `thousands` and `totals` handle rows
that would otherwise be misread.
"""
