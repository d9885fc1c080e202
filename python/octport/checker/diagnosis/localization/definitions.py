"""Definition sites: each variable that a statement writes, or the condition that it tests."""

import ast
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.execution.python.statements import get_assigned_field, list_returned_expressions
from octport.execution.trace import Trace, TraceEvent, TraceSite
from octport.syntax import nodes

# A lookup returns only this many of the nearest definitions or uses, which keeps the time for a
# whole function linear in its length.
_MAX_NEAREST_COUNT = 10


@dataclass(eq=False)
class DefinitionSite[Line: (PythonLine, OctaveLine)]:
    line: Line
    function_name: str
    name: str
    kind: str  # a `TraceSite.kind`, or "test"
    index: int  # among the definitions of its line
    events: list[TraceEvent] = field(default_factory=list)
    iteration_count: int | None = None
    relative_position: float = 0.0  # within its function, from 0 to 1
    # Identifies the definition by its ordinal and the count of definitions of the same name, so it
    # is unchanged by edits to other variables.
    stable_key: tuple[object, ...] = ()

    @property
    def qualified_name(self) -> str:
        """The name with the field that is assigned, as in Octave: `s.a` for `s["a"] = 1`."""
        if isinstance(self.line, PythonLine) and (name := get_assigned_field(self.line.node)):
            return f"{self.name}.{name}"
        return self.name

    def find_event(self, hit_number: int) -> TraceEvent | None:
        return next((event for event in self.events if event.hit_number == hit_number), None)


type PythonDefinitionSite = DefinitionSite[PythonLine]
type OctaveDefinitionSite = DefinitionSite[OctaveLine]


class DefinitionIndex:
    """The port's definitions, indexed by line, by the name written and by the names read."""

    def __init__(self, definitions: list[PythonDefinitionSite]) -> None:
        self.by_line = group_by(definitions, lambda definition: definition.line)
        self.by_variable = group_by(
            (definition for definition in definitions if definition.kind != "return"),
            lambda definition: (definition.function_name, definition.name),
        )
        self.returns_by_function = group_by(
            (definition for definition in definitions if definition.kind == "return"),
            lambda definition: definition.function_name,
        )
        self.readers_by_name: dict[str, list[PythonDefinitionSite]] = defaultdict(list)
        self._readers: dict[tuple[str, str], list[PythonDefinitionSite]] = defaultdict(list)
        for definition in definitions:
            for name in definition.line.read_names:
                self.readers_by_name[name].append(definition)
                self._readers[definition.function_name, name].append(definition)

    def find_uses(self, definition: PythonDefinitionSite) -> list[PythonDefinitionSite]:
        """Return the next definitions in the same function that read `definition`'s variable."""
        readers = self._readers[definition.function_name, definition.name]
        start = bisect_right(readers, definition.line.line_number, key=_get_line_number)
        return readers[start : start + _MAX_NEAREST_COUNT]

    def find_reaching_definitions(self, line: PythonLine, name: str) -> list[PythonDefinitionSite]:
        """Return the nearest definitions of the variable or function `name` that reach `line`."""
        local = self.by_variable[line.function_name, name]
        index = bisect_left(local, line.line_number, key=_get_line_number)
        loops = {header for header in [line, *line.ancestors] if header.is_loop}
        loop_carried = [
            definition
            for definition in local[index : index + _MAX_NEAREST_COUNT]
            if not loops.isdisjoint(definition.line.ancestors)
        ]
        preceding = local[max(index - _MAX_NEAREST_COUNT, 0) : index]
        kills = [i for i, definition in enumerate(preceding) if _overwrites(definition, line)]
        enclosing = line.outermost.parent
        free = self.by_variable[enclosing.function_name, name] if enclosing else []
        return [
            *self.by_variable["<module>", name][-_MAX_NEAREST_COUNT:],
            *free[-_MAX_NEAREST_COUNT:],
            *self.returns_by_function[name],
            *preceding[max(kills, default=0) :],
            *loop_carried,
        ]


def group_by[Item, Key: Hashable](
    items: Iterable[Item], get_key: Callable[[Item], Key]
) -> defaultdict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[get_key(item)].append(item)
    return groups


def _overwrites(definition: PythonDefinitionSite, line: PythonLine) -> bool:
    """Return whether `definition` replaces its variable's value on every path to `line`."""
    match definition.line.node:
        case ast.Assign([ast.Name()]):
            return any(definition.line.block is other.block for other in [line, *line.ancestors])
    return False


