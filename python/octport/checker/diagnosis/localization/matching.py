"""Pairing of Python and Octave definitions by name, value, location and token similarity."""

import ast
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from octport.checker.diagnosis import scoring
from octport.checker.diagnosis.localization.definitions import (
    OctaveDefinitionSite,
    PythonDefinitionSite,
    group_by,
)
from octport.checker.diagnosis.localization.gaps import pair_by_elimination
from octport.checker.diagnosis.localization.similarity import (
    compute_token_similarity,
    count_octave_tokens,
    count_python_tokens,
    normalize_name,
)
from octport.checker.diagnosis.localization.value_matching import (
    ValueMatches,
    has_list_prefix,
    is_distinctive,
)
from octport.execution.python.statements import list_returned_expressions
from octport.execution.trace import TraceEvent

# Each round's pairs map variable names, which improves the token similarity in the next round.
_ROUND_COUNT = 3
# In a longer original, a Python definition is compared only with the Octave definitions nearest to
# its relative position: so many on each side in its function, with its name, and with its value.
_MAX_EXHAUSTIVE_DEFINITION_COUNT = 150
_NEIGHBOR_COUNT = 5


@dataclass
class DefinitionMatcher:
    python_definitions: list[PythonDefinitionSite]
    octave_definitions: list[OctaveDefinitionSite]
    value_matches: Mapping[TraceEvent, ValueMatches]
    octave_function_names: Mapping[str, str]  # for the entry point, by its Python name
    signature_names: Mapping[PythonDefinitionSite, str]  # Octave's parameter and output names
    # Maps each Python function name to {Python variable name: Octave variable name}.
    octave_variable_names: dict[str, dict[str, str]] = field(
        default_factory=lambda: defaultdict(dict)
    )

    def pair_definitions(
        self, known_pairs: Mapping[PythonDefinitionSite, OctaveDefinitionSite]
    ) -> dict[PythonDefinitionSite, OctaveDefinitionSite]:
        """Return the Octave definition for each Python one. `known_pairs` are always kept."""
        unpaired = [python for python in self.python_definitions if python not in known_pairs]
        base_scores = {
            (python, octave): self._score_by_value(python, octave)
            + self._score_by_location(python, octave)
            for python in unpaired
            for octave in self._list_counterparts(python)
            if _can_pair(python, octave)
        }
        octave_tokens = {
            octave: count_octave_tokens(octave.line.expression_nodes)
            - Counter(part for name in octave.line.written_names for part in name.split("."))
            for octave in {octave for _, octave in base_scores}
        }
        pairs = dict(known_pairs)
        for _ in range(_ROUND_COUNT):
            self._update_variable_names(pairs)
            python_tokens = {python: self._count_value_tokens(python) for python in unpaired}
            scores = {}
            for (python, octave), base_score in base_scores.items():
                name_score = scoring.NAME_WEIGHT * self._score_by_name(python, octave)
                similarity = compute_token_similarity(python_tokens[python], octave_tokens[octave])
                scores[python, octave] = base_score + name_score + scoring.TOKEN_WEIGHT * similarity
            pairs = _select_best_pairs(scores, known_pairs)
        pairs |= pair_by_elimination(self.python_definitions, self.octave_definitions, pairs)
        self._update_variable_names(pairs)
        return pairs

    @cached_property
    def _octave_groups(self) -> dict[object, list[OctaveDefinitionSite]]:
        """The Octave definitions by function, by name and by trace site, in order of position."""
        ordered = sorted(self.octave_definitions, key=_get_position)
        groups: dict[object, list[OctaveDefinitionSite]] = defaultdict(list)
        for octave in ordered:
            groups["function", normalize_name(octave.function_name)].append(octave)
            groups["name", normalize_name(octave.name)].append(octave)
            if octave.events:
                groups[octave.events[0].site].append(octave)
        return groups

    def _list_counterparts(self, python: PythonDefinitionSite) -> list[OctaveDefinitionSite]:
        """Return the Octave definitions that `python` is scored against."""
        if len(self.octave_definitions) <= _MAX_EXHAUSTIVE_DEFINITION_COUNT:
            return self.octave_definitions
        name = self.signature_names.get(python, python.qualified_name)
        groups = [
            self._octave_groups["function", self._get_function_key(python)],
            self._octave_groups["name", normalize_name(name)],
        ]
        if python.events:
            groups.append(self._list_definitions_with_value(self.value_matches[python.events[0]]))
        counterparts = []
        for group in groups:
            index = bisect_left(group, python.relative_position, key=_get_position)
            counterparts += group[max(index - _NEIGHBOR_COUNT, 0) : index + _NEIGHBOR_COUNT]
        return list(dict.fromkeys(counterparts))

    def _list_definitions_with_value(self, matches: ValueMatches) -> list[OctaveDefinitionSite]:
        if matches not in self._octave_groups:
            sites = sorted(matches.sites)
            definitions = [octave for site in sites for octave in self._octave_groups[site]]
            self._octave_groups[matches] = sorted(definitions, key=_get_position)
        return self._octave_groups[matches]

    def _update_variable_names(
        self, pairs: Mapping[PythonDefinitionSite, OctaveDefinitionSite]
    ) -> None:
        self.octave_variable_names.clear()
        for python, name in self.signature_names.items():
            self.octave_variable_names[python.function_name].setdefault(python.name, name)
        for python, octave in pairs.items():
            self.octave_variable_names[python.function_name].setdefault(
                python.name, _get_variable_name(python, octave)
            )

    def _count_value_tokens(self, definition: PythonDefinitionSite) -> Counter[str]:
        """Count the tokens on the line of `definition`, excluding the variables that it writes."""
        node = definition.line.node
        names = self.octave_variable_names[definition.function_name]
        if isinstance(node, ast.Return):
            return count_python_tokens(
                ast.walk(list_returned_expressions(node)[definition.index]), names
            )
        if isinstance(node, ast.AugAssign):
            return count_python_tokens(ast.walk(ast.BinOp(node.target, node.op, node.value)), names)
        written = Counter(names.get(name, name) for name in definition.line.written_names)
        written.update(definition.qualified_name.split(".")[1:])
        return count_python_tokens(definition.line.nodes, names) - written

    def _score_by_name(self, python: PythonDefinitionSite, octave: OctaveDefinitionSite) -> float:
        if python in self.signature_names or python.kind == "return":
            return self._score_by_signature(python, octave)
        if not python.name or not octave.name:
            return scoring.BOTH_UNNAMED_SCORE if python.name == octave.name else 0.0
        if python.qualified_name == octave.name:
            return scoring.SAME_NAME_SCORE
        if normalize_name(python.qualified_name) == normalize_name(octave.name):
            return scoring.SAME_NORMALIZED_NAME_SCORE
        if self.octave_variable_names[python.function_name].get(python.name) == octave.name:
            return scoring.INFERRED_NAME_SCORE
        is_in_signature = any(
            (other.function_name, other.name) == (python.function_name, python.name)
            for other in self.signature_names
        )
        return scoring.NAME_CONFLICT_SCORE if is_in_signature else 0.0

    def _score_by_signature(
        self, python: PythonDefinitionSite, octave: OctaveDefinitionSite
    ) -> float:
        """Return the name score of `python`, which is a bound parameter or a returned value."""
        if python in self.signature_names:
            is_bound = self.signature_names[python] == octave.name
        else:
            outputs = octave.line.function.outputs
            is_bound = python.index < len(outputs) and outputs[python.index].name == octave.name
        if not is_bound or not self.are_in_same_function(python, octave):
            return 0.0
        if python.kind == "parameter":
            return scoring.BOUND_PARAMETER_SCORE
        return scoring.BOUND_OUTPUT_SCORE if octave in self._last_definitions else 0.0

    def _score_by_value(self, python: PythonDefinitionSite, octave: OctaveDefinitionSite) -> float:
        if not python.events or not octave.events:
            return 0.0
        events = python.events[: scoring.SCORED_EVENT_COUNT]
        octave_site = octave.events[0].site
        final_value = octave.events[-1].snapshot
        total = 0.0
        for event in events:
            value = event.snapshot
            is_match = octave_site in self.value_matches[event].sites
            if not is_match and not (value.size and has_list_prefix(final_value, value)):
                continue
            if is_distinctive(value):
                total += scoring.DISTINCTIVE_VALUE_SCORE
            else:
                total += scoring.COMMON_VALUE_SCORE
        if (python.events[-1].snapshot.size == 1) != (final_value.size == 1):
            total -= scoring.SIZE_MISMATCH_PENALTY * len(events)
        return total / len(events)

    def _score_by_location(
        self, python: PythonDefinitionSite, octave: OctaveDefinitionSite
    ) -> float:
        score = 0.0
        if self.are_in_same_function(python, octave):
            score += scoring.SAME_FUNCTION_SCORE
            if python.kind == "parameter" and python.index == octave.index:
                score += scoring.SAME_PARAMETER_INDEX_SCORE
        if python.line.loop_depth == octave.line.loop_depth:
            is_loop = python.kind == "loop"
            score += scoring.SAME_DEPTH_LOOP_SCORE if is_loop else scoring.SAME_DEPTH_SCORE
        distance = abs(python.relative_position - octave.relative_position)
        score += scoring.SAME_POSITION_SCORE - scoring.POSITION_DISTANCE_PENALTY * distance
        return scoring.LOCATION_WEIGHT * score

    @cached_property
    def _last_definitions(self) -> set[OctaveDefinitionSite]:
        """The last definition of each variable in each Octave function."""
        groups = group_by(self.octave_definitions, lambda site: (site.function_name, site.name))
        return {group[-1] for group in groups.values()}

    def are_in_same_function(
        self, python: PythonDefinitionSite, octave: OctaveDefinitionSite
    ) -> bool:
        return self._get_function_key(python) == normalize_name(octave.function_name)

    def _get_function_key(self, python: PythonDefinitionSite) -> str:
        name = python.function_name
        return normalize_name(self.octave_function_names.get(name, name))


