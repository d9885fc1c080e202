"""computeCost and gradientDescent return the same values in Octave and in Python, to 1e-12.

To test your own port, copy this file and change the two directories and the function names.
It needs only Octave and `pip install numpy oct2py pytest`.
"""

import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

sys.path.insert(0, str(Path(__file__).parents[2] / "python" / "ports"))

from computeCost import computeCost
from gradientDescent import gradientDescent

OCTAVE_DIRECTORY = Path(__file__).parents[2] / "octave"

# oct2py starts Octave with forkpty(), which warns in a process that has threads.
pytestmark = pytest.mark.filterwarnings("ignore:.*forkpty:DeprecationWarning")

x = np.linspace(-2, 5, 97)
X = np.column_stack([np.ones(len(x)), x])
y = 4 + 1.5 * x + np.sin(30 * x)


@pytest.fixture
def octave(tmp_path, monkeypatch):
    """An Octave session whose working directory and command history are temporary."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OCTAVE_HISTFILE", str(tmp_path / "history"))
    # This import starts Octave. Unless `with` closes the session, oct2py deletes ./octave-workspace
    # when Python exits. So do not import it at module level, where pytest may only collect.
    from oct2py import octave  # noqa: PLC0415

    with octave:
        octave.settings.oned_as = "column"  # pass 1-D arrays as column vectors
        octave.addpath(str(OCTAVE_DIRECTORY))
        yield octave


def test_computeCost(octave):
    arguments = X, y, np.array([0.5, -1.25])

    octave_J = octave.computeCost(*arguments)
    J = computeCost(*arguments)

    assert_allclose(J, octave_J, rtol=1e-12, strict=True)


def test_gradientDescent(octave):
    arguments = X, y, np.zeros(2), 0.01, 1500

    octave_theta, octave_J_history = octave.gradientDescent(*arguments, nout=2)
    theta, J_history = gradientDescent(*arguments)

    # Octave returns columns and the port returns 1-D arrays. strict=True also compares the shapes.
    assert_allclose(theta, octave_theta.squeeze(axis=1), rtol=1e-12, strict=True)
    assert_allclose(J_history, octave_J_history.squeeze(axis=1), rtol=1e-12, strict=True)
