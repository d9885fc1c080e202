"""Find the Python function that is the port of an Octave function."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from octport.checker.binding.argument_conversion import to_python_name
from octport.checker.binding.binding_search import BindingSearch
from octport.checker.binding.candidates import BindingCandidates
from octport.checker.failure import PortRunner
from octport.checker.loading.definitions import PortDefinition
from octport.checker.loading.symbols import collect_callee_names
from octport.checker.name_similarity import compute_name_similarity, is_name_variant, normalize_name
from octport.checker.options import CheckOptions
from octport.checker.originals.reference import Reference
from octport.checker.submission import Submission
from octport.errors import OctportError
from octport.execution.python.loader import remove_private_package_names

_MAX_FAILED_SEARCHES = 12
_MAX_LISTED_FUNCTIONS = 12
# An acronym such as `sw` or `gsw`, as opposed to a word such as `row`.
_ACRONYM = re.compile(r"[b-df-hj-np-tv-xz]{1,3}", re.IGNORECASE)


@dataclass(frozen=True)
class PortFunctionFinder:
    submission: Submission
    runner: PortRunner
    options: CheckOptions

    def find_by_name(self, name: str) -> list[PortDefinition]:
        """Return the definitions that --function selects or that are called `name`.

        A directory may contain several.
        """
        function_names = self.options.function_names
        if selected_name := function_names.get(name, function_names.get("")):
            return [self._get_selected_definition(selected_name)]
        definitions = self.submission.definitions
        if definitions and definitions[0].function_object:
            return list(definitions)
        return (
            _filter_by_name(definitions, name)
            or _filter_by_name(self.submission.imported_definitions, name)
            or [
                definition
                for definition in _filter_by_name(self.submission.auxiliary_definitions, name)
                if _matches_file_name(definition, name)
            ]
        )

    def search_bindings(self, reference: Reference, definition: PortDefinition) -> BindingSearch:
        """Search the bindings of `definition`. Raise OctportError if it cannot be called."""
        candidates = self._build_candidates(reference, definition)
        if not candidates.argument_orders:
            names = candidates.octave_arguments.names
            parameters = candidates.parameters or ()
            example = ", ".join(
                f"{parameter.name}=..." for parameter in parameters if parameter.is_required
            )
            raise OctportError(
                f"can't tell how to call {definition.name}: Octave's {reference.name} takes"
                f" ({', '.join(names)}), and {candidates.mismatch_reason}. Say what each parameter"
                f" gets, in Octave's names ({', '.join(map(to_python_name, names))}):\n"
                f'  --args "{example}"'
            )
        search = BindingSearch(candidates, self.runner, self.options.timeout)
        _raise_if_import_failed(search)
        return search

    def find_by_behavior(
        self, reference: Reference, definitions: Sequence[PortDefinition], *, is_required: bool
    ) -> BindingSearch | None:
        """Find a renamed port among `definitions` by running them.

        A function that differs is the port only if its name or its file says so. If there is no
        port and one `is_required`, raise OctportError.
        """
        in_named_file = [each for each in definitions if _matches_file_name(each, reference.name)]
        is_file_known = bool(in_named_file) or (is_required and self.submission.path.is_file())
        ranked = sorted(in_named_file or definitions, key=lambda each: _rank_name(reference, each))
        if is_file_known and (invalid := next(filter(_is_in_invalid_script, ranked), None)):
            return self.search_bindings(reference, invalid)
        if is_file_known and len(ranked) == 1:
            return self.search_bindings(reference, ranked[0])
        searches = self._iter_searches(reference, ranked)
        for search in itertools.islice(searches, _MAX_FAILED_SEARCHES):
            if search.agreeing_result or _is_failing_port(search):
                _raise_if_import_failed(search)
                return search
        if not is_required and not in_named_file:
            return None
        ports = [each for each in ranked if _has_equivalent_name(reference, each)]
        ports = ports or (_list_entry_points(ranked) if is_file_known else [])
        if len(ports) == 1:
            return self.search_bindings(reference, ports[0])
        raise OctportError(self._describe_missing_port(reference.name, ranked))

    def _get_selected_definition(self, name: str) -> PortDefinition:
        definitions = [*self.submission.all_definitions, *self.submission.auxiliary_definitions]
        matches = [each for each in definitions if name == each.name]
        if matches := matches or [each for each in definitions if name == each.short_name]:
            return matches[0]
        definitions.sort(key=lambda each: -compute_name_similarity(name, each.short_name))
        available = ", ".join(each.name for each in definitions[:_MAX_LISTED_FUNCTIONS])
        others = ", among others" if len(definitions) > _MAX_LISTED_FUNCTIONS else ""
        raise OctportError(
            f"{self.submission.path} has no {name}. It has {available or 'no functions'}{others}."
        )

    def _iter_searches(
        self, reference: Reference, definitions: Sequence[PortDefinition]
    ) -> Iterator[BindingSearch]:
        """Search each callable definition that has an equivalent name or is safe to call."""
        for definition in definitions:
            is_safe = bool(definition.return_expressions) and not definition.has_side_effects
            if is_safe or _has_equivalent_name(reference, definition):
                candidates = self._build_candidates(reference, definition)
                if candidates.argument_orders:
                    yield BindingSearch(candidates, self.runner, self.options.timeout)

    def _describe_missing_port(self, name: str, ranked: Sequence[PortDefinition]) -> str:
        if not ranked:
            return f"{self.submission.path} defines no function to compare with {name}"
        return (
            f"can't tell which function in {self.submission.path} is the port of {name}: none has"
            " its name, and none that was tried agrees with it. Name it, as with one of:\n"
        ) + "\n".join(f"  --function {each.name}" for each in ranked[:_MAX_LISTED_FUNCTIONS])

    def _build_candidates(
        self, reference: Reference, definition: PortDefinition
    ) -> BindingCandidates:
        return BindingCandidates(
            reference, definition, self.submission.all_definitions, self.options
        )


def _filter_by_name(definitions: Sequence[PortDefinition], name: str) -> list[PortDefinition]:
    """Return the best matches of the normalized `name`.

    Functions precede methods. Ties go to the shallowest file, the exact name and the file name.
    """

    def compute_rank(definition: PortDefinition) -> tuple[bool, int, bool, bool]:
        return (
            "." in definition.name,
            len(definition.program.path.parts) if definition.program else 0,
            definition.name != name,
            not _matches_file_name(definition, name),
        )

    normalized_name = normalize_name(name)
    matches = [each for each in definitions if normalize_name(each.short_name) == normalized_name]
    best_rank = min(map(compute_rank, matches), default=None)
    return [definition for definition in matches if compute_rank(definition) == best_rank]


def _matches_file_name(definition: PortDefinition, name: str) -> bool:
    program = definition.program
    return program is not None and normalize_name(program.main_file.path.stem) == normalize_name(
        name
    )


def _is_in_invalid_script(definition: PortDefinition) -> bool:
    """Return whether `definition` is in a file with a syntax error that is not a notebook."""
    program = definition.program
    return definition.node is None and program is not None and not program.main_file.cell_starts


def _rank_name(reference: Reference, definition: PortDefinition) -> tuple[bool | float, ...]:
    """Return a sort key under which the likeliest port of `reference` comes first."""
    name = definition.short_name
    return (
        not _has_equivalent_name(reference, definition),
        "." in definition.name,
        normalize_name(reference.name.partition("_")[2]) != normalize_name(name),
        -compute_name_similarity(reference.name, name),
        name.startswith("_"),
    )


def _has_equivalent_name(reference: Reference, definition: PortDefinition) -> bool:
    """Return whether the name is a variant of the original's, or that without a toolbox prefix."""
    if is_name_variant(reference.name, definition.short_name):
        return True
    prefix, _, rest = reference.name.partition("_")
    if normalize_name(rest) != normalize_name(definition.short_name) or not definition.program:
        return False
    return bool(
        _ACRONYM.fullmatch(prefix)
        or prefix.lower() in definition.program.search_path.package.lower()
        or sum(file_name.startswith(f"{prefix}_") for file_name in reference.sources) > 1
    )


