"""The tolerance of each result of a translation: a function's output or a script's variable."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from octport.comparison.called_code import CalledCode
from octport.comparison.compare import ANY_ORDER_RTOL, Difference, compare_values
from octport.comparison.solvers import find_solvers, find_variable_solvers
from octport.comparison.tolerance import Tolerance
from octport.compiler.builtins import REPLACED_SOLVERS
from octport.compiler.type_names import join_words
from octport.errors import OctportError
from octport.execution.values import Value
from octport.translator.pipeline import CompiledProgram

# A result's name, Octave's value and Python's.
type ResultPair = tuple[str, Value, Any]


@dataclass(frozen=True)
class ResultTolerances:
    tolerance: Tolerance
    solvers: set[str]  # those that SciPy runs in place of Octave's, so their error is allowed for
    exact_solvers: set[str]  # those that are replayed, or translated from their source
    solvers_by_name: Mapping[str, tuple[str, float]]  # with the solver's relative accuracy

    def compare(
        self, pair: ResultPair, noise: Value | None = None, scale: float = 1.0
    ) -> Difference | None:
        name = pair[0]
        if name in self.tolerance.ignored_names:
            return None
        return compare_values(
            *pair, noise=noise, rtol=self.get_rtol(name), atol=self.tolerance.atol, scale=scale
        )

    def get_rtol(self, name: str) -> float:
        if self.tolerance.rtol is not None:
            return self.tolerance.rtol
        return self.solvers_by_name[name][1] if name in self.solvers_by_name else ANY_ORDER_RTOL

    def list_solver_tolerances(self, names: Iterable[str]) -> list[tuple[str, str, float]]:
        """Return (name, solver, rtol) for each of the compared `names` that depends on a solver."""
        return [
            (name, self.solvers_by_name[name][0], self.get_rtol(name))
            for name in names
            if name in self.solvers_by_name and name not in self.tolerance.ignored_names
        ]


def build_result_tolerances(
    compiled: CompiledProgram, tolerance: Tolerance, *, should_run_minimizers: bool
) -> ResultTolerances:
    """Return the tolerances for a run in which SciPy's minimizers are run, or else replayed."""
    sources = {specialization.function_info.source for specialization in compiled.specializations}
    code = CalledCode({source.path.name: source.tree for source in sources})
    minimizers = compiled.effects.solvers
    exact_solvers = set(REPLACED_SOLVERS) - minimizers
    if not should_run_minimizers:
        exact_solvers |= minimizers
    called_solvers = find_solvers(code)
    solvers = called_solvers - exact_solvers
    solvers_by_name = find_variable_solvers(compiled.entry.function_info.node.body, code, solvers)
    return ResultTolerances(tolerance, solvers, called_solvers & exact_solvers, solvers_by_name)


def validate_ignored_names(tolerance: Tolerance, result_names: Sequence[str]) -> None:
    if unknown_names := sorted(tolerance.ignored_names.difference(result_names)):
        known = f"those are {join_words(result_names)}" if result_names else "there are none"
        raise OctportError(
            f"--ignore {unknown_names[0]} is not an output or variable that is compared: {known}"
        )
    if result_names and tolerance.ignored_names.issuperset(result_names):
        raise OctportError(
            f"--ignore leaves nothing to compare: it names all of {join_words(result_names)}"
        )
