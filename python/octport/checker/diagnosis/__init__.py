"""Diagnosis of a failing port: the faulty line, the cause and a validated fix.

`diagnose_port` is the entry point. Its stages, in order:

trace_cache    traces both languages on one input, and runs the port through `runner`
localization/  aligns the traces and ranks the suspect lines
causes/        propose `edits` to each suspect line
pitfalls/      proposes more from the library's entries
repair/        orders the edits and validates them on a copy of the port
reporting/     builds and formats the `Diagnosis`

A cause inspects a statement through `context` and `python_syntax`, reads its values through
`statement_trace`, and changes it through `source_editor`. `octave_rewrites` and
`expression_templates` derive edits from the original. `scoring` holds the tuned constants.
"""

from octport.checker.diagnosis.diagnose import diagnose_port
from octport.checker.diagnosis.result import Diagnosis

__all__ = ["Diagnosis", "diagnose_port"]
