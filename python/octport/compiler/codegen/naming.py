"""Map Octave identifiers to Python identifiers, renaming only those that would conflict."""

import keyword
from collections.abc import Container

IMPORTS_BY_NAME = {
    "np": "import numpy as np",
    "plt": "import matplotlib.pyplot as plt",
    "Path": "from pathlib import Path",
    "Callable": "from collections.abc import Callable",
    **{name: f"import {name}" for name in ("itertools", "math", "re", "sys", "warnings")},
    "perf_counter": "from time import perf_counter",
}
# The builtins and modules that generated code refers to, besides those in IMPORTS_BY_NAME.
_NAMES_USED_BY_GENERATED_CODE = """
abs all any bool callable chr complex dict enumerate float format int isinstance len list map max
input min next ord print range set sorted str sum zip scipy
Exception ValueError NotImplementedError
"""
_RESERVED_NAMES = {*keyword.kwlist, *IMPORTS_BY_NAME, *_NAMES_USED_BY_GENERATED_CODE.split()}


def to_python_name(
    name: str, used_names: Container[str] = (), *, has_conflict: bool = False
) -> str:
    """Return `name`, with underscores appended if it is reserved or `has_conflict` is true.

    For example, `lambda` becomes `lambda_`, or `lambda__` if `lambda_` is in `used_names`.
    """
    if name not in _RESERVED_NAMES and not has_conflict:
        return name
    return make_unique_name(f"{name}_", used_names)


def escape_keyword(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def make_unique_name(preferred_name: str, used_names: Container[str]) -> str:
    while preferred_name in used_names or preferred_name in _RESERVED_NAMES:
        preferred_name += "_"
    return preferred_name
