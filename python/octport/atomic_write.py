"""Writing a file atomically, and keeping a backup of one."""

import contextlib
import itertools
import os
import shutil
from pathlib import Path

from octport.errors import OctportError


def write_file_atomically(path: Path, content: bytes) -> None:
    """Replace the content of `path`, or of the file that it links to. A failure changes nothing.

    An existing file keeps its mode and, where permitted, its owner.
    """
    _write_via_temporary_file(path, content, metadata_source=path)


def write_backup(path: Path) -> Path:
    """Copy `path` to the first of NAME.bak, NAME.bak2, ... that is free or is already a copy."""
    content = path.read_bytes()
    for number in itertools.count(1):
        suffix = ".bak" if number == 1 else f".bak{number}"
        backup = path.with_name(path.name + suffix)
        if not backup.exists(follow_symlinks=False):
            _write_via_temporary_file(backup, content, metadata_source=path)
            break
        if backup.is_file(follow_symlinks=False) and backup.read_bytes() == content:
            break
    return backup


def check_writable(path: Path) -> None:
    """Raise OctportError if `path` cannot be a regular file."""
    if path.exists() and not path.is_file():
        raise OctportError(f"cannot write {path}: it is a directory or a device")
    if path.resolve().is_symlink():
        raise OctportError(f"cannot write {path}: it is a symbolic link to itself")
    if parent_file := next(filter(Path.is_file, path.parents), None):
        raise OctportError(f"cannot write {path}: {parent_file} is a file, not a directory")


def _write_via_temporary_file(path: Path, content: bytes, metadata_source: Path) -> None:
    check_writable(path)
    target = path.resolve()
    temporary = target.parent / f".octport-{os.getpid()}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("wb") as stream:
                if metadata_source.exists():
                    _copy_permissions(metadata_source, temporary)
                stream.write(content)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise OctportError(f"cannot write {path}: {error.strerror}") from error


def _copy_permissions(source: Path, target: Path) -> None:
    if hasattr(os, "chown"):
        source_stat = source.stat()
        with contextlib.suppress(PermissionError):
            os.chown(target, source_stat.st_uid, source_stat.st_gid)
    shutil.copymode(source, target)
