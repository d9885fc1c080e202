"""Octave's iterative solvers: how accurate each is, and which variables depend on one."""

import itertools
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Literal

from octport.comparison.called_code import CalledCode
from octport.comparison.compare import ANY_ORDER_RTOL
from octport.syntax import find_assigned_names, find_called_names, nodes, walk_tree


@dataclass(frozen=True)
class Solver:
    # Selects the function m/perturbation/octport_perturb_*.m, which reads `option` at run time.
    solution: Literal["trajectory", "point", "integral"]
    required_count: int  # the arguments that precede the options
    option: str  # the name of its tolerance
    default: float
    factor: float = 1
    power: float = 1
    floor: float = ANY_ORDER_RTOL

    def get_accuracy(self, tolerance: float) -> float:
        """Return the relative error that the solution may have if `option` is `tolerance`."""
        return max(self.factor * float(tolerance**self.power), self.floor)


# A cost is flat at its minimum, so the minimizer is as accurate as the square root of the cost.
_GRADIENT_MINIMIZER = Solver("point", 2, "TolFun", 1e-6, power=0.5, floor=1e-7)
SOLVERS = {
    **dict.fromkeys(("ode23", "ode23s", "ode45"), Solver("trajectory", 3, "RelTol", 1e-3)),
    "lsode": Solver("trajectory", 3, "relative tolerance", 1.5e-8),
    **dict.fromkeys(("fmincg", "fminunc", "sqp"), _GRADIENT_MINIMIZER),
    # These bound the last step, and the steps that remain may add up to more.
    "fminsearch": Solver("point", 2, "TolX", 1e-4, factor=10, floor=1e-7),
    "fminbnd": Solver("point", 3, "TolX", 1e-4, factor=10, floor=1e-7),
    "fsolve": Solver("point", 2, "TolFun", 1e-6, factor=10, floor=1e-8),
    "fzero": Solver("point", 2, "TolX", 0, factor=10, floor=1e-8),
    **dict.fromkeys(
        ("integral", "quadcc", "quadgk", "quadl", "quadv"), Solver("integral", 3, "RelTol", 1e-6)
    ),
    "quad": Solver("integral", 3, "relative tolerance", 1.5e-8),
}
# Rasmussen's minimizer is distributed as a .m file, so a file of that name does not shadow it.
_DISTRIBUTED_SOLVERS = frozenset({"fmincg"})
_OPTION_BUILDERS = frozenset({"odeset", "optimset"})


def find_solvers(code: CalledCode) -> set[str]:
    called_names = {name for name, _ in code.calls}
    return (code.builtin_names | (called_names & _DISTRIBUTED_SOLVERS)) & SOLVERS.keys()


def find_variable_solvers(
    body: nodes.Block, code: CalledCode, solvers: Set[str]
) -> dict[str, tuple[str, float]]:
    """Return, by variable of `body`, the least accurate of `solvers` that it depends on.

    Each comes with its relative accuracy, as far as the syntax tree shows it.
    """
    accuracies = [
        (SOLVERS[name].get_accuracy(_read_tolerance(name, code)), name) for name in solvers
    ]
    return {
        variable: (solver, accuracy)
        for accuracy, solver in sorted(accuracies)
        for variable in _find_dependent_variables(
            body, _find_transitive_callers(solver, code.functions)
        )
    }


def describe_solver_tolerance(variable: str, solver: str, rtol: float) -> str:
    return (
        f"{solver} is inexact, so {variable} need only match to {rtol:g},"
        f" plus the error that the tolerance given to {solver} allows"
    )


def _read_tolerance(name: str, code: CalledCode) -> float:
    """Return the smallest tolerance that the solver `name` may be given.

    It is 0 if that is known only at run time, so that the measured noise alone decides.
    """
    solver = SOLVERS[name]
    option = solver.option.lower()
    literals = [
        abs(value.value)
        for _, call in code.calls
        for key, value in itertools.pairwise(call.args)
        if isinstance(key, nodes.String) and key.value.lower() == option
        if isinstance(value, nodes.Number)
    ]
    mention_count = 0
    for node in code.iter_nodes():
        match node:
            case nodes.String(text) | nodes.Field(name=text) if text.lower() == option:
                mention_count += 1
    argument_counts = [len(call.args) for callee, call in code.calls if callee == name]
    has_options = max(argument_counts) > solver.required_count
    has_unknown_options = has_options and not (literals or code.builtin_names & _OPTION_BUILDERS)
    if has_unknown_options or mention_count > len(literals):
        return 0
    # A literal may be meant for another call, so only the measured noise can exceed the default.
    return min([solver.default, *literals])


def _find_transitive_callers(solver: str, functions: Mapping[str, nodes.Function]) -> set[str]:
    """Return `solver` and the names of the `functions` that call it, directly or indirectly."""
    callees = {name: find_called_names(function) for name, function in functions.items()}
    callers = {solver}
    while new_callers := {name for name in callees if callees[name] & callers} - callers:
        callers |= new_callers
    return callers


def _find_dependent_variables(body: nodes.Block, callees: set[str]) -> set[str]:
    """Return the names with a data or control dependency on a call of one of `callees`."""
    if not (names := callees & find_called_names(body)):
        return set()
    accesses = [
        (_collect_read_names(node), find_assigned_names(node))
        for node in walk_tree(body)
        if isinstance(node, nodes.Statement)
    ]
    while (
        new_names := {name for read, assigned in accesses if read & names for name in assigned}
        - names
    ):
        names |= new_names
    return names


def _collect_read_names(statement: nodes.Statement) -> set[str]:
    """Return the names that `statement` reads; for a loop or branch, those in its conditions."""
    expressions: list[nodes.Node] = []
    match statement:
        case nodes.ExpressionStatement(expression):
            expressions = [expression]
        case (
            nodes.For(iterable=expression)
            | nodes.While(expression)
            | nodes.DoUntil(test=expression)
        ):
            expressions = [
                expression,
                *(node.test for node in walk_tree(statement) if isinstance(node, nodes.Branch)),
            ]
        case nodes.If(branches):
            expressions = [branch.test for branch in branches]
        case nodes.Switch(expression):
            expressions = [expression]
    return set().union(*map(find_called_names, expressions))