def _get_line_number(definition: PythonDefinitionSite) -> int:
    return definition.line.line_number


def build_python_definitions(lines: list[PythonLine], trace: Trace) -> list[PythonDefinitionSite]:
    definitions = [
        DefinitionSite(line, line.function_name, name, kind, index)
        for line in lines
        for index, (name, kind) in enumerate(_list_defined_names(line))
    ]
    _assign_relative_positions(definitions)
    files = [str(definition.line.source.path) for definition in definitions]
    _attach_trace(definitions, files, trace)
    _assign_stable_keys(definitions)
    return definitions


def build_octave_definitions(lines: list[OctaveLine], trace: Trace) -> list[OctaveDefinitionSite]:
    definitions = [
        DefinitionSite(line, line.function.name, name, _classify_octave_line(line), index)
        for line in lines
        for index, name in enumerate(line.written_names or [""])
    ]
    _assign_relative_positions(definitions)
    _attach_trace(definitions, [definition.line.file for definition in definitions], trace)
    _separate_events_by_column(definitions)
    return definitions


def _separate_events_by_column(definitions: list[OctaveDefinitionSite]) -> None:
    """Divide the events of assignments to one variable on one line, as in `n = 2; if c, n = k;`."""
    groups = group_by(
        (definition for definition in definitions if definition.kind == "assignment"),
        lambda definition: (definition.line.file, definition.line.line_number, definition.name),
    )
    for group in groups.values():
        for definition in group if len(group) > 1 else ():
            column = definition.line.node.span.column
            definition.events = [
                event for event in definition.events if event.site.column == column
            ]


def _list_defined_names(line: PythonLine) -> list[tuple[str, str]]:
    match line.node:
        case ast.FunctionDef():
            return [(name, "parameter") for name in line.written_names]
        case ast.Return() as statement:
            return [(ast.unparse(part), "return") for part in list_returned_expressions(statement)]
        case ast.For() | ast.While():
            first, *others = line.written_names or [""]
            return [(first, "loop"), *((name, "assignment") for name in others)]
        case ast.If():
            return [("", "test")]
    return [(name, "assignment") for name in dict.fromkeys(line.written_names)]


def _classify_octave_line(line: OctaveLine) -> str:
    if isinstance(line.node, nodes.Function):
        return "parameter"
    if line.is_loop:
        return "loop"
    return "test" if isinstance(line.node, nodes.Branch) else "assignment"


def _assign_stable_keys(definitions: list[PythonDefinitionSite]) -> None:
    keys = [
        (
            definition.function_name,
            definition.index if definition.kind == "return" else definition.name,
            definition.kind,
        )
        for definition in definitions
    ]
    totals = Counter(keys)
    ordinals = Counter[object]()
    for definition, key in zip(definitions, keys, strict=True):
        ordinals[key] += 1
        definition.stable_key = (*key, ordinals[key], totals[key])


def _assign_relative_positions[Line: (PythonLine, OctaveLine)](
    definitions: list[DefinitionSite[Line]],
) -> None:
    totals = Counter(
        definition.function_name for definition in definitions if definition.kind != "parameter"
    )
    ordinals = Counter[str]()
    for definition in definitions:
        function_name = definition.function_name
        if definition.kind != "parameter":
            ordinals[function_name] += 1
        definition.relative_position = ordinals[function_name] / max(totals[function_name], 1)


def _attach_trace[Line: (PythonLine, OctaveLine)](
    definitions: list[DefinitionSite[Line]], files: list[str], trace: Trace
) -> None:
    """Set the events and iteration count of each of `definitions` from `trace`."""
    events_by_key = group_by(trace.events, lambda event: _make_site_key(event.site))
    counts = {_make_site_key(site): count for site, count in trace.iteration_counts.items()}
    for definition, file in zip(definitions, files, strict=True):
        site = TraceSite(
            file=file,
            function=definition.function_name,
            line=definition.line.line_number,
            column=0,
            name=definition.name,
            kind=definition.kind,
        )
        key = _make_site_key(site)
        definition.events = events_by_key[key]
        definition.iteration_count = counts.get(key)


def _make_site_key(site: TraceSite) -> tuple[object, ...]:
    return site.file, site.function if site.kind == "parameter" else site.line, site.name
