"""The first mismatch, determined by comparing the faulty port with the repaired port."""

from collections.abc import Iterator

from octport.checker.diagnosis.localization.definitions import OctaveDefinitionSite
from octport.checker.diagnosis.localization.mismatches import Mismatch
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.localization.value_matching import are_rows_close
from octport.execution.trace import Snapshot, TraceEvent


def find_first_repaired_mismatch(
    faulty: TraceAlignment, repaired: TraceAlignment
) -> Mismatch | None:
    """Return the earliest value that the fix changes to Octave's.

    `faulty` and `repaired` must be alignments on the same sample.
    """
    return min(
        _iter_repaired_mismatches(faulty, repaired),
        key=lambda mismatch: mismatch.trace_time,
        default=None,
    )


def _iter_repaired_mismatches(
    faulty: TraceAlignment, repaired: TraceAlignment
) -> Iterator[Mismatch]:
    repaired_by_key = {
        definition.stable_key: definition for definition in repaired.python_definitions
    }
    event_indexes = {event: index for index, event in enumerate(faulty.python_trace.events)}
    for definition, octave_definition in faulty.definition_pairs.items():
        counterpart = repaired_by_key.get(definition.stable_key)
        mismatch = faulty.mismatches.get(definition)
        if counterpart is None or definition.kind == "loop":
            if mismatch and (
                counterpart is None
                or counterpart.iteration_count == octave_definition.iteration_count
            ):
                yield mismatch
            continue
        for event in definition.events:
            hit_number = event.hit_number
            repaired_event = counterpart.find_event(hit_number)
            if not repaired_event or _is_same_snapshot(event.snapshot, repaired_event.snapshot):
                continue
            if expected := _find_octave_value(repaired, repaired_event, octave_definition):
                yield Mismatch(
                    definition, event_indexes[event], hit_number, event.snapshot, expected
                )
            elif (
                mismatch
                and mismatch.hit_number == hit_number
                and counterpart not in repaired.mismatches
            ):
                yield mismatch


def _find_octave_value(
    alignment: TraceAlignment, event: TraceEvent, octave_definition: OctaveDefinitionSite
) -> Snapshot | None:
    """Return a value of `octave_definition` that matches `event`, preferably from the same hit."""
    matches = alignment.matcher.value_matches[event].events
    matching_events = [other for other in octave_definition.events if other in matches]
    matching_events.sort(key=lambda other: other.hit_number != event.hit_number)
    return matching_events[0].snapshot if matching_events else None


def _is_same_snapshot(first: Snapshot, second: Snapshot) -> bool:
    numbers = first.elements.astype(complex), second.elements.astype(complex)
    return first.shape == second.shape and bool(are_rows_close(*numbers))
