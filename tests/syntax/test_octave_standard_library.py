"""Parsing the .m files of Octave's standard library, which use most of the language's syntax."""

import re
from pathlib import Path

import pytest

from octport.execution.octave.runner import OctaveRunner
from octport.syntax import (
    list_children,
    nodes,
    parse_expression,
    parse_file,
    parse_source,
    read_source,
    walk_tree,
)


@pytest.fixture(scope="module")
def paths():
    (outcome,) = OctaveRunner(None).run_scripts(['file = which("mean");'])
    all_paths = sorted(Path(outcome.variables["file"]).parents[1].rglob("*.m"))
    return [path for path in all_paths if not re.search(r"(?m)^\s*classdef\b", read_source(path))]


def test_every_file_parses(paths):
    assert len(paths) > 900
    for path in paths:
        file = parse_file(path)
        assert file.is_script or path.stem in [function.name for function in file.functions]


def test_spans_cover_exactly_their_nodes(paths):
    for path in paths[::25]:
        file = parse_file(path)
        lines = file.text.split("\n")
        for node in walk_tree(file):
            source = file.get_source_segment(node)
            assert lines[node.span.line - 1][node.span.column - 1 :].startswith(
                source.partition("\n")[0]
            )
            for child in list_children(node):
                assert node.span.start <= child.span.start <= child.span.end <= node.span.end
            if isinstance(node, nodes.Assign) and "\n" not in source:
                assert parse_expression(source) == node
            elif isinstance(node, nodes.If | nodes.For | nodes.Switch):
                assert parse_source(source).body.code_statements == (node,)
