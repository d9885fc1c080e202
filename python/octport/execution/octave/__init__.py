"""Running, capturing and tracing calls in an Octave child process.

`runner` is the interface, on which `call_capture` and `tracer` build. It writes each batch of jobs
with `staging`, `mat_codec` and `mat_format`, and runs it in an idle `session`. Each session owns
one `process`, whose executable `installation` finds. That process runs the request loop in
m/wrapper, and `stubs` and m/stubs replace its interactive functions.
"""
