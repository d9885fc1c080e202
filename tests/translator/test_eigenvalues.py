"""NumPy's `eig` and `eigvals` are always complex. Octave's `eig` is real where it can be."""

import numpy as np
import pytest

from octport.execution.python.loader import load_port

CALL = "f([4 1; 2 3])"


@pytest.mark.parametrize("statement", ["d = eig(A);", "[V, D] = eig(A); d = diag(D);"])
def test_real_eigenvalues_work_in_real_functions(statement, translate):
    source = f"function y = f(A)\n  {statement}\n  y = sort(floor(d + 0.25));\nend\n"
    translation = translate(CALL, f=source)
    assert translation.verified, str(translation)


def test_small_imaginary_parts_are_kept(translate):
    translation = translate(CALL, f="function d = f(A)\n  d = eig(A);\nend\n")
    eigenvalues = load_port(translation.files[0]).f(np.array([[0, -1e-20], [1e-20, 0]]))
    np.testing.assert_allclose(np.sort(eigenvalues.imag), [-1e-20, 1e-20])
