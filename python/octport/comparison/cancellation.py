"""The noise of an output that remains when large terms cancel, such as a height above a sphere.

Such noise exceeds the cap on operand noise, which keeps the jump at a tie from counting as noise.
Unlike that jump, it grows in proportion to the perturbation.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from octport.comparison.called_code import CalledCode
from octport.comparison.compare import NOISE_MARGIN, compute_input_scale, get_max_magnitude
from octport.comparison.deviations import (
    RESIDUE_TOLERANCE,
    Deviations,
    combine_arrays,
    compute_deviations,
    merge_deviations,
)
from octport.comparison.perturbation import (
    OPERAND_PERTURBATION,
    TERM_ERROR_RATIO,
    has_possible_residue,
)
from octport.execution.calls import Outcome, Sample
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Array, list_arrays
from octport.syntax import nodes

# The factors by which the perturbation of the operands is amplified.
_LOW_GAIN = 2**8
_HIGH_GAIN = 2**12
_PROPORTIONALITY_RTOL = 0.25
_MAX_TERM_ERROR_MULTIPLE = 16  # caps the noise, in rounding errors of the largest term


def add_cancellation_noise(
    octave_runner: OctaveRunner, code: CalledCode, results: Sequence[tuple[Sample, bool]]
) -> list[tuple[Sample, bool]]:
    """Return `results`, pairs of a sample and its stability, with the noise of cancellations.

    A term may be as large as an argument, or as a literal in `code`.
    """
    results = list(results)
    literals = [abs(node.value) for node in code.iter_nodes() if isinstance(node, nodes.Number)]
    literal_scale = get_max_magnitude(np.array(literals))
    term_errors = {}
    for index, (sample, is_stable) in enumerate(results):
        term_error = TERM_ERROR_RATIO * max(literal_scale, compute_input_scale(sample))
        exceeds_cap = NOISE_MARGIN * term_error > RESIDUE_TOLERANCE
        if is_stable and exceeds_cap and has_possible_residue(sample, literal_scale):
            term_errors[index] = term_error
    if not term_errors:
        return results

    calls = [results[index][0].call for index in term_errors]
    # The original may clamp or reject the result of one direction, so both are run.
    settings = [(1, sign * gain) for sign in (1, -1) for gain in (_LOW_GAIN, _HIGH_GAIN)]
    functions = {call.function for call in calls}
    runs = []
    for runner in OPERAND_PERTURBATION.iter_runners(octave_runner, functions, settings):
        runs.append(runner.run_calls(calls, max_terminations=1))
        if any(outcome.error and outcome.error.is_terminated for outcome in runs[-1]):
            return results
    for (index, term_error), *outcomes in zip(term_errors.items(), *runs, strict=True):
        results[index] = _evaluate_outcomes(results[index][0], outcomes, term_error)
    return results


def _evaluate_outcomes(
    sample: Sample, outcomes: Sequence[Outcome], term_error: float
) -> tuple[Sample, bool]:
    """Return `sample` with the noise in `outcomes`, and whether it is stable.

    A variation is unstable if an element is a residue whose sign decides whether it is finite.
    """

    @np.errstate(all="ignore")
    def compute_slope(low: Array, high: Array) -> Array:
        slope = high / _HIGH_GAIN
        is_proportional = np.abs(low / _LOW_GAIN / slope - 1) < _PROPORTIONALITY_RTOL
        limit = _MAX_TERM_ERROR_MULTIPLE * term_error
        return np.where(is_proportional, np.minimum(slope, limit), 0.0)

    deviations = [compute_deviations(sample.outcome, outcome) for outcome in outcomes]
    slopes: Deviations = ()
    low_deviations: Deviations = ()
    for low, high in zip(deviations[::2], deviations[1::2], strict=True):
        if low and high:
            slopes = merge_deviations(slopes, combine_arrays(compute_slope, low, high))
            low_deviations = merge_deviations(low_deviations, low)
    flips = combine_arrays(lambda slope, low: (slope > 0) & np.isinf(low), slopes, low_deviations)
    has_flip = any(array.any() for value in flips for array in list_arrays(value))
    noise = merge_deviations(sample.noise, slopes)
    return replace(sample, noise=noise), sample.is_user_supplied or not has_flip
