import pytest

from octport.execution.octave.runner import OctaveRunner


@pytest.fixture
def original(tmp_path):
    """Return a factory for an `OctaveRunner`, in a directory with a non-ASCII, spaced name."""

    def make_runner(timeout=10, **functions):
        directory = tmp_path / "Übung 1"
        directory.mkdir(exist_ok=True)
        for name, source in functions.items():
            (directory / f"{name}.m").write_text(source, encoding="utf-8")
        return OctaveRunner(directory, timeout=timeout)

    return make_runner
