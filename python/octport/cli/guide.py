"""The `octport guide` subcommand."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from octport.atomic_write import write_file_atomically
from octport.cli.result import CommandResult
from octport.errors import OctportError
lazy from octport.fitting.api import fit_file
lazy from octport.guide.html import render_guide_page
lazy from octport.guide.search import search_guide
lazy from octport.guide.serialization import serialize_entry
lazy from octport.guide.terminal import format_search_result
lazy from octport.library.lessons import Lesson

ERROR_JSON_FIELDS: dict[str, object] = {"rows": []}


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "words",
        nargs="*",
        metavar="WORD",
        help="a name or operator in either language, a task, or a cause that `check` named",
    )
    add("--full", action="store_true", help="print every matching row with its note and trap")
    add("--html", type=Path, metavar="FILE", help="write the whole guide as one page")


def run_command(options: Namespace) -> CommandResult:
    query = " ".join(options.words)
    result = search_guide(query)
    json_data: dict[str, object] = {
        "rows": [serialize_entry(entry) for entry in result.entries],
        "lesson": _serialize_lesson(result.lesson) if result.lesson else None,
        "nearest": result.suggestions,
        "twin": result.port_pair_name or None,
    }
    if options.html is None:
        return CommandResult(0, format_search_result(query, result, full=options.full), json_data)
    _write_page(options.html, query)
    text = f"The guide is in {options.html}. Open it in a browser."
    return CommandResult(0, text, {**json_data, "html": str(options.html)})


def _serialize_lesson(lesson: Lesson) -> dict[str, object]:
    return {
        "cause": lesson.cause,
        "title": lesson.title,
        "text": lesson.text,
        "advice": lesson.advice,
        "examples": lesson.example_keys,
    }


def _write_page(path: Path, query: str) -> None:
    if path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise OctportError(
            f"{path} exists and is not an HTML file. Choose a name that ends in .html"
        )
    plot_data = fit_file(plot=True).plot_data
    assert plot_data is not None
    write_file_atomically(path, render_guide_page(plot_data, query).encode(errors="replace"))
