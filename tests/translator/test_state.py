"""State that persists between statements: global variables and file offsets."""

import pytest

from octport.execution.python.loader import load_port

GLOBAL_SUM_SOURCE = """function y = f(x)
global total
total = 0;
if add(x) && add(1), add(total); end
y = total;

function is_large = add(x)
global total
total += x / 2;
is_large = total > 5;
"""


def test_a_global_is_shared_by_the_functions_of_one_file(translate):
    translation = translate("f(3)", f=GLOBAL_SUM_SOURCE)
    assert translation.verified, translation
    port = load_port(translation.files[0])
    assert [port.f(21), port.f(1)] == [16.5, 0.5]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("total = 0;", "if x, total = 0; end", "may get its value from outside"),
        ("y = total;", "y = total + add(x);", "add changes a global"),
        ("y = total;", "y = arrayfun(@add, [x x]);", "add changes a global"),
        ("y = total;", "g = @() total; add(x); y = g();", "more than a plain variable"),
        ("y = total;", "total = [x x]; y = total;", "only as one real number"),
        ("y = total;", "y = peek();", "shared with another file"),
    ],
)
def test_other_uses_of_a_global_are_unsupported(translate, old, new, reason):
    peek = "function y = peek()\nglobal total\ny = total;\n"
    translation = translate("f(3)", f=GLOBAL_SUM_SOURCE.replace(old, new), peek=peek)
    assert any(reason in statement.reason for statement in translation.untranslated), translation


def test_fscanf_reads_one_token_per_call(translate, tmp_path):
    (tmp_path / "prices.txt").write_text("2\n fig\t1.5\r\nlime -2e1\n")
    source = """file = fopen('prices.txt');
for i = 1:fscanf(file, '%d', 1)
  names{i} = fscanf(file, '%s', 1);
  prices(i) = fscanf(file, '%f', 1);
end
fclose(file);
"""
    translation = translate(s=source)
    assert translation.verified, translation
