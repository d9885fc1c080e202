"""The example calls used to profile and verify a translation, and their argument types."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from octport.compiler.project import FunctionInfo
from octport.compiler.types import INT, Type, join_all_types
from octport.errors import OctportError
from octport.execution.calls import Call, Outcome, Sample
from octport.execution.octave.call_capture import build_labeled_examples, capture_example_calls
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Value, describe_incomparable_value
from octport.inputs.suite import Suite
from octport.syntax import extract_example_blocks, format_signature
from octport.translator.value_types import infer_type

_MAX_CALLS = 12


def collect_calls_to_function(
    function_info: FunctionInfo, code: str | None, octave_runner: OctaveRunner
) -> list[Call]:
    """Return the calls that `code` makes or, if it is None, those of the file's tests and demos."""
    name = function_info.name
    if code is None and not function_info.node.params:
        return [Call(name, (), 0)]
    blocks = build_labeled_examples(
        extract_example_blocks(function_info.source.tree.text), f"{name}.m"
    )
    calls = capture_example_calls(
        octave_runner, blocks if code is None else {"the --call": code}, [name]
    )
    if not calls:
        problem = "this --call never calls it" if code else "it needs an example"
        raise OctportError(
            f"{name} can't be translated yet: {problem}. Give one with values of your own, as in\n"
            f"  --call '{format_signature(replace(function_info.node, name=name))}'"
        )
    return calls


def build_samples(
    function_info: FunctionInfo, calls: Sequence[Call], octave_runner: OctaveRunner
) -> list[Sample]:
    """Return samples for the `calls` that have compatible argument types, and their variations."""
    base_call = max(
        calls, key=lambda call: (len(call.args), [infer_type(arg).ndim for arg in call.args])
    )
    other_calls = [
        call
        for call in calls
        if call is not base_call and has_compatible_arguments(call, base_call)
    ]
    given_calls = [base_call, *other_calls][:_MAX_CALLS]
    extended_calls = _extend_calls(function_info, given_calls, octave_runner)
    # A constant array makes NaN of 0 / 0, which the translation must then handle as Octave does.
    names = [param.name for param in function_info.node.params if param.name != "~"]
    suite = Suite(octave_runner, extended_calls, [f"{name} may be constant" for name in names])
    variations = [sample for sample in suite.variations if _is_translatable(sample, base_call)]
    return suite.measure_samples(variations)


def _is_translatable(variation: Sample, base_call: Call) -> bool:
    """Return whether `variation` succeeds with the types that `base_call` is compiled for."""
    is_ordinary = not variation.outcome.error and not variation.has_turned_complex
    has_all_arguments = len(variation.call.args) == len(base_call.args)
    return is_ordinary and has_all_arguments and has_compatible_arguments(variation.call, base_call)


def _extend_calls(
    function_info: FunctionInfo, calls: list[Call], octave_runner: OctaveRunner
) -> list[Call]:
    """Request every output in `calls`, and add calls that omit optional arguments.

    The translation returns every output and fills in every default, so these must be verified too.
    Only the changes that succeed in Octave are kept.
    """
    base_call = calls[0]
    output_names = [output.name for output in function_info.node.outputs]
    nargout = base_call.nargout if "varargout" in output_names else len(output_names)
    all_output_calls = [replace(call, nargout=nargout) for call in calls]
    default_argument_calls = [
        Call(base_call.function, base_call.args[:count], nargout)
        for count in range(function_info.required_argument_count, len(base_call.args))
    ]
    if not default_argument_calls and nargout == base_call.nargout:
        return calls
    outcomes = octave_runner.run_calls([*all_output_calls, *default_argument_calls])
    extended_calls = [
        all_output_call if _is_comparable(outcome) else call
        for call, all_output_call, outcome in zip(calls, all_output_calls, outcomes, strict=False)
    ]
    for call, outcome in zip(default_argument_calls, outcomes[len(calls) :], strict=True):
        if _is_comparable(outcome):
            extended_calls.append(call)
    return extended_calls


def _is_comparable(outcome: Outcome) -> bool:
    return not outcome.error and not any(map(describe_incomparable_value, outcome.outputs))


def count_incompatible_calls(
    function_info: FunctionInfo, calls: Sequence[Call], base_call: Call
) -> int:
    """Count the `calls` whose argument types differ from those of `base_call`.

    Return 0 for a recursive function, because `calls` then includes its calls to itself.
    """
    if function_info.name in function_info.used_names:
        return 0
    return sum(not has_compatible_arguments(call, base_call) for call in calls)


def has_compatible_arguments(call: Call, base_call: Call) -> bool:
    pairs = zip(call.args, base_call.args, strict=False)
    return all(
        infer_type(arg).specialization_key == infer_type(base_arg).specialization_key
        for arg, base_arg in pairs
    )


def infer_argument_types(
    function_info: FunctionInfo, calls: Sequence[Call], integer_variables: set[str]
) -> list[Type]:
    """Return each argument's type. Only an integral scalar in `integer_variables` is an int."""
    argument_types = []
    names = [param.name for param in function_info.node.params]
    for index in range(max((len(call.args) for call in calls), default=0)):
        values = [call.args[index] for call in calls if index < len(call.args)]
        is_integer_variable = index < len(names) and names[index] in integer_variables
        argument_types.append(
            INT
            if is_integer_variable and all(map(_is_integral_scalar, values))
            else join_all_types(map(infer_type, values))
        )
    return argument_types


def _is_integral_scalar(value: Value) -> bool:
    is_double = isinstance(value, np.ndarray) and value.dtype == float and value.size == 1
    return is_double and float(np.asarray(value).item()).is_integer()
