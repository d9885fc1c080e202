"""Rerunning Octave code with its operands, or its solvers' solutions, perturbed in the source.

An element that results from the cancellation of larger terms carries their rounding error, whereas
an element that is merely small does not. Perturbing the terms distinguishes the two cases, even
where a perturbation of the arguments does not reach the terms.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from octport.comparison.called_code import iter_calls
from octport.comparison.compare import (
    ANY_ORDER_RTOL,
    NOISE_MARGIN,
    compute_input_scale,
    compute_tolerances,
    get_max_magnitude,
)
from octport.comparison.deviations import (
    RESIDUE_TOLERANCE,
    Deviations,
    combine_arrays,
    compute_deviations,
    compute_discontinuity_threshold,
    merge_deviations,
)
from octport.comparison.solvers import SOLVERS
from octport.execution.calls import Outcome, Sample
from octport.execution.octave.instrumentation import (
    InstrumentationRule,
    Replacement,
    Wrapper,
    instrument_runner,
    instrument_text,
    read_support_files,
)
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Array, Value, list_arrays
from octport.syntax import nodes, walk_tree

# Each is the number of a draw, and the gain by which `octport_perturb` multiplies its change.
_DEFAULT_SETTINGS = ((1, 1), (2, 1), (3, 1))
_SUPPORT_DIRECTORY = Path(__file__).parent / "m" / "perturbation"
# The rounding error of a term, as a fraction of its magnitude.
TERM_ERROR_RATIO = 4 * np.finfo(float).eps
_LINEAR_ALGEBRA_FUNCTIONS = frozenset(
    "chol det eig expm fft ifft inv lu null orth pinv polyfit qr roots svd".split()
)
_PERTURBABLE_NODES = (
    nodes.Binary,
    nodes.Unary,
    nodes.Index,
    nodes.Name,
    nodes.Field,
    nodes.Range,
    nodes.Number,
)
_SOLVER_WRAPPER_TEMPLATE = """function varargout = octport_{name}(varargin)
  solver = struct('name', '{name}', 'option', '{solver.option}', 'default', {solver.default}, ...
    'get_accuracy', @(tolerance) max({solver.factor} * tolerance ^ {solver.power}, {solver.floor}));
  [varargout{{1:max(nargout, 1)}}] = octport_perturb_{solver.solution}(solver, varargin{{:}});
