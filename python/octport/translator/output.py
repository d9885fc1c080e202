"""Writing the generated files to the output directory: all of them, or none."""

from collections.abc import Sequence
from pathlib import Path

from octport.atomic_write import check_writable, write_backup, write_file_atomically
from octport.compiler.type_names import join_words
from octport.errors import OctportError


def reject_existing_paths(paths: Sequence[Path]) -> None:
    if existing_paths := [str(path) for path in paths if path.exists() or path.is_symlink()]:
        verb = "exist" if len(existing_paths) > 1 else "exists"
        raise OctportError(
            f"{join_words(existing_paths)} already {verb}. Nothing was written: --force overwrites"
        )


def write_output_files(
    modules: Sequence[Path], data_files: Sequence[Path], output_directory: Path, *, force: bool
) -> dict[Path, Path]:
    """Write the files. Return the backup of each existing file whose content is replaced.

    A data file that already exists with the same content is skipped.
    """
    contents = {output_directory / path.name: path.read_bytes() for path in (*modules, *data_files)}
    previous_contents = {path: path.read_bytes() for path in contents if path.is_file()}
    for path in (output_directory / data_file.name for data_file in data_files):
        if previous_contents.get(path) == contents[path]:
            del contents[path]
    if not force:
        reject_existing_paths(list(contents))
    for path in contents:
        check_writable(path)
    backups = {
        path: write_backup(path)
        for path, content in contents.items()
        if previous_contents.get(path, content) != content
    }
    written_paths: list[Path] = []
    try:
        for path, content in contents.items():
            write_file_atomically(path, content)
            written_paths.append(path)
    except BaseException:
        for path in written_paths:
            if path in previous_contents:
                write_file_atomically(path, previous_contents[path])
            else:
                path.resolve().unlink()
        raise
    return backups
