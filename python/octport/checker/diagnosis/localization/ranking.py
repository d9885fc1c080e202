"""Ranking of suspect lines by backward slicing from the failure."""

import ast
from collections import deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from octport.checker.diagnosis.localization.conditions import (
    find_divergent_condition,
    find_error_check,
    find_rejecting_line,
)
from octport.checker.diagnosis.localization.definitions import PythonDefinitionSite, group_by
from octport.checker.diagnosis.localization.element_writes import find_first_wrong_write
from octport.checker.diagnosis.localization.matching import is_variable_return
from octport.checker.diagnosis.localization.mismatches import Mismatch
from octport.checker.diagnosis.localization.printing import find_wrong_print
from octport.checker.diagnosis.localization.python_lines import PythonLine, get_referenced_name
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.localization.value_matching import is_distinctive
from octport.checker.diagnosis.scoring import SuspectRank
from octport.execution.python.statements import list_returned_expressions

_MAX_JUMP_CONDITIONS = 20  # in one block


@dataclass(frozen=True)
class SuspectRanking:
    top_line: PythonLine | None  # the line where the traces first diverge
    mismatch: Mismatch | None  # None if the first symptom is an error
    ranks: dict[PythonLine, SuspectRank]


def rank_suspects(alignment: TraceAlignment) -> SuspectRanking:
    symptom_line = alignment.failing_line or find_wrong_print(alignment)
    error_check = find_error_check(alignment)
    symptoms = _find_symptoms(alignment, symptom_line or error_check)
    graph = _DependencyGraph(alignment)
    upstream = graph.compute_backward_slice(symptoms, lambda _: True)
    tainted = graph.compute_backward_slice(symptoms, alignment.may_be_incorrect)
    # A loop with too few iterations produces no incorrect value, so it need not be tainted.
    mismatches = [
        mismatch
        for definition, mismatch in alignment.mismatches.items()
        if (definition in tainted and not is_variable_return(definition))
        or (mismatch.iteration_counts and definition in upstream)
    ]
    first_paired = next(
        (mismatch for mismatch in mismatches if mismatch.definition in alignment.definition_pairs),
        None,
    )
    blamed_mismatch = first_paired
    if first_paired is None and mismatches and not symptom_line:
        blamed_mismatch = mismatches[0]
    # A branch explains the first mismatch only if that value depends on it.
    causes = upstream
    if blamed_mismatch:
        causes = graph.compute_backward_slice([blamed_mismatch.definition], lambda _: True)
    top_line = (
        alignment.argument_mutation_line
        or error_check
        or find_divergent_condition(alignment, causes, blamed_mismatch)
        or (find_first_wrong_write(alignment, blamed_mismatch) if blamed_mismatch else None)
        or _find_responsible_line(blamed_mismatch, upstream)
        or find_rejecting_line(alignment)
        or symptom_line
        or _find_last_assignment(graph, symptoms)
        or _find_entry_point_line(alignment)
    )
    unexplained_lines = [
        mismatch.definition.line
        for mismatch in mismatches
        if first_paired is None or mismatch.trace_time < first_paired.trace_time
    ]
    if symptom_line:
        unexplained_lines.append(symptom_line)
    has_wrong_value = first_paired is not None and not alignment.fault.error
    suspects = [
        definition
        for definition in upstream
        if not has_wrong_value or definition in tainted or not _is_verified(alignment, definition)
    ]
    ranks = _assign_ranks(graph, top_line, unexplained_lines, suspects)
    return SuspectRanking(top_line, first_paired, ranks)


def _is_verified(alignment: TraceAlignment, definition: PythonDefinitionSite) -> bool:
    """Return whether `definition` has Octave's values, in a type and shape that hide no fault."""
    values = [event.snapshot for event in definition.events]
    return (
        definition in alignment.definition_pairs
        and any(map(is_distinctive, values))
        and all(value.python_type in ("ndarray", "float", "float64") for value in values)
        and not any(value.has_integer_dtype or 1 in value.shape for value in values)
        and alignment.count_matching_events(definition) == len(values)
    )


def _assign_ranks(
    graph: _DependencyGraph,
    top_line: PythonLine | None,
    unexplained_lines: list[PythonLine],
    upstream: Iterable[PythonDefinitionSite],
) -> dict[PythonLine, SuspectRank]:
    """Return the lowest rank that applies to each line, in source order."""
    ranks = dict.fromkeys(graph.alignment.python_lines, SuspectRank.UNRELATED)
    for definition in upstream:
        ranks[definition.line] = SuspectRank.UPSTREAM
    if top_line:
        dependencies = _find_reaching_definitions(graph.alignment, top_line, top_line.read_names)
        dependencies += graph.find_control_dependencies(top_line)
        for definition in dependencies:
            ranks[definition.line] = SuspectRank.DIRECT_DEPENDENCY
    for line in unexplained_lines:
        ranks[line] = SuspectRank.UNEXPLAINED
    if top_line:
        ranks[top_line] = SuspectRank.FIRST_DIVERGENCE
    return ranks


