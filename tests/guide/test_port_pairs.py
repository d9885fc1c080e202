"""Loading the port pairs, and aligning their statements."""

import pytest

from octport.guide.line_alignment import align_lines
from octport.guide.port_pairs import load_port_pairs_by_subject
from octport.resources import ORIGINALS_DIRECTORY

PORT_PAIRS = [
    port_pair for port_pairs in load_port_pairs_by_subject().values() for port_pair in port_pairs
]

OCTAVE_SOURCE = """function X = halve(X)
  % Halve X.
  for i = 1:3
    X(i) = X(i) / 2;
  end
end
"""
PYTHON_SOURCE = '''import numpy as np
def halve(
    X,
):
    """Halve X."""
    X = np.array(X)  # Python only

    for i in range(3):
        X[i] = X[i] / 2
    return X
'''


def test_equivalent_lines_are_paired():
    line_numbers = [
        tuple(line and line.number for line in pair)
        for pair in align_lines(OCTAVE_SOURCE, PYTHON_SOURCE)
    ]
    assert [pair for pair in line_numbers if all(pair)] == [(1, 2), (3, 8), (4, 9)]
    assert [octave for octave, _ in line_numbers if octave] == [1, 3, 4, 5, 6]
    assert [python for _, python in line_numbers if python] == [1, 2, 6, 7, 8, 9, 10]


def test_every_original_is_in_the_guide():
    assert sorted(port_pair.name for port_pair in PORT_PAIRS) == sorted(
        path.stem for path in ORIGINALS_DIRECTORY.glob("*.m")
    )


@pytest.mark.parametrize("port_pair", PORT_PAIRS, ids=lambda port_pair: port_pair.name)
def test_every_assignment_is_paired_with_one_to_the_same_variable(port_pair):
    assert port_pair.summary and port_pair.trap and port_pair.help_paragraphs
    for octave, python in port_pair.line_pairs:
        name, operator, value = octave.text.strip().partition(" = ") if octave else ("", "", "")
        if operator and name.isidentifier() and not value.startswith("@"):
            assert python and name in python.text.partition(" = ")[0], octave.text


@pytest.mark.parametrize("port_pair", PORT_PAIRS, ids=lambda port_pair: port_pair.name)
def test_input_handling_is_unpaired_and_its_definition_is_omitted(port_pair):
    for octave, python in port_pair.line_pairs:
        if python and "_prepare_inputs" in python.text:
            assert octave is None
            assert not python.text.startswith("def ")
