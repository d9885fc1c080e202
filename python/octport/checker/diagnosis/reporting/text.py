"""The terminal report, in the layout of a compiler diagnostic."""

import textwrap

from octport.checker.diagnosis.reporting.annotations import SourceAnnotation
from octport.checker.diagnosis.reporting.first_difference import DifferenceSummary
from octport.checker.diagnosis.reporting.fixes import Fix
from octport.checker.diagnosis.reporting.reproducer import Reproducer
from octport.checker.diagnosis.result import Diagnosis

_LINE_WIDTH = 88
_TAB_SIZE = 4
_MAX_PARAGRAPH_LINES = 8


def format_diagnosis(diagnosis: Diagnosis) -> str:
    annotations = [
        (diagnosis.python_annotation, "^"),
        (diagnosis.octave_annotation, "-"),
        (diagnosis.symptom_annotation, "~"),
    ]
    fix = diagnosis.fix or diagnosis.partial_fix
    line_numbers = [annotation.line for annotation, _ in annotations if annotation]
    if fix:
        line_numbers += [hunk.line + len(hunk.old_lines) for hunk in fix.hunks]
    gutter_width = len(str(max(line_numbers, default=0))) + 1

    heading = [f"{diagnosis.cause}: {diagnosis.headline}"]
    for annotation, underline in annotations:
        if annotation:
            heading += _format_annotation(annotation, underline, gutter_width)
    paragraphs = [
        heading,
        _format_reproducer(diagnosis.reproducer) if diagnosis.reproducer else [],
        _format_difference_summary(diagnosis.difference_summary),
        _wrap_text(diagnosis.lesson),
        _format_fix(diagnosis, fix, gutter_width) if fix else [],
        [f"For more, run `octport guide {diagnosis.cause}`."],
    ]
    return "\n\n".join(
        "\n".join(map(_replace_unprintable_characters, lines)) for lines in paragraphs if lines
    )


def _format_annotation(
    annotation: SourceAnnotation, underline: str, gutter_width: int
) -> list[str]:
    start, end = (
        len(annotation.line_text[:column].expandtabs(_TAB_SIZE))
        for column in (annotation.start_column, annotation.end_column)
    )
    return [
        f"{'':{gutter_width}}--> {annotation.location}",
        f"{annotation.line:>{gutter_width}} | {annotation.line_text.expandtabs(_TAB_SIZE)}",
        f"{'':{gutter_width}} | {'':{start}}{underline * max(end - start, 1)} {annotation.label}",
    ]


def _format_reproducer(reproducer: Reproducer) -> list[str]:
    """Format each language's code below its name, so that it can be copied."""
    lines = ["The smallest input that shows it:"]
    for language, code in (("Octave", reproducer.octave_code), ("Python", reproducer.python_code)):
        if code:
            lines.append(f"  {language}:")
            lines += [f"    {line}" for line in code.split("\n")]
    return lines


def _format_difference_summary(summary: DifferenceSummary) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*summary.formatted_values, strict=True)]
    table = [
        "  " + "  ".join(filter(None, map(str.ljust, value, widths)))
        for value in summary.formatted_values
    ]
    return [
        *_wrap_text(summary.caption),
        *table,
        *(line for sentence in summary.outcome_sentences for line in _wrap_text(sentence)),
    ]


def _format_fix(diagnosis: Diagnosis, fix: Fix, gutter_width: int) -> list[str]:
    lines = [f"help: {fix.advice}"]
    annotation = diagnosis.python_annotation
    current_location = (annotation.file, annotation.cell) if annotation else None
    for hunk in fix.hunks:
        if (hunk.file, hunk.cell) != current_location:
            lines.append(f"{'':{gutter_width}}--> {hunk.location}")
            current_location = hunk.file, hunk.cell
        for sign, hunk_lines in (("-", hunk.old_lines), ("+", hunk.new_lines)):
            lines += [
                f"{line_number:>{gutter_width}} {sign} {line.expandtabs(_TAB_SIZE)}"
                for line_number, line in enumerate(hunk_lines, hunk.line)
            ]
    return lines + _wrap_text(fix.validation_message)


def _wrap_text(text: str) -> list[str]:
    return textwrap.wrap(text, _LINE_WIDTH, break_on_hyphens=False, max_lines=_MAX_PARAGRAPH_LINES)


def _replace_unprintable_characters(line: str) -> str:
    """Replace control characters in `line`, so that user text cannot send terminal escapes."""
    return "".join(character if character.isprintable() else "?" for character in line.rstrip())
