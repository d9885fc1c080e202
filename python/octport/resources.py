"""The directories of the bundled originals, ports and fixtures."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).resolve().parent
# A wheel has copies inside the package. A checkout uses the repository's directories.
_IS_WHEEL_INSTALL = (_PACKAGE_DIRECTORY / "ports").is_dir()
_ROOT_DIRECTORY = _PACKAGE_DIRECTORY if _IS_WHEEL_INSTALL else _PACKAGE_DIRECTORY.parents[1]

ORIGINALS_DIRECTORY = _ROOT_DIRECTORY / "octave"
PORTS_DIRECTORY = (_PACKAGE_DIRECTORY if _IS_WHEEL_INSTALL else _PACKAGE_DIRECTORY.parent) / "ports"
DATA_DIRECTORY = _ROOT_DIRECTORY / "fixtures" / "data"
RECORDINGS_DIRECTORY = _ROOT_DIRECTORY / "fixtures" / "recordings"
