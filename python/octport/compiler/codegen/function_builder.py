"""The state of one compilation pass over one function."""

import ast
import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from octport.compiler.analysis.dataflow import (
    AssignmentSite,
    FlowState,
    RepresentationConstraints,
    VariableState,
)
from octport.compiler.codegen.conversions import to_dtype, widen_to_type
from octport.compiler.codegen.naming import make_unique_name, to_python_name
from octport.compiler.codegen.program import ProgramBuilder, Specialization
from octport.compiler.codegen.python_expressions import TypedExpression, add_offset, emit_expression
from octport.compiler.codegen.python_statements import PythonStatement
from octport.compiler.errors import UnsupportedError
from octport.compiler.preconditions import Precondition
from octport.compiler.profile import ProbeResult
from octport.compiler.types import REAL, Type
from octport.syntax.nodes import Expression, Node


@dataclass
class LoopContext:
    start_offset: int
    # The test of a do-until loop, which `continue` must evaluate too.
    until_condition: Expression | None = None
    break_states: list[FlowState] = field(default_factory=list)
    continue_states: list[FlowState] = field(default_factory=list)


class FunctionBuilder:
    def __init__(self, program: ProgramBuilder, specialization: Specialization) -> None:
        self.program = program
        self.specialization = specialization
        self.function_info = specialization.function_info
        self.constraints = specialization.constraints  # from earlier passes
        self.new_constraints = RepresentationConstraints()  # for the next pass
        self.effects = specialization.effects
        self.state = FlowState()
        self.used_names = self.function_info.used_names
        handle_indices = (
            index
            for index, parameter_type in enumerate(specialization.parameter_types)
            if parameter_type.dtype == "handle"
        )
        self.integer_variables = program.get_integer_variables(
            self.function_info, frozenset(handle_indices)
        )
        self.declared_globals: set[str] = set()  # those declared so far
        self.loop_stack: list[LoopContext] = []
        self.loop_variables: frozenset[str] = frozenset()
        # The last state at the end of each loop body, by start offset. It speeds up convergence.
        self.loop_end_states: dict[int, FlowState] = {}
        self.return_types: list[tuple[Type, ...]] = []
        self.end_value_stack: list[TypedExpression] = []  # `end` for each enclosing subscript
        self.pending_comments: list[str] = []  # for the current statement
        self.prelude: list[PythonStatement] = []  # to run before the current statement
        self.ignored_output_count = 0  # the number of `~` targets in the current assignment
        self.is_in_dead_branch = False  # unreachable for these argument types

    def clone(self) -> FunctionBuilder:
        """Return a builder for an anonymous function, with a snapshot of the current variables."""
        inner_builder = copy.copy(self)
        inner_builder.state = self.state.copy()
        inner_builder.end_value_stack = []
        inner_builder.prelude = []
        return inner_builder

    def has_variable(self, name: str) -> bool:
        return name in self.state.variables

    def make_name_node(self, name: str) -> ast.Name:
        return ast.Name(
            to_python_name(
                name, self.used_names, has_conflict=name in self.constraints.shadowing_variables
            )
        )

    def make_temporary(self, preferred_name: str) -> ast.Name:
        return ast.Name(make_unique_name(preferred_name, self.used_names))

    def read_raw_variable(
        self, name: str, *, unify_representations: bool = True
    ) -> TypedExpression:
        """Return the variable's Python representation, whose `ndim` may exceed that of its type."""
        variable_state = self.state.variables[name]
        value_type = variable_state.type
        if value_type.dtype == "mixed":
            raise UnsupportedError(f"the type of {name} depends on the input")
        if value_type.dtype == "unknown":
            raise UnsupportedError(
                f"{name} has an unsupported class, or is assigned by an untranslated statement"
            )
        if variable_state.has_mixed_representations and unify_representations:
            self.new_constraints.widen_type(variable_state.sites, value_type)
        if variable_state.conflicting_loop_sites:
            self.new_constraints.one_based_loops |= variable_state.conflicting_loop_sites
        if value_type.dtype == "absent":
            value_type = REAL
        return TypedExpression(
            self.make_name_node(name),
            value_type,
            frozenset([name] if value_type.is_mutable else []),
        )

    def read_variable(self, name: str) -> TypedExpression:
        """Return the variable's Octave value, undoing a 0-based shift or extra dimensions."""
        variable = self.read_raw_variable(name)
        variable_state = self.state.variables[name]
        if variable_state.is_zero_based:
            return TypedExpression(add_offset(variable, 1), variable.type)
        if not variable.type.is_numeric or variable_state.ndim <= variable.type.ndim:
            return variable
        if variable.type.is_scalar:
            return emit_expression(variable.type, "x.item()", x=variable)
        return emit_expression(
            variable.type, "x[:, :, 0]" if variable.type.ndim == 2 else "x.ravel()", x=variable
        ).with_aliases_of(variable)

    def define_variable(
        self, name: str, expression: TypedExpression, offset: int, *, is_parameter: bool = False
    ) -> TypedExpression:
        """Bind `name`, and return `expression` converted or copied as later statements require.

        A mutable parameter is treated as an alias of the caller's value.
        """
        site = AssignmentSite(offset, name)
        value_type = expression.type
        if site in self.constraints.widened_types:
            expression = widen_to_type(expression, self.constraints.widened_types[site])
        is_shared = value_type.is_mutable and (is_parameter or bool(expression.aliased_variables))
        needs_copy = is_shared and site in self.constraints.copy_sites
        dtype = self.constraints.dtypes.get(site)
        if (
            dtype
            and value_type.is_numeric
            and (expression.type.dtype != dtype or value_type.is_null_matrix)
        ):
            expression = to_dtype(expression, dtype)
        elif needs_copy:
            expression = emit_expression(expression.type, "x.copy()", x=expression)
        alias_sites = frozenset([site] if is_shared and not needs_copy else [])
        if not needs_copy:
            self.record_alias(expression, site)
        if not (value_type.is_numeric and expression.type.is_numeric):
            value_type = expression.type
        elif not value_type.is_null_matrix:
            value_type = value_type.replace(
                dtype=expression.type.dtype, is_integral=expression.type.is_integral
            )
        self.state.variables[name] = VariableState(
            value_type, expression.type.ndim, frozenset([site]), alias_sites
        )
        return expression

    def bind_variable(self, name: str, value_type: Type) -> None:
        """Bind `name` without an assignment site, as for an anonymous function's parameter."""
        self.state.variables[name] = VariableState(value_type, value_type.ndim, frozenset())

    def record_alias(self, expression: TypedExpression, site: AssignmentSite) -> None:
        """Record that `site` creates an alias of the memory of `expression`."""
        for name in expression.aliased_variables & self.state.variables.keys():
            variable_state = self.state.variables[name]
            self.state.variables[name] = variable_state.replace(
                alias_sites=variable_state.alias_sites | {site}
            )

    def prepare_container_item(self, expression: TypedExpression, offset: int) -> TypedExpression:
        """Return `expression` for storage in a cell or struct, copied if an alias is mutated."""
        site = AssignmentSite(offset, "")
        if expression.aliased_variables and site in self.constraints.copy_sites:
            return emit_expression(expression.type, "x.copy()", x=expression)
        self.record_alias(expression, site)
        return expression

    def record_mutation(self, name: str, value_type: Type) -> None:
        """Record an in-place update of `name`, so that the next pass copies at its alias sites."""
        variable_state = self.state.variables[name]
        self.new_constraints.copy_sites |= variable_state.alias_sites
        self.state.variables[name] = variable_state.replace(
            type=value_type, alias_sites=frozenset()
        )

    def probe(
        self, node: Node, kind: Literal["value", "outputs", "index", "record"] = "value"
    ) -> ProbeResult:
        return self.program.profile.register_probe(kind, self.function_info.source.name, node)

    def add_assumption(self, assumption: str) -> None:
        """List `assumption` in the generated docstring."""
        self.effects.assumptions.setdefault(assumption, set())

    def add_precondition(self, precondition: Precondition, *names: str) -> None:
        """List `precondition`, applied to `names`, in the generated docstring.

        A script needs none, because it runs only on the data that it was verified with.
        """
        if not self.function_info.is_script:
            self.effects.assumptions.setdefault(precondition, set()).update(names)

    @contextmanager
    def require_expression_only(self) -> Iterator[None]:
        """Reject code that adds to `prelude`, where evaluation is deferred or conditional."""
        prelude_length = len(self.prelude)
        yield
        if len(self.prelude) > prelude_length:
            raise UnsupportedError(
                "this needs several Python statements where only an expression is allowed"
            )
