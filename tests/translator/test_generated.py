"""Differential test: generated programs, translated from one input and compared on three.

Compiling is slow, so the programs of all seeds are compiled as one batch. Only a program that
fails there is generated again and compiled on its own, so that Hypothesis can shrink it.
"""

import os
import runpy
import warnings
from pathlib import Path

import hypothesis
import pytest

GENERATOR = runpy.run_path(str(Path(__file__).with_name("programs.py")))
# For a longer search: OCTPORT_SEEDS=100:600 pytest tests/translator/test_generated.py
SEEDS = range(*map(int, os.environ.get("OCTPORT_SEEDS", "0:100").split(":")))
INPUTS = [
    # Square, integral and positive: properties that the translation must not depend on.
    "[1 2 3; 4 5 6; 7 8 10], [2 1 1; 3 2 5; 1 4 4], [1; 3; 2], [2 5 1], 2, 2",
    "[1.5 -2 0; -0.5 2.5 3; 4 -1 -1; 0.25 2 2; -3 1 0], [1 -2 2; 0 0.5 3; -4 1 1; 2 2 -2.5; 1 1 0],"
    " [-1; 2.5; 0; 2.5; -3], [0.5 -1.5 3], -1.5, 3",
    "[0 -1 5 2.5; 3 -3 1 -0.75; 2 2 -6 1], [0 1 -5 1; 3.5 2 1 -1; -2 2 0 7], [3; -0.5; 1],"
    " [-2 0 4.5 1], 0.25, 2",
]


def run_property(seed, check_program):
    """Call `check_program` on the program of `seed`, and shrink the program if that raises."""

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=2,  # Hypothesis always starts with the simplest program
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
    )
    @hypothesis.given(GENERATOR["programs"]())
    def run_check(program):
        check_program(program)

    run_check()


def generate_program(seed):
    examples = []
    run_property(seed, examples.append)
    return examples[-1]


@pytest.fixture(scope="module")
def programs():
    # Hypothesis parses all loaded modules, including those that test_deprecations.py corrupts.
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        return {f"program{seed}": generate_program(seed) for seed in SEEDS}


@pytest.fixture(scope="module")
def batch(compile_batch, programs):
    return compile_batch(programs, GENERATOR["PARAMETERS"], INPUTS)


@pytest.mark.parametrize("seed", SEEDS)
def test_program_matches_octave(batch, compile_batch, programs, seed):
    def check_program(program):
        single_batch = compile_batch({"program": program}, GENERATOR["PARAMETERS"], INPUTS)
        assert single_batch.find_differences("program") == [], program

    name = f"program{seed}"
    differences = batch.find_differences(name)
    if differences:
        run_property(seed, check_program)
    assert differences == [], programs[name]


def test_every_seed_generates_a_different_program(programs):
    assert len(set(programs.values())) == len(SEEDS)
