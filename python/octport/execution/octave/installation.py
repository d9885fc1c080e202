"""Locating and installing Octave. `make` runs this module to install it."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from octport.errors import OctportError

# Where installers put Octave without adding it to PATH.
_DEFAULT_INSTALL_GLOBS = {
    "ProgramFiles": "GNU Octave/Octave-*/mingw64/bin/octave-cli.exe",
    "LOCALAPPDATA": "Programs/GNU Octave/Octave-*/mingw64/bin/octave-cli.exe",
}
_INSTALL_COMMANDS = {
    "apt-get": [
        "sudo apt-get update",
        "sudo apt-get install -y --no-install-recommends octave libopenblas0",
    ],
    "dnf": ["sudo dnf install -y octave"],
    "pacman": ["sudo pacman -S --noconfirm octave"],
    "zypper": ["sudo zypper install -y octave-cli"],
    "brew": ["brew install octave"],
    "winget": ["winget install --exact --id GNU.Octave"],
}
_DEFAULT_PACKAGE_MANAGERS = {"darwin": "brew", "win32": "winget"}


def find_octave() -> list[str]:
    """Return the command that starts Octave, as an argument list."""
    if override := os.environ.get("OCTAVE_EXECUTABLE"):
        program, *options = _split_command(override)
        if executable := shutil.which(program):
            return [Path(executable).absolute().as_posix(), *options]
        raise OctportError(f"OCTAVE_EXECUTABLE is {override}, but there is no such program")
    installed_paths = [
        path
        for variable, pattern in _DEFAULT_INSTALL_GLOBS.items()
        if variable in os.environ
        for path in Path(os.environ[variable]).glob(pattern)
    ]
    installed_paths.sort(key=_parse_version, reverse=True)
    for candidate in ["octave-cli", "octave", *map(str, installed_paths)]:
        if executable := shutil.which(candidate):
            return [Path(executable).absolute().as_posix()]
    commands = "\n".join(f"    {command}" for command in _select_install_commands())
    raise OctportError(
        f"this needs Octave, which was not found. Install it with:\n{commands}\n"
        "If you have it already, set OCTAVE_EXECUTABLE to the path of octave-cli."
    )


def _split_command(command: str) -> list[str]:
    """Split `command` into a program and its options, unless all of it is a program's path."""
    if not shutil.which(command):
        with contextlib.suppress(ValueError):  # an unmatched quote
            return shlex.split(command) or [command]
    return [command]


def _parse_version(executable: Path) -> list[int]:
    """Return [10, 3, 0] for Octave-10.3.0/mingw64/bin/octave-cli.exe."""
    return [int(number) for number in re.findall(r"\d+", executable.parents[2].name)]


def _select_install_commands() -> list[str]:
    default_manager = _DEFAULT_PACKAGE_MANAGERS.get(sys.platform, "apt-get")
    return _INSTALL_COMMANDS[next(filter(shutil.which, _INSTALL_COMMANDS), default_manager)]


def ensure_octave_installed() -> None:
    try:
        find_octave()
    except OctportError:
        if os.environ.get("OCTAVE_EXECUTABLE"):
            raise
        _run_install_commands()
        find_octave()


def _run_install_commands() -> None:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for command in _select_install_commands():
        arguments = (command.removeprefix("sudo ") if is_root else command).split()
        if not shutil.which(arguments[0]):
            return
        print("Installing Octave:", *arguments, flush=True)
        if subprocess.run(arguments, check=False).returncode:
            return


if __name__ == "__main__":
    try:
        ensure_octave_installed()
    except OctportError as error:
        sys.exit(f"octport: {error}")
