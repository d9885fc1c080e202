"""Fixtures: an oct2py session with octave/ on its path, the ports, and the data sets."""

import os
import shlex
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from octport import resources
from octport.execution.octave.installation import find_octave
from octport.execution.octave.runner import OctaveRunner
from octport.execution.python.loader import load_bundled_port

from .comparison import FILES, OUTPUT_NAMES


def pytest_generate_tests(metafunc):
    """Parametrize `port_name` over the functions in octave/, and `file_stem` over all its files."""
    for argument, names in (("port_name", OUTPUT_NAMES), ("file_stem", FILES)):
        if argument in metafunc.fixturenames:
            metafunc.parametrize(argument, list(names))


def set_octave_environment(monkeypatch):
    """Set the environment variables that make oct2py start the same Octave as octport."""
    executable, *options = find_octave()
    path = Path(executable)
    prefix = path.resolve().parents[1]
    if (prefix / "conda-meta").is_dir():  # required unless the conda environment is activated
        monkeypatch.setenv("OCTAVE_HOME", str(prefix))
    if " " in executable:  # on Windows, oct2py cannot start a quoted path
        monkeypatch.setenv("PATH", str(path.parent), prepend=os.pathsep)
        executable = path.name
    command = shlex.join([executable, *options, "--norc", "--no-history", "--no-window-system"])
    monkeypatch.setenv("OCTAVE_EXECUTABLE", command)
    monkeypatch.setenv("OCT2PY_LOAD_OCTAVERC", "false")
    monkeypatch.setenv("TERM", "dumb")  # oct2py sets TERM and does not restore it


@pytest.fixture(autouse=True)
def octave_environment(monkeypatch):
    """For tests that start their own session, such as those in test_gradient_descent.py."""
    set_octave_environment(monkeypatch)


@pytest.fixture(scope="session")
def octave(tmp_path_factory):
    """An oct2py session that receives 1-D arrays as columns and returns 2-D arrays."""
    with pytest.MonkeyPatch.context() as monkeypatch, warnings.catch_warnings():
        set_octave_environment(monkeypatch)
        monkeypatch.chdir(tmp_path_factory.mktemp("octave"))
        warnings.filterwarnings("ignore", ".*forkpty", DeprecationWarning)
        import oct2py  # noqa: PLC0415 # the import starts the default session

        oct2py.octave.exit()  # an open session deletes ./octave-workspace when Python exits
        session = oct2py.Oct2Py(oned_as="column", keep_matlab_shapes=True, timeout=60)
    with session:
        session.addpath(str(resources.ORIGINALS_DIRECTORY))
        yield session


@pytest.fixture(scope="session")
def ports():
    """`ports.NAME` is the function in python/ports/NAME.py."""
    return SimpleNamespace(**{name: load_bundled_port(name) for name in OUTPUT_NAMES})


@pytest.fixture(scope="session")
def octave_runner():
    """octport's own runner, for the tests of `%!demo` and `%!test` blocks."""
    return OctaveRunner(resources.ORIGINALS_DIRECTORY, timeout=60)


@pytest.fixture(scope="session")
def load_data_set():
    def read_data_set(name):
        """Return X, with its column of ones, and y from the data set `name`."""
        data = np.loadtxt(resources.DATA_DIRECTORY / f"{name}.csv", delimiter=",", ndmin=2)
        return np.column_stack([np.ones(len(data)), data[:, :-1]]), data[:, -1]

    return read_data_set
