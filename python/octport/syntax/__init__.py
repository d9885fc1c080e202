"""Parsing of Octave source, and static queries on its syntax tree.

`scanner` tokenizes, with the patterns in `literals`. `expression_parser` and its subclass in
`statement_parser` build the tree of `nodes`, and `commands` reads command syntax. `source` reads
files. `names`, `dependencies` and `documentation` query a tree, whereas `comments`, `test_blocks`
and `text_edits` work on the source text.
"""

from octport.syntax.comments import strip_comments
from octport.syntax.dependencies import find_required_files
from octport.syntax.documentation import extract_help_text, find_help_comments, format_signature
from octport.syntax.errors import ParseError
from octport.syntax.names import find_assigned_names, find_called_names
from octport.syntax.nodes import list_children, walk_tree
from octport.syntax.source import (
    describe_decoding_error,
    has_decoding_errors,
    list_source_files,
    parse_file,
    read_source,
)
from octport.syntax.statement_parser import parse_expression, parse_source
from octport.syntax.test_blocks import ExampleBlock, extract_example_blocks

__all__ = [
    "ExampleBlock",
    "ParseError",
    "describe_decoding_error",
    "extract_example_blocks",
    "extract_help_text",
    "find_assigned_names",
    "find_called_names",
    "find_help_comments",
    "find_required_files",
    "format_signature",
    "has_decoding_errors",
    "list_children",
    "list_source_files",
    "parse_expression",
    "parse_file",
    "parse_source",
    "read_source",
    "strip_comments",
    "walk_tree",
]
