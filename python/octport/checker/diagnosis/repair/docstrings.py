"""Detection of a repair that contradicts the port's own docstring.

Such a port differs from the original by design, or its docstring is wrong. Only its author knows.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.localization.definitions import PythonDefinitionSite
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.repair.candidates import RepairCandidate
from octport.checker.loading.docstrings import find_index_bases
from octport.execution.python.statements import list_returned_expressions

type _Shape = tuple[int, ...]


class _UnitFamily(NamedTuple):
    base_pattern: str  # the unit that needs no conversion
    derived_pattern: str
    conversions: set[object]  # the functions and factors that convert between them


_UNIT_FAMILIES = [
    _UnitFamily(
        r"rad|radians?", r"deg|degrees?", {"radians", "degrees", "deg2rad", "rad2deg", 180}
    ),
    _UnitFamily(
        r"met(er|re)s?|in m|watts?|grams?|pa|hz",
        r"(kilo|centi|milli|mega)\w+|[kcm]m|[km]w|[km]g|[km]pa|[km]hz",
        {100, 1e3, 1e6, 1e-2, 1e-3, 1e-6},
    ),
    _UnitFamily(r"seconds|in s", r"minutes|hours|milliseconds|ms", {60, 3600, 1e3, 1e-3}),
    _UnitFamily(r"fraction", r"percent\w*|per cent", {100, 1e-2}),
]
_SHAPE_PATTERN = (
    r"(?:\((\w+), ?(\w+)\)|\b(\w{1,3})(?: ?[x\N{MULTIPLICATION SIGN}] ?|-by-)(\w{1,3})\b)"
)
_SIZE_NAMES = {"len", "range", "shape", "size"}


def find_contradicted_claim(
    steps: Sequence[RepairCandidate], repaired: TraceAlignment
) -> str | None:
    """Return what the docstring states and `steps` would falsify, such as "a default"."""
    faulty = steps[0].primary_context.alignment
    entry_name = faulty.failing_port.bound_port.function_name
    edited_names = [context.line.function_name for step in steps for context, _ in step.edits]
    for name in dict.fromkeys([entry_name, *edited_names]):
        old, new = _find_function(faulty, name), _find_function(repaired, name)
        if not old or not new or not (docstring := ast.get_docstring(old)):
            continue
        is_entry = name == entry_name
        claims = {
            "an index base": is_entry and _changes_index_base(docstring, steps, repaired),
            "an order of outputs": _changes_output_order(docstring, old, new),
            "a default": _changes_default(docstring, old, new),
            "a unit": _changes_unit(docstring, old, new),
            "a shape": is_entry and _changes_shape(docstring, faulty, repaired),
        }
        if any(claims.values()):
            return max(claims, key=claims.__getitem__)
    return None


def has_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and bool(ast.get_docstring(statement))


def _find_function(alignment: TraceAlignment, name: str) -> ast.FunctionDef | None:
    statements = (line.node for line in alignment.python_lines if line.function_name == name)
    return next((node for node in statements if isinstance(node, ast.FunctionDef)), None)


def _changes_index_base(
    docstring: str, steps: Sequence[RepairCandidate], repaired: TraceAlignment
) -> bool:
    """Return whether indexes that are documented as 0-based would be read or returned 1-based."""
    if find_index_bases(docstring) != {0}:
        return False
    faulty = steps[0].primary_context.alignment
    for old, new in _iter_returned_pairs(faulty, repaired):
        before, after = old.events[-1].snapshot.elements, new.events[-1].snapshot.elements
        if np.array_equal(before + 1, after) and _has_octave_value(repaired, new):
            return True
    describes_arguments = any(
        find_index_bases(sentence) and not _extract_return_section(sentence)
        for sentence in _split_sentences(docstring)
    )
    one_based_names = {
        definition.name
        for definition in faulty.matcher.signature_names
        if definition.kind == "parameter"
        and (not definition.events or _has_octave_value(faulty, definition))  # a struct has none
    }
    return describes_arguments and any(
        one_based_names & _collect_source_names(context, edit.highlighted_node)
        for step in steps
        if step.cause == "index-base"
        for context, edit in step.edits
    )


def _has_octave_value(alignment: TraceAlignment, definition: PythonDefinitionSite) -> bool:
    """Return whether a parameter or result is Octave's, with no change of index base."""
    name = alignment.matcher.signature_names.get(definition)
    matches = (alignment.matcher.value_matches[event] for event in definition.events[-1:])
    return any(
        event.site.name == name
        for match in matches
        for event in match.events - match.zero_based_events
    )


def _collect_source_names(context: StatementContext, node: ast.AST | None) -> set[str]:
    """Return the variables whose elements, and not only whose sizes, flow into `node`."""
    names: set[str] = set()
    pending = [node]
    while pending:
        match pending.pop():
            case ast.Call(ast.Name(name)) | ast.Attribute(attr=name) if name in _SIZE_NAMES:
                pass
            case ast.Name(name) as variable if name not in names:
                names.add(name)
                assignments = context.find_assignments(variable)
                pending += [assignment.line.main_expression for assignment in assignments]
            case ast.AST() as other:
                pending += ast.iter_child_nodes(other)
    return names


