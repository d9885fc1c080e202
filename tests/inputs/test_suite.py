"""Variations cover cases that the given call misses, and remain valid inputs."""

import numpy as np
import pytest

from octport.comparison.compare import compare_outputs
from octport.comparison.rounding_noise import measure_noise
from octport.errors import OctportError
from octport.execution.calls import Call, Sample
from octport.execution.octave.session import get_session
from octport.inputs.suite import Suite


def list_arguments(samples):
    return [sample.call.args for sample in samples]


def test_dimensions_labels_and_ones_column_stay_consistent(build_samples):
    samples = build_samples(
        "c = f(X, idx, K)",
        "c = (idx == 1:K)' * X;",
        "c = f([ones(6, 1), sin(1:6)'], [1; 2; 3; 3; 1; 2], 3);",
    )
    for X, idx, K in list_arguments(samples):
        assert (X[:, 0] == 1).all()
        assert len(X) == len(idx)
        assert set(idx.flat) == set(range(1, int(K.item()) + 1))
    assert len({(*X.shape, K.item()) for X, _, K in list_arguments(samples)}) > 8


def test_incidentally_square_matrix_varies_in_shape_sign_ties_and_halves(build_samples):
    samples = build_samples("s = f(A)", "s = sum(A);", "f([1.2 7 3; 4 5 9.1; 8 2 6]);")
    matrices = [A for (A,) in list_arguments(samples)]
    assert any(A.shape[0] != A.shape[1] for A in matrices)
    assert any((A < 0).any() for A in matrices)
    assert any(np.unique(A[:, 0]).size < len(A) for A in matrices)
    assert any((A % 1 == 0.5).any() for A in matrices)


def test_every_switch_option_is_generated(build_samples):
    body = "switch lower(how)\ncase 'sum', s = sum(x);\ncase {'top', 'max'}, s = max(x);\nend"
    samples = build_samples("s = f(x, how)", body, "f([1.5 7 3], 'sum');")
    assert {how for _, how in list_arguments(samples)} >= {"sum", "top", "max"}
    assert "how is lower case" in list_tags(samples)


def test_count_includes_a_multiple_of_the_modulus(build_samples):
    samples = build_samples("t = f(y)", "t = !mod(y, 4) + !mod(y, 100);", "f(2024);")
    assert any(y and y % 100 == 0 for (y,) in list_arguments(samples))


def test_max_gets_an_all_negative_input(build_samples):
    samples = build_samples("s = f(x)", "s = max(x);", "f(2 + sin(1:25));")
    assert any(x.size > 9 and x.max() < 0 for (x,) in list_arguments(samples))


def test_constant_array_is_generated_only_for_code_with_a_special_case(build_samples):
    def is_ever_constant(body):
        samples = build_samples("s = f(x)", body, "f([0.25 0.125]);")
        return any(np.ptp(x) == 0 for (x,) in list_arguments(samples))

    assert not is_ever_constant("s = range(x);")
    assert is_ever_constant("s = range(x); if s == 0, s = 1; end")


@pytest.mark.parametrize("call", ["f([0.3 -0.4 0.2], 4.5);", "f([30 -40 20], 4.5);"])
def test_branch_on_a_norm_is_taken_both_ways(build_samples, call):
    samples = build_samples("g = f(g, limit)", "n = norm(g); if n > limit, g = g / n; end", call)
    assert {np.linalg.norm(g) > limit.item() for g, limit in list_arguments(samples)} == {
        True,
        False,
    }


def test_step_size_is_increased_until_the_overshoot_branch_is_taken(build_samples):
    body = "old = w; w = w - rate * w; worse = 0; if abs(w) > abs(old), worse = 1; end"
    samples = build_samples("[worse, w] = f(w, rate)", body, "f(2.5, 0.3);")
    assert any(sample.outcome.outputs[0] for sample in samples)


