import pytest

from octport.syntax import find_assigned_names, find_called_names, parse_source


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("function y = f(x)\n y = g(x) + h;\nfunction g(z)\n x", "h x"),
        ("cost = cost(1); cost(2); s.field = 1; s.other", "cost"),
        ("v(g(1)) = 2; [a, ~] = f(v); a(1)", "f g"),
        ("for k = f(1), k(1); end; try, catch err, err.message; end", "f"),
        ("h = @(x) f(x); x(1); g = @g;", "f g x"),
        ("feval('f', 1); cellfun(\"g\", {}); disp('h')", "feval f cellfun g disp"),
        ("x = 1; eval('y = f(x);'); eval('(')", "eval f"),
        ("run setup.m", "run setup"),
    ],
)
def test_called_names_exclude_variables_and_local_functions(text, expected):
    assert find_called_names(parse_source(text)) == set(expected.split())


def test_assigned_names_cover_every_kind_of_target():
    file = parse_source("a.b{k}(2) = c; [d, ~] = f(); n++; for m = v, end; global g")
    assert find_assigned_names(file) == {"a", "d", "n", "m", "g"}
