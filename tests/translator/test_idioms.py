"""Each idiom is translated from one input, and must then match Octave on others."""

from pathlib import Path

import pytest

PARAGRAPHS = Path(__file__).with_name("idioms.txt").read_text().strip().split("\n\n")[1:]
BODIES = dict(paragraph.removeprefix("% ").split("\n", 1) for paragraph in PARAGRAPHS)
INPUTS = [
    # All values are integral and every label is repeated. Neither is true of the second input.
    "[1 -2; 3 4; -5 6; 7 1; 2 2; 0 3], [4 1; 2 5], [3; -1; 2; 4; -2; 1], [2 -3],"
    " [1; 2; 3; 1; 2; 3], 2, 3, 'Hello, world', @(t) t.^2 + 1",
    "[0.5 -2 1; 3 4.5 -1; -5 0.25 2; 1.5 1 -3], [4 1 0.5; 2 5 1; -1 0 3], [-0.5; 2.5; 1.25; -3],"
    " [-1.5 0.5 2], [2; 1; 2; 3], 2.5, 4, 'to be or not', @(t) cos(t) - t",
]


@pytest.fixture(scope="module")
def idioms(compile_batch):
    return compile_batch(BODIES, "A, S, v, r, labels, x, n, s, f", INPUTS)


def test_every_idiom_is_translated(idioms):
    assert idioms.compiled.untranslated == []


def test_generated_code_matches_snapshot(idioms, assert_snapshot):
    assert_snapshot("idioms", idioms.compiled.modules)


@pytest.mark.parametrize("name", BODIES)
def test_idiom_matches_octave(idioms, name):
    assert idioms.find_differences(name) == []
