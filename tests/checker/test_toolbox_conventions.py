"""The calling conventions of toolbox ports agree, and the faults that resemble them differ."""

import pytest

from octport.checker import verdict


@pytest.fixture
def check_pair(write_file, check_in_process, monkeypatch):
    """Return a function that checks a port of `f`. The diagnosis is skipped for speed."""
    monkeypatch.setattr(verdict, "explain_failure", lambda result, *_: result)

    def check(original, port, call, **options):
        paths = write_file("f.m", original), write_file("f.py", f"import numpy as np\n{port}\n")
        return check_in_process(*paths, call, **options).results[0].function_results[0]

    return check


MOMENTS = "function [mu, sigma] = f(x)\n  mu = mean(x);\n  sigma = std(x, 1);\nend\n"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("b, c = np.std(x), np.mean(x); return b, c", "agree"),
        ("b, c = np.std(x) + 1, np.mean(x); return b, c", "differ"),
        ("center, width = np.std(x), np.mean(x); return center, width", "differ"),
        ("'Returns the mean and the width.'; return np.std(x), np.mean(x)", "differ"),
        ("'Returns the width and the mean.'; return np.std(x), np.mean(x)", "agree"),
        ("return tuple(reduce(x) for reduce in (np.std, np.mean))", "differ"),
    ],
)
def test_swapped_results_agree_unless_the_port_contradicts_the_order(check_pair, body, status):
    result = check_pair(MOMENTS, f"def f(x):\n    {body}", "f([1.5 2 7.25])")
    assert result.status == status
    if status == "agree":
        assert "sigma is its result number 1; mu is its result number 2" in result.assumptions


def test_swapped_gradient_components_differ(check_pair):
    original = "function [Fx, Fy] = f(Z)\n  [Fx, Fy] = gradient(Z);\nend\n"
    port = "def f(Z):\n    dzdx, dzdy = np.gradient(Z)\n    return dzdx, dzdy"
    assert check_pair(original, port, "f([1.5 2 7; 4 -1 3; 0.5 2 6])").status == "differ"


FLOWS = """
function q = f(nodes, pipes)
  {setup}
  if any(nodes(:, {0}ID) ~= (1:rows(nodes))'), error('unordered'); end
  drop = nodes(pipes(:, {0}FROM), {0}HEAD) - nodes(pipes(:, {0}TO), {0}HEAD);
  q = pipes(:, {0}COUNT) .* drop;
end
"""
FLOWS_CALL = "f([1 2 0.5; 2 1 4.25; 3 2 -1.5], [2 1 2; 3 2 3; 1 3 1; 2 1 3])"
FLOWS_PORT = """
def f(nodes, pipes):
    # The first column of nodes holds the row indexes.
    assert (nodes[:, 0] == np.arange(len(nodes))).all()
    start, end = pipes[:, 1:3].astype(int).T
    return {count} * (nodes[start, 2] - nodes[end, 2])
"""


@pytest.fixture
def column_files(write_file):
    numbers = "ID = 1; HEAD = 3; COUNT = 1; FROM = 2; TO = 3;"
    write_file("numbers.m", f"function [ID, HEAD, COUNT, FROM, TO] = numbers\n{numbers}\nend\n")
    write_file("define.m", "[ID, HEAD, COUNT, FROM, TO] = numbers();\n")
    fields = "s.ID = 1; s.HEAD = 3; s.COUNT = 1; s.FROM = 2; s.TO = 3;"
    write_file("fields.m", f"function s = fields\n{fields}\nend\n")


@pytest.mark.usefixtures("column_files")
@pytest.mark.parametrize(
    ("setup", "prefix"),
    [("[ID, HEAD, COUNT, FROM, TO] = numbers;", ""), ("define;", ""), ("c = fields();", "c.")],
)
def test_named_index_columns_may_count_from_zero(check_pair, setup, prefix):
    original = FLOWS.format(prefix, setup=setup)
    result = check_pair(original, FLOWS_PORT.format(count="pipes[:, 0]"), FLOWS_CALL)
    assert result.status == "agree"
    assert any(text.startswith("pipes(:, [2 3]) counts from 0") for text in result.assumptions)


