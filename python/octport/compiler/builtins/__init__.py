"""Translate calls of Octave's built-in functions.

Most built-ins are translated by a library rule: `overloads` selects the rule, `rule_expansion`
instantiates it, `result_types` infers the types of its outputs, and `rule_preconditions` records
what it assumes. The others have a handler, which one of the modules imported below registers with
`call.register_builtin`. A handler takes precedence over the rules, and may delegate to them.
"""

# Importing a module registers its handlers.
from octport.compiler.builtins import (  # noqa: F401
    characters,
    constructors,
    containers,
    eval_calls,
    extended_gcd,
    file_streams,
    files,
    functional,
    grouping,
    integers,
    maps,
    number_to_text,
    plots,
    predicates,
    printing,
    reductions,
    session,
    sizes,
    solvers,
)
from octport.compiler.builtins.call import HANDLERS, BuiltinCall
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.builtins.solvers import REPLACED_SOLVERS
from octport.compiler.codegen.python_expressions import TypedExpression
from octport.compiler.errors import UnresolvedTypeError, UnsupportedError
from octport.library.rules import load_rules

__all__ = ["REPLACED_SOLVERS", "BuiltinCall", "translate_builtin"]

_UNSUPPORTED_REASONS = {
    "evalc": "runs code from a string that is known only at run time",
    **dict.fromkeys(("evalin", "assignin"), "accesses the variables of another workspace"),
    **dict.fromkeys(("who", "whos"), "lists the variables of the workspace"),
    "inputname": "reads the caller's variable name, which Python does not provide",
}


def translate_builtin(call: BuiltinCall) -> TypedExpression:
    name = call.name
    if name in HANDLERS:
        return HANDLERS[name](call)
    if name in load_rules():
        return translate_by_rule(call)
    if name in call.builder.function_info.last_assignment_offsets:
        raise UnresolvedTypeError(f"{name} is read before it is assigned")
    default_reason = "is not a variable, a function in this directory, or a supported built-in"
    raise UnsupportedError(f"{name} {_UNSUPPORTED_REASONS.get(name, default_reason)}")
