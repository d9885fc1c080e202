import pytest

from octport.errors import OctportError
from octport.syntax import ParseError, nodes, parse_expression, parse_file, parse_source, walk_tree
from octport.syntax.expression_parser import MAX_NESTING_DEPTH
from octport.syntax.nodes import Blank, Block, Comment, Name, Variable

a, b = Name("a"), Name("b")
BLOCK_A = Block((nodes.ExpressionStatement(a),))
BLOCK_B = Block((nodes.ExpressionStatement(b),))
EMPTY_BLOCK = Block(())


@pytest.mark.parametrize(
    ("text", "node"),
    [
        ("a", nodes.ExpressionStatement(a, is_printed=True)),
        ("a;", nodes.ExpressionStatement(a, is_printed=False)),
        (
            "if a, a; elseif (b) b; else a; endif",
            nodes.If((nodes.Branch(a, BLOCK_A), nodes.Branch(b, BLOCK_B)), BLOCK_A),
        ),
        (
            "switch a case b, b; otherwise a; end",
            nodes.Switch(a, EMPTY_BLOCK, (nodes.Branch(b, BLOCK_B),), BLOCK_A),
        ),
        ("for a = b a; endfor", nodes.For(a, b, BLOCK_A)),
        ("parfor (a = b, 2) a; endparfor", nodes.For(a, b, BLOCK_A)),
        ("for [a, b] = b, end", nodes.For(nodes.Matrix(((a, b),)), b, EMPTY_BLOCK)),
        ("while a break endwhile", nodes.While(a, Block((nodes.Jump("break"),)))),
        ("do a; until b", nodes.DoUntil(BLOCK_A, b)),
        ("try a; end", nodes.Try(BLOCK_A, None, EMPTY_BLOCK)),
        ("try a; catch err\n b; end_try_catch", nodes.Try(BLOCK_A, "err", BLOCK_B)),
        ("try a; catch (err), b; end", nodes.Try(BLOCK_A, "err", BLOCK_B)),
        ("try a; catch\n b; end", nodes.Try(BLOCK_A, None, BLOCK_B)),
        ("unwind_protect a; unwind_protect_cleanup b; end", nodes.UnwindProtect(BLOCK_A, BLOCK_B)),
        ("global a b = a", nodes.Declare("global", (Variable("a"), Variable("b", a)))),
        ("function f, end", nodes.Function("f", (), (), EMPTY_BLOCK)),
        (
            "function [a b] = f(~, b = a) a; endfunction",
            nodes.Function(
                "f", (Variable("~"), Variable("b", a)), (Variable("a"), Variable("b")), BLOCK_A
            ),
        ),
        ("close all;", nodes.Command("close", ("all",))),
        ("pkg load io % why", nodes.Command("pkg", ("load", "io"), is_printed=True)),
        ("load -ascii 'my data.txt';", nodes.Command("load", ("-ascii", "my data.txt"))),
        ("disp a(1, 2) ...\n b;", nodes.Command("disp", ("a(1, 2)", "b"))),
        ("a - b;", nodes.ExpressionStatement(nodes.Binary("-", a, b))),
        ("a =b;", nodes.ExpressionStatement(nodes.Assign((a,), b))),
        ("pi -a;", nodes.ExpressionStatement(nodes.Binary("-", Name("pi"), a))),
        (
            "while (a) a +=b; end",
            nodes.While(a, Block((nodes.ExpressionStatement(nodes.Assign((a,), b, "+=")),))),
        ),
    ],
)
def test_statement_parses_to_the_expected_node(text, node):
    assert parse_source(text).body.code_statements == (node,)


def test_comments_and_blank_lines_keep_their_order():
    file = parse_source(
        "## top\n\nif a % why\n  b; # after\n  %{\n  x = (\n  %}\nend\n[a % row\n];\n"
    )
    inner = (
        Comment(" why", True),
        nodes.ExpressionStatement(b),
        Comment(" after", True),
        Comment("   x = ("),
    )
    assert file.body.statements == (
        Comment(" top"),
        Blank(),
        nodes.If((nodes.Branch(a, Block(inner)),)),
        nodes.ExpressionStatement(nodes.Matrix(((a,),))),
        Comment(" row", True),
    )


def test_block_comments_nest():
    assert parse_source("%{\n#{\na;\n#}\na;\n%}\nb;").body.code_statements == BLOCK_B.statements


def test_spans_locate_the_source_of_nodes():
    file = parse_source("% é\nfor (k = 1:3)\n  x(k) = (k + 1); % why\nend")
    (loop,) = file.body.code_statements
    (statement,) = loop.body.code_statements
    assert file.get_source_segment(loop.body) == "\n  x(k) = (k + 1); % why\n"
    assert file.get_source_segment(statement) == "x(k) = (k + 1)"
    assert (statement.span.line, statement.span.column) == (3, 3)


