import pytest

from octport.errors import OctportError
from octport.execution.octave.installation import find_octave


def test_missing_octave_error_includes_the_install_command(monkeypatch):
    for name in ("OCTAVE_EXECUTABLE", "ProgramFiles", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(OctportError, match=r"(?i)install .*octave"):
        find_octave()


def test_newest_installed_version_is_chosen(tmp_path, monkeypatch):
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("ProgramFiles", str(tmp_path / "Program Files"))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    for directory in (
        "Program Files/GNU Octave/Octave-9.4.0",
        "Local/Programs/GNU Octave/Octave-10.3.0",
    ):
        executable = tmp_path / directory / "mingw64/bin/octave-cli.exe"
        executable.parent.mkdir(parents=True)
        executable.touch(mode=0o755)
    assert "Octave-10.3.0" in find_octave()[0]
