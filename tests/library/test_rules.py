"""Selecting a rule by function name, argument types and output count."""

import subprocess
import sys

import pytest

from octport.library.pattern_variables import TypePattern
from octport.library.rules import RuleArgument, find_rule, load_rules

MATRIX = RuleArgument(TypePattern("matrix", "float"))
COLUMN = RuleArgument(TypePattern("column", "float"))
INTEGER = RuleArgument(TypePattern("scalar", "int"))
EMPTY = RuleArgument(TypePattern("empty", "float"), ())


def test_the_common_built_ins_have_rules():
    assert len(load_rules()) >= 150


@pytest.mark.parametrize(
    ("function", "arguments", "expected_python", "expected_type"),
    [
        ("sum", [COLUMN], "np.sum(v)", ("scalar", "float")),
        ("sum", [MATRIX], "np.sum(A, axis=0)", ("row", "float")),
        ("sum", [MATRIX, INTEGER._replace(constant=2)], "np.sum(A, axis=1)", ("column", "float")),
        ("max", [COLUMN._replace(traits={"nan"})], "np.nanmax(gaps)", ("scalar", "float")),
        ("mod", [INTEGER, INTEGER], "X % Y", ("scalar", "int")),
        ("mod", [COLUMN, INTEGER], "X % Y", ("column", "float")),
        ("transpose", [COLUMN], "vec", ("row", "float")),
    ],
)
def test_rule_is_selected_by_argument_types(function, arguments, expected_python, expected_type):
    rule = find_rule(function, arguments)
    assert rule.entry.python == expected_python
    assert rule.infer_output_types([argument.type for argument in arguments]) == (expected_type,)


def test_rule_is_selected_by_output_count():
    arguments = [MATRIX, EMPTY, INTEGER._replace(constant=2)]
    assert find_rule("min", arguments, nargout=1).output_names == ()
    assert len(find_rule("min", arguments, nargout=2).output_names) == 2
    assert find_rule("min", arguments, nargout=3) is None


def test_no_rule_matches_an_unsupported_type_or_function():
    assert find_rule("sum", [RuleArgument(TypePattern("scalar", "struct"))]) is None
    assert find_rule("nosuchfunction", [MATRIX]) is None


def test_loading_rules_does_not_import_numpy():
    code = (
        "import sys, octport.library.rules as module; module.load_rules();"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