def _is_failing_port(search: BindingSearch) -> bool:
    """Return whether the function of the failed `search` is the port even if another agrees."""
    candidates, best = search.candidates, search.best_result
    return _has_equivalent_name(
        candidates.reference, candidates.definition
    ) and not candidates.list_dropped_arguments(best.binding.argument_order)


def _list_entry_points(definitions: Sequence[PortDefinition]) -> list[PortDefinition]:
    """Return the `definitions` that return a value and that no other such definition calls."""
    functions = [definition for definition in definitions if definition.return_expressions]
    helper_names = {
        name
        for definition in functions
        if definition.node
        for name in collect_callee_names(definition.node) - {definition.name}
    }
    return [definition for definition in functions if definition.name not in helper_names]


def _raise_if_import_failed(search: BindingSearch) -> None:
    """Raise OctportError if the port is in a package, and lacks a dependency that it uses."""
    definition = search.candidates.definition
    if search.agreeing_result or not definition.is_in_package:
        return
    faults = (case.fault for result in search.failed_results for case in result.case_results)
    for error in (fault.error for fault in faults if fault and fault.error):
        if error.exception_name in (ModuleNotFoundError.__name__, ImportError.__name__):
            raise OctportError(
                f"{definition.name} needs an import that fails at {error.file}:{error.line}:"
                f" {remove_private_package_names(error.exception_text)}. Install that dependency"
                " in the environment that runs octport."
            )
