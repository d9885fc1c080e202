"""Rewriting Octave source so that it calls support functions, with every line where it was.

A rule inspects a syntax tree and yields changes. Tracing, profiling, mutation, perturbation and
sign detection are all such rules.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from octport.execution.octave.runner import OctaveRunner
from octport.syntax import ParseError, nodes, parse_source
from octport.syntax.text_edits import apply_text_edits


class Wrapper(NamedTuple):
    """Text around a node. Of two wrappers of one node, the first is the outer one."""

    span: nodes.Span
    prefix: str
    suffix: str = ")"


class Replacement(NamedTuple):
    """Text in place of `source[start:end]`. With `start == end`, it is an insertion."""

    start: int
    end: int
    text: str


type SourceChange = Wrapper | Replacement
# Takes a file's name and its syntax tree.
type InstrumentationRule = Callable[[str, nodes.File], Iterable[SourceChange]]


def instrument_file(file: nodes.File, changes: Iterable[SourceChange]) -> str:
    """Return the text of `file` with `changes` applied. Wrappers nest as their nodes do."""
    changes = list(changes)
    wrappers = [change for change in changes if isinstance(change, Wrapper)]
    wrappers.sort(key=lambda wrapper: (wrapper.span.start, -wrapper.span.end))
    suffixes = [(span.end, span.end, suffix) for span, _, suffix in reversed(wrappers)]
    replacements = [change for change in changes if isinstance(change, Replacement)]
    prefixes = [(span.start, span.start, prefix) for span, prefix, _ in wrappers]
    # At one offset, wrappers close, then insertions follow, and then wrappers open.
    return apply_text_edits(file.text, [*suffixes, *replacements, *prefixes])


def instrument_text(name: str, text: str, rule: InstrumentationRule) -> str:
    """Return `text` rewritten by `rule`, or unchanged if it does not parse."""
    try:
        file = parse_source(text)
    except ParseError:
        return text
    return instrument_file(file, rule(name, file))


def instrument_runner(
    octave_runner: OctaveRunner,
    code: Iterable[str],
    rule: InstrumentationRule,
    support_files: Mapping[str, str],
) -> OctaveRunner:
    """Return a runner in which `rule` has rewritten each source that `code` may call."""
    sources = octave_runner.read_sources(code)
    instrumented = {name: instrument_text(name, text, rule) for name, text in sources.items()}
    return replace(octave_runner, sources={**instrumented, **support_files})


def read_support_files(directory: Path) -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in directory.glob("*.m")}