def test_fraction_of_a_length_hits_a_half_that_numpy_rounds_down(build_samples):
    samples = build_samples("k = f(x, share)", "k = round(share * numel(x));", "f(sin(1:9), 0.7);")
    assert any(share.item() * x.size % 2 == 0.5 for x, share in list_arguments(samples))


def test_threshold_equals_a_computed_value(build_samples):
    body = "n = sum(cumsum(x) >= limit);"
    samples = build_samples("n = f(x, limit)", body, "f([110.3 95.2 120.7 80.1], 251.3);")
    assert any(limit in np.cumsum(x) for x, limit in list_arguments(samples))


def test_nan_is_generated_only_if_the_code_checks_for_it(build_samples):
    def has_nan(body):
        samples = build_samples("s = f(x)", body, "f([1.5 7 3]);")
        return any(np.isnan(x).any() for (x,) in list_arguments(samples))

    assert has_nan("s = mean(x(!isnan(x)));")
    assert not has_nan("s = sum(x > 1000);")


def test_incidentally_sorted_labels_are_shuffled(build_samples):
    samples = build_samples("y = f(x, order)", "y = x(order);", "f(sin(1:4), 1:4);")
    assert any(np.diff(order).min() < 0 for _, order in list_arguments(samples))


def test_fractions_are_negated_if_the_code_checks_their_sign(build_samples):
    samples = build_samples("n = f(r)", "n = sum(r) + nnz(r < 0);", "f([0.012 0.03 0.021]);")
    assert any(r.min() < 0 for (r,) in list_arguments(samples))


def test_integers_are_negated_for_sign_sensitive_code(build_samples):
    samples = build_samples("h = f(minutes)", "h = fix(minutes / 60);", "f([135; 61; 240; 59]);")
    assert any(minutes.min() < 0 for (minutes,) in list_arguments(samples))


def test_one_variation_has_only_integral_scalars(build_samples):
    samples = build_samples("y = f(a, b, c)", "y = a * b / c;", "f(4.5, 2.5, -1.5);")
    assert any(all(arg % 1 == 0 for arg in args) for args in list_arguments(samples))


def test_levels_stay_below_their_count(build_samples):
    body = "n = 0; for g = 0:L - 1, n += g * nnz(A == g); end"
    samples = build_samples("n = f(A, L)", body, "f([0 1 1 3; 2 2 7 3; 1 0 5 5], 8);")
    assert all(A.max() < L for A, L in list_arguments(samples))


def test_edges_have_no_self_loops_or_duplicates(build_samples):
    body = "A = zeros(n); A(sub2ind([n n], edges(:, 1), edges(:, 2))) = 1;"
    for sample in build_samples("A = f(edges, n)", body, "f([1 2; 2 3; 3 1; 3 4], 5);"):
        (A,) = sample.outcome.outputs
        assert np.count_nonzero(np.triu(A + A.T, 1)) == len(sample.call.args[0])


def test_zero_ratings_match_their_mask(build_samples):
    call = "f([0 2 0; 1 3 3; 5 1 1; 4 0 0], [0 1 0; 1 1 1; 1 1 1; 1 0 0]);"
    samples = build_samples("s = f(Y, R)", "s = sum(Y .* R);", call)
    assert all(np.array_equal(Y != 0, R) for Y, R in list_arguments(samples))


def test_percentage_hits_a_half(build_samples):
    samples = build_samples("t = f(meal, cut)", "t = round(meal * cut / 100);", "f(43.2, 15);")
    assert any(meal * cut / 100 % 2 == 0.5 for meal, cut in list_arguments(samples))


def test_ratio_of_scalars_becomes_negative(build_samples):
    samples = build_samples("k = f(a, b)", "k = floor(a / b);", "f(137.5, 20.5);")
    assert any(a / b < 0 for a, b in list_arguments(samples))


def test_margin_reaches_zero(build_samples):
    samples = build_samples("y = f(x, k)", "y = x(k + 1:end - k);", "f(sin(1:9), 2);")
    assert any(k == 0 for _, k in list_arguments(samples))


