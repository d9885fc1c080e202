"""Higher-order built-ins, and the function forms of the operators."""

import ast
from dataclasses import replace
from typing import Any

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.conversions import to_scalar, to_vector
from octport.compiler.codegen.dispatch import compile_expression, compile_outputs
from octport.compiler.codegen.handles import compile_application
from octport.compiler.codegen.indexing import resolve_item_type
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
    pack_outputs,
    select_first_output,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.type_names import describe_type
from octport.compiler.types import Type
from octport.syntax import ParseError, parse_expression, walk_tree
from octport.syntax.nodes import (
    Binary,
    Expression,
    FunctionHandle,
    Index,
    Lambda,
    Name,
    Node,
    String,
    Unary,
)

_BINARY_OPERATORS = {
    "plus": "+",
    "minus": "-",
    "times": ".*",
    "rdivide": "./",
    "ldivide": ".\\",
    "power": ".^",
    "mtimes": "*",
    "mrdivide": "/",
    "mldivide": "\\",
    "mpower": "^",
    "and": "&",
    "or": "|",
    "linsolve": "\\",
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}
_ALIASES = {"inverse": "inv", "reallog": "log"}
_CONSTANT_NAMES = {"pi", "e", "eps", "i", "j", "Inf", "NaN"}
_UNARY_OPERATORS = {"uminus": "-", "not": "!", "transpose": ".'", "ctranspose": "'"}


@register_builtin(*_BINARY_OPERATORS)
def _translate_binary_operator(call: BuiltinCall) -> TypedExpression:
    call.require_arg_count(2)
    return compile_expression(Binary(_BINARY_OPERATORS[call.name], *call.arg_nodes), call.builder)


@register_builtin(*_UNARY_OPERATORS)
def _translate_unary_operator(call: BuiltinCall) -> TypedExpression:
    call.require_arg_count(1)
    return compile_expression(Unary(_UNARY_OPERATORS[call.name], call.arg_nodes[0]), call.builder)


@register_builtin(*_ALIASES)
def _translate_alias(call: BuiltinCall) -> TypedExpression:
    return translate_by_rule(replace(call, name=_ALIASES[call.name]))


@register_builtin("feval", "bsxfun")
def _translate_feval(call: BuiltinCall) -> TypedExpression:
    """Translate to a direct call. That covers bsxfun, because NumPy broadcasts implicitly."""
    if not call.arg_nodes:
        raise UnsupportedError(f"{call.name} requires a function argument")
    function = _get_function_argument(call)
    if isinstance(function, FunctionHandle):
        function = Name(function.name, span=function.span)
    elif compile_expression(function, call.builder).type.dtype != "handle":
        raise UnsupportedError(
            f"{call.name} is not translated for a function name that is known only at run time"
        )
    return compile_outputs(
        Index(function, call.arg_nodes[1:], span=call.node.span), call.builder, call.nargout
    )


@register_builtin("inline", "str2func")
def _translate_inline_str2func(call: BuiltinCall) -> TypedExpression:
    """Compile a constant string as a function handle."""
    texts = [call.get_string_constant(index) or "" for index in range(len(call.arg_nodes))]
    if not texts or not all(texts):
        raise UnsupportedError(f"{call.name} is translated only for constant strings")
    formula, *params = texts
    try:
        if call.name == "inline":
            params = params or _infer_inline_parameters(formula)
            formula = f"@({', '.join(params)}) {formula}"
        function = parse_expression(formula if formula.startswith("@") else f"@{formula}")
    except ParseError as error:
        raise UnsupportedError(f"{call.name} cannot parse {texts[0]!r}") from error
    return compile_expression(replace(_strip_spans(function), span=call.node.span), call.builder)


def _infer_inline_parameters(formula: str) -> list[str]:
    """Return the free variables of `formula` in sorted order, or `x` if it has none."""
    nodes = list(walk_tree(parse_expression(formula)))
    names = {node.name for node in nodes if isinstance(node, Name)}
    called_names = {
        node.base.name for node in nodes if isinstance(node, Index) and isinstance(node.base, Name)
    }
    return sorted(names - called_names - _CONSTANT_NAMES) or ["x"]


