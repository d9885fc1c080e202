"""Profiling of the original in Octave, for facts that cannot be inferred from its source.

probes.py inserts calls to the probes in m/, forced_calls.py overrides conditions, and
tracing.py runs the instrumented code and reads its log.
"""