@pytest.mark.usefixtures("column_files")
def test_named_count_column_is_not_shifted(check_pair):
    port = FLOWS_PORT.format(count="(pipes[:, 0] + 1)")
    assert check_pair(FLOWS.format("", setup="define;"), port, FLOWS_CALL).status == "differ"


@pytest.mark.parametrize(("annotation", "status"), [("", "agree"), (": np.ndarray", "differ")])
def test_parameter_vector_is_a_list_unless_declared_an_array(check_pair, annotation, status):
    original = "function y = f(p)\n  weights = [3 5 9];\n  y = p(1) * weights(p(2));\nend\n"
    port = f"def f(p{annotation}): return p[0] * (3, 5, 9)[p[1] - 1]"
    assert check_pair(original, port, "f([0.5 2])").status == status


@pytest.mark.parametrize(
    ("default", "short_result", "is_agreeing"),
    [(0, "k", True), (0, "k, None", True), (0, "k + 1", False), (1, "k", False)],
)
def test_only_a_zero_output_may_be_omitted_with_an_argument(
    check_pair, default, short_result, is_agreeing
):
    original = f"""
        function [k, force] = f(x, q)
          if nargin < 2, q = {default}; end
          k = 2 * x; force = q * x;
        end
    """
    expression = f"({short_result}) if q is None else (k, q * x)"
    port = f"def f(x, q=None):\n    k = 2 * x\n    return {expression}"
    result = check_pair(original, port, "f([1.5 2 4], 2.5)")
    assert result.only_when == (() if is_agreeing else ("q is given",))
    assert (result.status == "agree") == is_agreeing


def test_incomplete_port_hint_shows_a_call_with_fewer_outputs(check_pair):
    port = "def f(x): return np.mean(x)"
    result = check_pair(MOMENTS, port, "f([1.5 2 7.25])")
    assert result.status == "incomplete"
    assert "`mu = f(...)`" in result.list_hints()[0]
    assert check_pair(MOMENTS, port, "mu = f([1.5 2 7.25])").status == "agree"


SHIFTED = """
function r = f(scale, x, y)
  if nargin == 2 && isnumeric(scale)
    y = x; x = scale; scale = 1;
  end
  r = scale * (x - 2 * y);
end
"""


@pytest.mark.parametrize(
    ("expression", "status"), [("x - 2 * y", "agree"), ("y - 2 * x", "differ")]
)
def test_shifted_arguments_bind_by_their_final_names(check_pair, expression, status):
    result = check_pair(SHIFTED, f"def f(x, y, scale=1): return {expression}", "f(1.5, 4.25)")
    assert result.status == status
    if status == "agree":
        assert result.assumptions[0] == "the original moves its argument scale to x and x to y"
        assert not any("called as" in text for text in result.assumptions)


def test_finite_value_for_a_complex_result_is_a_declarable_condition(check_pair):
    original = "function y = f(x)\n  y = sqrt(sin(9 * x) + 0.1);\nend\n"
    arguments = original, "def f(x): return np.sqrt(abs(np.sin(9 * x) + 0.1))", "f(1.5)"
    result = check_pair(*arguments)
    assert result.status == "differ"
    assert "the result is real" in result.only_when
    declared = check_pair(*arguments, assumptions=result.only_when)
    assert declared.status == "agree"
    assert "the result is real" in declared.domain


@pytest.mark.parametrize(("factor", "is_conditional"), [(2, True), (3, False)])
def test_missing_validation_is_a_declarable_condition(check_pair, factor, is_conditional):
    original = "function y = f(x)\n  if sin(9 * x) < 0, error('bad x'); end\n  y = 2 * x;\nend\n"
    arguments = original, f"def f(x): return {factor} * x", "f(1.5)"
    condition = "the call is accepted by the original"
    result = check_pair(*arguments)
    assert result.status == "differ"
    assert (condition in result.only_when) == is_conditional
    declared = check_pair(*arguments, assumptions=(condition,))
    assert (declared.status == "agree") == is_conditional
