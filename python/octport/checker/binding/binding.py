"""A port with one call binding: load it, call it and compare its results."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from octport.checker.binding.argument_conversion import call_with_arguments, evaluate_argument_code
from octport.checker.binding.argument_order import ArgumentOrder
from octport.checker.binding.expected_behavior import (
    describe_missing_error,
    fill_omitted_zero_outputs,
    find_printed_difference,
    may_raise,
    replace_non_finite_results,
)
from octport.checker.binding.output_binding import (
    OutputBinding,
    OutputRules,
    choose_output_binding,
    find_output_differences,
)
from octport.checker.failure import Fault, LoadedPort
from octport.checker.loading.program import PortProgram, find_function, recompile_function
from octport.errors import OctportError
from octport.execution.calls import Failure, Sample
from octport.execution.python.handles import PortResolver
from octport.execution.python.runner import CallResult, call_port, convert_to_failure

type LoadResult = LoadedPort | Failure

_UNEVALUATED_ARGUMENT_NOTE = "it is right on the inputs for which its arguments can't be computed"


class SampleEvaluation(NamedTuple):
    fault: Fault | None
    output_binding: OutputBinding | None = None  # None if the port returned no results
    assumptions: tuple[str, ...] = ()
    result_count: int = 0  # how many the port returned
    is_terminated: bool = False  # by a timeout, a crash or the memory limit
    is_called: bool = True  # False if loading was terminated or failed


@dataclass(frozen=True)
class CallBinding:
    """A `BoundPort`. While `output_binding` is None, the best one is chosen for each sample."""

    function_name: str
    program: PortProgram | None
    function_object: Callable[..., Any] | None
    positional_names: tuple[str, ...]  # the port's parameters that are not keyword-only
    argument_order: ArgumentOrder
    octave_names: tuple[str, ...]  # of Octave's arguments
    ranks: tuple[int, ...]
    output_rules: OutputRules
    output_binding: OutputBinding | None = None
    # The ports of the functions that are passed as arguments.
    helpers: Mapping[str, tuple[PortProgram, str]] = field(default_factory=dict)
    # Whether a handle returns only the first result of a helper, as it does in Octave.
    uses_first_helper_result: bool = False
    compares_printed_text: bool = False

    def load(self, edits: Mapping[Path, str]) -> LoadResult:
        try:
            helpers = {
                name: _load_function(*location, edits) for name, location in self.helpers.items()
            }
            if self.uses_first_helper_result:
                helpers = {name: _wrap_first_result(helper) for name, helper in helpers.items()}
            return LoadedPort(self._load_function(edits), helpers.get)
        except OctportError:  # a limitation of octport, not a fault of the port
            raise
        except (Exception, SystemExit) as error:
            return convert_to_failure(error)

    def _load_function(self, edits: Mapping[Path, str]) -> Callable[..., Any]:
        if self.function_object and not (edits and self.program):
            return self.function_object
        assert self.program is not None
        if self.function_object and "<" in getattr(self.function_object, "__qualname__", ""):
            return recompile_function(
                self.function_object, edits.get(self.program.path, self.program.main_file.text)
            )
        return _load_function(self.program, self.function_name, edits)

    def build_arguments(self, sample: Sample) -> dict[str, Any]:
        """Return the arguments for display. This runs `helpers`, so call it via a `PortRunner`."""
        if self.helpers and isinstance(port := self.load({}), LoadedPort):
            return self._convert_arguments(sample, port.resolver)
        return self._convert_arguments(sample, dict.fromkeys(self.helpers, _reject_call).get)

    def _convert_arguments(self, sample: Sample, resolver: PortResolver) -> dict[str, Any]:
        args = sample.call.args
        values = {}
        for argument in self.argument_order:
            if isinstance(argument.source, str):
                values[argument.parameter] = evaluate_argument_code(
                    argument.source, self.octave_names, self.ranks, args, resolver
                )
            elif argument.source < len(args):
                values[argument.parameter] = argument.form.convert(args[argument.source], resolver)
        return values

    def get_octave_parameter_names(self) -> dict[str, str]:
        return {
            argument.parameter: self.octave_names[argument.source]
            for argument in self.argument_order
            if isinstance(argument.source, int)
        }

    def find_fault(self, port: LoadResult, sample: Sample) -> Fault | None:
        return self.evaluate(port, sample).fault

    def evaluate(self, port: LoadResult, sample: Sample) -> SampleEvaluation:
        if isinstance(port, Failure):
            return SampleEvaluation(Fault(error=port), is_called=False)
        try:
            names, call_result = self.call(port, sample)
        except OctportError:  # from the code of an argument, such as `int(max(y))`
            if sample.is_user_supplied:
                raise
            return SampleEvaluation(None, assumptions=(_UNEVALUATED_ARGUMENT_NOTE,))
        if error := call_result.error:
            return SampleEvaluation(None if may_raise(sample, error) else Fault(error=error))
        if sample.outcome.error:
            return SampleEvaluation(Fault((describe_missing_error(sample.outcome.error),)))
        return self._compare_results(sample, call_result, names)

    def _compare_results(
        self, sample: Sample, call_result: CallResult, names: Sequence[str]
    ) -> SampleEvaluation:
        return_value = call_result.value
        output_binding = self.output_binding or choose_output_binding(
            self.output_rules, sample, return_value
        )
        if sample.has_turned_complex:
            return_value = replace_non_finite_results(output_binding, sample, return_value)
        differences, assumptions = find_output_differences(
            output_binding, self.output_rules, sample, return_value
        )
        if differences and (
            notes := self._excuse_omitted_results(output_binding, sample, return_value)
        ):
            differences, assumptions = [], notes
        if (
            self.compares_printed_text
            and not differences
            and (difference := find_printed_difference(sample, call_result.printed_text))
        ):
            differences.append(difference)
        mutated_names = tuple(names[position] for position in call_result.mutated_argument_indices)
        fault = (
            Fault(tuple(differences), None, mutated_names, output_binding.result_indexes)
            if differences or mutated_names
            else None
        )
        return SampleEvaluation(
            fault,
            output_binding,
            tuple(assumptions),
            len(output_binding.extract_results(call_result.value)),
        )

    def _excuse_omitted_results(
        self, output_binding: OutputBinding, sample: Sample, return_value: Any
    ) -> list[str]:
        """Return the assumptions under which a port agrees that returns fewer results, if any.

        Python has no `nargout`, so a port may return a result only when an optional argument is
        given. That loses nothing where Octave's output is all zeros and no given call requests it.
        """
        omitted_names = self.octave_names[len(sample.call.args) :]
        is_eligible = omitted_names and output_binding.should_unpack and return_value is not None
        if sample.is_user_supplied or not is_eligible:
            return []
        results, positions = fill_omitted_zero_outputs(output_binding, sample, return_value)
        differences, assumptions = find_output_differences(
            output_binding, self.output_rules, sample, results
        )
        if differences or not positions:
            return []
        return assumptions + [
            f"without {omitted_names[0]} it need not return"
            f" {self.output_rules.get_output_name(position)}, which is then all zeros in Octave"
            for position in positions
        ]

    def call(self, port: LoadedPort, sample: Sample) -> tuple[list[str], CallResult]:
        """Call `port` on `sample`, and return the names of the passed arguments and the result."""
        function = port.function
        arguments = self._convert_arguments(sample, port.resolver)
        for name in (argument.parameter for argument in self.argument_order if argument.is_global):
            if name in arguments:
                getattr(inspect.unwrap(function), "__globals__", {})[name] = arguments.pop(name)

        def call_by_name(*values: Any) -> Any:
            result = call_with_arguments(
                function, self.positional_names, dict(zip(arguments, values, strict=True))
            )
            return _convert_object_to_dict(result)

        return list(arguments), call_port(call_by_name, list(arguments.values()))

    def bind_outputs(self, output_binding: OutputBinding | None) -> CallBinding:
        return replace(self, output_binding=output_binding)


def _load_function(
    program: PortProgram, name: str, edits: Mapping[Path, str]
) -> Callable[..., Any]:
    return find_function(program.load([name.partition(".")[0]], edits), name)


def _reject_call(*args: Any) -> Any:
    raise OctportError("the port of a function argument is not loaded in this process")


def _wrap_first_result(function: Callable[..., Any]) -> Callable[..., Any]:
    def get_first_result(*args: Any) -> Any:
        result = function(*args)
        return result[0] if isinstance(result, tuple) else result

    return get_first_result


def _convert_object_to_dict(result: Any) -> Any:
    """Return the attributes of a dataclass or namespace as a dict, and other values unchanged."""
    if is_dataclass(result) and not isinstance(result, type):
        return {attribute.name: getattr(result, attribute.name) for attribute in fields(result)}
    return vars(result) if isinstance(result, SimpleNamespace) else result
