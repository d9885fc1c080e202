"""Built-ins for character matrices, which are represented as lists of equal-length strings."""

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.assignment import hoist_to_temporary
from octport.compiler.codegen.conversions import to_int, to_int_scalar, to_vector
from octport.compiler.codegen.literals import emit_char_matrix
from octport.compiler.codegen.python_expressions import TypedExpression, emit_expression
from octport.compiler.preconditions import Precondition
from octport.compiler.types import CHAR_MATRIX, TEXT, Type

_FORMAT_CODES = {"dec2bin": "b", "dec2hex": "X"}
_BASES = {"bin2dec": 2, "hex2dec": 16}


@register_builtin("dec2bin", "dec2hex")
def _translate_dec2bin_dec2hex(call: BuiltinCall) -> TypedExpression:
    numbers, *min_width = call.require_arg_count(1, 2)
    if not numbers.type.is_array:
        return translate_by_rule(call)
    builder = call.builder
    format_code = _FORMAT_CODES[call.name]
    builder.add_precondition(Precondition.MULTIPLE_VALUES, call.name)
    builder.add_precondition(Precondition.NON_NEGATIVE, call.name)
    numbers = hoist_to_temporary(to_int(to_vector(numbers)), "numbers", builder.prelude, builder)
    width = emit_expression(TEXT, "len(format(np.max(v), base))", v=numbers, base=format_code)
    if min_width:
        width = emit_expression(TEXT, "max(a, b)", a=width, b=to_int_scalar(min_width[0]))
    template = "[format(x, base).zfill(n) for x in v]"
    return emit_expression(
        CHAR_MATRIX,
        template,
        x=builder.make_temporary("each"),
        base=format_code,
        n=width,
        v=numbers,
    )


@register_builtin("bin2dec", "hex2dec")
def _translate_bin2dec_hex2dec(call: BuiltinCall) -> TypedExpression:
    (digits,) = call.require_arg_count(1)
    if digits.type.dtype != "lines":
        return translate_by_rule(call)
    call.builder.add_precondition(Precondition.DIGITS_ONLY, call.name)
    template = f"np.array([int(x, {_BASES[call.name]}) for x in rows])"
    return emit_expression(
        Type("column", "int"), template, x=call.builder.make_temporary("each"), rows=digits
    )


@register_builtin("char")
def _translate_char(call: BuiltinCall) -> TypedExpression:
    arg_types = [arg.type for arg in call.args]
    if len(arg_types) > 1 and all(arg_type.dtype == "text" for arg_type in arg_types):
        rows = emit_expression(CHAR_MATRIX, "[*x]", x=call.args)
    elif (
        len(arg_types) == 1
        and arg_types[0].ndim == 1
        and arg_types[0].item_type
        and arg_types[0].item_type.dtype == "text"
    ):
        call.builder.add_precondition(Precondition.MULTIPLE_VALUES, call.name)
        rows = call.args[0]
    else:
        return translate_by_rule(call)
    return emit_char_matrix(rows, call.builder)


@register_builtin("cellstr")
def _translate_cellstr(call: BuiltinCall) -> TypedExpression:
    (rows,) = call.require_arg_count(1)
    if rows.type.dtype != "lines":
        return translate_by_rule(call)
    result_type = Type("column", "cell", item_type=TEXT)
    row = call.builder.make_temporary("each")
    return emit_expression(result_type, "[x.rstrip(' ') for x in rows]", x=row, rows=rows)