end
"""


@dataclass(frozen=True)
class SourcePerturbation:
    rule: InstrumentationRule
    to_noise: Callable[[Array, Array], Array]  # takes an output and its deviation
    support_files: Mapping[str, str] = field(default_factory=dict)

    def iter_runners(
        self,
        octave_runner: OctaveRunner,
        code: Iterable[str],
        settings: Iterable[tuple[int, int]] = _DEFAULT_SETTINGS,
    ) -> Iterator[OctaveRunner]:
        """Yield a runner for each draw, in which the sources that `code` may call are perturbed."""
        support_files = {**read_support_files(_SUPPORT_DIRECTORY), **self.support_files}
        runner = instrument_runner(octave_runner, code, self.rule, support_files)
        for draw, gain in settings:
            setting_files = {
                f"{name}.m": f"function value = {name}()\nvalue = {value};\nend\n"
                for name, value in (("octport_draw", draw), ("octport_gain", gain))
            }
            yield replace(runner, sources={**runner.sources, **setting_files})

    def merge_noise(self, noise: Deviations, before: Outcome, after: Outcome) -> Deviations:
        if (deviations := compute_deviations(before, after)) is None:
            return noise
        return merge_deviations(noise, combine_arrays(self.to_noise, before.outputs, deviations))


def add_source_noise(
    octave_runner: OctaveRunner,
    perturbation: SourcePerturbation,
    samples: Sequence[Sample],
    is_selected: Callable[[Sample], bool] = lambda _: True,
) -> list[Sample]:
    """Return `samples`, with the noise that `perturbation` reveals added to the selected ones."""
    samples = list(samples)
    calls = {index: sample.call for index, sample in enumerate(samples) if is_selected(sample)}
    if not calls:
        return samples
    for runner in perturbation.iter_runners(
        octave_runner, {call.function for call in calls.values()}
    ):
        outcomes = runner.run_calls(list(calls.values()), max_terminations=1)
        for index, outcome in zip(calls, outcomes, strict=True):
            sample = samples[index]
            noise = perturbation.merge_noise(sample.noise, sample.outcome, outcome)
            samples[index] = replace(sample, noise=noise)
        if any(outcome.error and outcome.error.is_terminated for outcome in outcomes):
            break
    return samples


def measure_script_noise(
    octave_runner: OctaveRunner,
    script: str,
    variables: Mapping[str, Value],
    solvers: Set[str] = frozenset(),
) -> dict[str, Value]:
    """Return the noise of each of the `variables` that `script` assigns, given its `solvers`."""
    perturbations = [OPERAND_PERTURBATION]
    if solvers:
        perturbations.append(build_solver_perturbation(solvers))
    noise: dict[str, Deviations] = {}
    for perturbation in perturbations:
        perturbed_script = instrument_text("", script, perturbation.rule)
        for runner in perturbation.iter_runners(octave_runner, [script]):
            (outcome,) = runner.run_scripts([perturbed_script])
            if outcome.error:
                break
            for name in variables.keys() & outcome.variables.keys():
                before, after = Outcome((variables[name],)), Outcome((outcome.variables[name],))
                noise[name] = perturbation.merge_noise(noise.get(name, ()), before, after)
    return {name: values[0] for name, values in noise.items() if values}


def has_possible_residue(sample: Sample, literal_scale: float = 1.0) -> bool:
    """Return whether some element's tolerance is below the rounding error of a possible term.

    A term may be as large as an argument, another element of the array, 1, or `literal_scale`.
    """
    scale = compute_input_scale(sample)
    arrays = [array for output in sample.outcome.outputs for array in list_arrays(output)]
    noise = (array for value in sample.noise for array in list_arrays(value))
    for array in arrays:
        array_noise = next(noise, None)
        if array.dtype.kind in "fc" and array.size:
            tolerances = compute_tolerances(array, array_noise, ANY_ORDER_RTOL, max(scale, 1))
            term_error = TERM_ERROR_RATIO * max(scale, get_max_magnitude(array), 1, literal_scale)
            if (np.isfinite(array) & (tolerances < term_error)).any():
                return True
    return False


def build_solver_perturbation(solvers: Set[str]) -> SourcePerturbation:
    """Return the perturbation of each solver's solution by the error that its tolerance allows."""

    def redirect_calls(_: str, file: nodes.File) -> Iterator[Replacement]:
        for name, call in iter_calls(file):
            if name in solvers:
                yield Replacement(call.base.span.start, call.base.span.start, "octport_")

    wrappers = {
        f"octport_{name}.m": _SOLVER_WRAPPER_TEMPLATE.format(name=name, solver=SOLVERS[name])
        for name in solvers
    }
    # The deviation is already a bound, so cancel the margin that the comparison applies.
    return SourcePerturbation(
        redirect_calls, lambda _, deviation: deviation / NOISE_MARGIN, wrappers
    )


def _wrap_operands(_: str, file: nodes.File) -> Iterator[Wrapper]:
    """Perturb each assigned value, each term of a sum or product, and each factorised matrix."""
    factorizations = {
        call.span for name, call in iter_calls(file) if name in _LINEAR_ALGEBRA_FUNCTIONS
    }
    for node in walk_tree(file):
        operands: Sequence[nodes.Expression] = ()
        includes_integers = False
        match node:
            case nodes.Assign((_,), value):
                operands = [value]
            case nodes.Binary("+" | "-" | "*", left, right):
                operands = [left, right]
            case nodes.Binary("\\", left, right):
                operands = [left, right]
                includes_integers = True
            case nodes.Index(args=(matrix, *_)) if node.span in factorizations:
                operands = [matrix]
                includes_integers = True
        for operand in filter(_is_perturbable, operands):
            yield Wrapper(operand.span, "octport_perturb(", ", true)" if includes_integers else ")")


def _is_perturbable(node: nodes.Expression) -> bool:
    """Return whether `node` can be wrapped. `[]` cannot, as assigning that literal deletes."""
    return isinstance(node, _PERTURBABLE_NODES) or (
        isinstance(node, nodes.Matrix) and bool(node.rows)
    )


def _limit_to_residue(array: Array, deviation: Array) -> Array:
    """Cap `deviation` at a residue, or the largest element's tolerance. A tie gives no noise."""
    limit = max(ANY_ORDER_RTOL * get_max_magnitude(array), RESIDUE_TOLERANCE) / NOISE_MARGIN
    is_continuous = deviation <= compute_discontinuity_threshold(array)
    return np.where(is_continuous, np.minimum(deviation, limit), 0.0)


OPERAND_PERTURBATION = SourcePerturbation(_wrap_operands, _limit_to_residue)
