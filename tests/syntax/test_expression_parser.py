import pytest

from octport.syntax import nodes, parse_expression
from octport.syntax.nodes import Name, Number

a, b = Name("a"), Name("b")


@pytest.mark.parametrize(
    ("text", "equivalent"),
    [
        ("-2^2", "-(2^2)"),
        ("2^-1", "2^(-1)"),
        ("2^3^2", "(2^3)^2"),
        ("2^-3^2", "(2^(-3))^2"),
        ("2^-a(1)'", "(2^(-(a(1))))'"),
        ("!a == b", "(!a) == b"),
        ("-a' * b", "(-(a')) * b"),
        ("a \\ b * c", "(a \\ b) * c"),
        ("a < 1:n + 1", "a < (1:(n + 1))"),
        ("a || b && c | d & e", "a || (b && (c | (d & e)))"),
        ("a = b = c + 1", "a = (b = (c + 1))"),
        ("@(x) x + 1", "@(x) (x + 1)"),
        ("~a ~= b ** c .** d", "!a != b ^ c .^ d"),
        ("1./a", "1 ./ a"),
        ("a ' + b (1)", "a' + b(1)"),
        ("f(a, % why\n b) + ... more\n c", "f(a, b) + c"),
        ("[a -b]", "[a, -b]"),
        ("[a - b]", "[(a - b)]"),
        ("[a-b]", "[(a - b)]"),
        ("[a' b']", "[a', b']"),
        ("[a 'b']", "[a, 'b']"),
        ("[a (1) ~b]", "[a, 1, !b]"),
        ("[a ~=b]", "[(a != b)]"),
        ("[f(a -b) c{a -b}]", "[f(a - b), c{a - b}]"),
        ("[a ...\n -b]", "[a, -b]"),
        ("[a ...\n % why\n b]", "[a, b]"),
        ("[a, % why\n\n b;]", "[a; b]"),
        ("{@(x) x -1, @sin (1)}", "{(@(x) (x - 1)), @sin, 1}"),
        ("a([end -1])", "a([end, -1])"),
    ],
)
def test_equivalent_spellings_parse_to_equal_trees(text, equivalent):
    assert parse_expression(text) == parse_expression(equivalent)


@pytest.mark.parametrize(
    ("text", "node"),
    [
        ("a(1)'", nodes.Unary("'", nodes.Index(a, (Number(1),)))),
        ("a(:, end)", nodes.Index(a, (nodes.Colon(), nodes.End()))),
        ("a{:}", nodes.CellIndex(a, (nodes.Colon(),))),
        ("a.end.(b)", nodes.DynamicField(nodes.Field(a, "end"), b)),
        ("a:2:b", nodes.Range(a, Number(2), b)),
        ("(a:2):b", nodes.Range(nodes.Range(a, None, Number(2)), None, b)),
        ("[a b; 1 2]", nodes.Matrix(((a, b), (Number(1), Number(2))))),
        ("{}", nodes.CellArray(())),
        ("[a, ~] = b", nodes.Assign((a, nodes.Ignored()), b)),
        ("a .*= b", nodes.Assign((a,), b, ".*=")),
        ("a++", nodes.Increment("++", a)),
        ("--a", nodes.Increment("--", a, is_prefix=True)),
        ("@pkg.f", nodes.FunctionHandle("pkg.f")),
        ("@(~, a) a", nodes.Lambda((nodes.Variable("~"), nodes.Variable("a")), a)),
    ],
)
def test_expression_parses_to_the_expected_node(text, node):
    assert parse_expression(text) == node


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-3", 0.001),
        (".5", 0.5),
        ("1.D2", 100),
        ("1_000", 1000),
        ("2.5i", 2.5j),
        ("0x1d", 29),
        ("0b101u8", 5),
        ("0xFFs8", -1),
        (r"'it''s \n 100%'", r"it's \n 100%"),
        (r'"a""b\"\t\x41\101\\"', 'a"b"\tAA\\'),
        ('"one \\\nline"', "one line"),
    ],
)
def test_literal_has_the_expected_value(text, value):
    assert parse_expression(text).value == value


def test_parentheses_spans_and_number_text_are_preserved():
    product = parse_expression("(a + b) * 1.50")
    assert (product.left.is_parenthesized, product.right.is_parenthesized) == (True, False)
    assert (product.left.span[:2], product.span[:2]) == ((1, 6), (0, 14))
    assert product.right.text == "1.50"
