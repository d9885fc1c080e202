"""Loading, calling and tracing Python code, in this process or in a worker.

`loader` imports a port, `handles` converts its arguments, and `runner` calls it, in a `worker` if
it is the user's. `error_classification` interprets its exceptions. `tracer` builds a trace from the
events of `monitoring`, using `statements` and `operands`.
"""
