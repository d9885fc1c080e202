"""Pairing by elimination, for a renamed variable whose faulty line has no value in common."""

from collections.abc import Iterable, Iterator, Mapping

from octport.checker.diagnosis.localization.definitions import (
    DefinitionSite,
    OctaveDefinitionSite,
    PythonDefinitionSite,
    group_by,
)
from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.localization.value_matching import get_squeezed_shape


def pair_by_elimination(
    python_definitions: list[PythonDefinitionSite],
    octave_definitions: list[OctaveDefinitionSite],
    pairs: Mapping[PythonDefinitionSite, OctaveDefinitionSite],
) -> dict[PythonDefinitionSite, OctaveDefinitionSite]:
    """Pair two assignments that are the only unpaired ones of their shape between two pairs."""
    python_groups = group_by(_iter_unpaired(python_definitions, pairs), lambda item: item[0])
    paired = {octave: octave for octave in pairs.values()}
    octave_groups = group_by(_iter_unpaired(octave_definitions, paired), lambda item: item[0])
    return {
        group[0][1]: octave_groups[key][0][1]
        for key, group in python_groups.items()
        if len(group) == len(octave_groups[key]) == 1
    }


def _iter_unpaired[Line: (PythonLine, OctaveLine)](
    definitions: Iterable[DefinitionSite[Line]],
    pairs: Mapping[DefinitionSite[Line], OctaveDefinitionSite],
) -> Iterator[tuple[object, DefinitionSite[Line]]]:
    """Yield each unpaired assignment, with the Octave lines around it and its shape as a key."""
    previous_line = None
    pending: list[DefinitionSite[Line]] = []
    for definition in definitions:
        if octave := pairs.get(definition):
            for unpaired in pending:
                shape = get_squeezed_shape(unpaired.events[-1].snapshot)
                yield (previous_line, octave.line, shape), unpaired
            previous_line, pending = octave.line, []
        elif definition.kind == "assignment" and definition.events:
            pending.append(definition)
