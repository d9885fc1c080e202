"""Rounding of halves and negative numbers, and the sign of remainders."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription, add_markers
from octport.checker.diagnosis.python_syntax import get_literal_number, normalize_call
from octport.checker.diagnosis.scoring import EditCost

_HALF_TO_EVEN_FUNCTIONS = ("round", "around", "round_", "rint")
_HALF_AWAY_FROM_ZERO_TEMPLATE = "np.sign({0}) * np.floor(np.abs({0}) + 0.5)"
# For each Octave rounding function: its description and the equivalent NumPy template.
_ROUNDING_RULES = {
    "round": ("rounds to the nearest, with halves away from zero", _HALF_AWAY_FROM_ZERO_TEMPLATE),
    "floor": ("rounds down", "np.floor({0})"),
    "fix": ("cuts towards zero", "np.trunc({0})"),
    "ceil": ("rounds up", "np.ceil({0})"),
}
_INTEGER_CASTS = "int8 uint8 int16 uint16 int32 uint32 int64 uint64 idivide".split()

HALF_TO_EVEN_HEADLINE = "Python rounds a half to the even neighbour, and Octave away from zero"
REMAINDER_SIGN_HEADLINE = "the two remainders have different signs for a negative number"


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    if symptom.mismatched_elements is None:
        return None
    python, octave = symptom.mismatched_elements
    if (
        any(context.iter_calls(*_HALF_TO_EVEN_FUNCTIONS))
        and (abs(python - octave) == 1).all()
        and not (python % 2).any()
    ):
        return HALF_TO_EVEN_HEADLINE
    if (
        context.octave_line
        and context.has_line_token(*_ROUNDING_RULES)
        and any(_iter_rounding_expressions(context))
        and (abs(python - octave) == 1).all()
    ):
        return "this rounds another way than the original"
    if context.has_line_token("rem", "mod") and (python * octave < 0).all():
        return REMAINDER_SIGN_HEADLINE if any(_propose_remainder_edits(context)) else None
    return None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for call in context.iter_calls(*_HALF_TO_EVEN_FUNCTIONS):
        value = editor.format_code(call.operands[0])
        scale = ""
        if digits := next(iter(call.operands[1:]), call.get_keyword("decimals")):
            count = get_literal_number(digits)
            scale = str(10**count) if count is not None else f"10 ** {editor.format_code(digits)}"
        code = _HALF_AWAY_FROM_ZERO_TEMPLATE.format(value)
        if scale:
            code = f"np.sign({value}) * np.floor(np.abs({value}) * {scale} + 0.5) / {scale}"
        elif call.is_unqualified and not context.trace.has_dtype_kind(call.node, "f"):
            code = f"int({code})"
        description = FaultDescription(HALF_TO_EVEN_HEADLINE, "round halves away from zero")
        yield Edit(description, call.node, editor.replace_node(call.node, code))
    for node, value, template in _iter_rounding_expressions(context):
        yield from _propose_rounding_rule_edits(context, node, value, template)
    yield from _propose_remainder_edits(context)


def _iter_rounding_expressions(context: StatementContext) -> Iterator[tuple[ast.expr, str, str]]:
    """Yield each rounding node, its operand's code, and a template that preserves its type."""
    editor = context.editor
    for call in context.iter_calls(
        "int", "astype", "floor", "trunc", "fix", "ceil", *_HALF_TO_EVEN_FUNCTIONS, *_INTEGER_CASTS
    ):
        operand = call.operands[0]
        if isinstance(operand, ast.BinOp) and get_literal_number(operand.right) == 0.5:
            operand = operand.left
        if call.name == "astype" and len(call.operands) > 1:
            template = add_markers("{0}") + f".astype({editor.format_code(call.operands[1])})"
        elif call.name in _INTEGER_CASTS:
            template = f"np.{call.name}({{0}})"
        else:
            template = _get_result_template(context, call.node)
        if not context.trace.has_dtype_kind(operand, "iub"):
            yield call.node, editor.format_code(operand), template
    for node in context.iter_binary_ops("//"):
        quotient = f"{editor.format_code(node.left)} / {editor.format_code(node.right)}"
        yield node, quotient, _get_result_template(context, node)


def _get_result_template(context: StatementContext, node: ast.expr) -> str:
    is_integer_scalar = context.trace.has_dtype_kind(node, "i") and context.trace.has_ndim(node, 0)
    return "int({0})" if is_integer_scalar else "{0}"


def _propose_rounding_rule_edits(
    context: StatementContext, node: ast.expr, value: str, template: str
) -> Iterator[Edit]:
    editor = context.editor
    call = normalize_call(node)
    python_name = call.name if call else None
    snippet = editor.format_snippet(node)
    for name, (effect, rounding_template) in _ROUNDING_RULES.items():
        tokens = (name, *_INTEGER_CASTS) if name == "round" else (name,)
        if name == python_name or not context.has_original_token(*tokens):
            continue
        # Confusing ceil with floor is a typo, whereas int or // for either is a known pitfall.
        if {python_name, name} == {"floor", "ceil"}:
            cost = EditCost.REWRITE
        elif context.has_line_token(*tokens):
            cost = EditCost.KNOWN_PITFALL
        else:
            cost = EditCost.VERY_LOW
        description = FaultDescription(
            f"{snippet} rounds another way than the original, which {effect}",
            f"round as Octave's {name} does",
            cost,
        )
        code = template.replace("{0}", rounding_template.format(add_markers(value)))
        yield Edit(description, node, editor.replace_node(node, code))


def _propose_remainder_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    expected_rem = FaultDescription(
        "% takes the sign of the divisor, and Octave's rem that of the number divided",
        "use np.fmod for rem",
    )
    expected_mod = FaultDescription(
        "fmod takes the sign of the number divided, and Octave's mod that of the divisor",
        "use np.mod for mod",
    )
    if context.has_original_token("mod"):
        for call in context.iter_calls("fmod"):
            yield Edit(expected_mod, call.node, editor.replace_callee(call, "np.mod"))
    if not context.has_original_token("rem", "fix"):
        return
    for node in context.iter_binary_ops("%"):
        code = f"np.fmod({editor.format_code(node.left)}, {editor.format_code(node.right)})"
        yield Edit(expected_rem, node, editor.replace_node(node, code))
    for call in context.iter_calls("mod"):
        yield Edit(
            expected_rem._replace(headline=REMAINDER_SIGN_HEADLINE),
            call.node,
            editor.replace_callee(call, "np.fmod"),
        )
