"""Octave code and its NumPy equivalents, which the guide shows and the compiler emits.

entries.py loads builtins/ and idioms/, whose code uses the variables of pattern_variables.py.
rules.py parses builtins/ as rewrite rules. lessons.py explains each cause that the checker
reports, and expected_outputs.py loads the stored outputs of entries that show a mistake.
"""

from octport.library.entries import Entry, load_all_entries
from octport.library.lessons import Lesson, get_lesson, load_lessons

__all__ = ["Entry", "Lesson", "get_lesson", "load_all_entries", "load_lessons"]
