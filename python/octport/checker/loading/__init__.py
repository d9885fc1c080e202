"""Read a port's files, load its functions, and infer the conventions that it declares.

`source_files` reads scripts and notebooks. `top_level` analyzes their statements with `symbols`,
`imports` resolves their imports, and `slicing` selects the statements that a function needs, which
`program` executes. `definitions` lists the functions. `declarations` combines the evidence about
their arguments and results from annotations, `call_sites` and `docstrings`.
"""
