"""Describe for the report how a port was called and how its results were read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from octport.checker.binding.argument_conversion import (
    ArgumentBinding,
    ArgumentForm,
    to_python_name,
)
from octport.checker.binding.argument_order import is_in_octave_order
from octport.checker.binding.binding_search import BindingResult
from octport.checker.binding.candidates import BindingCandidates
from octport.checker.binding.index_locations import describe_locations


class _Predicate(NamedTuple):
    singular: str
    plural: str


_LAYOUT_PREDICATES = {
    "flat": _Predicate("is 1-D", "are 1-D"),
    "column": _Predicate("is an (n, 1) column", "are (n, 1) columns"),
    "row": _Predicate("is a (1, n) row", "are (1, n) rows"),
}
_CONTAINER_PREDICATES = {
    "list": _Predicate("is a list", "are lists"),
    "matrix": _Predicate("is an np.matrix", "are np.matrix"),
}
_INTEGER_PREDICATE = _Predicate(
    "comes as integers when it is whole", "come as integers when they are whole"
)
_PARAMETER_LIST_PREDICATE = _Predicate(
    "holds its whole numbers as int", "hold their whole numbers as int"
)
_ZERO_BASED_PREDICATE = _Predicate(
    "counts from 0, so gets Octave's numbers minus 1", "count from 0, not 1 as in Octave"
)


def describe_assumptions(candidates: BindingCandidates, binding_result: BindingResult) -> list[str]:
    python_name = binding_result.binding.function_name
    assumptions = []
    if python_name != candidates.reference.name:
        assumptions.append(f"{python_name} is the port of {candidates.reference.name}")
    if binding_result.probe_evaluation.is_called:
        assumptions += _describe_arguments(candidates, binding_result)
        assumptions += _describe_argument_forms(candidates, binding_result)
        assumptions += _describe_nested_conventions(binding_result)
        assumptions += _describe_results(binding_result)
        assumptions += binding_result.assumptions
        if not binding_result.binding.compares_printed_text and any(
            sample.outcome.printed_text for sample in binding_result.samples
        ):
            assumptions.append("what it prints need not match")
    return assumptions


def format_args_option(binding_result: BindingResult) -> str:
    """Return the --args option that selects the binding of `binding_result`."""
    pairs = (
        f"{argument.parameter}={_format_source(argument, binding_result)}"
        for argument in binding_result.binding.argument_order
    )
    return f'--args "{", ".join(pairs)}"'


def suggest_convention_option(binding_result: BindingResult) -> tuple[str, str]:
    """Return a description of the binding's convention, and the option that selects it."""
    forms = [argument.form for argument in binding_result.binding.argument_order]
    zero_based_names = [
        argument.parameter
        for argument in binding_result.binding.argument_order
        if argument.form.is_zero_based or argument.form.zero_based_parts
    ]
    zero_based_names += [
        binding_result.binding.output_rules.get_output_name(position)
        for position in getattr(binding_result.binding.output_binding, "zero_based_outputs", ())
    ]
    if zero_based_names:
        return f"{join_names(zero_based_names)} counted from 0", "--index-base 0"
    for container, description in (("matrix", "np.matrix"), ("list", "lists")):
        if any(form.container == container for form in forms):
            return f"its arrays came as {description}", f"--vectors {container}"
    if any(form.layout != "flat" for form in forms):
        return "its vectors came as 2-D columns and rows, as in Octave", "--vectors octave"
    return "its vectors came as 1-D float arrays", "--vectors 1d"


