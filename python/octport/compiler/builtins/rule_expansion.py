"""Translate a call by instantiating the Python template of its library rule."""

import ast
from collections import Counter
from collections.abc import Sequence
from functools import cache

from octport.compiler.builtins.call import BuiltinCall
from octport.compiler.builtins.overloads import RuleMatch, resolve_overload
from octport.compiler.builtins.result_types import infer_result_types, refine_result_type
from octport.compiler.builtins.rule_preconditions import record_preconditions
from octport.compiler.codegen.arithmetic import broadcast_operands
from octport.compiler.codegen.assignment import hoist_to_temporary
from octport.compiler.codegen.conversions import to_text
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.handles import record_callback_signature
from octport.compiler.codegen.python_expressions import (
    TemplateArgument,
    TypedExpression,
    fill_template,
    pack_outputs,
    substitute_names,
)
from octport.compiler.codegen.python_statements import emit_assignment
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import REAL, VOID, join_types
from octport.library.pattern_variables import PatternVariable
from octport.library.rules import Rule

_MAX_DUPLICATED_LENGTH = 24
_REARRANGING_FUNCTIONS = (
    "sort",
    "nonzeros",
    "diag",
    "merge",
    "ifelse",
)  # these return text for text


def translate_by_rule(
    call: BuiltinCall, args: Sequence[TypedExpression] | None = None
) -> TypedExpression:
    """Translate `call` by its library rule. If given, `args` replace the call's arguments."""
    args = call.args if args is None else args
    match = resolve_overload(call, args)
    entry = match.rule.entry
    result_types = infer_result_types(match)
    if any(arg.type.shape == "vector" for arg in args):
        column_match = resolve_overload(call, args, "column")
        if column_match.rule.entry.python != entry.python:
            raise UnsupportedError(
                f"an argument of {call.name} is a row for some inputs and a column for others"
            )
        column_types = infer_result_types(column_match, "column")
        result_types = list(map(join_types, result_types, column_types))
    _record_effects(call, match)
    nodes = _expand_rule(call, match)
    if not result_types:
        return TypedExpression(nodes[0], VOID)
    if len(nodes) < len(result_types):  # one expression evaluates to the tuple of outputs
        first_type, *extra_types = (
            refine_result_type(call, match, TypedExpression(nodes[0], result_type)).type
            for result_type in result_types
        )
        return TypedExpression(nodes[0], first_type, extra_output_types=tuple(extra_types))
    first, *rest = (
        refine_result_type(call, match, TypedExpression(node, result_type))
        for node, result_type in zip(nodes, result_types, strict=True)
    )
    moves_elements = entry.topic in ("reshaping", "sets") or call.name in _REARRANGING_FUNCTIONS
    if moves_elements and first.type.dtype == "int" and _has_text_coerced_to_numbers(args, match):
        first = to_text(first)
    expression = pack_outputs([first, *rest])
    record_preconditions(call, [arg.type for arg in match.args], expression)
    return expression.with_aliases_of(*match.args) if entry.may_return_view else expression


def _has_text_coerced_to_numbers(args: Sequence[TypedExpression], match: RuleMatch) -> bool:
    pairs = zip(args, match.args, strict=True)
    return any(
        original.type.dtype == "text" and coerced.type.is_numeric for original, coerced in pairs
    )


def _record_effects(call: BuiltinCall, match: RuleMatch) -> None:
    builder = call.builder
    entry = match.rule.entry
    if entry.comment:
        builder.pending_comments.append(entry.comment)
    if entry.check_mode == "random" or entry.topic == "random":
        builder.effects.uses_random = True
        builder.probe(call.node, "record")
    builder.effects.has_plots |= entry.topic == "plots"
    for arg, parameter in zip(match.args, match.rule.parameters, strict=True):
        if isinstance(parameter, PatternVariable) and parameter.dtypes == ["handle"]:
            record_callback_signature(arg, [REAL], 1, call.node, builder)


def _expand_rule(call: BuiltinCall, match: RuleMatch) -> list[ast.expr]:
    """Return one expression per output of the rule, or a single expression for all outputs."""
    builder = call.builder
    rule = match.rule
    args = _broadcast_arguments(match) if rule.needs_broadcasting else match.args
    statements, assigned_names, repeated_names = _parse_rule_template(rule.entry.python)
    parts: dict[str, TemplateArgument] = {
        name: builder.make_temporary(name) for name in assigned_names
    }
    parts |= {name: args[index] for name, index in rule.argument_indices.items()}
    check_complexity = call.used_output_count > 1
    for name, index in rule.argument_indices.items():
        arg = args[index]
        if name in repeated_names and should_evaluate_once(arg, check_complexity=check_complexity):
            if not rule.output_names:  # a rule that is one expression binds `arg` in a lambda
                parameter = builder.make_temporary("value")
                body = substitute_names(statements[0].value, parts | {name: parameter})
                return [fill_template(f"(lambda {parameter.id}: y)(x)", y=body, x=arg)]
            parts[name] = hoist_to_temporary(arg, f"values{index or ''}", builder.prelude, builder)
    return _instantiate_statements(rule, statements, parts, builder)


def _broadcast_arguments(match: RuleMatch) -> list[TypedExpression]:
    """Broadcast the arguments that the rule's output shape names, such as A and B of "A+B"."""
    names = match.rule.entry.output_types.split()[0].split("+")
    indices = [match.rule.argument_indices[name] for name in names]
    args = list(match.args)
    operands = broadcast_operands(*(args[index] for index in indices))[0]
    for index, operand in zip(indices, operands, strict=True):
        args[index] = operand
    return args


def _instantiate_statements(
    rule: Rule,
    statements: list[ast.Expr | ast.Assign],
    parts: dict[str, TemplateArgument],
    builder: FunctionBuilder,
) -> list[ast.expr]:
    """Inline the assignments to names into `parts`, and emit the others to the prelude."""
    for statement in statements:
        node = substitute_names(statement.value, parts)
        if isinstance(statement, ast.Expr):
            return [node]
        target = statement.targets[0]
        if isinstance(target, ast.Name):
            parts[target.id] = node
        elif ast.unparse(target) == f"({', '.join(rule.output_names)})" and len(statements) == 1:
            return [node]
        else:
            builder.prelude.append(emit_assignment(substitute_names(target, parts), node))
    return [substitute_names(ast.Name(name), parts) for name in rule.output_names]


def should_evaluate_once(expression: TypedExpression, *, check_complexity: bool = True) -> bool:
    """Return whether `expression` must not be duplicated in the generated code.

    That holds if it draws random numbers or, with `check_complexity`, is long or has a call.
    """
    text = str(expression)
    calls = any(isinstance(node, ast.Call) for node in ast.walk(expression.node))
    return "np.random." in text or (
        check_complexity and (calls or len(text) > _MAX_DUPLICATED_LENGTH)
    )


@cache
def _parse_rule_template(python: str) -> tuple[list[ast.Expr | ast.Assign], set[str], set[str]]:
    """Return the statements of `python`, the names that it assigns, and its repeated names."""
    tree = ast.parse(python.strip())
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    repeated = {name for name, count in Counter(node.id for node in names).items() if count > 1}
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)} - {"_"}
    return (
        [node for node in tree.body if isinstance(node, ast.Expr | ast.Assign)],
        assigned,
        repeated,
    )
