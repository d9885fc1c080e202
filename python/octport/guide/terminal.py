"""Format search results for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from octport.guide.search import SearchResult
from octport.guide.serialization import describe_variables, format_python_with_imports, get_caveat
from octport.library import Entry, Lesson, load_lessons
from octport.library.entries import TOPIC_TITLES
from octport.library.expected_outputs import get_expected_outputs
from octport.resources import ORIGINALS_DIRECTORY, PORTS_DIRECTORY
lazy from octport.guide.port_pairs import read_port_pair

_LINE_WIDTH = 80
_LABEL_WIDTH = 10
_OCTAVE_COLUMN_WIDTH = 36
_COLUMN_GAP = 2
# More entries in full would scroll the best match off the screen.
_MAX_DETAILED_ENTRIES = 4


def format_search_result(query: str, result: SearchResult, *, full: bool) -> str:
    if query.strip():
        return "\n\n".join(_format_matches(query, result, full))
    return "\n\n".join(_format_all_topics(result.entries, full))


def _format_matches(query: str, result: SearchResult, full: bool) -> Iterator[str]:
    if result.suggestions:
        yield f"Nothing matches {query!r}. The nearest: {', '.join(result.suggestions)}."
    elif result.port_pair_name:
        yield _format_port_pair(result.port_pair_name)
    elif not result.entries and not result.lesson:
        yield f"Nothing matches {query!r}."
        yield from _format_usage_hints()
    if result.lesson:
        yield _format_lesson(result.lesson)
    detailed = result.entries if full else _select_detailed_entries(result.entries)
    yield from map(_format_entry_details, detailed)
    if remaining := [entry for entry in result.entries if entry not in detailed]:
        yield (
            f"{len(remaining)} more (--full adds their notes and traps):\n"
            f"{_format_entry_table(remaining)}"
        )
    causes = [entry.cause for entry in detailed if entry.cause]
    if causes and not result.lesson:
        yield f"For the lesson, run: octport guide {causes[0]}"


def _select_detailed_entries(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Return the entries to print in full, preferring those that have a note."""
    with_notes = [entry for entry in entries if entry.note]
    return (with_notes or entries)[:_MAX_DETAILED_ENTRIES]


def _format_all_topics(entries: Sequence[Entry], full: bool) -> Iterator[str]:
    for topic, topic_entries in groupby(entries, key=lambda entry: entry.topic):
        title = TOPIC_TITLES[topic]
        yield f"{title}\n{'=' * len(title)}"
        if full:
            yield from map(_format_entry_details, topic_entries)
        else:
            yield _format_entry_table(list(topic_entries))
    yield from _format_usage_hints()


def _format_usage_hints() -> Iterator[str]:
    yield "Look up a function, a sign or a task, as in: octport guide std"
    yield _wrap_text(f"Topics: {', '.join(TOPIC_TITLES)}")
    yield _wrap_text(f"Lessons: {', '.join(load_lessons())}")


def _format_lesson(lesson: Lesson) -> str:
    parts = [f"{lesson.cause}: {lesson.title}", lesson.text, lesson.advice]
    return "\n\n".join(map(_wrap_text, parts))


def _format_port_pair(name: str) -> str:
    port_pair = read_port_pair(name)
    lines = [
        _wrap_text(f"{name}: {port_pair.summary}"),
        _wrap_text(f"Trap: {port_pair.trap}"),
        _format_labelled_text("Octave", str(ORIGINALS_DIRECTORY / f"{name}.m")),
        _format_labelled_text("Python", str(PORTS_DIRECTORY / f"{name}.py")),
    ]
    return "\n".join(lines)


def _format_entry_details(entry: Entry) -> str:
    lines = [_wrap_text(entry.note)] if entry.note else []
    if entry.pattern_variables:
        lines.append(_format_labelled_text("where", ", ".join(describe_variables(entry))))
    code_by_label = {"Octave": entry.octave, "Python": format_python_with_imports(entry)}
    if outputs := get_expected_outputs(entry):
        code_by_label["Wrong"] = entry.wrong_python
        code_by_label = dict(
            zip(code_by_label, _append_outputs(list(code_by_label.values()), outputs), strict=True)
        )
    lines += [_format_labelled_text(label, code) for label, code in code_by_label.items()]
    if caveat := get_caveat(entry):
        lines.append(_format_labelled_text("", f"({caveat})"))
    return "\n".join(lines)


def _append_outputs(snippets: Sequence[str], outputs: Sequence[str]) -> list[str]:
    """Append each output to its code: on the same line if all fit, else on the next."""
    code_width = max(len(code) for code in snippets) + _COLUMN_GAP
    fits_width = _LABEL_WIDTH + code_width + len("=> ") + max(map(len, outputs)) <= _LINE_WIDTH
    is_inline = fits_width and "\n" not in "".join([*snippets, *outputs])
    return [
        (code.ljust(code_width) if is_inline else f"{code}\n")
        + "=> "
        + output.replace("\n", "\n   ")
        for code, output in zip(snippets, outputs, strict=True)
    ]


def _format_entry_table(entries: Sequence[Entry]) -> str:
    """Return columns of Octave and Python. Python goes below Octave code that is too wide."""
    lines = []
    for entry in entries:
        octave, python = entry.octave.splitlines(), entry.python.splitlines()
        if max(map(len, octave)) > _OCTAVE_COLUMN_WIDTH - _COLUMN_GAP:
            python = [""] * len(octave) + python
        pairs = zip_longest(octave, python, fillvalue="")
        lines += [f"  {left:{_OCTAVE_COLUMN_WIDTH}}{right}".rstrip() for left, right in pairs]
    return "\n".join(lines)


def _format_labelled_text(label: str, text: str) -> str:
    return f"  {label}".ljust(_LABEL_WIDTH) + text.replace("\n", "\n" + " " * _LABEL_WIDTH)


def _wrap_text(text: str) -> str:
    return textwrap.fill(text, _LINE_WIDTH, break_on_hyphens=False)