def _find_symptoms(
    alignment: TraceAlignment, line: PythonLine | None
) -> list[PythonDefinitionSite]:
    """Return the definitions at which the failure is observed, on `line` or in the outputs."""
    definitions = alignment.python_definitions
    symptoms = [definition for definition in definitions if definition.line is line]
    if not symptoms:
        symptoms = list(alignment.mismatched_outputs)
    if not symptoms and not line and alignment.fault.differences:
        symptoms = [definition for definition in definitions if definition.kind == "return"]
    if line:
        symptoms += _find_reaching_definitions(alignment, line, line.read_names)
        # A `raise` or a print defines nothing, so its conditions are not reached otherwise.
        for ancestor in line.ancestors[:-1] if not alignment.definition_index.by_line[line] else ():
            symptoms += alignment.definition_index.by_line[ancestor]
    return symptoms


def _find_entry_point_line(alignment: TraceAlignment) -> PythonLine | None:
    """Return the first line of the port's function if it raised, and otherwise its last line."""
    name = alignment.failing_port.bound_port.function_name
    lines = [
        line
        for line in alignment.python_lines
        if name == line.function_name or name in line.written_names
    ]
    if not lines:
        return None
    return lines[0] if alignment.fault.error else lines[-1]


def _find_responsible_line(
    mismatch: Mismatch | None, upstream: Iterable[PythonDefinitionSite]
) -> PythonLine | None:
    """Return the line of `mismatch` or, if it is in a parameter, the line of the call."""
    if mismatch is None:
        return None
    definition = mismatch.definition
    if definition.kind == "parameter":
        for caller in upstream:
            if definition.function_name in caller.line.read_names:
                return caller.line
    return definition.line


def _find_last_assignment(
    graph: _DependencyGraph, symptoms: list[PythonDefinitionSite]
) -> PythonLine | None:
    """Return the line that last assigned the first of `symptoms`."""
    if not symptoms:
        return None
    symptom = symptoms[0]
    dependencies = graph.find_dependencies(symptom)
    assignments = [source for source in dependencies if source.kind == "assignment"]
    return assignments[-1].line if is_variable_return(symptom) and assignments else symptom.line


class _DependencyGraph:
    """The data and control dependencies between the port's definitions."""

    def __init__(self, alignment: TraceAlignment) -> None:
        self.alignment = alignment
        self._jump_conditions_by_parent = group_by(
            (
                definition
                for definition in alignment.python_definitions
                if definition.kind in ("loop", "test") and _contains_jump(definition)
            ),
            lambda definition: definition.line.parent,
        )

    def compute_backward_slice(
        self,
        starts: Iterable[PythonDefinitionSite],
        should_follow: Callable[[PythonDefinitionSite], bool],
    ) -> Collection[PythonDefinitionSite]:
        """Return `starts` and their transitive dependencies, in breadth-first order.

        The search continues through a traced value only if `should_follow` returns true for it.
        """
        visited = dict.fromkeys(starts)
        pending = deque(visited)
        while pending:
            for source in self.find_dependencies(pending.popleft()):
                if source not in visited:
                    visited[source] = None
                    # A condition or loop has no value that could prove it correct.
                    is_unproven = source.kind in ("test", "loop") or not source.events
                    if is_unproven or should_follow(source):
                        pending.append(source)
        return visited

    def find_dependencies(self, definition: PythonDefinitionSite) -> list[PythonDefinitionSite]:
        alignment = self.alignment
        if definition.kind == "parameter":
            return [
                source
                for caller in alignment.python_lines
                if definition.function_name in caller.read_names
                for source in _find_reaching_definitions(alignment, caller, caller.read_names)
            ]
        line = definition.line
        read_names = line.read_names
        if isinstance(line.node, ast.Return):
            returned = list_returned_expressions(line.node)[definition.index]
            read_names = set(map(get_referenced_name, ast.walk(returned)))
        data_dependencies = _find_reaching_definitions(alignment, line, read_names)
        return data_dependencies + self.find_control_dependencies(line)

    def find_control_dependencies(self, line: PythonLine) -> list[PythonDefinitionSite]:
        """Return the loops and conditions that determine whether or how often `line` runs."""
        dependencies = []
        for ancestor in line.ancestors:
            headers = self.alignment.definition_index.by_line[ancestor]
            dependencies += [header for header in headers if header.kind in ("loop", "test")]
            dependencies += self._jump_conditions_by_parent[ancestor][:_MAX_JUMP_CONDITIONS]
        return dependencies


def _find_reaching_definitions(
    alignment: TraceAlignment, line: PythonLine, names: set[str]
) -> list[PythonDefinitionSite]:
    """Return the definitions of `names` that may reach `line`, in source order."""
    index = alignment.definition_index
    definitions = [
        definition
        for name in sorted(names)
        for definition in index.find_reaching_definitions(line, name)
    ]
    return sorted(definitions, key=lambda definition: definition.line.location)


def _contains_jump(definition: PythonDefinitionSite) -> bool:
    jumps = ast.Break | ast.Continue | ast.Return
    return any(isinstance(node, jumps) for node in ast.walk(definition.line.node))
