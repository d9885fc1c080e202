"""Enumerate the bindings of one Python function to one Octave function."""

import functools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from octport.checker.binding.argument_conversion import to_python_name
from octport.checker.binding.argument_forms import build_argument_profiles, iter_argument_forms
from octport.checker.binding.argument_order import (
    ArgumentOrder,
    OctaveArguments,
    list_argument_orders,
)
from octport.checker.binding.binding import CallBinding
from octport.checker.binding.output_binding import OutputRules
from octport.checker.binding.output_indexes import list_output_index_choices
from octport.checker.binding.result_order import ResultIndexes, list_trial_orders
from octport.checker.loading.declarations import ArgumentForms, Declarations
from octport.checker.loading.definitions import Parameter, PortDefinition
from octport.checker.loading.program import PortProgram
from octport.checker.name_similarity import normalize_name
from octport.checker.options import CheckOptions
from octport.checker.originals.argument_shifts import find_argument_shifts
from octport.checker.originals.index_columns import analyze_index_columns
from octport.checker.originals.indexes import analyze_index_usage
from octport.checker.originals.reference import Reference
from octport.checker.originals.sign_ambiguity import FACTORIZATION_CALL
from octport.checker.originals.solvers import find_output_solvers
from octport.checker.outcome_conditions import OUTCOME_CONDITIONS, get_violated_condition
from octport.execution.calls import Sample
from octport.execution.values import Handle
from octport.syntax import strip_comments

_MAX_ORDERS_WITH_MIXED_FORMS = 3
_MIN_HELPER_NAME_LENGTH = 4  # a shorter parameter name is not taken to denote a helper


