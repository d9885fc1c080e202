"""Built-ins for structs, strings and cell arrays that a fixed-arity rule cannot express."""

import ast
import re
from functools import reduce

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.conversions import to_text
from octport.compiler.codegen.literals import emit_concatenation, emit_string
from octport.compiler.codegen.python_expressions import TypedExpression, emit_expression
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import BOOL, TEXT, Type
from octport.syntax.nodes import CellArray

# POSIX classes, named groups and word boundaries, which `re` interprets differently.
_OCTAVE_ONLY_REGEX_SYNTAX = re.compile(r"\[\[:|\(\?<\w|\\[<>]")


@register_builtin("struct", "optimset")
def _translate_struct(call: BuiltinCall) -> TypedExpression:
    names = [call.get_string_constant(index) for index in range(0, len(call.arg_nodes), 2)]
    if None in names or len(call.arg_nodes) % 2:
        raise UnsupportedError(
            f"{call.name} is translated only with pairs of a constant field name and a value"
        )
    values = [
        call.builder.prepare_container_item(value, node.span.start)
        for value, node in zip(call.args[1::2], call.arg_nodes[1::2], strict=True)
    ]
    if values and all(node == CellArray(()) for node in call.arg_nodes[1::2]):
        return emit_expression(Type("row", "struct", may_be_empty=True), "[]")
    if any(value.type.dtype == "cell" for value in values):
        raise UnsupportedError("a struct array made from cell arrays is not translated")
    field_types = [
        value.type if call.name == "optimset" else value.type.generalize() for value in values
    ]
    result_type = Type(
        "scalar", "struct", field_types=tuple(zip(map(str, names), field_types, strict=True))
    )
    return TypedExpression(
        ast.Dict([ast.Constant(name) for name in names], [value.node for value in values]),
        result_type,
    )


@register_builtin("getfield")
def _translate_getfield(call: BuiltinCall) -> TypedExpression:
    struct, name = call.require_arg_count(2)
    result_type = dict(struct.type.field_types).get(call.get_string_constant(1) or "")
    if result_type is None:
        raise UnsupportedError(
            "getfield is translated only for the constant name of an existing field"
        )
    return emit_expression(result_type, "s[name]", s=struct, name=name).with_aliases_of(struct)


@register_builtin("cell2mat")
def _translate_cell2mat(call: BuiltinCall) -> TypedExpression:
    (cell,) = call.require_arg_count(1)
    item_type = cell.type.item_type
    is_vertical = cell.type.shape == "column"
    if cell.type.dtype != "cell" or cell.type.ndim > 1 or item_type is None:
        raise UnsupportedError("cell2mat is translated only for a row or a column of items")
    if item_type.dtype == "text" and not is_vertical:
        return emit_expression(TEXT, "''.join(c)", c=cell)
    # The result has the type of a concatenation of two items.
    item = emit_expression(item_type, "_")
    result_type = emit_concatenation([item, item], vertical=is_vertical).type
    if not item_type.is_numeric:
        raise UnsupportedError("cell2mat is translated only for items of a single type")
    if result_type.ndim == 1:
        return emit_expression(result_type, "np.hstack(c)", c=cell)
    template = "np.vstack(c)" if is_vertical else "np.column_stack(c)"
    return emit_expression(result_type, template, c=cell)


@register_builtin("strcat")
def _translate_strcat(call: BuiltinCall) -> TypedExpression:
    """Unlike `[a, b]`, strcat strips trailing spaces from each argument that is not a cell."""
    parts = []
    for arg in call.args:
        match arg.node:
            case ast.List([ast.Constant(str(text))]):
                parts.append(emit_string(text))
            case ast.Constant(str(text)):
                parts.append(emit_string(text.rstrip(" ")))
            case _:
                parts.append(emit_expression(TEXT, "s.rstrip(' ')", s=to_text(arg)))
    joined = emit_concatenation(parts, vertical=False)
    returns_cell = any(arg.type.is_list for arg in call.args)
    return (
        emit_expression(Type("row", "cell", item_type=TEXT), "[s]", s=joined)
        if returns_cell
        else joined
    )


@register_builtin("regexp", "regexprep")
def _translate_regexp(call: BuiltinCall) -> TypedExpression:
    pattern = call.get_string_constant(1)
    if pattern is None:
        call.builder.add_assumption(f"a pattern given to {call.name} means the same to Python's re")
    elif _OCTAVE_ONLY_REGEX_SYNTAX.search(pattern):
        raise UnsupportedError(
            f"the pattern {pattern!r} of {call.name} has syntax that Python's re does not support"
        )
    if call.name == "regexp":
        return translate_by_rule(call)
    subject, _, replacement, *options = call.require_arg_count(3, 4)
    if (text := call.get_string_constant(2)) is None:
        call.builder.add_assumption("the text that regexprep puts in has no $ and no backslash")
    else:
        replacement = emit_string(
            re.sub(r"\\(\$)|\$(\d)", lambda match: match[1] or rf"\g<{match[2]}>", text)
        )
    return translate_by_rule(call, [subject, call.args[1], replacement, *options])


@register_builtin("strcmp", "strcmpi")
def _translate_strcmp(call: BuiltinCall) -> TypedExpression:
    a, b = call.require_arg_count(2)
    if a.type.is_numeric or b.type.is_numeric:
        return emit_expression(BOOL, "False")
    return translate_by_rule(call)


@register_builtin("isequal")
def _translate_isequal(call: BuiltinCall) -> TypedExpression:
    first, *others = call.args
    if not others:
        return translate_by_rule(call)
    comparisons = [translate_by_rule(call.replace_args(first, other)) for other in others]
    return reduce(lambda a, b: emit_expression(BOOL, "a and b", a=a, b=b), comparisons)
