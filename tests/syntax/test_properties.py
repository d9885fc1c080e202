"""Properties of the parser on generated code, with Octave as the oracle for precedence."""

import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from octport.execution.octave.runner import OctaveRunner
from octport.syntax import (
    ParseError,
    list_children,
    nodes,
    parse_expression,
    parse_source,
    read_source,
)
from octport.syntax.expression_parser import OPERATOR_PRECEDENCE, Precedence

SEEDED = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
CASES_DIRECTORY = Path(__file__).parents[2] / "fixtures" / "cases"
BINARY_OPERATORS = r"|| && | & < <= == != >= > + - * / \ .* ./ .\ ^ .^".split()
UNARY_OPERATORS = ["-", "+", "!", "'", ".'"]
MATRIX_SEPARATORS = ["+", "-", ".*", "!=", ",", " ", " ", ";"]
ATOMS = ["1", "2", "3", "0.5", "a", "z", "v", "v(2)", "v(end)"]
ATOM_VARIABLES = "a = 2; z = 1 + 2i; v = [3 0];"
CORRUPTIONS = [*"()[]{}'\"\\@~=.,;:%#\n\r\0é", "...", "%{\n", " end ", " function ", "0x", "++"]


def extend_trees(children):
    return st.one_of(
        st.builds(nodes.Binary, st.sampled_from(BINARY_OPERATORS), children, children),
        st.builds(nodes.Unary, st.sampled_from(UNARY_OPERATORS), children),
        st.builds(nodes.Index, children, st.tuples(children)),
        st.builds(nodes.Range, children, st.none() | children, children),
        st.builds(nodes.Matrix, st.tuples(st.tuples(children, children), st.tuples(children))),
    )


TREES = st.recursive(
    st.sampled_from([parse_expression(atom) for atom in ATOMS]), extend_trees, max_leaves=20
)
TERMS = st.tuples(
    st.sampled_from(["", "", "", "-", "- ", "+", "!"]),
    st.sampled_from(ATOMS),
    st.sampled_from(["", "", "", "'", ".'"]),
).map("".join)


@st.composite
def generate_flat_expressions(draw, operators):
    """Draw terms joined by `operators`, so that only precedence and spaces group them."""
    spaces = st.sampled_from(["", " "])
    operations = st.tuples(spaces, st.sampled_from(operators), spaces, TERMS).map("".join)
    return draw(TERMS) + "".join(draw(st.lists(operations, min_size=1, max_size=3)))


@st.composite
def generate_corrupted_sources(draw, sources):
    """Draw one of `sources` with a range of its text replaced by one of `CORRUPTIONS`."""
    text = sources[draw(st.sampled_from(sorted(sources)))]
    start = draw(st.integers(0, len(text) - 1))
    end = start + draw(st.sampled_from([0, 1, 5, len(text)]))
    return text[:start] + draw(st.sampled_from(CORRUPTIONS)) + text[end:]


def unparse(node, parenthesize_all, min_precedence=Precedence.NONE):
    """Return the source of `node`, in parentheses if its precedence is below `min_precedence`."""

    def unparse_child(child, min_precedence=Precedence.NONE):
        return unparse(child, parenthesize_all, min_precedence)

    match node:
        case nodes.Name(text) | nodes.Number(text=text):
            return text
        case nodes.End():
            return "end"
        case nodes.Index(base, args):
            return f"{unparse_child(base, Precedence.INDEX)}({', '.join(map(unparse_child, args))})"
        case nodes.Matrix(rows):
            row_texts = (", ".join(f"({unparse_child(item)})" for item in row) for row in rows)
            return f"[{'; '.join(row_texts)}]"
        case nodes.Unary("'" | ".'" as op, operand):
            precedence = Precedence.POWER
            text = unparse_child(operand, precedence) + op
        case nodes.Unary(op, operand):
            precedence = Precedence.PREFIX
            text = f"{op} {unparse_child(operand, precedence)}"
        case nodes.Binary(op, left, right):
            precedence = OPERATOR_PRECEDENCE[op]
            text = f"{unparse_child(left, precedence)} {op} {unparse_child(right, precedence + 1)}"
        case nodes.Range():
            precedence = Precedence.RANGE
            text = ":".join(unparse_child(child, precedence + 1) for child in list_children(node))
    return f"({text})" if parenthesize_all or precedence < min_precedence else text


def compare_groupings_in_octave(texts):
    """Evaluate each of `texts` as written, and fully parenthesized according to its parse tree.

    Return the texts whose two results differ, and the number that evaluate without an error.
    """
    rows = "\n".join(
        f'"{text}", "{unparse(parse_expression(text), parenthesize_all=True)}"' for text in texts
    ).replace("\\", "\\\\")
    script = f"""{ATOM_VARIABLES} warning("off", "all", "local"); pairs = {{{rows}}};
        mismatches = ""; valid_count = 0;
        for k = 1:size(pairs, 1)
          expected = actual = "fails";
          eval(["expected = " pairs{{k, 1}} "; valid_count++;"], "");
          eval(["actual = " pairs{{k, 2}} ";"], "");
          if !isequaln(expected, actual), mismatches = [mismatches pairs{{k, 1}} "\\n"]; end
        end
        clear pairs expected actual"""
    (outcome,) = OctaveRunner(timeout=120).run_scripts([script])
    assert outcome.error is None
    return outcome.variables["mismatches"].splitlines(), outcome.variables["valid_count"].item()


@settings(SEEDED, max_examples=500)
@given(TREES)
def test_minimal_and_full_parentheses_parse_to_the_same_tree(node):
    assert parse_expression(unparse(node, parenthesize_all=False)) == node
    assert parse_expression(unparse(node, parenthesize_all=True)) == node


@pytest.mark.parametrize(
    "expressions",
    [
        generate_flat_expressions([*BINARY_OPERATORS, ":"]),
        generate_flat_expressions(MATRIX_SEPARATORS).map("[{}]".format),
    ],
    ids=["expression", "matrix"],
)
def test_parser_groups_terms_as_octave_does(expressions):
    without_increments = expressions.filter(lambda text: not re.search(r"\+\+|--", text))
    # A batch shares one round trip to Octave. Without `unique`, much of it would be duplicates.
    batches = st.lists(without_increments, min_size=1, unique=True)
    counts = Counter()

    @settings(SEEDED, max_examples=250)
    @given(batches)
    def check_batch(texts):
        mismatches, valid_count = compare_groupings_in_octave(texts)
        assert mismatches == []
        counts.update(total=len(texts), valid=valid_count)

    check_batch()
    # An expression that fails in both forms tests nothing, so most must be valid.
    assert counts["valid"] > counts["total"] / 2


def test_corrupted_sources_raise_only_parse_errors():
    sources = {path: read_source(path) for path in CASES_DIRECTORY.glob("translate/*/*.m")}
    rejections = []

    @settings(SEEDED, max_examples=1500)
    @given(generate_corrupted_sources(sources))
    def check_source(text):
        try:
            parse_source(text)
        except ParseError:
            rejections.append(True)
        else:
            rejections.append(False)

    check_source()
    assert 0.2 < rejections.count(True) / len(rejections) < 0.8