def test_noise_allows_for_cancellation_of_large_terms(original):
    octave_runner = original(f="function y = f(big, small)\n y = big + small - big;\nend")
    call = Call("f", (np.array([[100.0]]), np.array([[3e-12]])))
    ((sample, _),) = measure_noise(
        octave_runner, [Sample(call, octave_runner.run_calls([call])[0])]
    )
    assert compare_outputs(["y"], sample, 3e-12) is None
    assert compare_outputs(["y"], sample, 6e-11)


def test_non_terminating_mutant_does_not_restart_octave(build_samples):
    process = get_session().process
    build_samples("k = f(x)", "k = 0; while x > 1, x = floor(x / 2); k += 1; end", "f(40.5);")
    assert process.is_running()


def test_incidental_tie_between_norms_is_unstable(original):
    octave_runner = original(f="function y = f(A)\n y = norm(A(1, :)) < norm(A(2, :));\nend")
    calls = [Call("f", (np.array(A, float),)) for A in ([[1, 2, 2], [3, 0, 0]], [[1, 2], [1, 2]])]
    samples = [
        Sample(call, outcome)
        for call, outcome in zip(calls, octave_runner.run_calls(calls), strict=True)
    ]
    assert [is_stable for _, is_stable in measure_noise(octave_runner, samples)] == [False, True]


def test_product_exceeds_the_int64_range(build_samples):
    samples = build_samples("y = f(x, n)", "y = x ./ cumprod(1:n);", "f(1.5, 8);")
    assert max(n.item() for _, n in list_arguments(samples)) > 20
    samples = build_samples("y = f(n, k)", "y = prod(1:n) + k;", "f(10, 3);")
    assert max(n.item() for n, _ in list_arguments(samples)) > 20


def test_positive_definiteness_is_preserved(build_samples):
    for (A,) in list_arguments(
        build_samples("t = f(A)", "t = chol(A);", "f([4 1 0; 1 3 0; 0 0 2.5]);")
    ):
        assert (A == A.T).all()
        assert np.linalg.eigvalsh(A)[0] > 0


def test_vector_with_fixed_indices_keeps_its_length(build_samples):
    samples = build_samples("y = f(p)", "y = p(1) * p(2) + p(3);", "f([0.5 4.2 1.5]);")
    assert {p.size for (p,) in list_arguments(samples)} == {3}


def test_noise_allows_a_more_accurate_formula(build_samples):
    samples = build_samples(
        "J = f(z)", "J = -sum(log(1 - 1 ./ (1 + exp(-z))));", "f([19.1; -3.3; 8.7]);"
    )
    for sample in samples:
        exact = np.logaddexp(0, sample.call.args[0]).sum()
        assert compare_outputs(["J"], sample, exact) is None
    assert any(
        compare_outputs(["J"], sample, sample.outcome.outputs[0] * (1 + 1e-8)) for sample in samples
    )


def test_rounding_residue_of_integral_inputs_matches_zero(build_samples):
    samples = build_samples(
        "r = f(x)", "r = sum(x / 7) * 7 - sum(x);", "f([1.5 2.25 4.1 1.3 2.2]);"
    )
    assert any((sample.call.args[0] % 1 == 0).all() for sample in samples)
    assert all(compare_outputs(["r"], sample, 0.0) is None for sample in samples)


def test_tiny_output_that_is_not_a_residue_keeps_its_relative_tolerance(build_samples):
    samples = build_samples("p = f(x)", "p = 1e-20 * sum(x);", "f([1.5 2.25 4.1]);")
    assert all(
        compare_outputs(["p"], sample, sample.outcome.outputs[0] * (1 + 1e-8))
        for sample in samples
        if sample.outcome.outputs[0]
    )


def test_failing_given_call_raises_an_error(original):
    octave_runner = original(f="function y = f(x)\n y = x(9);\nend")
    with pytest.raises(OctportError, match=r"f\.m, line 2"):
        Suite(octave_runner, octave_runner.capture_calls("f(1)", ["f"])[0])