def _changes_output_order(docstring: str, old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    before, after = _list_returned_names(old), _list_returned_names(new)
    words = re.findall(r"\w+", _extract_return_section(docstring))
    documented = [word for word in dict.fromkeys(words) if word in before]
    return before != after and sorted(before) == sorted(after) and documented == before


def _list_returned_names(function: ast.FunctionDef) -> list[str]:
    returns = [node for node in ast.walk(function) if isinstance(node, ast.Return)]
    last = max(returns, key=lambda node: node.lineno, default=None)
    return list(map(ast.unparse, list_returned_expressions(last))) if last else []


def _changes_default(docstring: str, old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    """Return whether a constant is removed that a sentence about a default states."""
    removed = _count_constants(old) - _count_constants(new)
    sentences = [text for text in _split_sentences(docstring) if "default" in text.lower()]
    words = re.findall(r"\d+\.?\d*(?:e[-+]?\d+)?|\w+", " ".join(sentences))
    values = {float(word) if word[0].isdecimal() else word for word in words}
    return any(value in values or str(value) in values for value in removed)


def _changes_unit(docstring: str, old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    """Return whether a conversion to the stated unit is removed, or one from it is added."""
    before, after = (_count_constants(node) + _count_attributes(node) for node in (old, new))
    for family in _UNIT_FAMILIES:
        added_count = sum(after[token] - before[token] for token in family.conversions)
        states_base, states_derived = (
            bool(re.search(rf"\b(?:{pattern})\b", docstring, re.IGNORECASE))
            for pattern in (family.base_pattern, family.derived_pattern)
        )
        if states_base != states_derived and added_count and (added_count > 0) == states_base:
            return True
    return False


def _count_constants(function: ast.FunctionDef) -> Counter[object]:
    return Counter(node.value for node in ast.walk(function) if isinstance(node, ast.Constant))


def _count_attributes(function: ast.FunctionDef) -> Counter[object]:
    return Counter(node.attr for node in ast.walk(function) if isinstance(node, ast.Attribute))


def _changes_shape(docstring: str, faulty: TraceAlignment, repaired: TraceAlignment) -> bool:
    """Return whether a matrix would be taken or returned in another shape than is documented."""
    sizes: dict[str, float] = {}
    for parameter in faulty.matcher.signature_names:
        if parameter.kind != "parameter" or not parameter.events:
            continue
        value = parameter.events[0].snapshot
        if not value.shape:
            sizes[parameter.name] = value.elements.real.item()
        elif match := re.search(rf"\b{parameter.name}\b[^\n.,]*?{_SHAPE_PATTERN}", docstring):
            symbols = list(filter(None, match.groups()))
            if _fits_shape(value.shape, symbols, {}):
                sizes |= zip(symbols, value.shape, strict=True)
            elif _fits_shape(value.shape[::-1], symbols, {}):
                return True
    matches = re.findall(_SHAPE_PATTERN, _extract_return_section(docstring))
    documented = [list(filter(None, groups)) for groups in matches]
    return any(
        _fits_shape(old.events[-1].snapshot.shape, symbols, sizes)
        and not _fits_shape(new.events[-1].snapshot.shape, symbols, sizes)
        for old, new in _iter_returned_pairs(faulty, repaired)
        for symbols in documented
        if any(symbol.isdigit() or symbol in sizes for symbol in symbols)
    )


def _fits_shape(shape: _Shape, symbols: list[str], sizes: dict[str, float]) -> bool:
    """Return whether `shape` has the dimensions `symbols`. One that is not in `sizes` is free."""
    return len(shape) == len(symbols) and all(
        extent == (int(symbol) if symbol.isdecimal() else sizes.get(symbol, extent))
        for extent, symbol in zip(shape, symbols, strict=True)
    )


def _iter_returned_pairs(
    faulty: TraceAlignment, repaired: TraceAlignment
) -> Iterator[tuple[PythonDefinitionSite, PythonDefinitionSite]]:
    """Yield each traced result of the port's function, before and after the repair."""
    name = faulty.failing_port.bound_port.function_name
    before, after = (
        {site.index: site for site in index.returns_by_function[name] if site.events}
        for index in (faulty.definition_index, repaired.definition_index)
    )
    return ((before[index], after[index]) for index in sorted(before.keys() & after.keys()))


def _split_sentences(docstring: str) -> list[str]:
    return re.split(r"\.\s|\n\n", docstring)


def _extract_return_section(text: str) -> str:
    match = re.search(r"\b(?:returns?|outputs?|gives)\b.*", text, re.IGNORECASE | re.DOTALL)
    return match[0] if match else ""
