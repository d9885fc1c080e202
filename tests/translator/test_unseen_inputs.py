"""On data unlike the example, a translation is correct or its docstring states an assumption."""

import pytest

PARAMS = "A, v, x, n, s"
EXAMPLE_INPUT = "[1 2; 4 3; 5 9], [1 2.5 4], 2.5, 4, 'a b'"
UNSEEN_INPUT = "[NaN 2; 4 2; 5 2], [4 1 2.5], 0, 95, 'a 12'"

BODIES_THAT_MUST_MATCH = {
    "extremes": "[a, i] = min(A); [b, j] = max(A, [], 2); out = {a, i, b, j, max(A(:))};",
    "extremes_of_two": "out = {max(A, 3), min(0, A), max(A(1), x), min(A(1), n)};",
    "expected_infinity": "out = n / x; if isinf(out), out = -1; end",
    "fibonacci": "out = [1 1]; for k = 3:n, out(k) = out(k - 1) + out(k - 2); end",
    "pascal": "out = 1; for k = 1:n, out = [out 0] + [0 out]; end",
    "powers_of_a_range": "out = sum((1:1000 * n) .^ 3);",
    "set_size": "out = zeros(1, 10); for k = 1:n, out(k) = k; end",
    "counter": "h = ones(1, 9); k = 0; while k < n, k++; h(k) = x; end\nh = h(1:k); out = h;",
    "grown_in_two_places": "out = A; k = rows(A); out(k + 1, 1) = 7; if n > 90, out(1, k) = 8; end",
    "negative_size": "out = [zeros(1, numel(v) - n + 5), ones(1, numel(v) - 4), ones(1, -n)];",
    "unsorted_points": "out = interp1(v, [3 1 7], [1.5 3]);",
    "constant_column": "out = zscore(A(2:end, :));",
    "tokens": r"out = regexprep(s, '(\d)(\d)', '$2-$1');",
    "spread_of_one_row": "k = 1 + (n < 9); out = {std(A(2:k + 1, :), 0, 1), var(A(:, 1:k), 0, 2)};",
    "nothing_to_format": "k = find(v > n - 2); out = {sprintf('<%d>', k), num2str(k)};",
    "last_corner": "[c, r] = max(A(2 + (x == 0):end, 2:end)); out = c(1) + r(1);",
    "ragged_rows": "t = ['abc'; s]; out = {t, size(t), t(1, :)};",
    "whole_nan": "out = int32(round(A));",
    "logical_sparse": "k = [1, 1 + (n < 9)]; out = full(sparse(k, k, true)) + 0;",
    "group_of_one": "out = accumarray([1; 1; 1 + (n > 9)], v', [], @std);",
    "logical_groups": "out = v(accumarray([1; 3; 3], v', [], @(g) any(g > 3)));",
    "blank_ended_word": "out = numel(strmatch('a', {'a', s(1:1 + (n > 9))}, 'exact'));",
}
ASSUMPTIONS_BY_BODY = {
    "out = mean(A);": "a matrix given to mean has several rows",
    "out = flip(A) + cumsum(A);": "a matrix given to cumsum or flip has several rows",
    "out = diag(A);": "a matrix given to diag has several rows and columns",
    "out = std(v);": "std is given several values",
    "out = max(v);": "max has at least one number to choose from",
    "out = unique(v);": "unique is given no NaN",
    "[~, out] = sort(v, 'descend');": "sort is given no NaN",
    "out = log(v) + v .^ x;": "a fractional power or log is given no negative number",
    "out = n / x;": "no plain number is divided by 0",
    "out = mod(n, x);": "the divisor of mod is not 0",
    "out = (A' * A) \\ A';": "no matrix that is solved or inverted is singular",
    "out = v; out(n - 2) = 1;": "no assignment runs past the end of out",
    "out = zeros(1, 3); for k = 1:3, out(1 + (v(k) > 2)) = k; end": "no assignment runs past",
    "out = fft(v) > 0;": "numbers that are compared or sorted are real",
    "out = strfind('ab', s);": "what strfind looks for is not empty",
    "out = num2str(x);": "a number that becomes text is finite",
    "out = strrep(s, 'aa', 'b');": "what strrep replaces never overlaps itself",
    "out = dec2bin(x * 2);": "dec2bin is given no negative number",
    "out = lcm(x * 2, 3);": "lcm is given no negative number",
    "out = bin2dec(s);": "the text given to bin2dec is nothing but digits",
    "out = min(x, intmax);": "a number that meets intmax is whole",
    "out = ['ab'; s];": "no text that is stacked into a matrix is empty",
    "out = char(s, s)';": "a matrix of characters that is transposed has several columns",
    "out = accumarray([1; 2; 2], v', [], @max);": "accumarray finds every label",
}
BODIES_WITHOUT_ASSUMPTIONS = [
    "out = sum(A, 1) / numel(v) + 1 / (1 + exp(-x)) + mod(n, 2) + sqrt(numel(v));",
    "out = sqrt(sum(A .^ 2, 2) + x ^ 2);",
    "out = zeros(n, 1); for k = 1:n, out(k) = k; end",
    "m = numel(v); out = zeros(size(v)); for k = 1:m - 1, out(k + 1) = k; end",
]
NAMES_BY_BODY = {
    body: f"f{index}"
    for index, body in enumerate([*ASSUMPTIONS_BY_BODY, *BODIES_WITHOUT_ASSUMPTIONS])
}


@pytest.fixture(scope="module")
def unseen_batch(compile_batch):
    return compile_batch(BODIES_THAT_MUST_MATCH, PARAMS, [EXAMPLE_INPUT, UNSEEN_INPUT])


@pytest.fixture(scope="module")
def get_assumptions(compile_batch):
    module = compile_batch(
        {name: body for body, name in NAMES_BY_BODY.items()}, PARAMS, [EXAMPLE_INPUT]
    ).module
    return lambda body: getattr(module, NAMES_BY_BODY[body]).__doc__.split("s: text")[1].strip()


@pytest.mark.parametrize("name", BODIES_THAT_MUST_MATCH)
def test_translation_matches_octave_on_unseen_data(unseen_batch, name):
    assert unseen_batch.find_differences(name) == []


@pytest.mark.parametrize("body", ASSUMPTIONS_BY_BODY)
def test_docstring_states_the_assumption(get_assumptions, body):
    assert any(
        line.strip().startswith(ASSUMPTIONS_BY_BODY[body])
        for line in get_assumptions(body).splitlines()
    )


@pytest.mark.parametrize("body", BODIES_WITHOUT_ASSUMPTIONS)
def test_provable_precondition_is_not_listed_as_an_assumption(get_assumptions, body):
    assert get_assumptions(body) == ""
