"""Built-ins for formatted output, errors and warnings."""

import ast
import re

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.formats import translate_format
from octport.compiler.codegen.conversions import (
    to_condition,
)
from octport.compiler.codegen.operators import emit_logical_not
from octport.compiler.codegen.python_expressions import (
    OMITTED_CALL,
    TypedExpression,
    emit_expression,
)
from octport.compiler.codegen.python_statements import PythonStatement, emit_compound_statement
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import TEXT, VOID, Type

_STDOUT = 1
_STDERR = 2
_MESSAGE_ID_PATTERN = re.compile(r"[^\s%:]+(:[^\s%:]+)+")


@register_builtin("sprintf")
def _translate_sprintf(call: BuiltinCall) -> TypedExpression:
    if not call.arg_nodes:
        raise UnsupportedError("sprintf requires a format template")
    return translate_format(call.arg_nodes[0], call.arg_nodes[1:], call.builder, exact=True)


@register_builtin("printf", "fprintf", "puts", "fputs")
def _translate_printf(call: BuiltinCall) -> TypedExpression:
    nodes = call.arg_nodes
    descriptor: float = _STDOUT
    if call.name.startswith("f") and len(nodes) > 1 and call.args[0].type.is_numeric:
        descriptor = float(call.args[0].type.constant or 0)
        nodes = nodes[1:]
    if descriptor not in (_STDOUT, _STDERR) or not nodes or call.nargout:
        raise UnsupportedError("printing to a file is not translated")
    if call.name.endswith("puts"):
        text = call.args[-1]
    else:
        text = translate_format(nodes[0], nodes[1:], call.builder, exact=False)
    call.builder.effects.displays_values |= descriptor == _STDERR
    return _emit_print(text, to_stderr=descriptor == _STDERR)


@register_builtin("stdout", "stderr")
def _translate_standard_stream(call: BuiltinCall) -> TypedExpression:
    descriptor = _STDOUT if call.name == "stdout" else _STDERR
    return emit_expression(Type("scalar", "int", descriptor), "n", n=descriptor)


@register_builtin("disp", "display")
def _translate_disp(call: BuiltinCall) -> TypedExpression:
    (argument,) = call.require_arg_count(1)
    if call.nargout:
        raise UnsupportedError("disp with an output is not translated")
    if argument.type.dtype == "lines":
        return emit_expression(VOID, "print('\\n'.join(x))", x=argument)
    is_int_scalar = argument.type.is_scalar and argument.type.dtype == "int"
    prints_like_octave = call.name == "disp" and (argument.type.dtype == "text" or is_int_scalar)
    call.builder.effects.displays_values |= not prints_like_octave
    return emit_expression(VOID, "print(x)", x=argument)


@register_builtin("error", "print_usage")
def _translate_error(call: BuiltinCall) -> TypedExpression:
    if call.arg_nodes:
        message = _emit_message(call)
    else:
        usage = f"Invalid call to {call.builder.function_info.name}"
        message = emit_expression(TEXT, "text", text=usage)
    call.builder.prelude.append(PythonStatement(f"raise ValueError({message})"))
    call.builder.state.is_reachable = False
    return OMITTED_CALL


@register_builtin("assert")
def _translate_assert(call: BuiltinCall) -> TypedExpression:
    if not call.arg_nodes or (call.arg_nodes[1:] and call.get_string_constant(1) is None):
        raise UnsupportedError("assert is translated only for a condition and a message")
    template = call.arg_nodes[1:]
    message = (
        translate_format(template[0], template[1:], call.builder, exact=False) if template else None
    )
    failure = PythonStatement(f"raise ValueError({message or repr('assertion failed')})")
    call.builder.prelude.append(
        emit_compound_statement("if", emit_logical_not(to_condition(call.args[0])), [failure])
    )
    return OMITTED_CALL


@register_builtin("warning")
def _translate_warning(call: BuiltinCall) -> TypedExpression:
    if call.get_string_constant(0) in ("on", "off") or not call.arg_nodes:
        return OMITTED_CALL
    return emit_expression(VOID, "warnings.warn(x, stacklevel=2)", x=_emit_message(call))


def _emit_message(call: BuiltinCall) -> TypedExpression:
    nodes = call.arg_nodes
    if len(nodes) > 1 and _MESSAGE_ID_PATTERN.fullmatch(call.get_string_constant(0) or ""):
        nodes = nodes[1:]
    text = translate_format(nodes[0], nodes[1:], call.builder, exact=False)
    message, _ = _strip_trailing_newline(text)
    return message


def _emit_print(text: TypedExpression, *, to_stderr: bool) -> TypedExpression:
    line, had_newline = _strip_trailing_newline(text)
    keywords = "" if had_newline else ", end=''"
    if to_stderr:
        keywords += ", file=sys.stderr"
    return emit_expression(VOID, f"print(x{keywords})", x=line)


def _strip_trailing_newline(text: TypedExpression) -> tuple[TypedExpression, bool]:
    match text.node:
        case ast.Constant(str(last)) if last.endswith("\n"):
            return TypedExpression(ast.Constant(last[:-1]), TEXT), True
        case ast.JoinedStr([*leading, ast.Constant(str(last))]) if last.endswith("\n"):
            return TypedExpression(ast.JoinedStr([*leading, ast.Constant(last[:-1])]), TEXT), True
    return text, False