def list_tags(samples):
    return {sample.dropped_property for sample in samples}


def test_thresholds_are_hit_and_crossed_and_own_errors_are_samples(build_samples):
    body = (
        "if x > 7000, error('f:range', 'too high: %g', x); end\nt = (x >= 100) + (abs(x) > 4000);"
    )
    samples = build_samples("t = f(x)", body, "f(900.5);")
    assert {100, 4000, 7000} <= {x.item() for (x,) in list_arguments(samples)}
    assert {sample.call.args[0].item() for sample in samples if sample.outcome.error} >= {7001}
    assert all(bool(sample.outcome.error) == (sample.call.args[0] > 7000) for sample in samples)


def test_error_of_a_built_in_is_no_sample(build_samples):
    body = "if x(ceil(k)) > 1e9, error('too large'); end\ny = k * x;"
    samples = build_samples("y = f(x, k)", body, "f([2.5 1 4.5], 1.5);")
    assert not any(sample.outcome.error for sample in samples)


def test_complex_results_are_marked(build_samples):
    samples = build_samples("y = f(x)", "y = sqrt(x);", "f([4.5 1.5 3.25 9]);")
    assert {sample.dropped_property for sample in samples if sample.has_turned_complex} == {
        "x is non-negative"
    }
    assert all(sample.has_turned_complex == (sample.call.args[0].min() < 0) for sample in samples)


def test_untagged_samples_have_every_property_and_tagged_ones_lack_theirs(build_samples):
    predicates = {
        "t is sorted": lambda t, M, w: (np.diff(t) >= 0).all(),
        "t is evenly spaced": lambda t, M, w: np.allclose(np.diff(t, 2), 0),
        "t is in [0, 1]": lambda t, M, w: t.max() <= 1,
        "M is symmetric": lambda t, M, w: np.array_equal(M, M.T),
        "M is non-negative": lambda t, M, w: M.min() >= 0,
        "M is integer-valued": lambda t, M, w: not (M % 1).any(),
        "w is zero": lambda t, M, w: w == 0,
    }
    call = "f(0.1:0.2:0.9, [1 5 2; 5 3 7; 2 7 4], 0);"
    samples = build_samples("y = f(t, M, w)", "y = sum(t) * M ^ 2 + w;", call)
    assert predicates.keys() <= list_tags(samples)
    for sample in samples:
        if not sample.dropped_property:
            assert all(predicate(*sample.call.args) for predicate in predicates.values())
        elif sample.dropped_property in predicates:
            assert not predicates[sample.dropped_property](*sample.call.args)


@pytest.mark.parametrize(
    ("body", "call", "phrase"),
    [
        ("y = length(x);", "f([1.5 2.5; 3 1; 2 2.5; 5 0.5])", "x is tall"),
        ("y = sum(x);", "f([1.5 7.5; 3.5 1])", "x is square"),
        ("y = x(2);", "f(@(u) 3 * u + 1)", "x is linear"),
        ("y = x(2, 1);", "f(@(t, u) u ^ 2)", "x is autonomous"),
        ("if isempty(x), y = NaN; else, y = x(1); end", "f([1.5 7 3])", "x is non-empty"),
        ("m = max(x); y = log(sum(exp(x - m))) + m;", "f([1.5 -7 3])", "x is moderate"),
        ("y = sum(x(1:min(end, 50)));", "f([1.5 -7 3])", "x is short"),
        ("y = sum(lower(x));", "f('banana')", "x is lower case"),
        ("y = sum(isletter(x));", "f('one two three')", "x is unpunctuated"),
        ("y = numel(strtrim(x));", "f('one two three')", "x is trimmed"),
        ("y = numel(strsplit(x, ' '));", "f('one two three')", "x is single-spaced"),
        ("y = x.a * sum(x.b);", "f(struct('a', 2.5, 'b', [1.5 7 3]))", "x.b is non-negative"),
    ],
)
def test_property_is_dropped_and_its_tag_is_a_declaration(build_suite, body, call, phrase):
    assert phrase in list_tags(build_suite("y = f(x)", body, call).variations)
    assert phrase not in list_tags(build_suite("y = f(x)", body, call, [phrase]).variations)


