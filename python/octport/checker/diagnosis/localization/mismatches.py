"""Detection of the values and iteration counts in the port's trace that differ from Octave's."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property

from octport.checker.diagnosis.localization.definitions import (
    DefinitionIndex,
    OctaveDefinitionSite,
    PythonDefinitionSite,
)
from octport.checker.diagnosis.localization.matching import DefinitionMatcher, is_variable_return
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.localization.value_matching import has_list_prefix, is_distinctive
from octport.checker.failure import Fault
from octport.execution.python.tracer import PythonTrace
from octport.execution.trace import MAX_ELEMENTS_PER_SITE, MAX_HITS_PER_SITE, Snapshot, TraceEvent

# Orders a loop's mismatch between two events, whose trace times are integers.
_HALF_EVENT = 0.5


@dataclass(frozen=True)
class Mismatch:
    """A definition's first value that has no match in Octave, or a loop's wrong iteration count."""

    definition: PythonDefinitionSite
    trace_time: float  # an index into the Python trace's events
    hit_number: int = 0
    python_value: Snapshot | None = None
    octave_value: Snapshot | None = None
    iteration_counts: tuple[int, int] | None = None  # Python's and Octave's


@dataclass(frozen=True, eq=False)
class MismatchDetector:
    python_lines: list[PythonLine]
    definition_index: DefinitionIndex
    python_trace: PythonTrace
    matcher: DefinitionMatcher
    definition_pairs: Mapping[PythonDefinitionSite, OctaveDefinitionSite]
    fault: Fault
    failing_line: PythonLine | None
    omitted_parameters: Set[str]  # the Octave names of those that the sample does not pass

    def find_mismatch(self, definition: PythonDefinitionSite) -> Mismatch | None:
        octave_definition = self.definition_pairs.get(definition)
        if definition.kind == "loop":
            if octave_definition is None:
                return None
            return self._find_iteration_mismatch(definition, octave_definition)
        if definition.kind == "parameter" and definition in self.matcher.signature_names:
            return self._find_default_mismatch(definition)
        if definition.line.read_names & {"empty", "empty_like"}:  # the contents are arbitrary
            return None
        return self._find_value_mismatch(definition, octave_definition)

    def is_benign(self, mismatch: Mismatch) -> bool:
        """Return whether every value derived from `mismatch`, until it is overwritten, matches."""
        definition = mismatch.definition
        readers = self.definition_index.find_uses(definition)
        if mismatch.iteration_counts or any(reader.line is self.failing_line for reader in readers):
            return False
        later_times = (
            self._event_indexes[event]
            for event in definition.events
            if event.hit_number > mismatch.hit_number
        )
        end_time = next(later_times, len(self.python_trace.events))
        derived_events = [
            (reader, event)
            for reader in readers
            for event in reader.events
            if mismatch.trace_time < self._event_indexes[event] < end_time
        ]
        all_match = all(
            self._matches_octave(event, self.definition_pairs.get(reader))
            for reader, event in derived_events
        )
        return all_match and any(is_distinctive(event.snapshot) for _, event in derived_events)

    @cached_property
    def _event_indexes(self) -> dict[TraceEvent, int]:
        return {event: index for index, event in enumerate(self.python_trace.events)}

    def _matches_octave(
        self, event: TraceEvent, octave_definition: OctaveDefinitionSite | None
    ) -> bool:
        matches = self.matcher.value_matches[event]
        if octave_definition is None:
            return bool(matches.events)
        if matches.events and is_distinctive(event.snapshot) and event.snapshot.size > 1:
            return True
        if octave_definition.name in matches.names:
            return True
        events_so_far = octave_definition.events[: event.hit_number]
        return bool(events_so_far) and has_list_prefix(events_so_far[-1].snapshot, event.snapshot)

    def _find_default_mismatch(self, parameter: PythonDefinitionSite) -> Mismatch | None:
        """Compare the default of an omitted `parameter` with the value that Octave assigns."""
        name = self.matcher.signature_names[parameter]
        if name not in self.omitted_parameters or not parameter.events:
            return None
        event = parameter.events[0]
        octave_events = [
            octave_event
            for definition in self.matcher.octave_definitions
            if definition.name == name and self.matcher.are_in_same_function(parameter, definition)
            for octave_event in definition.events
        ]
        if not octave_events or name in self.matcher.value_matches[event].names:
            return None
        expected = octave_events[0].snapshot
        return Mismatch(parameter, self._event_indexes[event], 1, event.snapshot, expected)

    def _find_value_mismatch(
        self, definition: PythonDefinitionSite, octave_definition: OctaveDefinitionSite | None
    ) -> Mismatch | None:
        events = definition.events
        if octave_definition and is_truncated(octave_definition.events):
            events = events[: len(octave_definition.events)]
        unmatched = next(
            (event for event in events if not self._matches_octave(event, octave_definition)), None
        )
        if unmatched is None:
            return None
        # The port may reach the same final value in a different number of assignments, as when a
        # loop replaces a vectorised statement.
        is_stepwise = not octave_definition or len(octave_definition.events) != len(
            definition.events
        )
        if (
            is_stepwise
            and self._matches_octave(events[-1], octave_definition)
            and is_distinctive(events[-1].snapshot)
        ):
            return None
        expected = None
        if octave_definition:
            expected = _find_expected_event(definition, octave_definition, unmatched.hit_number)
        return Mismatch(
            definition,
            trace_time=self._event_indexes[unmatched],
            hit_number=unmatched.hit_number,
            python_value=unmatched.snapshot,
            octave_value=expected.snapshot if expected else None,
        )

    def _find_iteration_mismatch(
        self, loop: PythonDefinitionSite, octave_loop: OctaveDefinitionSite
    ) -> Mismatch | None:
        python_count, octave_count = loop.iteration_count, octave_loop.iteration_count
        if python_count is None or octave_count is None or python_count == octave_count:
            return None
        if python_count < octave_count and self.fault.error:
            return None
        trace_time = self.python_trace.first_event_indices[loop.line.location] - _HALF_EVENT
        body = [line for line in self.python_lines if loop.line in line.ancestors]
        # A loop that ends on a condition may run too long because of a fault in its body, so its
        # mismatch is ordered after the body's events.
        if not loop.name or any(line.text.split()[-1] == "break" for line in body):
            body_times = [
                self._event_indexes[event]
                for line in body
                for definition in self.definition_index.by_line[line]
                for event in definition.events
            ]
            trace_time = max(body_times, default=trace_time) + _HALF_EVENT
        return Mismatch(loop, trace_time, iteration_counts=(python_count, octave_count))


def _find_expected_event(
    definition: PythonDefinitionSite, octave_definition: OctaveDefinitionSite, hit_number: int
) -> TraceEvent | None:
    """Return the event of `octave_definition` that corresponds to the port's hit `hit_number`."""
    octave_events = octave_definition.events
    is_vectorised = len(definition.events) == 1 and not definition.line.loop_depth
    if is_vectorised and len(octave_events) > 1:
        return None if is_truncated(octave_events) else octave_events[-1]
    return None if is_variable_return(definition) else octave_definition.find_event(hit_number)


def is_truncated(events: list[TraceEvent]) -> bool:
    """Return whether `events` reached a trace limit, so that later values were not recorded."""
    return (
        len(events) >= MAX_HITS_PER_SITE
        or sum(event.snapshot.elements.size for event in events) >= MAX_ELEMENTS_PER_SITE
    )
