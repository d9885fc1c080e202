"""Edits from the library's entries, so that a new entry is diagnosed without any new code.

`patterns` derives the wrong forms of each entry, `matching` matches one against the port's code,
and `proposals` replaces a match with the entry's right form.
"""

from octport.checker.diagnosis.pitfalls.proposals import propose_library_edits

__all__ = ["propose_library_edits"]
