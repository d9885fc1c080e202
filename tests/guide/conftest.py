import pytest

from octport.cli.main import main


@pytest.fixture(scope="session")
def page_path(tmp_path_factory):
    """The path of the HTML guide, generated with Octave unavailable."""
    path = tmp_path_factory.mktemp("guide") / "Übung 1" / "guide.html"
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("PATH", "")
        monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
        assert main(["guide", "--html", str(path)]) == 0
    return path
