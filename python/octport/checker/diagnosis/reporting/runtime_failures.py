"""Classification of ports that return no result, for reasons unrelated to Octave's semantics."""

import re
from collections.abc import Mapping, Set
from pathlib import Path

from octport.checker.failure import FailingPort
from octport.execution.calls import Failure, FailureKind
from octport.execution.python.error_classification import find_undefined_name

_SYNTAX_ERRORS = {"SyntaxError", "IndentationError", "TabError"}
_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
# Each cause, with the failure kinds and exception names that identify it, and its headline.
RUNTIME_FAILURES: dict[str, tuple[Set[FailureKind | str], str]] = {
    "syntax-error": (_SYNTAX_ERRORS, "Python can't read this line"),
    "missing-name": (
        {"NameError", "UnboundLocalError", *_IMPORT_ERRORS},
        "your port uses a name that Python can't find",
    ),
    "exit": ({FailureKind.EXIT}, "your port ends the program instead of returning"),
    "waits-for-input": ({FailureKind.INPUT, "BdbQuit"}, "your port waits for someone to type"),
    "out-of-memory": ({FailureKind.MEMORY, "MemoryError"}, "your port runs out of memory"),
    "crash": ({FailureKind.CRASH}, "Python itself crashes while it runs your port"),
    "endless-loop": ({FailureKind.TIMEOUT, "RecursionError"}, "your port doesn't finish"),
}
_SELF_EXPLANATORY_ERRORS: Set[FailureKind | str] = {
    *_SYNTAX_ERRORS,
    *_IMPORT_ERRORS,
    "BdbQuit",
    FailureKind.EXIT,
    FailureKind.INPUT,
    FailureKind.CRASH,
}
_MODULE_NAMES = {"np", "numpy", "math", "scipy"}
_OCTAVE_SYNTAX_HINTS = [
    (r"\.\^", "Octave's .^ is ** in Python."),
    (r"[\w)\]]\s*\.[*/]", "Octave's .* and ./ are plain * and / in Python."),
    (r"^[^'\"]*[\w)\]]'", "Octave's ' is .T in Python."),
    (r"\\\s*\w", "Octave's \\ is np.linalg.solve or np.linalg.lstsq."),
    (
        r"\blambda\b(?![^=()]*:)",
        "lambda is a reserved word in Python, so call the variable lambda_.",
    ),
    (r"~=", "Octave's ~= is != in Python."),
    (r"&&|\|\|", "Octave's && and || are `and` and `or` in Python."),
    (r"^\s*elseif\b", "Octave's elseif is elif in Python."),
    (r"^\s*%", "A comment starts with # in Python."),
    (r"\+\+\s*;?$", "Python has no ++, so write += 1."),
    (r"^\s*for \w+\s*=", "A loop is written `for i in range(n):` in Python."),
]


def get_counterexample_error(failing_port: FailingPort) -> Failure | None:
    return failing_port.counterexample.fault.error if failing_port.counterexample.fault else None


def should_skip_repair(error: Failure | None) -> bool:
    """Return whether `error` is self-explanatory, so that an edit could only hide it."""
    if error is None:
        return False
    return (
        _is_one_of(error, _SELF_EXPLANATORY_ERRORS) or find_undefined_name(error) in _MODULE_NAMES
    )


def classify_runtime_failure(error: Failure) -> tuple[str, str] | None:
    """Return the cause and headline for `error`, or None if it is not in `RUNTIME_FAILURES`."""
    for cause, (identifiers, headline) in RUNTIME_FAILURES.items():
        if _is_one_of(error, identifiers):
            return cause, headline
    return None


def _is_one_of(error: Failure, identifiers: Set[FailureKind | str]) -> bool:
    return error.kind in identifiers or error.exception_name in identifiers


def get_error_hint(error: Failure | None, source_texts: Mapping[Path, str]) -> str:
    """Return advice specific to `error`, which replaces the cause's lesson, or ""."""
    if find_undefined_name(error) in ("np", "numpy"):
        return "Put `import numpy as np` at the top of the file."
    if error and error.exception_name == "SyntaxError":
        line = "".join(
            source_texts.get(Path(error.file), "").split("\n")[error.line - 1 : error.line]
        )
        return " ".join(hint for pattern, hint in _OCTAVE_SYNTAX_HINTS if re.search(pattern, line))
    return ""
