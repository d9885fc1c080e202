import os
import stat

import pytest

from octport.atomic_write import write_backup, write_file_atomically
from octport.errors import OctportError


def test_write_creates_parent_directories_and_leaves_no_temporary_file(tmp_path):
    file = tmp_path / "new" / "page.html"
    for content in (b"first", b"second"):
        write_file_atomically(file, content)
    assert [entry.read_bytes() for entry in file.parent.iterdir()] == [b"second"]


@pytest.mark.parametrize(
    ("name", "message"), [(".", "is a directory"), ("existing/page", "is a file")]
)
def test_conflicting_path_is_reported_and_not_modified(tmp_path, name, message):
    (tmp_path / "existing").write_text("old")
    with pytest.raises(OctportError, match=message):
        write_file_atomically(tmp_path / name, b"new")
    assert (tmp_path / "existing").read_text() == "old"


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")
def test_symlink_and_mode_are_preserved(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    backup = write_backup(link)
    write_file_atomically(link, b"new")
    assert (link.is_symlink(), target.read_text(), backup.read_text()) == (True, "new", "old")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (target, backup)] == [0o600, 0o600]
