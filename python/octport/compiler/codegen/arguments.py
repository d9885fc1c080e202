"""Optional arguments and `nargin`. An omitted argument is None in Python."""

import ast

from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import TypedExpression, emit_expression
from octport.compiler.desugar.optional_arguments import parse_nargin_comparison
from octport.compiler.types import BOOL, INT, REAL, Type
from octport.syntax.nodes import Binary

PARAMETER_OFFSET = -1  # the offset of every parameter's AssignmentSite


def compile_nargin_comparison(node: Binary, builder: FunctionBuilder) -> TypedExpression | None:
    """Compile a test such as `nargin < 3` to `tol is None`.

    Return None if `node` is no such test, or if the parameter may have been reassigned.
    """
    parameter_names = [parameter.name for parameter in builder.function_info.node.params]
    comparison = parse_nargin_comparison(node)
    if comparison is None or "varargin" in parameter_names or builder.has_variable("nargin"):
        return None
    op, count = comparison
    if op in ("==", "!=") and count == len(parameter_names):
        op = {"==": ">=", "!=": "<"}[op]
    if op == "==" and count == builder.function_info.required_argument_count < len(parameter_names):
        op = "<"
        count += 1
    if op not in ("<", ">=") or not 0 < count <= len(parameter_names):
        return None
    name = parameter_names[count - 1]
    if not is_unmodified_parameter(name, builder):
        return None
    return emit_expression(
        BOOL, "x is None" if op == "<" else "x is not None", x=builder.make_name_node(name)
    )


def infer_parameter_type(name: str, default_type: Type, builder: FunctionBuilder) -> Type:
    """Return the type of the parameter `name`, given the type of its default value.

    The default is generalized: a parameter that defaults to 1 may receive any real number.
    """
    if default_type.dtype == "text":
        return default_type.with_shape("row")
    is_integer_variable = default_type.dtype == "int" and name in builder.integer_variables
    if is_integer_variable or default_type.dtype not in ("int", "float"):
        return default_type.generalize().replace(lower_bound=min(default_type.lower_bound, 0))
    if default_type.is_scalar:
        return REAL
    array_type = REAL.with_shape(default_type.shape)
    return array_type.replace(may_be_null_matrix=default_type.may_be_null_matrix)


def is_unmodified_parameter(name: str, builder: FunctionBuilder) -> bool:
    variable_state = builder.state.variables.get(name)
    return variable_state is not None and {site.offset for site in variable_state.sites} == {
        PARAMETER_OFFSET
    }


def emit_nargin(builder: FunctionBuilder) -> TypedExpression:
    builder.new_constraints.needs_nargin = True
    return TypedExpression(ast.Name("nargin"), INT)