@pytest.mark.parametrize("end", ["", "end\n", "endfunction\n"])
def test_subfunctions_follow_each_other_with_or_without_end(end):
    file = parse_source(
        "".join(f"function f{k}\n  if a, end\n{end}" for k in range(2 * MAX_NESTING_DEPTH))
    )
    assert [function.name for function in file.functions] == [
        f"f{k}" for k in range(2 * MAX_NESTING_DEPTH)
    ]
    assert not file.is_script


def test_end_keywords_determine_function_nesting():
    (outer,) = parse_source("function f\n function g\n end\n a;\nend").functions
    assert outer.body.code_statements == (
        nodes.Function("g", (), (), EMPTY_BLOCK),
        nodes.ExpressionStatement(a),
    )


def test_a_script_may_define_functions():
    file = parse_source("1;\nfunction f\nend\nf")
    assert file.is_script
    assert [function.name for function in file.functions] == ["f"]


def test_arguments_block_lists_variables_and_defaults():
    text = "function f(a, b)\narguments\n a (1,:) double {mustBeReal}\n b = a\nend\na;\nend"
    arguments_block = nodes.Arguments((Variable("a"), Variable("b", a)))
    assert parse_source(text).functions[0].body.code_statements == (
        arguments_block,
        nodes.ExpressionStatement(a),
    )


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("a;\nx = [a '];", 2, "no closing '"),
        ("x = f(1, 2\ny = 3;", 1, "'(' is never closed"),
        ("if a\n  x = [1 2\nend", 2, "'[' is never closed"),
        ("x = [1 2);", 1, "expected ']', but found ')'"),
        ("x = 1 +\n2", 1, "expected a value, but found the end of the line"),
        ("x = 2a", 1, "expected an operator"),
        ("a;\nif a\n  b;\n", 2, "'if' has no 'end'"),
        ("for k = 1:3\nendif", 2, "'end' for the 'for' on line 1"),
        ("a;\nend", 2, "belongs to no open block"),
        ("function f\nfunction g\nx = );", 3, "expected a value"),
        ("switch a\n  b;\ncase 1\nend", 2, "expected 'case'"),
        ("a + 1 = 2", 1, "can be assigned to"),
        ("x = [~, a]", 1, "lone '~'"),
        ("x = 1--1", 1, "write '- -'"),
        ("x = 1:2:3:4", 1, "at most three parts"),
        ("x = 1 \N{MINUS SIGN} 2", 1, "U+2212"),
        ("% shape\nclassdef Shape\nend", 2, "classdef"),
    ],
)
def test_errors_name_the_line_and_the_cause(text, line, reason):
    with pytest.raises(ParseError) as error_info:
        parse_source(text)
    assert reason in error_info.value.reason
    assert str(error_info.value).startswith(f"line {line}: ")


def test_parse_expression_rejects_trailing_code():
    with pytest.raises(ParseError, match="the end of the expression"):
        parse_expression("a; b")


@pytest.mark.parametrize(
    ("prefix", "suffix"),
    [
        ("(", ")"),
        ("[", "]"),
        ("f(", ")"),
        ("a.(", ")"),
        ("@(x = ", ") x"),
        ("!", ""),
        ("a = ", ""),
        ("", "+1"),
        ("", "'"),
        ("if a, ", ", end"),
        ("try, catch, ", ", end"),
        ("switch a case 1, ", ", end"),
    ],
)
def test_depth_is_limited(prefix, suffix):
    def build_nested_source(depth):
        return prefix * depth + "a" + suffix * depth

    assert a in walk_tree(parse_source(build_nested_source(MAX_NESTING_DEPTH // 2 - 1)))
    with pytest.raises(ParseError, match="split the code"):
        parse_source(build_nested_source(100_000))


def test_depth_accumulates_over_nested_operator_chains():
    chain = "+1" * (MAX_NESTING_DEPTH - 10)
    with pytest.raises(ParseError, match="split the code"):
        parse_source(f"(1{chain}){chain}")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_encoding_and_line_endings_do_not_change_the_tree(tmp_path, encoding, newline):
    text = "function y = f(x)\n% café\nhold on\ny = [x ...\n 1\n 2 3];\n"
    path = tmp_path / "año 1.m"
    path.write_text(text, encoding=encoding, newline=newline)
    (function,) = parse_file(path).functions
    assert function.body.code_statements == parse_source(text).functions[0].body.code_statements
    assert [statement.span.line for statement in function.body.code_statements] == [3, 4]


def test_errors_name_the_file(tmp_path):
    path = tmp_path / "f.m"
    with pytest.raises(OctportError, match=r"cannot read .*f\.m"):
        parse_file(path)
    path.write_text("\nx = ;")
    with pytest.raises(ParseError, match=r"f\.m:2: expected a value"):
        parse_file(path)
