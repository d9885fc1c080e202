"""Compile the body of a function or script, from its parameters to its final return."""

import ast
from functools import reduce

from octport.compiler.analysis.dataflow import AssignmentSite
from octport.compiler.analysis.names import find_assigned_variables
from octport.compiler.codegen.arguments import PARAMETER_OFFSET, infer_parameter_type
from octport.compiler.codegen.assignment import NULL_MATRIX
from octport.compiler.codegen.blocks import compile_block
from octport.compiler.codegen.conversions import widen_to_type
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.program import Effects, ProgramBuilder, Specialization
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
    pack_outputs,
    render_expression,
    to_ast,
)
from octport.compiler.codegen.python_statements import PythonStatement, emit_assignment
from octport.compiler.errors import UnsupportedError, UntranslatedStatement
from octport.compiler.project import FunctionInfo
from octport.compiler.types import ABSENT, UNKNOWN, Type, join_all_types, join_types
from octport.syntax import find_help_comments
from octport.syntax.nodes import Comment, Statement


def compile_specialization(specialization: Specialization, program: ProgramBuilder) -> None:
    """Compile `specialization`, unless this pass has compiled it for the same parameter types."""
    cache_key = (program.pass_count, specialization.parameter_types)
    if specialization.is_compiling or specialization.cache_key == cache_key:
        return
    specialization.is_compiling = True
    specialization.cache_key = cache_key
    specialization.effects = Effects()
    specialization.callees = {}
    builder = FunctionBuilder(program, specialization)
    try:
        statements = [*_emit_prologue(builder), *_compile_body(builder), *_emit_epilogue(builder)]
    finally:
        specialization.is_compiling = False
    specialization.constraints.merge(builder.new_constraints)
    specialization.statements = statements
    specialization.final_state = builder.state
    if builder.return_types:
        specialization.output_types = tuple(
            join_all_types(value_types).generalize()
            for value_types in zip(*builder.return_types, strict=True)
        )
    elif program.pass_count > 1:  # the function never returns normally
        specialization.output_types = (ABSENT,) * len(builder.function_info.node.outputs)


def emit_return(builder: FunctionBuilder) -> PythonStatement:
    if builder.function_info.is_script:
        return PythonStatement("sys.exit()")
    output_names = [output.name for output in builder.function_info.node.outputs]
    if "varargout" in output_names:
        raise UnsupportedError("varargout is translated only item by item, as in varargout{2} = x")
    outputs = [_read_output(name, index, builder) for index, name in enumerate(output_names)]
    if builder.state.is_reachable:
        builder.return_types.append(tuple(output.type for output in outputs))
    _record_output_aliases(output_names, builder)
    if not outputs:
        return PythonStatement("return")
    return PythonStatement(f"return {render_expression(pack_outputs(outputs).node)}")


def _record_output_aliases(output_names: list[str], builder: FunctionBuilder) -> None:
    """Request a copy wherever two outputs share memory, because the caller may mutate one."""
    alias_sites: frozenset[AssignmentSite] = frozenset()
    for name in output_names:
        if variable_state := builder.state.variables.get(name):
            builder.new_constraints.copy_sites |= variable_state.alias_sites & alias_sites
            alias_sites |= variable_state.alias_sites
    if alias_sites:
        builder.specialization.may_alias_arguments = True


def _emit_prologue(builder: FunctionBuilder) -> list[PythonStatement]:
    """Emit the statements that compute `nargin`, convert parameters and initialize outputs."""
    function_info = builder.function_info
    parameter_names = [parameter.name for parameter in function_info.node.params]
    statements = []
    if builder.constraints.needs_nargin:
        count = _emit_argument_count(
            parameter_names, function_info.required_argument_count, builder
        )
        statements.append(emit_assignment(ast.Name("nargin"), count))

    input_types = []
    parameters = zip(parameter_names, builder.specialization.parameter_types, strict=True)
    for index, (name, parameter_type) in enumerate(parameters):
        if name in function_info.defaults:
            _, default_node = function_info.defaults[name]
            default = compile_expression(default_node, builder)
            default_type = infer_parameter_type(name, default.type, builder)
            parameter_type = join_types(parameter_type, default_type)
        assigned_default_type = builder.constraints.default_types.get(name, ABSENT)
        input_types.append(join_types(parameter_type, assigned_default_type))
        statements += _define_parameter(name, index, parameter_type, builder)
    builder.specialization.input_types = tuple(input_types)

    for name in sorted(builder.constraints.unset_outputs - set(parameter_names)):
        statements.append(emit_assignment(builder.make_name_node(name), fill_template("None")))
    return statements