def _get_position(definition: OctaveDefinitionSite) -> float:
    return definition.relative_position


def _get_variable_name(python: PythonDefinitionSite, octave: OctaveDefinitionSite) -> str:
    """Return the Octave name of `python`'s variable, which is a struct if a field is assigned."""
    return octave.name if python.qualified_name == python.name else octave.name.partition(".")[0]


def is_variable_return(definition: PythonDefinitionSite) -> bool:
    """Return whether `definition` returns a plain variable, which needs no statement in Octave."""
    return definition.kind == "return" and definition.name.isidentifier()


def _can_pair(python: PythonDefinitionSite, octave: OctaveDefinitionSite) -> bool:
    kind = "assignment" if python.kind == "return" else python.kind
    return (
        kind == octave.kind
        and not is_variable_return(python)
        and bool(octave.name or kind != "assignment")
    )


def _select_best_pairs(
    scores: Mapping[tuple[PythonDefinitionSite, OctaveDefinitionSite], float],
    known_pairs: Mapping[PythonDefinitionSite, OctaveDefinitionSite],
) -> dict[PythonDefinitionSite, OctaveDefinitionSite]:
    pairs = dict(known_pairs)
    paired = set(known_pairs.values())
    for (python, octave), score in sorted(scores.items(), key=lambda item: -item[1]):
        if score >= scoring.MIN_PAIR_SCORE and python not in pairs and octave not in paired:
            pairs[python] = octave
            paired.add(octave)
    return pairs
