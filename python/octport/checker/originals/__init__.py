"""The Octave side of a check: its functions and their samples, from Octave or a recording.

A `reference.Reference` is built in a pipeline. All stages but the first run on demand.

discover    `discovery` finds each `function_file.FunctionFile` and selects its example
capture     `examples` turns the example into calls
vary, run   `octave_reference` varies the calls and runs them, which gives the samples

`recorded_reference` stores and loads the samples, and `bundled` looks up octport's own originals.
`indexes`, `sign_ambiguity` and `solvers` find where a port's outputs may differ from Octave's.
"""
