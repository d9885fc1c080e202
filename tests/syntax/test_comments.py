import pytest

from octport.execution.octave.runner import OctaveRunner
from octport.syntax import strip_comments


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("printf('%d', f(x)); % comment", "printf('%d', f(x));"),
        ('s = "\\"#"; y = 1 # comment', 's = "\\"#"; y = 1'),
        ("y = x'; % x's transpose", "y = x';"),
        ("y = [x' 'it''s %d'] % comment", "y = [x' 'it''s %d']"),
        ("%{\nsvd(A)\n%}\ny = 1", "y = 1"),
        ("y = 1 + ... comment\n2", "y = 1 + 2"),
        ("y = (1 + % comment\nif 'unclosed", "y = (1 + \nif 'unclosed"),
        ("% comment", ""),
    ],
)
def test_only_comments_are_removed(source, expected):
    assert strip_comments(source).strip() == expected


def test_code_after_a_format_string_is_analysed():
    sources = {
        "f.m": "function y = f(x)\n  printf('%d\\nrows', 1); y = g(x);\nend",
        "g.m": "function y = g(x)\n  printf('%d\\nrows', 1); y = x;\nend",
        "h.m": "function y = h(x)\n  printf('%d', 1); y = x \\ x;\nend",
    }
    runner = OctaveRunner(sources=sources)
    assert set(runner.read_referenced_sources("f")) == {"f.m", "g.m"}
    assert not runner.uses_factorization("f")
    assert runner.uses_factorization("h")