class BindingCandidates:
    def __init__(
        self,
        reference: Reference,
        definition: PortDefinition,
        all_definitions: Sequence[PortDefinition],
        options: CheckOptions,
    ) -> None:
        self.reference = reference
        self.definition = definition
        self._options = options

        names = reference.get_argument_names()
        self.parameters = definition.parameters
        if self.parameters is None:
            self.parameters = tuple(Parameter(to_python_name(name)) for name in names)
        example_args = max(
            reference.samples, key=lambda sample: (len(sample.call.args), sample.is_user_supplied)
        ).call.args

        handle_text = " ".join(arg.text for arg in example_args if isinstance(arg, Handle))
        extra_names = {
            parameter.name
            for parameter in self.parameters
            if parameter.is_required and len(parameter.name) >= _MIN_HELPER_NAME_LENGTH
        } - set(names)
        self._helpers = _find_helper_ports(
            {*re.findall(r"\w+", handle_text), *extra_names}, all_definitions, definition
        )
        self._first_helper_result_choices = (
            (True, False) if handle_text and self._helpers else (False,)
        )
        helper_names = () if handle_text else extra_names & self._helpers.keys()
        shifts = find_argument_shifts(reference.function_node, example_args)
        self.octave_arguments = OctaveArguments(names, example_args, helper_names, shifts)

        self._octave_text = "\n".join(reference.sources.values())
        source = reference.sources[reference.signature.file_name]
        self.declared_conditions = [
            condition for condition in OUTCOME_CONDITIONS if options.is_declared(condition, source)
        ]
        self._declarations = Declarations(definition)
        self.get_allowed_forms = functools.cache(self._declarations.infer_allowed_forms)
        self._index_usage = analyze_index_usage(reference)
        self._column_usage = analyze_index_columns(reference)
        self._profiles = build_argument_profiles(
            reference.samples, self._index_usage.arguments, self._column_usage
        )
        self.argument_orders, self.mismatch_reason = self._list_argument_orders(self.parameters)

    def _list_argument_orders(
        self, parameters: Sequence[Parameter]
    ) -> tuple[list[ArgumentOrder], str]:
        """Return the argument orders, and the reason to report if there are none."""
        names = [parameter.name for parameter in parameters]
        variables = self.definition.find_global_variables()
        if unknown_names := self._options.args.keys() - set(names) - variables.keys():
            return [], f"it has no parameter called {min(unknown_names)}"
        orders = list_argument_orders(
            self.octave_arguments,
            parameters,
            variables,
            self._declarations.usage,
            self._options.args,
        )
        return orders, f"it takes ({', '.join(names)})"

    def iter_declared_bindings(self) -> Iterator[CallBinding]:
        """Yield the bindings consistent with the port's declarations, most likely first."""
        base_binding = self._build_base_binding(self._options.index_base)
        first, *others = self.argument_orders
        passes = [(first, False), (first, True), *((order, False) for order in others)]
        passes += [(order, True) for order in others[: _MAX_ORDERS_WITH_MIXED_FORMS - 1]]
        for order, is_mixed in passes:
            allowed_forms = self._list_allowed_forms(order)
            for binding in self._iter_forms(base_binding, order, allowed_forms, is_mixed=is_mixed):
                for uses_first_result in self._first_helper_result_choices:
                    yield replace(binding, uses_first_helper_result=uses_first_result)

    def _list_allowed_forms(self, order: ArgumentOrder) -> list[ArgumentForms]:
        """Return the forms of each argument. Tables of indexes share evidence of a base of 0."""
        table_parameters = {
            argument.parameter
            for argument in order
            if isinstance(argument.source, int)
            and self._profiles[argument.source].index_candidates.has_columns
        }
        has_zero_based_table = any(
            self.get_allowed_forms(name).may_be_zero_based for name in table_parameters
        )
        allowed_forms = []
        for argument in order:
            name = argument.parameter
            forms = self.get_allowed_forms(name)
            is_shared = has_zero_based_table and name in table_parameters
            if is_shared and not self._declarations.find_argument_bases(name):
                forms = replace(forms, may_be_zero_based=True)
            allowed_forms.append(self._options.apply_overrides(forms, argument.source))
        return allowed_forms

    def iter_undeclared_bindings(self, order: ArgumentOrder) -> Iterator[CallBinding]:
        """Yield the bindings of `order` that --vectors or --index-base could select.

        An index base of 0 that the port's docstring states is kept.
        """
        stated_positions = self._find_stated_positions(order)
        for index_base in (self._options.index_base, 0):
            allowed_forms = [
                ArgumentForms(
                    containers=("array", "matrix", "list"),
                    may_be_zero_based=index_base == 0 or argument.source in stated_positions,
                )
                for argument in order
            ]
            base_binding = self._build_base_binding(index_base)
            yield from self._iter_forms(base_binding, order, allowed_forms, is_mixed=False)

    def _iter_forms(
        self,
        base_binding: CallBinding,
        order: ArgumentOrder,
        allowed_forms: Sequence[ArgumentForms],
        *,
        is_mixed: bool,
    ) -> Iterator[CallBinding]:
        stated_positions = self._find_stated_positions(order)
        for order_with_forms in iter_argument_forms(
            order, self._profiles, allowed_forms, stated_positions, is_mixed=is_mixed
        ):
            output_rules = base_binding.output_rules
            # The results have the stack axis where the arguments have it.
            stack_axes = {argument.form.stack_axis for argument in order_with_forms} - {None}
            if stack_axes:
                output_rules = replace(output_rules, stack_first_choices=(stack_axes == {0},))
            yield replace(base_binding, argument_order=order_with_forms, output_rules=output_rules)

    def _find_stated_positions(self, order: ArgumentOrder) -> set[int]:
        """Return the positions of the arguments whose indexes are stated to count from 0."""
        return {
            argument.source
            for argument in order
            if isinstance(argument.source, int)
            and self._declarations.states_argument_base(argument.parameter)
        }

    def select_samples(self, order: ArgumentOrder) -> list[Sample]:
        """Return the given calls, and the variations in the domain that the port can take."""
        optional_names = {each.name for each in self.parameters or () if not each.is_required}
        required_positions = {
            argument.source for argument in order if argument.parameter not in optional_names
        }
        required_positions |= self.octave_arguments.find_referenced_positions(
            argument.source for argument in order if isinstance(argument.source, str)
        )
        argument_count = len(self.octave_arguments.names)
        return [
            sample
            for sample in self.reference.samples
            if sample.is_user_supplied
            or (
                required_positions.isdisjoint(range(len(sample.call.args), argument_count))
                and get_violated_condition(sample) not in self.declared_conditions
            )
        ]

    def list_dropped_arguments(self, order: ArgumentOrder) -> list[int]:
        return self.octave_arguments.list_dropped_positions(order)

    def _build_base_binding(self, index_base: int | None) -> CallBinding:
        definition = self.definition
        positional = tuple(
            parameter.name for parameter in self.parameters or () if not parameter.is_keyword_only
        )
        ranks = tuple(profile.min_rank for profile in self._profiles)
        return CallBinding(
            definition.name,
            definition.program,
            definition.function_object,
            positional,
            (),
            tuple(self.octave_arguments.names),
            ranks,
            self._build_output_rules(index_base),
            helpers=self._helpers,
        )

    def _build_output_rules(self, index_base: int | None) -> OutputRules:
        outputs = self.reference.signature.outputs
        solvers = find_output_solvers(self.reference)
        usage = self._index_usage, self._column_usage
        stack_outputs = frozenset(
            position
            for sample in self.reference.samples
            for position, value in enumerate(sample.outcome.outputs)
            if getattr(value, "ndim", 0) == 3
        )
        return OutputRules(
            outputs,
            tuple(self._declarations.infer_result_names()),
            list_output_index_choices(
                self.reference,
                usage,
                self._declarations,
                index_base,
                may_shift_counts=self._options.index_base == 0,
            ),
            stack_outputs,
            stack_first_choices=(False, True) if stack_outputs else (False,),
            has_factorization=bool(FACTORIZATION_CALL.search(strip_comments(self._octave_text))),
            output_solvers=tuple(solvers.get(name) for name in outputs),
            tolerance=self._options.tolerance,
            trial_orders=self._list_trial_orders(),
        )

    def _list_trial_orders(self) -> tuple[ResultIndexes, ...]:
        """Return none unless the port's `return` lists its results.

        The order in `return np.gradient(Z)` is a library's, and the author may not know it.
        """
        output_names = self.reference.signature.outputs
        declarations = self._declarations
        result_names = declarations.infer_result_names()
        if len(result_names) != len(output_names):
            return ()
        name_lists = [
            names
            for names in (result_names, declarations.usage.result_targets)
            if len(names) == len(output_names)
        ]
        return tuple(list_trial_orders(output_names, name_lists, declarations.result_documentation))


def _find_helper_ports(
    names: Collection[str], definitions: Sequence[PortDefinition], caller: PortDefinition
) -> Mapping[str, tuple[PortProgram, str]]:
    """Return the program and Python name of each definition that matches one of `names`."""
    return {
        name: (definition.program, definition.name)
        for name in names
        for definition in reversed(definitions)
        if definition.program
        and normalize_name(definition.name) == normalize_name(name)
        and definition is not caller
    }
