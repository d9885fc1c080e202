"""Alignment of the port's trace with the original's trace on one sample."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from octport.checker.diagnosis.localization.definitions import (
    DefinitionIndex,
    OctaveDefinitionSite,
    PythonDefinitionSite,
    build_octave_definitions,
    build_python_definitions,
    group_by,
)
from octport.checker.diagnosis.localization.matching import DefinitionMatcher
from octport.checker.diagnosis.localization.mismatches import Mismatch, MismatchDetector
from octport.checker.diagnosis.localization.octave_lines import OctaveLine, OctaveProgram
from octport.checker.diagnosis.localization.python_lines import (
    PortSource,
    PythonLine,
    parse_python_lines,
)
from octport.checker.diagnosis.localization.value_matching import OctaveValueIndex, is_distinctive
from octport.checker.failure import FailingPort, Fault
from octport.execution.calls import Sample
from octport.execution.python.statements import get_last_own_line
from octport.execution.python.tracer import PythonTrace
from octport.execution.trace import Trace

_SIGN_AMBIGUOUS_FUNCTIONS = {"svd", "eig", "eigs", "svds", "qr", "null", "orth"}


@dataclass(frozen=True, eq=False)
class TraceAlignment:
    failing_port: FailingPort
    source_texts: Mapping[Path, str]
    sample: Sample
    fault: Fault
    python_trace: PythonTrace
    octave_trace: Trace
    original: OctaveProgram
    # An alignment of the same port or of its repaired version, whose pairs are kept.
    previous_alignment: TraceAlignment | None = None

    @cached_property
    def python_lines(self) -> list[PythonLine]:
        """All statements of the functions that ran, and the executed statements outside them."""
        sources = [PortSource(path, text) for path, text in self.source_texts.items()]
        lines = [line for source in sources for line in parse_python_lines(source)]
        executed = {
            line.outermost
            for line in lines
            if line.location in self.python_trace.first_event_indices and line.parent
        }
        entry_name = self.failing_port.bound_port.function_name
        executed = executed or {
            line for line in lines if line.function_name == entry_name and not line.ancestors
        }
        return [
            line
            for line in lines
            if line.outermost in executed or line.location in self.python_trace.first_event_indices
        ]

    @cached_property
    def python_definitions(self) -> list[PythonDefinitionSite]:
        return build_python_definitions(self.python_lines, self.python_trace)

    @cached_property
    def definition_index(self) -> DefinitionIndex:
        return DefinitionIndex(self.python_definitions)

    @cached_property
    def octave_definitions(self) -> list[OctaveDefinitionSite]:
        return build_octave_definitions(self.octave_lines, self.octave_trace)

    @cached_property
    def octave_definitions_by_variable(self) -> dict[tuple[str, str], list[OctaveDefinitionSite]]:
        """The Octave definitions by function name and variable name."""
        return group_by(self.octave_definitions, lambda site: (site.function_name, site.name))

    @cached_property
    def omitted_parameters(self) -> set[str]:
        """The original's parameters that the sample passes no argument for."""
        return set(self.failing_port.signature.parameters[len(self.sample.call.args) :])

    @property
    def octave_lines(self) -> list[OctaveLine]:
        return self.original.lines

    @cached_property
    def python_numbers(self) -> set[object]:
        constants = (node for line in self.python_lines for node in line.nodes)
        return {node.value for node in constants if isinstance(node, ast.Constant)}

    @cached_property
    def matcher(self) -> DefinitionMatcher:
        value_index = OctaveValueIndex(
            self.octave_trace.events,
            ignore_sign=bool(self.original.tokens & _SIGN_AMBIGUOUS_FUNCTIONS),
        )
        matches = {
            event: value_index.find_matches(event.snapshot) for event in self.python_trace.events
        }
        function_names = {
            self.failing_port.bound_port.function_name: self.failing_port.signature.name
        }
        return DefinitionMatcher(
            self.python_definitions,
            self.octave_definitions,
            matches,
            function_names,
            dict(self._iter_signature_names()),
        )

    @cached_property
    def definition_pairs(self) -> dict[PythonDefinitionSite, OctaveDefinitionSite]:
        python_by_key = {python.stable_key: python for python in self.python_definitions}
        octave_by_key = {(octave.line, octave.index): octave for octave in self.octave_definitions}
        previous_pairs = self.previous_alignment.definition_pairs if self.previous_alignment else {}
        known_pairs = {
            python_by_key[python.stable_key]: octave_by_key[octave.line, octave.index]
            for python, octave in previous_pairs.items()
            if python.stable_key in python_by_key
        }
        return self.matcher.pair_definitions(known_pairs)

    @cached_property
    def _mismatch_detector(self) -> MismatchDetector:
        return MismatchDetector(
            self.python_lines,
            self.definition_index,
            self.python_trace,
            self.matcher,
            self.definition_pairs,
            self.fault,
            self.failing_line,
            self.omitted_parameters,
        )

    @cached_property
    def unfiltered_mismatches(self) -> dict[PythonDefinitionSite, Mismatch]:
        if not self.octave_trace.events:
            return {}
        results = map(self._mismatch_detector.find_mismatch, self.python_definitions)
        mismatches = sorted(filter(None, results), key=lambda mismatch: mismatch.trace_time)
        return {mismatch.definition: mismatch for mismatch in mismatches}

    @cached_property
    def mismatches(self) -> dict[PythonDefinitionSite, Mismatch]:
        """The mismatches, earliest first, without intermediate values that only the port has."""
        return {
            definition: mismatch
            for definition, mismatch in self.unfiltered_mismatches.items()
            if not self._mismatch_detector.is_benign(mismatch)
        }

    @cached_property
    def mismatched_outputs(self) -> list[PythonDefinitionSite]:
        names = [difference.name for difference in self.fault.differences]
        return [
            definition
            for definition, output in self.matcher.signature_names.items()
            if definition.kind == "return"
            and any(_is_part_of_output(name, output) for name in names)
        ]

    @cached_property
    def failing_line(self) -> PythonLine | None:
        """The line that raised or, if the port did not finish, the loop with most iterations."""
        loops = [definition for definition in self.python_definitions if definition.iteration_count]
        if loops and not self.python_trace.is_finished:
            # A while loop has no variable name, and takes precedence over a for loop.
            return max(loops, key=lambda loop: (not loop.name, loop.iteration_count or 0)).line
        error = self.fault.error
        return self.find_line(error.file, error.line) if error else None

    @cached_property
    def argument_mutation_line(self) -> PythonLine | None:
        """The first line that mutates an argument of the caller."""
        mutation = self.python_trace.argument_mutation if self.fault.mutated_parameters else None
        return self.find_line(mutation.site.file, mutation.site.line) if mutation else None

    def find_line(self, file: str, line_number: int) -> PythonLine | None:
        """Return the last statement of `file` whose own text includes `line_number`."""
        for line in reversed(self.python_lines):
            path, first_line_number = line.location
            if path == file and first_line_number <= line_number <= get_last_own_line(line.node):
                return line
        return None

    @cached_property
    def line_pairs(self) -> dict[PythonLine, OctaveLine | None]:
        """For each Python line, the Octave statement that performs or includes its computation."""
        return {line: self._find_octave_line(line) for line in self.python_lines}

    @cached_property
    def python_lines_by_octave_line(self) -> dict[OctaveLine | None, list[PythonLine]]:
        return group_by(self.python_lines, self.line_pairs.__getitem__)

    def _find_octave_line(self, line: PythonLine) -> OctaveLine | None:
        definitions = sorted(
            self.definition_index.by_line[line],
            key=lambda definition: (
                definition not in self.mismatches and definition not in self.mismatched_outputs
            ),
        )
        direct_uses = self._iter_uses(definitions)
        indirect_uses = self._iter_uses(self._iter_uses(definitions))
        return (
            self._find_first_paired_line(chain(definitions, direct_uses, indirect_uses))
            or self._find_output_assignment(definitions)
            or self._find_first_paired_line(self.list_caller_definitions(line.function_name))
        )

    def _find_first_paired_line(
        self, definitions: Iterable[PythonDefinitionSite]
    ) -> OctaveLine | None:
        for definition in definitions:
            if definition in self.definition_pairs:
                return self.definition_pairs[definition].line
        return None

    def _find_output_assignment(self, definitions: list[PythonDefinitionSite]) -> OctaveLine | None:
        """Return the last Octave line that writes an output that `definitions` return."""
        output_names = {
            self.matcher.signature_names.get(definition)
            for definition in definitions
            if definition.kind == "return"
        }
        for octave_definition in reversed(self.octave_definitions) if output_names else ():
            if octave_definition.name in output_names:
                return octave_definition.line
        return None

    def _iter_uses(
        self, definitions: Iterable[PythonDefinitionSite]
    ) -> Iterator[PythonDefinitionSite]:
        return chain.from_iterable(map(self.definition_index.find_uses, definitions))

    def list_caller_definitions(self, function_name: str) -> list[PythonDefinitionSite]:
        """Return the definitions on the lines of other functions that call `function_name`."""
        return [
            definition
            for definition in self.definition_index.readers_by_name[function_name]
            if definition.function_name != function_name
        ]

    def may_be_incorrect(self, definition: PythonDefinitionSite) -> bool:
        """Return whether `definition` has a mismatch, or is unpaired and matches only trivially."""
        is_proven = definition in self.definition_pairs or any(
            is_distinctive(event.snapshot) for event in definition.events
        )
        return definition in self.unfiltered_mismatches or not is_proven

    def count_matching_events(self, definition: PythonDefinitionSite) -> int:
        """Return how many leading events of `definition` match its paired Octave definition."""
        octave_definition = self.definition_pairs.get(definition)
        octave_events = octave_definition.events if octave_definition else []
        expected_events = {event.hit_number: event for event in octave_events}
        for count, event in enumerate(definition.events):
            matches = self.matcher.value_matches[event]
            if octave_definition:
                is_match = expected_events.get(event.hit_number) in matches.events
            else:
                is_assigned = any(site.kind == "assignment" for site in matches.sites)
                is_match = is_assigned and is_distinctive(event.snapshot)
            if not is_match:
                return count
        return len(definition.events)

    def _iter_signature_names(self) -> Iterator[tuple[PythonDefinitionSite, str]]:
        bound_port = self.failing_port.bound_port
        outputs = self.failing_port.signature.outputs
        parameter_names = bound_port.get_octave_parameter_names()
        output_names = dict(
            zip(self.fault.result_indexes or range(len(outputs)), outputs, strict=False)
        )
        for definition in self.python_definitions:
            if definition.function_name == bound_port.function_name:
                if definition.kind == "parameter" and definition.name in parameter_names:
                    yield definition, parameter_names[definition.name]
                elif definition.kind == "return" and definition.index in output_names:
                    yield definition, output_names[definition.index]


def _is_part_of_output(name: str, output: str) -> bool:
    return name == output or name.startswith((f"{output}.", f"{output}{{"))
