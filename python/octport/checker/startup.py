"""Start the child processes before the checker's modules are imported, so that the two overlap."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from octport import resources
from octport.errors import OctportError
from octport.execution.octave.session import get_session


def start_processes(
    first_path: Path, start_worker: Callable[[], object], *, has_example_code: bool
) -> None:
    """Start Octave if checking `first_path` will run it, and the worker if a core is left.

    Without a core, the worker would delay the imports, so the caller starts it after them.
    The prediction affects only speed: the first batch starts Octave too, and reports its errors.
    """
    process_count = 1
    with contextlib.suppress(OctportError, OSError):
        if any(has_example_code or not _is_bundled(path) for path in _list_originals(first_path)):
            get_session().start()
            process_count += 1
    if process_count < (os.process_cpu_count() or 1):
        start_worker()


def _list_originals(path: Path) -> list[Path]:
    """Return the .m files that `path` names as an original or as a port."""
    if path.is_dir():
        return list(path.glob("*.m"))
    if path.suffix in (".m", ".py", ".ipynb") and path.with_suffix(".m").is_file():
        return [path.with_suffix(".m")]
    return []


def _is_bundled(path: Path) -> bool:
    """Return whether `path` is a copy of a bundled original, which has a recording."""
    bundled_path = resources.ORIGINALS_DIRECTORY / path.name
    return (
        bundled_path.is_file()
        and path.read_bytes().splitlines() == bundled_path.read_bytes().splitlines()
    )
