"""Find the requested outputs that a port does not return, and the other functions that do."""

import contextlib
import re
from collections.abc import Iterator, Sequence

from octport.checker.binding.binding_search import BindingSearch
from octport.checker.binding.function_search import PortFunctionFinder
from octport.checker.loading.definitions import PortDefinition
from octport.checker.name_similarity import normalize_name
from octport.errors import OctportError

_MAX_SEARCHED_FUNCTIONS = 12
_MIN_OUTPUT_NAME_LENGTH = 3  # a function is not taken to be named after a shorter output


def list_outputs(search: BindingSearch, *, is_returned: bool) -> list[str]:
    """Return the requested outputs, less the ignored ones, that the port returns or does not."""
    best = search.best_result
    rules, output_binding = best.binding.output_rules, best.probe_evaluation.output_binding
    names = [
        rules.get_output_name(position)
        for position, index in enumerate(output_binding.result_indexes if output_binding else ())
        if (index is not None) == is_returned
    ]
    return [name for name in names if name not in rules.tolerance.ignored_names]


def find_output_port(
    search: BindingSearch, output: str, finder: PortFunctionFinder
) -> BindingSearch | None:
    """Return the search of another function that returns `output`, or None if there is none.

    That function is right on the example, or else is named after `output` and has its shape.
    """
    named_failure = None
    for other in _iter_searches(search, _list_other_definitions(search, output, finder), finder):
        best = other.best_result
        if output not in list_outputs(other, is_returned=True):
            continue
        if not best.probe_evaluation.fault:
            return _measure_if_failed(other, finder)
        if best.has_matching_shapes and _is_named_after(other.candidates.definition, output):
            named_failure = named_failure or other
    return named_failure and _measure_if_failed(named_failure, finder)


def _list_other_definitions(
    search: BindingSearch, output: str, finder: PortFunctionFinder
) -> list[PortDefinition]:
    """Return the functions that are safe to call, in the port's file or named after `output`."""
    port = search.candidates.definition
    definitions = [
        definition
        for definition in finder.submission.all_definitions
        if definition != port
        and definition.return_expressions
        and not definition.has_side_effects
        and (definition.file_text == port.file_text or _is_named_after(definition, output))
    ]
    definitions.sort(key=lambda definition: not _is_named_after(definition, output))
    return definitions[:_MAX_SEARCHED_FUNCTIONS]


def _iter_searches(
    search: BindingSearch, definitions: Sequence[PortDefinition], finder: PortFunctionFinder
) -> Iterator[BindingSearch]:
    for definition in definitions:
        with contextlib.suppress(OctportError):  # it can't be called with Octave's arguments
            yield finder.search_bindings(search.candidates.reference, definition)


def _measure_if_failed(search: BindingSearch, finder: PortFunctionFinder) -> BindingSearch:
    load_measured_reference = search.candidates.reference.load_measured_reference
    if search.agreeing_result or not load_measured_reference:
        return search
    return finder.search_bindings(load_measured_reference(), search.candidates.definition)


def _is_named_after(definition: PortDefinition, output: str) -> bool:
    """Return whether the name ends in `output`, or in a word that `output` abbreviates."""
    output = normalize_name(output)
    last_words = re.findall(r"[A-Z]?[^A-Z_]+", definition.short_name)[-1:]
    return len(output) >= _MIN_OUTPUT_NAME_LENGTH and (
        normalize_name(definition.short_name).endswith(output)
        or any(word.lower().startswith(output) for word in last_words)
    )