def _strip_spans(node: Any) -> Any:
    """Return `node` without spans, which are offsets into a string and not into the file."""
    if isinstance(node, tuple):
        return tuple(map(_strip_spans, node))
    if not isinstance(node, Node):
        return node
    names: tuple[str, ...] = node.__match_args__
    return type(node)(*(_strip_spans(getattr(node, name)) for name in names))


@register_builtin("deal")
def _translate_deal(call: BuiltinCall) -> TypedExpression:
    args = call.args * max(call.nargout, 1) if len(call.args) == 1 else call.args
    return pack_outputs(
        [
            emit_expression(arg.type, "x.copy()", x=arg) if arg.aliased_variables else arg
            for arg in args
        ]
    )


@register_builtin("arrayfun", "cellfun")
def _translate_arrayfun_cellfun(call: BuiltinCall) -> TypedExpression:
    builder = call.builder
    function = _get_function_argument(call)
    source_nodes, is_uniform = _split_uniform_output_option(call)
    sources = [compile_expression(node, builder) for node in source_nodes]
    if not sources or call.nargout > 1:
        raise UnsupportedError(
            f"{call.name} is translated only with an array argument and at most one output"
        )
    if isinstance(function, Lambda) and len(function.params) == len(sources):
        names = [param.name for param in function.params]
    else:
        names = [builder.make_temporary(f"each{index or ''}").id for index in range(len(sources))]
    element_types = [_infer_mapped_element_type(source.type, call) for source in sources]
    parameters = dict(zip(names, element_types, strict=True))
    result = select_first_output(compile_application(function, parameters, builder))
    if is_uniform and result.type.is_numeric:
        result = to_scalar(result)
    items = _emit_comprehension(result, [builder.make_name_node(name) for name in names], sources)

    source_type = sources[0].type
    shape = "row" if source_type.dtype == "text" else source_type.shape
    if not is_uniform and source_type.ndim < 2:
        return TypedExpression(items, Type(shape, "cell", item_type=result.type.generalize()))
    if not (is_uniform and result.type.is_numeric):
        raise UnsupportedError(
            f"{call.name} is translated only for numeric results,"
            " or with UniformOutput false over a vector"
        )
    result_type = result.type.with_shape(shape, may_be_empty=source_type.may_be_empty_array)
    templates = {0: "items[0]", 1: "np.array(items)"}
    template = templates.get(result_type.ndim, "np.reshape(items, x.shape, order='F')")
    return emit_expression(result_type, template, items=items, x=sources[0])


def _split_uniform_output_option(call: BuiltinCall) -> tuple[tuple[Expression, ...], bool]:
    """Return the arguments to map over, and the value of the option UniformOutput."""
    nodes = call.arg_nodes[1:]
    if len(nodes) <= 2 or not isinstance(option := nodes[-2], String):
        return nodes, True
    value = compile_expression(nodes[-1], call.builder).type.constant
    if not "uniformoutput".startswith(option.value.lower()) or value is None:
        raise UnsupportedError(f"the option {option.value} of {call.name} is not translated")
    return nodes[:-2], bool(value)


def _emit_comprehension(
    element: TypedExpression, variables: list[ast.Name], sources: list[TypedExpression]
) -> ast.expr:
    iterables = [to_vector(source) if source.type.is_numeric else source for source in sources]
    if len(sources) == 1:
        return fill_template("[y for x in xs]", y=element, x=variables[0], xs=iterables[0])
    return fill_template("[y for x in zip(*xs, strict=True)]", y=element, x=variables, xs=iterables)


def _get_function_argument(call: BuiltinCall) -> Expression:
    function = call.arg_nodes[0]
    if isinstance(function, String):
        return FunctionHandle(function.value, span=function.span)
    return function


def _infer_mapped_element_type(source_type: Type, call: BuiltinCall) -> Type:
    is_2d_list = source_type.dtype == "lines" or (source_type.is_list and source_type.ndim > 1)
    if (
        (source_type.dtype == "cell") != (call.name == "cellfun")
        or is_2d_list
        or source_type.dtype == "map"
    ):
        raise UnsupportedError(f"{call.name} over {describe_type(source_type)} is not translated")
    if source_type.dtype == "cell":
        return resolve_item_type(source_type.item_type, Name(""), call.builder)
    return source_type.with_shape("scalar")