def join_names(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _format_source(argument: ArgumentBinding, result: BindingResult) -> str:
    source = argument.source
    return (
        source if isinstance(source, str) else to_python_name(result.binding.octave_names[source])
    )


def _describe_arguments(candidates: BindingCandidates, result: BindingResult) -> Iterator[str]:
    order = result.binding.argument_order
    passed = [argument for argument in order if not argument.is_global]
    octave_arguments = candidates.octave_arguments
    if shifts := octave_arguments.shifts:
        moves = [f"{name} to {shifts[name]}" for name in octave_arguments.names if name in shifts]
        yield f"the original moves its argument {join_names(moves)}"
    sources = (_format_source(argument, result) for argument in passed)
    call_arguments = [
        source if argument.parameter == source else f"{argument.parameter}={source}"
        for argument, source in zip(
            passed, (shifts.get(each, each) for each in sources), strict=True
        )
    ]
    if not is_in_octave_order(order) or any("=" in text for text in call_arguments):
        yield f"it is called as {result.binding.function_name}({', '.join(call_arguments)})"
    for argument in order:
        if argument.is_global:
            yield f"the global variable {argument.parameter} is {_format_source(argument, result)}"
    bound_names = {argument.parameter for argument in order}
    if unused := [
        parameter.name
        for parameter in candidates.parameters or ()
        if parameter.name not in bound_names
    ]:
        yield f"{join_names(unused)} {'keep their defaults' if unused[1:] else 'keeps its default'}"
    argument_counts = {len(sample.call.args) for sample in result.samples}
    if any(len(sample.call.args) not in argument_counts for sample in candidates.reference.samples):
        yield "it is never called with fewer arguments, since it has no defaults for them"


def _describe_argument_forms(candidates: BindingCandidates, result: BindingResult) -> Iterator[str]:
    names_by_predicate: dict[_Predicate, list[str]] = {}
    for argument in result.binding.argument_order:
        if not isinstance(argument.source, int):
            continue
        value = candidates.octave_arguments.values[argument.source]
        if not isinstance(value, np.ndarray):
            continue
        # The dtype is mentioned only if the verdict may depend on it.
        is_declared_integer = candidates.get_allowed_forms(argument.parameter).is_integer
        mention_dtype = not is_declared_integer or not result.is_agreeing
        is_row = value.shape[0] == 1
        for predicate in _describe_form(argument.form, is_row=is_row, mention_dtype=mention_dtype):
            names_by_predicate.setdefault(predicate, []).append(argument.parameter)
    for predicate, names in names_by_predicate.items():
        yield f"{join_names(names)} {predicate.plural if len(names) > 1 else predicate.singular}"


def _describe_nested_conventions(result: BindingResult) -> Iterator[str]:
    for argument in result.binding.argument_order:
        form, name = argument.form, _format_source(argument, result)
        if form.zero_based_parts:
            subject = describe_locations(name, form.zero_based_parts)
            yield f"{subject} {_ZERO_BASED_PREDICATE.singular}"
        if form.stack_axis == 0:
            yield f"{argument.parameter}[k] is Octave's {name}(:, :, k + 1)"
        for fields in form.integer_fields:
            yield f"{'.'.join([name, *fields])} {_INTEGER_PREDICATE.singular}"


def _describe_form(
    form: ArgumentForm, *, is_row: bool, mention_dtype: bool
) -> Iterator[_Predicate]:
    if form.rank == 1:
        octave_layout = "row" if is_row else "column"
        yield _LAYOUT_PREDICATES[octave_layout if form.layout == "table" else form.layout]
    if form.rank and form.container != "array":
        yield _CONTAINER_PREDICATES[form.container]
    if form.is_parameter_list:
        yield _PARAMETER_LIST_PREDICATE
    elif form.is_integer and mention_dtype:
        yield _INTEGER_PREDICATE
    if form.is_zero_based:
        yield _ZERO_BASED_PREDICATE


def _describe_results(result: BindingResult) -> Iterator[str]:
    output_binding, output_rules = result.binding.output_binding, result.binding.output_rules
    if output_binding is None:
        return
    returned_outputs = [
        (result_index, output_rules.get_output_name(position))
        for position, result_index in enumerate(output_binding.result_indexes)
        if result_index is not None
    ]
    if [result_index for result_index, _ in returned_outputs] != list(range(len(returned_outputs))):
        yield "; ".join(
            f"{name} is its result number {result_index + 1}"
            for result_index, name in sorted(returned_outputs)
        )
    unrequested = [
        name
        for name in output_rules.output_names[len(output_binding.result_indexes) :]
        if name != "varargout"
    ]
    if unrequested:
        yield f"the call does not ask for {join_names(unrequested)}, which went unchecked"
    elif (extra_count := result.probe_evaluation.result_count - len(returned_outputs)) > 0:
        yield f"its extra {'results are' if extra_count > 1 else 'result is'} not in the original"
