"""Detect an `eval` that only forwards optional arguments, an idiom that predates varargin.

    call = 'feval(f, x';
    for k = 1:nargin - 2, call = [call, ',P', int2str(k)]; end
    call = [call, ')'];
    y = eval(call);

The string is evaluated at compile time for every value of nargin, so no `eval` remains at run time.
"""

from dataclasses import dataclass

from octport.compiler.analysis.names import collect_names, find_assigned_variables, walk_scope
from octport.syntax import ParseError, parse_expression
from octport.syntax.nodes import (
    Assign,
    Binary,
    Expression,
    ExpressionStatement,
    For,
    Function,
    Index,
    Matrix,
    Name,
    Number,
    Range,
    Statement,
    String,
)

_NUMBER_TO_TEXT_FUNCTIONS = ("int2str", "num2str")
_MAX_INTEGER_LITERAL = 99  # limits the loops that are run at compile time
type _ConstantEnvironment = dict[str, str | int]


@dataclass(frozen=True)
class EvalForwarding:
    code_variable: str  # the variable that is passed to eval
    code_statements: tuple[Statement, ...]  # the statements that assign `code_variable`
    handle_name: str
    fixed_arguments: tuple[str, ...]  # the variables that each call passes
    optional_arguments: tuple[str, ...]  # the parameters that follow, if the caller passed them


class _NotConstantError(Exception):
    """The value depends on more than literals and nargin."""


def detect_eval_forwarding(function: Function) -> EvalForwarding | None:
    params = [param.name for param in function.params]
    assigned = find_assigned_variables(function.body)
    code_variable = _find_eval_variable(function)
    if code_variable is None or {code_variable, "varargin"} & {*params}:
        return None
    if {"eval", "feval", "nargin", *_NUMBER_TO_TEXT_FUNCTIONS} & {*params, *assigned}:
        return None
    statements = function.body.code_statements
    code_statements = tuple(
        statement for statement in statements if code_variable in find_assigned_variables(statement)
    )
    if not code_statements or any(
        "eval" in collect_names(statement) and statement.span.start < code_statements[-1].span.end
        for statement in statements
    ):
        return None
    try:
        calls = [
            _parse_call_names(_build_eval_code(code_variable, code_statements, nargin))
            for nargin in range(len(params) + 1)
        ]
    except _NotConstantError, ParseError:
        return None
    handle_name, *fixed_arguments = calls[0]
    first_optional_index = len(params) - len(calls[-1]) + len(calls[0])
    is_forwarding = all(
        call == [handle_name, *fixed_arguments, *params[first_optional_index:nargin]]
        for nargin, call in enumerate(calls)
    )
    if (
        not is_forwarding
        or not params[first_optional_index:]
        or assigned & {*params[first_optional_index:]}
    ):
        return None
    return EvalForwarding(
        code_variable,
        code_statements,
        handle_name,
        tuple(fixed_arguments),
        tuple(params[first_optional_index:]),
    )


def _find_eval_variable(function: Function) -> str | None:
    for node in walk_scope(function.body):
        match node:
            case Index(Name("eval"), (Name(code_variable),)):
                return code_variable
    return None


def _build_eval_code(
    code_variable: str, code_statements: tuple[Statement, ...], nargin: int
) -> str:
    environment: _ConstantEnvironment = {"nargin": nargin}
    for statement in code_statements:
        _execute_statement(statement, code_variable, environment)
    return _evaluate_string(Name(code_variable), environment)


def _execute_statement(
    statement: Statement, code_variable: str, environment: _ConstantEnvironment
) -> None:
    match statement:
        case ExpressionStatement(Assign((Name(name),), value, "="), False) if name == code_variable:
            environment[code_variable] = _evaluate_string(value, environment)
        case For(Name(loop_variable), Range(start, None, stop), body):
            for loop_value in range(
                _evaluate_integer(start, environment), _evaluate_integer(stop, environment) + 1
            ):
                environment[loop_variable] = loop_value
                for body_statement in body.code_statements:
                    _execute_statement(body_statement, code_variable, environment)
            environment.pop(loop_variable, None)
        case _:
            raise _NotConstantError


def _evaluate_string(node: Expression, environment: _ConstantEnvironment) -> str:
    match node:
        case String(text):
            return text
        case Name(name) if isinstance(value := environment.get(name), str):
            return value
        case Matrix((row,)):
            return "".join(_evaluate_string(element, environment) for element in row)
        case Index(Name(name), (number,)) if name in _NUMBER_TO_TEXT_FUNCTIONS:
            return str(_evaluate_integer(number, environment))
    raise _NotConstantError


def _evaluate_integer(node: Expression, environment: _ConstantEnvironment) -> int:
    match node:
        case Number(number) if number in range(_MAX_INTEGER_LITERAL + 1):
            return int(number.real)
        case Name(name) if isinstance(value := environment.get(name), int):
            return value
        case Binary("-", left, right):
            return _evaluate_integer(left, environment) - _evaluate_integer(right, environment)
    raise _NotConstantError


def _parse_call_names(code: str) -> list[str]:
    """Parse `code` as a call, and return the names of its handle and its arguments."""
    match parse_expression(code):
        case Index(Name("feval"), (_, *_) as nodes):
            pass
        case Index(base, args):
            nodes = (base, *args)
        case _:
            raise _NotConstantError
    names = [node.name for node in nodes if isinstance(node, Name)]
    if len(names) < len(nodes):
        raise _NotConstantError
    return names