def test_special_properties_are_kept_without_a_branch_or_a_mutant(build_suite):
    suite = build_suite("y = f(x)", "y = 2 * x;", "f([1.5 -7 3]);")
    assert list_tags(suite.variations) == {""}
    assert "non-empty, short, real, free of NaN" in suite.describe_domain(suite.samples)[-1]


def test_grid_of_a_built_in_stays_sorted(build_suite):
    suite = build_suite("y = f(t, v)", "y = spline(t, v, t(1));", "f([1 2.5 4 7], [2 3.5 5 9]);")
    assert {"t is sorted", "v is sorted"} & list_tags(suite.variations) == {"v is sorted"}


def test_optional_arguments_are_omitted(build_suite):
    body = "if nargin < 2 || isempty(w), w = 2; end\ny = sum(x) * sum(w);"
    samples = build_suite("y = f(x, w)", body, "f([1.5 -7 3], [-4.5 2.5]);").variations
    assert {each.dropped_property for each in samples if len(each.call.args) == 1} == {"w is given"}
    assert "w is non-empty" not in list_tags(samples)


def test_integer_and_index_columns_of_a_table_are_kept(build_suite):
    call = "f([1 3 0.5; 2 1 -1.25; 3 4 2.5; 2 3 0.75; 4 1 1.5], [2.5; -1; 4; 0.5]);"
    suite = build_suite("y = f(T, v)", "y = v(T(:, 1)) .* T(:, 2) .* T(:, 3);", call)
    assert len(suite.variations) > 12
    assert not any((T[:, :2] % 1).any() for T, _ in list_arguments(suite.variations))
    assert "T(:, 1) and T(:, 2) are integer-valued" in "; ".join(
        suite.describe_domain(suite.samples)
    )


def test_property_that_another_given_call_lacks_is_dropped_without_a_tag(build_suite):
    samples = build_suite("y = f(x)", "y = 2 * x;", "f([1.5 7 3]); f([1.5 -7 3]);").variations
    assert list_tags(samples) == {""}
    assert any(x.min() < 0 for (x,) in list_arguments(samples))


def test_shrinking_keeps_the_constraints_and_the_dropped_property(build_suite):
    call = "f([ones(9, 1), sin(1:9)', cos(1:9)'], 12.3 + sin(1:9)');"
    suite = build_suite("s = f(X, y)", "s = X' * y;", call)
    sample = next(
        each for each in reversed(suite.variations) if each.dropped_property.startswith("y")
    )
    shrunk = suite.shrink_sample(sample, lambda each: each.call.args[1].min() < 0)
    X, y = shrunk.call.args
    min_row_count = min(
        len(each.call.args[0]) for each in suite.variations if not each.dropped_property
    )
    assert len(X) == min_row_count < len(sample.call.args[0])
    assert shrunk.dropped_property == "y is non-negative"
    assert (X[:, 0] == 1).all()
    assert not (y % 1).any()
    assert np.allclose(shrunk.outcome.outputs[0], X.T @ y)


def test_expensive_original_gets_few_calls(build_suite, tmp_path):
    log_path = tmp_path / "calls.txt"
    body = f"""
        file = fopen('{log_path}', 'a'); fputs(file, 'x'); fclose(file);
        start = cputime();
        while count_calls() <= 3 && cputime() < start + 0.3, end
        y = abs(A * x) * n;
    """
    helper = f"function n = count_calls()\nn = stat('{log_path}').size;\nend"
    call = "f([1.5 2; 3 1.5; 2 2.5], [1.5; 0.5], 3);"
    suite = build_suite("y = f(A, x, n)", body, call, count_calls=helper)
    assert len(suite.variations) >= 8
    assert log_path.stat().st_size <= 24