def _define_parameter(
    name: str, index: int, parameter_type: Type, builder: FunctionBuilder
) -> list[PythonStatement]:
    """Bind the parameter `name`, and emit the conversion or copy that it needs, if any."""
    variable = builder.make_name_node(name)
    argument = TypedExpression(variable, parameter_type)
    converted = builder.define_variable(name, argument, PARAMETER_OFFSET, is_parameter=True)
    if converted.node is variable or parameter_type.dtype == "absent":
        return []
    function_info = builder.function_info
    may_be_none = (
        index >= function_info.required_argument_count and name not in function_info.defaults
    )
    template = "x if x is None else converted" if may_be_none else "converted"
    statement = emit_assignment(variable, fill_template(template, x=variable, converted=converted))
    if parameter_type.is_mutable and parameter_type.ndim == converted.type.ndim:
        statement.trailing_comments.append("a copy: the caller's stays as it was")
    return [statement]


def _emit_argument_count(
    parameter_names: list[str], required_count: int, builder: FunctionBuilder
) -> ast.expr:
    optional_names = [
        builder.make_name_node(name)
        for name in parameter_names[required_count:]
        if name != "varargin"
    ]
    terms = []
    if required_count or not optional_names:
        terms.append(to_ast(required_count))
    if optional_names:
        template = "sum(x is not None for x in [*xs])"
        terms.append(fill_template(template, x=builder.make_temporary("each"), xs=optional_names))
    if "varargin" in parameter_names:
        terms.append(fill_template("len(varargin)"))
    return reduce(lambda total, term: fill_template("a + b", a=total, b=term), terms)


def _compile_body(builder: FunctionBuilder) -> list[PythonStatement]:
    statements = []
    for group in _group_body_statements(builder.function_info):
        if group and builder.constraints.null_initialized_variables:
            statements += _emit_null_initializers(group[0], builder)
        statements += compile_block(group, builder)
    return statements


def _group_body_statements(function_info: FunctionInfo) -> list[list[Statement]]:
    """Split the body into groups of one statement and the comments that follow it.

    The help text and the assignments of defaults are omitted: they become the docstring and the
    signature.
    """
    function = None if function_info.is_script else function_info.node
    help_comments = find_help_comments(function_info.source.tree, function)
    skipped_spans = {comment.span for comment in help_comments}
    skipped_spans |= {statement.span for statement, _ in function_info.defaults.values()}
    groups: list[list[Statement]] = [[]]
    for node in function_info.node.body.statements:
        if node.span in skipped_spans:
            continue
        if not isinstance(node, Comment):
            groups.append([])
        groups[-1].append(node)
    return groups


def _emit_null_initializers(node: Statement, builder: FunctionBuilder) -> list[PythonStatement]:
    """Assign `[]` to each undefined variable that `node` creates by assigning to a part of it."""
    statements = []
    names = builder.constraints.null_initialized_variables & find_assigned_variables(node)
    for name in sorted(names):
        if not builder.has_variable(name):
            initial_value = builder.define_variable(name, NULL_MATRIX, node.span.start - 1)
            statements.append(emit_assignment(builder.make_name_node(name), initial_value))
    return statements


def _emit_epilogue(builder: FunctionBuilder) -> list[PythonStatement]:
    if builder.function_info.is_script or not builder.state.is_reachable:
        return []
    try:
        statement = emit_return(builder)
    except UnsupportedError as error:
        function = builder.function_info.node
        builder.return_types.append((UNKNOWN,) * len(function.outputs))
        statement = PythonStatement(f"raise NotImplementedError({str(error)!r})")
        statement.untranslated = UntranslatedStatement(
            builder.function_info.source.path.name, function.span.line, str(error)
        )
    return [] if statement.text == "return" else [statement]


def _read_output(name: str, position: int, builder: FunctionBuilder) -> TypedExpression:
    variable_state = builder.state.variables.get(name)
    # An unset output is an error in Octave only if the caller requests it, and the first output is
    # always requested.
    if variable_state is None or (variable_state.may_be_unset and position > 0):
        builder.new_constraints.unset_outputs.add(name)
    if variable_state is None or variable_state.type.dtype == "unknown":
        return TypedExpression(builder.make_name_node(name), UNKNOWN if variable_state else ABSENT)
    if builder.specialization.is_called:
        output = builder.read_variable(name)
        output_types = builder.specialization.output_types
        return widen_to_type(output, output_types[position]) if output_types else output
    # No generated caller depends on one representation, so each path may return its own.
    if variable_state.has_mixed_representations:
        return builder.read_raw_variable(name, unify_representations=False)
    output = builder.read_variable(name)
    if output.type.is_numeric and output.type.shape == "few":
        return emit_expression(output.type, "x.item() if x.size else x", x=output)
    return output
