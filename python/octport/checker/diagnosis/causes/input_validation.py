"""An input that only one of the original and the port rejects."""

import ast
import json
from collections.abc import Iterator

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription
from octport.checker.diagnosis.expression_templates import translate_to_port_ast
from octport.checker.diagnosis.localization.conditions import (
    find_error_check,
    find_octave_error_line,
    find_ported_check,
    find_rejecting_line,
)
from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.syntax import nodes

MISSING_CHECK = FaultDescription(
    "the original raises an error on this input, and your port returns a value",
    "raise where the original does",
)
EXTRA_CHECK_HEADLINE = "this rejects an input that the original accepts"


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    alignment = context.alignment
    if alignment.sample.outcome.error and not alignment.fault.error:
        return MISSING_CHECK.headline
    return EXTRA_CHECK_HEADLINE if context.line is find_rejecting_line(alignment) else None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    """Propose the original's check before the statement, if the port has no such check."""
    alignment = context.alignment
    error = alignment.sample.outcome.error
    error_line = find_octave_error_line(alignment)
    if not error or not error_line or context.line is not find_error_check(alignment):
        return
    test = _get_failure_condition(error_line)
    if not test or find_ported_check(alignment, error_line):
        return
    if condition := translate_to_port_ast(context, test):
        message = json.dumps(error.message.partition("\n")[0], ensure_ascii=False)
        editor = context.editor
        code = f"if {ast.unparse(condition)}:\n{editor.indent}    raise ValueError({message})"
        yield Edit(MISSING_CHECK, None, editor.insert_before(code))


def _get_failure_condition(error_line: OctaveLine) -> nodes.Expression | None:
    match error_line.main_expression:
        case nodes.Index(nodes.Name("assert"), (condition, *_)):
            return nodes.Unary("!", condition)
    return error_line.condition.main_expression if error_line.condition else None
