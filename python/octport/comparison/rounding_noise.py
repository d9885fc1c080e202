"""`measure_noise`: how far rounding and solvers can move each output element of a call."""

from collections.abc import Sequence, Set
from dataclasses import replace

from octport.comparison.argument_perturbation import PerturbedOutcome, run_perturbed_calls
from octport.comparison.called_code import CalledCode
from octport.comparison.cancellation import add_cancellation_noise
from octport.comparison.deviations import compute_deviations, has_discontinuity, merge_deviations
from octport.comparison.perturbation import (
    OPERAND_PERTURBATION,
    add_source_noise,
    build_solver_perturbation,
    has_possible_residue,
)
from octport.comparison.printed_text import find_unstable_line_patterns
from octport.comparison.solvers import find_solvers
from octport.execution.calls import Sample
from octport.execution.octave.runner import OctaveRunner
from octport.syntax import nodes

_FACTORIZATIONS = frozenset("chol det eig fft inv null orth pinv polyfit qr rank roots svd".split())


def measure_noise(
    octave_runner: OctaveRunner,
    samples: Sequence[Sample],
    *,
    rounds: range = range(1),
    excluded_solvers: Set[str] = frozenset(),
) -> list[tuple[Sample, bool]]:
    """Return each sample with its noise, and whether its outputs are stable under perturbation.

    Round 0 perturbs the arguments, the operands of a call that may have a rounding residue, and
    the solution of each solver but the `excluded_solvers`. Later `rounds` only try other
    perturbations of the arguments, and add to a sample's noise. An error has no noise.
    """
    successful = [sample for sample in samples if not sample.outcome.error]
    code = _parse_called_code(octave_runner, successful)
    outcomes = run_perturbed_calls(octave_runner, code, successful, rounds)
    results = _add_argument_noise(code, successful, outcomes)
    if 0 in rounds:
        measured = [sample for sample, _ in results]
        measured = add_source_noise(
            octave_runner, OPERAND_PERTURBATION, measured, has_possible_residue
        )
        if solvers := find_solvers(code) - excluded_solvers:
            measured = add_source_noise(octave_runner, build_solver_perturbation(solvers), measured)
        stabilities = (is_stable for _, is_stable in results)
        results = add_cancellation_noise(
            octave_runner, code, list(zip(measured, stabilities, strict=True))
        )
    pairs = iter(results)
    return [(sample, True) if sample.outcome.error else next(pairs) for sample in samples]


def find_unstable_lines(octave_runner: OctaveRunner, sample: Sample, rounds: range) -> set[str]:
    """Return the patterns of the printed lines that change while the outputs stay continuous."""
    code = _parse_called_code(octave_runner, [sample])
    (outcomes,) = run_perturbed_calls(octave_runner, code, [sample], rounds)
    return {
        pattern
        for outcome, _ in outcomes
        if not has_discontinuity(sample.outcome, compute_deviations(sample.outcome, outcome))
        for pattern in find_unstable_line_patterns(
            sample.outcome.printed_text, outcome.printed_text
        )
    }


def _parse_called_code(octave_runner: OctaveRunner, samples: Sequence[Sample]) -> CalledCode:
    functions = {sample.call.function for sample in samples}
    return CalledCode.parse(octave_runner.read_sources(functions), functions)


def _add_argument_noise(
    code: CalledCode,
    samples: Sequence[Sample],
    outcomes_by_sample: Sequence[Sequence[PerturbedOutcome]],
) -> list[tuple[Sample, bool]]:
    uses_factorization = _uses_factorization(code)
    results = [
        _evaluate_outcomes(sample, outcomes, uses_factorization)
        for sample, outcomes in zip(samples, outcomes_by_sample, strict=True)
    ]
    # If every input has a tie, the ties are by design, as in a logical mask.
    are_ties_rounded = _sums_roots(code) and not all(has_tie for _, _, has_tie in results)
    return [
        (sample, is_stable and not (has_tie and are_ties_rounded))
        for sample, is_stable, has_tie in results
    ]


def _evaluate_outcomes(
    sample: Sample, outcomes: Sequence[PerturbedOutcome], uses_factorization: bool
) -> tuple[Sample, bool, bool]:
    """Return `sample` with the noise in `outcomes`, whether it is stable, and whether it has a tie.

    A tie is a discontinuity that only a perturbation of exact numbers causes. A port must resolve
    it as Octave does, so it is not noise.
    """
    runs = []
    for outcome, includes_exact in outcomes:
        if not outcome.error:  # the original may reject a perturbed input, which shows nothing
            deviations = compute_deviations(sample.outcome, outcome)
            runs.append((deviations, includes_exact, has_discontinuity(sample.outcome, deviations)))
    ties = [is_discontinuous for _, includes_exact, is_discontinuous in runs if includes_exact]
    # Unlike a tie, a singular matrix or a repeated eigenvalue shows in both directions.
    # A residue of a few bits can repeat in one, which is suspected where a property is dropped.
    is_singular = uses_factorization and any(ties) and (all(ties) or bool(sample.dropped_property))
    noise, is_stable = sample.noise, True
    for deviations, includes_exact, is_discontinuous in runs:
        if is_singular or not (includes_exact and is_discontinuous):
            noise = merge_deviations(noise, deviations)
            is_stable &= not is_discontinuous
    return replace(sample, noise=noise), is_stable, any(ties)


def _uses_factorization(code: CalledCode) -> bool:
    return bool(code.builtin_names & _FACTORIZATIONS) or any(
        isinstance(node, nodes.Binary) and node.op == "\\" for node in code.iter_nodes()
    )


def _sums_roots(code: CalledCode) -> bool:
    """Return whether `code` has a norm or a sum of roots, whose rounding depends on the order."""
    for node in code.iter_nodes():
        match node:
            case (
                nodes.Binary("+", _, nodes.Index(nodes.Name("sqrt")))
                | nodes.Assign(_, nodes.Index(nodes.Name("sqrt")), "+=")
                | nodes.Index(nodes.Name("sum"), (nodes.Index(nodes.Name("sqrt")), *_))
            ) if "sqrt" in code.builtin_names:
                return True
    return "norm" in code.builtin_names
