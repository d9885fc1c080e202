"""Conversions to and from the integer classes."""

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.integers import find_integer_class, to_double, to_integer_class
from octport.compiler.codegen.python_expressions import TypedExpression
from octport.compiler.types import INTEGER_CLASSES


@register_builtin(*INTEGER_CLASSES)
def _translate_integer_cast(call: BuiltinCall) -> TypedExpression:
    call.builder.pending_comments.append("Octave rounds, and stops at the limits")
    return to_integer_class(call.require_arg_count(1)[0], call.name)


@register_builtin("double")
def _translate_double(call: BuiltinCall) -> TypedExpression:
    (argument,) = call.require_arg_count(1)
    return to_double(argument) if find_integer_class(argument) else translate_by_rule(call)
