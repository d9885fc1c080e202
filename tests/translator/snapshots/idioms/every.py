import itertools
import math
import re
from collections.abc import Callable

import numpy as np
import scipy.integrate
import scipy.linalg
import scipy.sparse
import scipy.stats


def every(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = [
        powers_and_signs(A, S, v, r, labels, x, n, s, f),
        logical_arithmetic(A, S, v, r, labels, x, n, s, f),
        broadcasting(A, S, v, r, labels, x, n, s, f),
        products(A, S, v, r, labels, x, n, s, f),
        solving(A, S, v, r, labels, x, n, s, f),
        ranges(A, S, v, r, labels, x, n, s, f),
        slices(A, S, v, r, labels, x, n, s, f),
        slices_that_must_not_wrap(A, S, v, r, labels, x, n, s, f),
        two_subscripts(A, S, v, r, labels, x, n, s, f),
        one_subscript(A, S, v, r, labels, x, n, s, f),
        labels_as_indexes(A, S, v, r, labels, x, n, s, f),
        joining(A, S, v, r, labels, x, n, s, f),
        growing_from_empty(A, S, v, r, labels, x, n, s, f),
        growing_from_nothing(A, S, v, r, labels, x, n, s, f),
        growing_from_the_first_element(A, S, v, r, labels, x, n, s, f),
        growing_a_matrix(A, S, v, r, labels, x, n, s, f),
        deleting(A, S, v, r, labels, x, n, s, f),
        assigning_parts(A, S, v, r, labels, x, n, s, f),
        whole_arrays_take_fractions(A, S, v, r, labels, x, n, s, f),
        value_semantics(A, S, v, r, labels, x, n, s, f),
        old_and_new(A, S, v, r, labels, x, n, s, f),
        swapping_rows(A, S, v, r, labels, x, n, s, f),
        loop_variable_afterwards(A, S, v, r, labels, x, n, s, f),
        loops_over_values(A, S, v, r, labels, x, n, s, f),
        conditions_on_arrays(A, S, v, r, labels, x, n, s, f),
        logic_as_values(A, S, v, r, labels, x, n, s, f),
        dividing_by_zero(A, S, v, r, labels, x, n, s, f),
        long_products(A, S, v, r, labels, x, n, s, f),
        reductions(A, S, v, r, labels, x, n, s, f),
        reductions_of_one_row(A, S, v, r, labels, x, n, s, f),
        reductions_of_few(A, S, v, r, labels, x, n, s, f),
        extremes_and_order(A, S, v, r, labels, x, n, s, f),
        extremes_pass_over_nan(A, S, v, r, labels, x, n, s, f),
        found_positions(A, S, v, r, labels, x, n, s, f),
        a_count_that_may_be_a_fraction(A, S, v, r, labels, x, n, s, f),
        rounding(A, S, v, r, labels, x, n, s, f),
        sizes(A, S, v, r, labels, x, n, s, f),
        either_way_round(A, S, v, r, labels, x, n, s, f),
        reshaping(A, S, v, r, labels, x, n, s, f),
        three_dimensions(A, S, v, r, labels, x, n, s, f),
        complex_roots(A, S, v, r, labels, x, n, s, f),
        switches(A, S, v, r, labels, x, n, s, f),
        catching_errors(A, S, v, r, labels, x, n, s, f),
        handles(A, S, v, r, labels, x, n, s, f),
        handles_from_text(A, S, v, r, labels, x, n, s, f),
        mapping(A, S, v, r, labels, x, n, s, f),
        text(A, S, v, r, labels, x, n, s, f),
        formats(A, S, v, r, labels, x, n, s, f),
        structs(A, S, v, r, labels, x, n, s, f),
        cells(A, S, v, r, labels, x, n, s, f),
        names_that_python_needs(A, S, v, r, labels, x, n, s, f),
        statistics_and_fits(A, S, v, r, labels, x, n, s, f),
        accumulating_from_zero(A, S, v, r, labels, x, n, s, f),
        set_in_an_earlier_pass(A, S, v, r, labels, x, n, s, f),
        a_vector_that_turns(A, S, v, r, labels, x, n, s, f),
        searching_by_halves(A, S, v, r, labels, x, n, s, f),
        digits_and_divisors(A, S, v, r, labels, x, n, s, f),
        eliminating(A, S, v, r, labels, x, n, s, f),
        symmetric_only_in_the_example(A, S, v, r, labels, x, n, s, f),
        orthogonalising(A, S, v, r, labels, x, n, s, f),
        one_column_matrices(A, S, v, r, labels, x, n, s, f),
        tables_of_differences(A, S, v, r, labels, x, n, s, f),
        polynomials_by_hand(A, S, v, r, labels, x, n, s, f),
        per_element_loops(A, S, v, r, labels, x, n, s, f),
        early_returns(A, S, v, r, labels, x, n, s, f),
        counting_things(A, S, v, r, labels, x, n, s, f),
        layers_in_a_cell(A, S, v, r, labels, x, n, s, f),
        masks_and_means(A, S, v, r, labels, x, n, s, f),
        long_formats_in_loops(A, S, v, r, labels, x, n, s, f),
        a_size_as_a_bound(A, S, v, r, labels, x, n, s, f),
        a_table_of_names(A, S, v, r, labels, x, n, s, f),
        one_hot_by_sparse(A, S, v, r, labels, x, n, s, f),
        braces_as_in_c(A, S, v, r, labels, x, n, s, f),
        values_in_one_set_only(A, S, v, r, labels, x, n, s, f),
        a_repeated_template(A, S, v, r, labels, x, n, s, f),
        deleting_with_empty_text(A, S, v, r, labels, x, n, s, f),
        a_cell_as_a_record(A, S, v, r, labels, x, n, s, f),
        character_matrices(A, S, v, r, labels, x, n, s, f),
        integer_classes(A, S, v, r, labels, x, n, s, f),
        coefficients_of_gcd(A, S, v, r, labels, x, n, s, f),
        appending_one_position_or_none(A, S, v, r, labels, x, n, s, f),
        characters_assigned_into_nothing(A, S, v, r, labels, x, n, s, f),
        all_the_items_of_a_cell(A, S, v, r, labels, x, n, s, f),
        maps(A, S, v, r, labels, x, n, s, f),
        moved_characters_stay_text(A, S, v, r, labels, x, n, s, f),
        groups(A, S, v, r, labels, x, n, s, f),
        other_names_and_forms(A, S, v, r, labels, x, n, s, f),
    ]
    return out


def powers_and_signs(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = [
        (2**3) ** 2,
        -(2**2),
        2 ** (-1),
        -x,
        not x,
        x ** (-2),
        np.arange(1, n + 1, dtype=float) ** (-1),
        np.arange(1, n + 1, dtype=float) ** 25,
        -(v > 0).astype(int),
        2.0 ** np.arange(n + 1),
        x**n,
        10 ** (-n),
    ]
    return out


def logical_arithmetic(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    a = v > 0
    b = v < 1
    out = [
        a.astype(int) + b,
        a.astype(int) - b,
        a * b,
        a.astype(int) @ b,
        -a.astype(int),
        a.astype(int) ** 2,
        np.sum(a),
        np.mean(a),
        1 + True,
        a / 2,
        np.logical_xor(a, b),
        ~a | b,
        r[a.astype(int)],
        r[1 + (x > 2) - 1],
        r[2 - a - 1],
    ]
    return out


def broadcasting(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    # Octave passes over NaN
    out = [
        A - r,
        A * v[:, None],
        v[:, None] + r,
        r / v[:, None],
        v[:, None] == r,
        A > v[:, None],
        np.fmax(A, v[:, None]),
        np.fmin(r, v[:, None]),
        A % 2,
        v[:, None] + r,
    ]
    return out


def products(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = [
        A @ r,
        v @ A,
        np.outer(v, r),
        r @ r,
        A.T @ A,
        v @ v,
        np.linalg.matrix_power(S.astype(float), 2),
        np.linalg.matrix_power(S.astype(float), -1),
        x * A,
        A / x,
        np.outer(v, r).T,
        r @ A.T @ v,
    ]
    return out


def solving(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        no matrix that is solved or inverted is singular
    """
    b = S[:, 0] + 1
    # like \, this also solves what is not square
    out = [
        np.linalg.lstsq(S, b)[0],
        np.linalg.lstsq(A, v)[0],
        np.linalg.lstsq(S.T, b)[0],
        np.linalg.inv(S) @ b,
        scipy.linalg.pinv(A) @ v,
        np.linalg.solve(A.T @ A, A.T @ v),
        np.linalg.lstsq(v[:, None], 2 * v)[0][0],
        v / x,
        np.linalg.lstsq(S.T.T, S.T)[0].T,
        np.linalg.lstsq(r[:, None], r)[0][0],
    ]
    return out


def ranges(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    # a range includes its end
    out = [
        np.arange(1, n + 1),
        np.arange(n, 0, -1),
        0.25 * np.arange(np.floor(1 / 0.25 + 1e-10) + 1),
        0.1 * np.arange(np.floor(0.3 / 0.1 + 1e-10) + 1),
        x + np.arange(np.floor(x + 3 - x + 1e-10) + 1),
        np.arange(1, int(x) + 1),
        x + -1 * np.arange(np.floor((0 - x) / -1 + 1e-10) + 1),
        x / 4 * np.arange(np.floor(x / (x / 4) + 1e-10) + 1 if (x / 4) else 0),
        np.arange(n, 2),
        np.arange(1, n + 1, 2),
        np.arange(1, 10 + np.sign(n), n),
        np.arange(n, -n + np.sign(-n), -n),
        0 * np.arange(np.floor(1 / 0 + 1e-10) + 1 if 0 else 0),
        np.arange(1, int(n / 2 + 1e-10) + 1),
    ]
    return out


def slices(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = [
        v[1:],
        v[:-1],
        v[::-1],
        v[::2],
        v[-2:],
        v[:0:-2],
        v[2:0:-1],
        v[: max(n - 5, 0)],
        v[: max(len(v) - n, 0)],
        v[np.arange(n - 2, 0, -1) - 1],
        v[-1],
    ]
    return out


def slices_that_must_not_wrap(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> np.ndarray:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = np.zeros(len(v))
    for i in range(len(v)):
        out[i] = (
            np.sum(v[: max(i - 1, 0)])
            + np.sum(v[np.arange(i, 0, -1) - 1])
            + np.sum(v[i + 1 :])
            + len(v[: max(len(v) - i - 2, 0)])
        )
    return out


def two_subscripts(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = [
        A[1, :],
        A[:, -1],
        A[-1, 0],
        A[np.ix_([0, 2], [1, 0])],
        A[v > 0, :],
        A[:, r > 0],
        A[np.ix_(v > 0, r > 0)],
        A[1:, 0],
        v[1],
        r[1:],
        v[:],
        v[1:3],
        r[1],
        r[None, :][[0, 0], :],
        v[:, None][:, [0, 0]],
    ]
    return out


def one_subscript(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    # Octave counts down the columns
    out = [
        A.T.flat[2],
        A.T.flat[-1],
        A.ravel(order="F"),
        A.T.flat[1:4],
        A.T.flat[[0, 3]],
        A.T.flat[np.array([[1, 2], [3, 4]]) - 1],
        A.T[(A > 0).T],
        r,
        v[[0, 1]],
        r[[0, 1]],
        v[np.array([[1, 2], [3, 1]]) - 1],
        v[labels.astype(int) - 1],
        A.ravel(order="F"),
        x,
        np.array([x])[np.ones(2).astype(int) - 1],
    ]
    return out


def labels_as_indexes(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        no assignment runs past the end of Y
    """
    I = np.eye(3)
    Y = np.zeros((len(labels), 3))
    for i in range(len(labels)):
        Y[i, int(labels[i]) - 1] = 1
    Z = np.zeros(np.shape(Y))
    # Octave counts down the columns
    Z.T.flat[
        np.ravel_multi_index(
            (np.arange(1, len(labels) + 1) - 1, labels.astype(int) - 1),
            Z.shape,
            order="F",
        )
    ] = 1
    out = [
        I[labels.astype(int) - 1, :],
        Y,
        Z,
        labels[:, None] == np.arange(1, 4),
        np.bincount(labels.astype(int) - 1, weights=v),
        I[:, labels.astype(int) - 1],
    ]
    return out


def joining(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = [
        np.append(v, x),
        np.hstack([x, r]),
        np.concatenate([r, r]),
        np.column_stack([v, v]),
        np.vstack([r, r]),
        np.column_stack([A, v]),
        np.vstack([A, r]),
        np.vstack([np.column_stack([A, A]), np.column_stack([A, A])]),
        np.array([[1, 2], [3, 4]]),
        x,
        r,
        np.append(v, x),
        np.array([x, x]),
        np.column_stack([v, A]),
        np.vstack([r, A]),
        np.vstack([np.arange(1, 3), np.arange(3, 5)]),
        np.array([True, x]),
    ]
    return out


def growing_from_empty(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    a = np.array([], dtype=int)
    b = np.zeros((0, 0))
    c = np.zeros((0, 0))
    d = np.zeros((0, 0))
    e = np.zeros((0, 0))
    for i in range(1, A.shape[0] + 1):
        a = np.append(a, i)
        b = np.vstack([*b, A[i - 1, :]])
        c = np.column_stack([*c.T, A[i - 1, :]])
        new = A[i - 1, :]  # Octave grows an array to fit
        d = np.pad(d, [(0, max(i - len(d), 0)), (0, max(len(new) - d.shape[1], 0))])
        d[i - 1, :] = new
        e = np.column_stack([*e.T, r])
    out = [a, b, c, d, e]
    return out


def growing_from_nothing(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        no assignment runs past the end of g
    """
    a = np.array([])
    b = np.array([], dtype=int)
    c = np.zeros((0, 0))
    d = np.zeros((0, 0))
    e = []
    g = []
    for i in range(1, n + 1):
        a = np.pad(a, (0, max(i - len(a), 0)))  # Octave grows an array to fit
        a[i - 1] = i / 2
        b = np.pad(b, (0, max(i - len(b), 0)))  # Octave grows an array to fit
        b[i - 1] = i
        # Octave grows an array to fit
        c = np.pad(c, [(0, max(i - len(c), 0)), (0, max(2 - c.shape[1], 0))])
        c[i - 1, 1] = x
        new = v * i  # Octave grows an array to fit
        d = np.pad(d, [(0, max(len(new) - len(d), 0)), (0, max(i - d.shape[1], 0))])
        d[:, i - 1] = new
        e.extend(np.array([]) for _ in range(i - len(e)))
        e[i - 1] = np.arange(1, i + 1)
        g.extend({} for _ in range(i - len(g)))
        g[i - 1] = {**g[i - 1], "k": i}
        g[i - 1] = {**g[i - 1], "half": i / 2}
    out = [a, b, c, d, e, np.array([each["k"] for each in g]), g[n - 1]["half"], len(g)]
    return out


def growing_from_the_first_element(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    t = np.array([x], dtype=float)
    y = v[:, None].astype(float)
    z = r[None, :]
    for i in range(n):
        new = t[i] / 2 + len(t)  # Octave grows an array to fit
        t = np.pad(t, (0, max(i + 2 - len(t), 0)))
        t[i + 1] = new
        new = y[:, i] / 2  # Octave grows an array to fit
        y = np.pad(y, [(0, 0), (0, max(i + 2 - y.shape[1], 0))])
        y[:, i + 1] = new
        z = np.vstack([z, z[-1, :] + 1])
    t = np.append(t, np.sum(t))
    new = t[-1]  # Octave grows an array to fit
    t = np.pad(t, (0, 2))
    t[-1] = new
    at = len(t) * 2 - 1  # Octave grows an array to fit
    t = np.pad(t, (0, max(at + 1 - len(t), 0)))
    t[at] = 1
    out = [t, y, z]
    return out


def growing_a_matrix(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    B = A.astype(float)
    B = np.pad(B, [(0, 1), (0, 1)])  # Octave grows an array to fit
    B[-1, -1] = x
    C = v[:, None].astype(float)
    C = np.pad(C, [(0, 0), (0, max(2 - C.shape[1], 0))])  # Octave grows an array to fit
    C[:, 1] = 2 * v
    D = r[None, :].astype(float)
    D = np.pad(D, [(0, max(3 - len(D), 0)), (0, 0)])  # Octave grows an array to fit
    D[2, :] = r
    E = np.array([[x]])
    # Octave grows an array to fit
    E = np.pad(E, [(0, max(2 - len(E), 0)), (0, max(3 - E.shape[1], 0))])
    E[1, 2] = 1
    F = v
    F = np.append(F, 0)
    out = [B, C, D, E, F]
    return out


def deleting(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    a = v
    a = np.delete(a, 0)
    b = r
    b = np.delete(b, b < 0)
    B = A
    B = np.delete(B, 0, axis=1)
    C = A
    C = np.delete(C, [0, C.shape[0] - 1], axis=0)
    c = v
    c = np.delete(c, np.s_[1:])
    D = A
    D = np.delete(D, v > 0, axis=0)
    E = A
    E = np.delete(E.ravel(order="F"), 1)
    out = [a, b, B, C, c, D, E]
    return out


def assigning_parts(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    B = A.copy()
    B[B < 0] = 0
    C = A.astype(float)
    C.T[(C > 0).T] = C.T[(C > 0).T] * 2  # Octave counts down the columns
    D = A.copy()
    D.T.flat[:] = np.arange(1, A.size + 1)  # Octave counts down the columns
    E = A.astype(float)
    E[:, 0] = v
    E[0, :] = x
    F = A.copy()
    F[np.ix_([0, 1], [0, 1])] = np.array([[1, 2], [3, 4]])
    G = A.copy()
    G[1:3, :2] = 0
    G.T.flat[-1] = 7  # Octave counts down the columns
    y = x
    y = -1 if y > 0 else y
    out = [B, C, D, E, F, G, y]
    return out


def whole_arrays_take_fractions(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    a = np.arange(1, n + 1, dtype=float)
    a[0] = 0.5
    b = np.array([1, 2, 3], dtype=float)
    b[1] = x / 7
    c = labels.astype(float)
    c[0] = 0.25
    d = v > 0
    d[0] = True
    e = (np.flatnonzero(r > -9) + 1).astype(float)
    e[0] = 1.5
    g = np.array([0, 0], dtype=float)
    g[0] += x / 8
    out = [a, b, c, d, e, g]
    return out


def value_semantics(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    A = A.copy()  # a copy: the caller's stays as it was
    v = v.copy()  # a copy: the caller's stays as it was
    r = r.copy()  # a copy: the caller's stays as it was
    a = v.copy()
    b = a.copy()
    a[0] = 9
    c = A[:, 0].copy()
    A[0, 0] = 9
    d = A.T.copy()
    d.T.flat[1] = 8  # Octave counts down the columns
    e = A.ravel(order="F").copy()
    e[0] = 7
    v[1] = 6
    box = {"v": v.copy()}
    v[2] = 5
    list_ = [r.copy()]
    r[0] = 4
    copy = box.copy()
    copy["v"] = copy["v"].copy()
    copy["v"][0] = 3
    more = list_.copy()
    more[0] = 2
    out = [a, b, c, d, e, A, v, box, copy, list_, more, r]
    return out


def old_and_new(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        no assignment runs past the end of new
    """
    new = v.astype(float)
    count = 0
    while True:
        old = new.copy()
        for i in range(1, len(v)):
            new[i] = (new[i - 1] + old[i]) / 2
        count += 1
        if np.linalg.norm(new - old) < 1e-3 or count > 20:
            break
    out = [new, old, count]
    return out


def swapping_rows(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    S = S.astype(float)  # a copy: the caller's stays as it was
    keep = S[0, :].copy()
    S[0, :] = S[1, :]
    S[1, :] = keep
    S[[0, 1], :] = S[[1, 0], :] * 2
    a, b = v.copy(), r.copy()
    a[0] = 0
    out = [S, keep, a, b, v]
    return out


def loop_variable_afterwards(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    for i in range(1, len(v) + 1):
        if v[i - 1] < 0:
            break
    for j in range(1, n + 1):
        pass
    k = 7
    for k in range(1, 3):
        y = v[k - 1]
    for m in range(1, 4):
        m = float(m)
        m = m * 2
    out = [i, j, k, y, m]
    return out


def loops_over_values(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    r = r.copy()  # a copy: the caller's stays as it was
    total = np.array([0])
    count = 0
    text = ""
    for column in A.T:  # Octave loops over the columns
        total = total + column
    for whole in [v]:  # Octave takes a column in one pass
        count += len(whole)
    for each in r.copy():
        r[-1] = 0
        count += each
    for t in 0.5 * np.arange(np.floor(x / 0.5 + 1e-10) + 1):  # a range includes its end
        count += t
    for t in x + np.arange(np.floor(5 - x + 1e-10) + 1):  # a range includes its end
        count += t
    for letter in s:
        text = letter + text
    for item in [[each_] for each_ in [1, 2]]:
        count += item[0]
    out = [total, count, text]
    return out


def conditions_on_arrays(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> np.ndarray:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = np.array([0, 0, 0, 0, 0, 0])
    if np.size(v > -100) > 0 and np.all(v > -100):
        out[0] = 1
    if np.size(v > 0) > 0 and np.all(v > 0):
        out[1] = 1
    if np.size(np.flatnonzero(v > 100) + 1) > 0 and np.all(np.flatnonzero(v > 100) + 1):
        out[2] = 1
    if np.size(np.array([])) > 0 and np.all(np.array([])):
        out[3] = 1
    if v.size != 0 and np.size(v < 100) > 0 and np.all(v < 100):
        out[4] = 1
    if np.size(A == A) > 0 and np.all(A == A):  # noqa: PLR0124
        out[5] = 1
    if np.size(np.array(list(s[: max(n - 4, 0)]), dtype=str) == "q") > 0 and np.all(
        np.array(list(s[: max(n - 4, 0)]), dtype=str) == "q"
    ):
        out[6] = 1
    return out


def logic_as_values(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = [
        x != 0 and n != 0,
        x != 0 or False,
        False or x != 0,
        not x > 1,
        x > 1 and n > 1,
        (1 < x) < 2,
        int(x > 1) + (n > 1),
        x == 2 or n != 0,
    ]
    return out


def dividing_by_zero(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    hits = 0
    tries = 0
    for i in range(len(v)):
        if v[i] > 2.7:
            hits += 1
            tries += 1
    # Python's / raises on 0
    out = [
        np.divide(hits, tries),
        np.divide(1, n - n),
        np.divide(x, len(np.flatnonzero(v > 2.7) + 1)),
        np.divide(-1, 0),
        np.mean(v[v > 2.7]),
    ]
    return out


def long_products(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        sqrt is given no negative number
    """
    p = 1.0
    w = np.array([1, 1], dtype=float)
    for k in range(1, 10 * n + 1):
        p = p * k
        w = np.array([[2, 1], [1, 3]]) @ w
    # a product of integers can overflow
    out = [
        p,
        np.sqrt(p),
        w,
        np.prod(np.arange(1, 10 * n + 1), dtype=float),
        float(math.factorial(n)),
        math.comb(n + 2, 2),
    ]
    return out


def reductions(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        a matrix given to any, cumsum, max, mean, median, std or sum has several rows
        max or min has at least one number to choose from
        var is given several values
        mode or unique is given no NaN
    """
    # Octave passes over NaN; Octave divides by n - 1; Octave counts down the columns; NumPy's default is Frobenius
    out = [
        np.sum(A, axis=0),
        np.sum(A, axis=1),
        np.sum(A),
        np.sum(A),
        np.mean(A, axis=0),
        np.nanmax(A, axis=0),
        np.nanmax(A),
        np.nanmin(A, axis=1),
        np.std(A, axis=0, ddof=1),
        np.var(v, ddof=1),
        np.cumsum(A, axis=0),
        np.cumsum(r),
        np.prod(r.astype(float)),
        np.any(A > 0, axis=0),
        np.all(A.ravel(order="F") > 0),
        np.median(A, axis=0),
        scipy.stats.mode(labels).mode,
        np.linalg.norm(A, 2),
        np.diff(v),
        x,
        v,
        len(np.unique(labels)),
    ]
    return out


def reductions_of_one_row(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> np.ndarray:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = np.zeros((3, A.shape[1]))
    for k in range(1, 4):
        # of a single row, Octave gives one number
        out[k - 1, :] = np.mean(
            A[labels == k, :], axis=int(len(A[labels == k, :]) == 1)
        ) + np.sum(A[:k, :], axis=int(len(A[:k, :]) == 1))
    return out


def reductions_of_few(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    # Octave divides by n - 1, but never by 0; Octave passes over NaN
    out = [
        np.std(v[labels == 3], ddof=int(len(v[labels == 3]) > 1)),
        np.sum(v[v > 100]),
        np.array([np.nanmax(v[v > 100])])
        if v[v > 100].size
        else np.array([], dtype=int),
        np.var(v[labels == 2], ddof=int(len(v[labels == 2]) > 1)),
        np.prod(v[v > 100].astype(float)),
    ]
    return out


def extremes_and_order(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        max or min has at least one number to choose from
        a matrix given to min has several rows
        sort or sortrows is given no NaN
    """
    a, i = np.nanmax(v), np.nanargmax(v) + 1  # Octave passes over NaN
    b, j = np.nanmin(A, axis=0), np.nanargmin(A, axis=0) + 1  # Octave passes over NaN
    k = np.nanargmax(A, axis=1) + 1  # Octave passes over NaN
    # ties keep their order
    c, order = np.sort(r)[::-1], np.argsort(-r, kind="stable") + 1
    # Octave goes down the columns
    p, q = np.nonzero((A > 0).T)[1] + 1, np.nonzero((A > 0).T)[0] + 1
    # Octave counts down the columns; Octave passes over NaN
    t = np.nanargmax(A.ravel(order="F")) + 1
    ti, tj = (t - 1) % A.shape[0] + 1, (t - 1) // A.shape[0] + 1
    # Octave passes over NaN
    out = [
        a,
        i,
        b,
        j,
        k,
        c,
        order,
        p,
        q,
        ti,
        tj,
        v[i - 1],
        r[order - 1],
        np.nanmax(np.array([np.nan, 1, x])),
        A[np.lexsort(A.T[::-1])],
        A[np.argsort(np.sign(2) * A[:, abs(2) - 1], kind="stable")],
    ]
    return out


def extremes_pass_over_nan(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        max or min has at least one number to choose from
        a matrix given to max has several rows
    """
    A = A.astype(float)  # a copy: the caller's stays as it was
    v = v.astype(float)  # a copy: the caller's stays as it was
    A[0, 0] = np.nan
    v[0] = np.nan
    # Octave passes over NaN
    a, i = np.nanmin(A, axis=1), np.argmin(np.fmin(A, np.inf), axis=1) + 1
    # Octave passes over NaN
    b, j = np.nanmax(A, axis=0), np.argmax(np.fmax(A, -np.inf), axis=0) + 1
    c, k = np.nanmin(v), np.argmin(np.fmin(v, np.inf)) + 1  # Octave passes over NaN
    # Octave passes over NaN
    out = [a, i, b, j, c, k, np.nanmax(A), np.nanmin(A, axis=0), np.nanmax(A)]
    return out


def found_positions(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        max has at least one number to choose from
    """
    first = np.flatnonzero(v < 0)[:1] + 1
    last = np.flatnonzero(v > 0)[-1:] + 1
    best = np.flatnonzero(v == np.nanmax(v)) + 1  # Octave passes over NaN
    none = np.flatnonzero(v > 100)[:1] + 1
    y = np.zeros(2)
    y[0] = best.item()
    y[1] = v[first.item() - 1]
    out = [
        first,
        v[: last.item()],
        A[first.item() - 1, :] @ r,
        A[best - 1, :],
        y,
        none.size == 0,
        v[best - 1].item() * A,
        first + 1,
    ]
    return out


def a_count_that_may_be_a_fraction(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> np.ndarray:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = np.array([0])
    if x == np.trunc(x):
        out = np.zeros(int(x))
    return out


def rounding(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    # halves round away from zero
    out = [
        np.sign(v * 2 + 0.5) * np.floor(np.abs(v * 2 + 0.5) + 0.5),
        np.sign(-2.5) * np.floor(np.abs(-2.5) + 0.5),
        np.trunc(-x),
        np.floor(v),
        np.ceil(x),
        -n % 3,
        np.fmod(-n, 3),
        v % -2,
        np.abs(v),
        np.sign(v),
    ]
    return out


def sizes(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    a, b = len(v), 1
    c, d = A.shape
    shape = np.array([1, len(r)])
    e = len(s)
    out = [
        a,
        b,
        c,
        d,
        e,
        np.zeros(a),
        np.ones(shape[1]),
        np.zeros(np.shape(A)),
        np.array(A.T.shape),
        max(A.shape),
        A.size,
        A.size == 0,
        1,
        np.ones((2, 2)),
        np.zeros(c),
        A.ndim,
        len(np.array([])),
        np.eye(S.shape[0], S.shape[1]),
        np.array([1, 1]),
    ]
    return out


def either_way_round(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    if r.ndim == 1:
        # r stays as it is: a 1-D array is both a row and a column
        pass
    if False:
        # v stays as it is: a 1-D array is both a row and a column
        pass
    if v.ndim == 1 or len(v) == 1:
        v = np.diag(v)
    out = [A @ r, v @ A]
    return out


def reshaping(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        a matrix given to diag has several rows and columns
    """
    # Octave fills column by column; Octave counts down the columns
    out = [
        A.reshape(A.shape[1], -1, order="F"),
        A.ravel(order="F"),
        A.ravel(order="F").reshape(A.shape[0], A.shape[1], order="F"),
        np.tile(r, (2, 1)),
        np.tile(v[:, None], (1, 2)),
        np.full((2, 2), x),
        np.tile(r, 2),
        np.tile(A, (2, 2)),
        r[::-1],
        np.flipud(A),
        np.diag(S).copy(),
        np.diag(r),
        np.triu(S),
        np.roll(v, 1),
        np.outer(v, r),
        np.trace(S),
        np.linalg.det(S),
    ]
    return out


def three_dimensions(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    T = np.zeros((A.shape[0], A.shape[1], 2))
    T[:, :, 0] = A
    T[:, :, 1] = 2 * A
    T[0, 0, 1] = x
    U = np.zeros((0, 0))[:, :, None]
    for k in range(1, 3):
        new = k * S  # Octave grows an array to fit
        U = np.pad(
            U,
            [
                (0, max(new.shape[0] - len(U), 0)),
                (0, max(new.shape[1] - U.shape[1], 0)),
                (0, max(k - U.shape[2], 0)),
            ],
        )
        U[:, :, k - 1] = new
    # Octave fills column by column
    out = [
        T,
        T[:, :, 1],
        T[1, 0, 1],
        np.sum(T, axis=2),
        T.shape[2],
        T.reshape(-1, 2, order="F"),
        T * 2,
        U,
    ]
    return out


def complex_roots(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    d = x - 3
    # complex for a negative number
    out = [
        np.emath.sqrt(d),
        abs(np.emath.sqrt(-n)),
        np.real((1 + 2j) * x),
        np.conj(1j * v),
        np.abs(np.fft.fft(v)),
        np.sort(np.abs(np.roots(np.array([1, x, 9])))),
    ]
    return out


def switches(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    if s == "nothing":
        a = 1
    elif s in ("Hello, world", "other"):
        a = 2
    else:
        a = 3
    choice = n % 2
    if choice == 0:
        b = "even"
    elif choice == 1:
        b = "odd"
    out = [a, b]
    return out


def catching_errors(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> str:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        an error inside `try` is an error in NumPy too (an index of 0 is not)
    """
    try:
        if x > 2.2:
            raise ValueError(f"too large: {x:g}")
        out = "fine"
    except Exception as caught:  # noqa: BLE001
        failure = {"message": str(caught)}
        out = failure["message"]
    return out


def handles(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    a = x

    def g(t, a=a):
        return a * t**2

    a = 0
    w = v.copy()

    def h(w=w.copy()):  # noqa: B008
        return w[0]

    w[0] = 50
    k = np.cos

    def both(p, q):
        return p(q(1))

    made = []
    for i in range(1, 3):
        made.extend(np.array([]) for _ in range(i - len(made)))
        made[i - 1] = lambda t, i=i: t + i
    out = [
        g(2),
        g(v),
        h(),
        k(r),
        f(x),
        f(v),
        f(1),
        np.sin(1),
        both(g, k),
        made[0](0),
        made[1](0),
        scipy.integrate.quad(g, 0, 1)[0],
    ]
    return out


def handles_from_text(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """

    def g(t):
        return t**2 - 2 * np.pi

    def h(a, b):
        return b - a / 2

    def k(p):
        return p + 1

    out = [g(v), h(x, 1), k(n)]
    return out


def mapping(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    words = re.split(f"(?:{re.escape(' ')})+", s)  # a run of separators counts as one
    out = [
        np.array([t**2 + x for t in v]),
        np.reshape([f(each) for each in A.ravel(order="F")], A.shape, order="F"),
        np.array([len(each) for each in words]),
        [w + "!" for w in words],
        np.array([not each for each in words]),
        np.array([a * b for a, b in zip(r, r, strict=True)]),
        [np.arange(1, k + 1) for k in np.arange(1, n + 1)],
    ]
    return out


def text(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    t = s
    t = t[:0] + "J" + t[1:]
    t = "".join(
        (
            dict(zip(np.atleast_1d(np.arange(len(t))[-1]), itertools.cycle("?"))).get(
                k, letter
            )
            for k, letter in enumerate(t)
        )
    )
    u = s
    u = "".join(
        (
            dict(
                zip(
                    np.atleast_1d(
                        np.arange(len(u))[np.array(list(u), dtype=str) == "o"]
                    ),
                    itertools.cycle("0"),
                )
            ).get(k, letter)
            for k, letter in enumerate(u)
        )
    )
    w = s
    w = "".join(
        (
            dict(zip(np.atleast_1d(np.arange(len(w))[1:3]), itertools.cycle("xy"))).get(
                k, letter
            )
            for k, letter in enumerate(w)
        )
    )
    z = s
    z = "".join(
        z[k] for k in np.delete(np.arange(len(z)), np.array(list(z), dtype=str) == " ")
    )
    out = [
        t,
        u,
        w,
        z,
        s.upper(),
        s[::-1],
        s[::-1],
        s[0],
        "".join(s[k] for k in np.flatnonzero(np.array(list(s), dtype=str) != "l")),
        np.array(list(map(ord, s)), dtype=int) - ord("a"),
        "".join(
            chr(int(number)) for number in np.array(list(map(ord, s)), dtype=int) + 1
        ),
        s + "!" + chr(65),
        np.sum(np.array(list(s), dtype=str) == "o"),
        s == "a",
        s.replace("o", "00"),
        np.array([at + 1 for at in range(len(s)) if s.startswith("o", at)], dtype=int),
        len(s),
        ord(s[0]),
        np.array([letter.isspace() for letter in s], dtype=bool),
        ("  " + s).strip(),
        (s + " ").rstrip(" ") + " -" + s.rstrip(" "),
        ["a" + " " + s.rstrip(" ")],
        "-" * n,
        not "",
        np.any(s[1] == np.array(list("aeiou"), dtype=str)),
        ord(s[1]) in np.array(list(map(ord, "aeiou")), dtype=int),
        np.sum(
            np.isin(
                np.array(list(map(ord, s.lower())), dtype=int),
                np.array(list(map(ord, "aeiou")), dtype=int),
            )
        ),
    ]
    return out


def formats(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        a number that becomes text is finite, and below 1e15
        an array that becomes text is not empty
        mat2str is given several values
        the text given to str2num is one number
    """
    out = [
        f"{x:{('.0f' if x % 1 == 0 else 'g')}}",
        f"{x:5.2f}|{n:<6}|{n:+}|{n:05}",
        "".join(f"{value:{('.0f' if value % 1 == 0 else 'g')}}, " for value in r),
        "".join(
            (
                f"{value1:{('.0f' if value1 % 1 == 0 else 'g')}}:{value2:g}\n"
                for value1, value2 in np.vstack(
                    [np.arange(1, n + 1), np.arange(1, n + 1) / 3]
                )
                .ravel(order="F")
                .reshape(-1, 2)
            )
        ),
        f"{s}={x:e}",
        f"100% {{{s}}}",
        f"{1} {2}\n{3} ",
        f"{'a':>10}|{'b':<10}|",
        f"{chr(72)}{'i'}",
        f"{x:.{5 + int(np.log10(max(1, abs(x))))}g}",
        f"{100 * np.pi * x:.{5 + int(np.log10(max(1, abs(100 * np.pi * x))))}g}",
        str(n),
        f"{np.pi:.8g}",
        f"{x:.3f}".strip(),
        f"a{str(n)}\n{n}",  # noqa: RUF010
        "a\\n\t",
        f"{x * 1e6:{('.0f' if x * 1e6 % 1 == 0 else 'g')}}",
        "[" + " ".join(f"{value:.15g}" for value in r) + "]",
        float("2.5"),
        f"{np.sign(x) * np.floor(abs(x) + 0.5):.0f}",
        "".join(
            f"{value:{len(f'{np.max(np.abs(np.arange(-1, n + 1)), initial=0):.0f}') + 2}.0f}"
            for value in np.arange(-1, n + 1)
        ).strip(),
    ]
    return out


def structs(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    p = {"name": s}
    p["marks"] = r
    p["marks"] = p["marks"].copy()
    p["marks"][0] = 0
    p["marks"] = np.append(p["marks"], 1)
    p["inner"] = {"deep": x}
    p["count"] = 0
    p["count"] += 1
    p["made"] = 2
    q = {"a": r, "b": r}
    names = list(q)
    total = 0
    for i in range(len(names)):
        total += len(q[names[i]])
    people = []
    people.append({"age": n})
    people.extend({} for _ in range(2 - len(people)))
    people[1] = {**people[1], "age": 40}
    out = [
        p,
        "none" in p,
        {key: value for key, value in q.items() if key != "a"},
        total,
        np.array([each["age"] for each in people]),
        people[0],
    ]
    return out


def cells(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    c = [np.array([]) for _ in range(n)]
    c[0] = s
    c[-1] = v
    d = []
    d.append("a")
    d = [*d, *["b"], "c"]
    d = [d[k] for k in np.delete(np.arange(len(d)), 0)]
    g = [[np.array([]) for _ in range(2)] for _ in range(2)]
    g[0] = g[0].copy()
    g[0][1] = x
    h = [1, 2, 3]
    out = [
        c,
        d,
        g,
        len(d),
        [d[0]],
        np.array(h),
        "+".join(d),
        len(c[0]),
        np.size(c[1]) == 0,
        np.any(np.array([name == "c" for name in d], dtype=bool)),
        np.hstack(h),
        isinstance(c, list),
    ]
    return out


def names_that_python_needs(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    lambda__ = x
    len_ = len(v)
    range_ = np.arange(1, len_ + 1)
    max_ = 3
    in_ = 2
    np_ = 1
    list_ = lambda__ + len_
    str_ = s
    lambda_ = 5
    out = [
        lambda__,
        len_,
        range_,
        max_,
        in_,
        np_,
        list_,
        len(str_),
        lambda_,
        max(A.shape),
    ]
    return out


def statistics_and_fits(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        polyfit is given more points than its degree
        a matrix given to cov has several rows
        linspace is asked for several points
        eig gives real numbers
    """
    t = np.arange(1, len(v) + 1)
    p = np.polyfit(t, v, 2)
    gx, gy = np.meshgrid(r, v)
    # each column is a variable; Octave gives NA outside the data; NumPy takes y first; NumPy's are complex, even with no imaginary part
    out = [
        p,
        np.polyval(p, x),
        np.cov(A, rowvar=False),
        np.linspace(0, x, n),
        np.interp(1.5, np.sort(t), v[np.argsort(t)], left=np.nan, right=np.nan),
        np.trapezoid(v, t),
        gx,
        gy,
        np.convolve(r, r),
        v @ v,
        np.cumprod(r.astype(float)),
        np.sort(
            np.linalg.eigvalsh(A.T @ A)
            if np.allclose(A.T @ A, (A.T @ A).T)
            else np.real_if_close(np.linalg.eigvals(A.T @ A), tol=1e-300)
        ),
        np.linalg.svdvals(A),
        np.linalg.matrix_rank(A),
        np.append(
            np.histogram(labels[labels < np.arange(1, 4)[-1]], np.arange(1, 4))[0],
            np.sum(labels == np.arange(1, 4)[-1]),
        ),
        np.bincount(
            np.searchsorted((np.arange(-1, 4)[:-1] + np.arange(-1, 4)[1:]) / 2, v),
            minlength=len(np.arange(-1, 4)),
        ),
        np.setdiff1d(np.arange(1, 5), labels),
        np.count_nonzero(A > 0),
        np.array(
            [
                p_
                for p_ in range(2, 20 + 1)
                if all(p_ % d for d in range(2, math.isqrt(p_) + 1))
            ],
            dtype=int,
        ),
        n > 1 and all(n % factor for factor in range(2, math.isqrt(n) + 1)),
        np.log2(8),
        np.exp(1),
    ]
    return out


def accumulating_from_zero(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    total = np.array([0])
    outer = np.array([[0]])
    best = np.array([])
    for i in range(A.shape[0]):
        total = total + A[i, :]
        outer = outer + np.outer(A[i, :], A[i, :])
        if best.size == 0 or (np.size(v[i] > best) > 0 and np.all(v[i] > best)):
            best = np.array([v[i]])
    out = [total / A.shape[0], outer, best, best.item() * 2, total]
    return out


def set_in_an_earlier_pass(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> float:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = 0
    for i in range(1, len(v) + 1):
        if i > 1:
            out = out + v[i - 1] * previous  # noqa: F821
        previous = v[i - 1]  # noqa: F841
    return out


def a_vector_that_turns(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> float:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    w = r
    for _ in range(n):
        w = np.array([w[0] - w[1], w[0] / 2])
    out = w[0] + w[1]
    return out


def searching_by_halves(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> int:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    sorted_ = np.sort(v)
    low = 1
    high = len(sorted_)
    out = -1
    while low <= high:
        middle = int(np.floor((low + high) / 2))
        if sorted_[middle - 1] == v[1]:
            out = middle
            break
        elif sorted_[middle - 1] < v[1]:
            low = middle + 1
        else:
            high = middle - 1
    return out


def digits_and_divisors(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        the divisor of rem is not 0, nor a fraction that goes in evenly
        a number that becomes text is finite, and below 1e15
        dec2bin is given no negative number
    """
    m = 1000 * n + 234
    digits = np.array([])
    a = 12 * n
    b = 18
    while m > 0:
        digits = np.hstack([m % 10, digits])
        m = np.floor(m / 10)
    while b != 0:
        a, b = b, np.fmod(a, b)
    steps = np.array([0])
    k = n
    while k != 1:
        if k % 2 == 0:
            k = k / 2
        else:
            k = 3 * k + 1
        steps = np.append(steps, k)
    out = [
        digits,
        a,
        steps,
        np.zeros(a),
        "".join(f"{value:.0f}" for value in digits),
        np.array(list(map(ord, str(a))), dtype=int) - ord("0"),
        np.array(list(format(a, "b")), dtype=str) == "1",
    ]
    return out


def eliminating(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    m = S.shape[0]
    L = np.eye(m)
    U = S.astype(float)
    y = np.zeros(m)
    C = np.zeros((m, m))
    P = S.T @ S
    for k in range(m - 1):
        L[k + 1 : m, k] = U[k + 1 : m, k] / U[k, k]
        U[k + 1 : m, k:m] = U[k + 1 : m, k:m] - np.outer(L[k + 1 : m, k], U[k, k:m])
    for i in range(m):
        y[i] = (S[i, 0] - L[i, :i] @ y[:i]) / L[i, i]
        # complex for a negative number
        C[i, i] = np.emath.sqrt(P[i, i] - C[i, :i] @ C[i, :i])
        C[i + 1 : m, i] = (P[i + 1 : m, i] - C[i + 1 : m, :i] @ C[i, :i]) / C[i, i]
    out = [L, U, y, C]
    return out


def symmetric_only_in_the_example(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        eig gives real numbers
        a matrix given to diag has several rows and columns
    """
    # NumPy returns the values first
    if np.allclose(np.array([[x, 2], [x, 1]]), np.array([[x, 2], [x, 1]]).T):
        values, V_ = np.linalg.eigh(np.array([[x, 2], [x, 1]]))
    else:
        values, V_ = np.linalg.eig(np.array([[x, 2], [x, 1]]))
    V, D = V_, np.diag(values)
    # NumPy's are complex, even with no imaginary part
    out = [
        np.sort(
            np.linalg.eigvalsh(np.array([[x, 2], [x, 1]]))
            if np.allclose(np.array([[x, 2], [x, 1]]), np.array([[x, 2], [x, 1]]).T)
            else np.real_if_close(
                np.linalg.eigvals(np.array([[x, 2], [x, 1]])), tol=1e-300
            )
        ),
        np.sort(np.diag(D).copy()),
        np.array([[x, 2], [x, 1]]) @ V - V @ D < 1e-9,
        max(A[v > 2.7, :].shape) if A[v > 2.7, :].size else 0,
    ]
    return out


def orthogonalising(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    Q = np.zeros((0, 0))
    for j in range(1, A.shape[1] + 1):
        w = A[:, j - 1]
        if j > 1:
            w = w - Q @ (Q.T @ w)
        Q = np.column_stack([*Q.T, w / np.linalg.norm(w)])
    h = v.astype(float)
    h[0] += np.linalg.norm(v)
    out = [Q, np.eye(len(v)) - 2 * np.outer(h, h) / (h @ h)]
    return out


def one_column_matrices(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        a matrix given to mean or sum has several rows
        max has at least one number to choose from
    """
    part = A[:, 1:]
    w = r[1:]
    tail = S[1:, 1:]
    # Octave passes over NaN
    out = [
        part @ w,
        np.sum(part**2, axis=0),
        np.sum(part),
        np.mean(part, axis=0),
        tail * 2,
        max(part.shape),
        np.column_stack([part, v]),
        part.shape[1],
        np.nanmax(part, axis=1),
    ]
    return out


def tables_of_differences(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        no assignment runs past the end of D
        a matrix given to diag has several rows and columns
    """
    m = len(v)
    D = v[:, None].astype(float)
    for j in range(2, m + 1):
        for i in range(j - 1, m):
            # Octave grows an array to fit
            D = np.pad(D, [(0, 0), (0, max(j - D.shape[1], 0))])
            D[i, j - 1] = (D[i, j - 2] - D[i - 1, j - 2]) / (j - 1)
    history = np.zeros((0, 0))
    for k in range(1, n + 1):
        history = np.vstack([*history, np.array([k, x / k, f(k)])])
    out = [D, np.diag(D).copy(), history, history[-1, 1], history[:, 0]]
    return out


def polynomials_by_hand(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    p = np.array([1])
    total = np.zeros(n + 1)
    for k in range(1, n + 1):
        p = np.convolve(p, np.array([1, -k]))
        total = total + np.concatenate([np.zeros(max(n - k, 0)), p])
    out = [
        p,
        total,
        np.polyval(total, r),
        np.polyder(p),
        np.poly(np.arange(1, n + 1)),
        np.arange(1, n + 1)[:, None].astype(float) ** np.arange(3),
    ]
    return out


def per_element_loops(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        no assignment runs past the end of g or z
    """
    g = np.zeros(np.shape(v))
    h = np.zeros(np.shape(x))
    m, k = 1, len(r)
    z = np.zeros(k)
    for i in range(len(v)):
        for j in range(1):
            g[i] = v[i] ** 2
    for i in range(1):
        for j in range(1):
            h = x + 1
    for i in range(m):
        for j in range(1, k + 1):
            z[j - 1] = r[j - 1] * j
    out = [g @ v, h * A, z @ A.T]
    return out


def early_returns(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> np.ndarray:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = np.array([])
    if x < 2.2:
        out = 0
        return np.array([out])
    for i in range(len(v)):
        if v[i] < 0:
            continue
        out = np.append(out, v[i])
        if len(out) == 2:
            return out
    return out


def counting_things(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        no assignment runs past the end of counts
    """
    counts = np.zeros(26)
    tally = {}
    words = re.split(" +", s.lower())
    longest = ""
    for c in s.lower():
        if c >= "a" and c <= "z":
            counts[ord(c) - ord("a")] += 1
    for i in range(len(words)):
        word = "".join(
            words[i][k]
            for k in np.flatnonzero(
                np.array([letter.isalpha() for letter in words[i]], dtype=bool)
            )
        )
        if word in tally:
            tally[word] += 1
        else:
            tally[word] = 1
        if len(word) > len(longest):
            longest = word
        words[i] = words[i][:0] + words[i][0].upper() + words[i][1:]
    first, rest = "".join(s.split()[:1]), s.lstrip()[len("".join(s.split()[:1])) :]
    out = [
        counts,
        tally,
        longest,
        words,
        first,
        rest,
        s == s[::-1],
        "".join(
            s[k]
            for k in np.flatnonzero(
                (np.array(list(s), dtype=str) >= "a")
                & (np.array(list(s), dtype=str) <= "z")
            )
        ),
        sorted(words),
        s[::2].upper(),
        str(len(words)),
    ]
    return out


def layers_in_a_cell(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    W = [A.T, S[:, [0, 0, 1]][: A.shape[1], : A.shape[1]]]
    a = [np.array([]) for _ in range(3)]
    a[0] = v
    for k in range(2):
        a[k + 1] = np.tanh(W[k] @ a[k])
        W[k] = W[k].astype(float)
        W[k][0, :] = W[k][0, :] - 0.1
    model = {"W": W}
    model["steps"] = np.array([])
    model["steps"] = x
    model["steps"] = np.array([model["steps"]]).copy()  # Octave grows an array to fit
    model["steps"] = np.pad(model["steps"], (0, max(2 - len(model["steps"]), 0)))
    model["steps"][1] = 1
    out = [a[-1], W, model]
    return out


def masks_and_means(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> np.ndarray:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        a matrix given to sum has several rows
    """
    out = np.zeros((3, A.shape[1]))
    hits = np.zeros(3)
    for k in range(1, 4):
        members = np.flatnonzero(labels == k) + 1
        inside = labels == k
        hits[k - 1] = np.sum(inside & (v > 0)) / len(members)
        out[k - 1, :] = (
            np.sum(A[members - 1, :], axis=0) / len(members)
            + inside @ A
            + np.sum(A * inside[:, None], axis=0) * hits[k - 1]
        )
    return out


def long_formats_in_loops(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> str:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        a number that becomes text is finite, and below 1e15
        an array that becomes text is not empty
    """
    out = ""
    for i in range(1, len(v) + 1):
        out = (
            out
            + f"{i:2}: {v[i - 1]:8.3f} {v[i - 1] / 3:g} {f'{v[i - 1] * 111:.{5 + int(np.log10(max(1, abs(v[i - 1] * 111))))}g}'}\n"
        )
    out = out[:-1].rstrip(" ") + "".join(
        f" {value:{('.0f' if value % 1 == 0 else 'g')}}" for value in labels
    ).rstrip(" ")
    return out


def a_size_as_a_bound(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    total = 0
    shape = np.array(A.shape)
    for i in range(1, len(v)):
        total += v[i]
    out = [
        total,
        np.arange(1, A.shape[0] + 1),
        v[1 : shape[0]],
        np.arange(1, 2),
        np.mean(A**2, axis=0),
        math.comb(int(np.floor(x)) + 2, int(x - x) + 1),
    ]
    return out


def a_table_of_names(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        the divisor of mod is not 0, nor a fraction that goes in evenly
    """
    days = ["Mon", "Tue", "Wed"]
    out = [days[n % len(days)], days[-1] + s]
    return out


def one_hot_by_sparse(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    m = len(labels)
    out = [
        scipy.sparse.coo_array(
            (
                np.full(len(np.arange(1, m + 1)), 1),
                (np.arange(1, m + 1) - 1, labels.astype(int) - 1),
            )
        ).toarray(),
        scipy.sparse.coo_array(
            (
                np.full(len(np.arange(1, m + 1)), 1),
                (np.arange(1, m + 1) - 1, labels.astype(int) - 1),
            ),
            (m, 3),
        ).toarray(),
        A,
    ]
    return out


def braces_as_in_c(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    P = np.zeros((0, 0))
    for i in range(1, S.shape[0] + 1):
        if S[i - 1, 0] > 0:
            # Octave grows an array to fit
            P = np.pad(P, [(0, max(i - len(P), 0)), (0, max(i - P.shape[1], 0))])
            P[i - 1, i - 1] = S[i - 1, 0]
        else:
            x = x + i
            # Octave grows an array to fit
            P = np.pad(P, [(0, max(i - len(P), 0)), (0, max(i + 1 - P.shape[1], 0))])
            P[i - 1, i] = x
    out = [P, x]
    return out


def values_in_one_set_only(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        setxor is given no NaN
    """
    values = np.hstack([labels, 7, n, 7])
    values1 = np.array([9, 2, 9, 8])
    either, left, right = (
        np.setxor1d(values, values1),
        np.intersect1d(values, np.setxor1d(values, values1), return_indices=True)[1]
        + 1,
        np.intersect1d(values1, np.setxor1d(values, values1), return_indices=True)[1]
        + 1,
    )
    none = (
        np.intersect1d(labels, np.setxor1d(labels, labels), return_indices=True)[1] + 1
    )
    out = [either, left, right, len(none)]
    return out


def a_repeated_template(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        a template made by repmat has one conversion for each value
        a number that becomes text is finite, and below 1e15
        an array that becomes text is not empty
        num2hex is given no NaN
    """
    template = "<%d>" * len(v)  # noqa: F841
    out = [
        "".join(f"<{value:{('.0f' if value % 1 == 0 else 'g')}}>" for value in v),
        f"{x:.1f}\t{n:g}\n{n:.1f}\t{x:g}\n",
        np.array(-x, dtype=">f8").tobytes().hex(),
    ]
    return out


def deleting_with_empty_text(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    t = s
    t = "".join(t[k] for k in np.delete(np.arange(len(t)), np.s_[1:3]))
    t = "".join(t[k] for k in np.delete(np.arange(len(t)), -1))
    w = v
    w = np.delete(w, 0)
    c = [1, 2, 3]
    c = [c[k] for k in np.delete(np.arange(len(c)), 1)]
    out = [t, w, c]
    return out


def a_cell_as_a_record(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    pair = [s, n]
    if x > 2.2:
        pair = [pair[0][: pair[1]], pair[1] + 1]
    turned = pair[::-1]
    less = pair
    less = [less[k] for k in np.delete(np.arange(len(less)), 0)]
    out = [pair[0] + "!", pair[1] * 2, turned[0] + 1, less[0] + 1]
    return out


def character_matrices(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        char, dec2bin or dec2hex is given several values
        dec2bin or dec2hex is given no negative number
        no text that is stacked into a matrix is empty
        the text given to bin2dec is nothing but digits
        a matrix of characters that is transposed has several columns
    """
    numbers = (labels + n).astype(int)
    bits = [
        format(each, "b").zfill(len(format(np.max(numbers), "b"))) for each in numbers
    ]
    rows = ["one", s]
    table = [each.ljust(max(map(len, rows))) for each in rows]
    rows = [s, s.upper()]
    pair = [each.ljust(max(map(len, rows))) for each in rows]
    numbers = labels.astype(int)
    numbers_2 = (labels * 100).astype(int)
    rows = ["a", s]
    out = [
        bits,
        [
            format(each, "b").zfill(max(len(format(np.max(numbers), "b")), 4))
            for each in numbers
        ],
        [
            format(each, "X").zfill(len(format(np.max(numbers_2), "X")))
            for each in numbers_2
        ],
        np.array([int(each, 2) for each in bits]),
        np.array([list(map(ord, row)) for row in bits]) - ord("0"),
        "".join(
            list(
                map(
                    "".join,
                    zip(*list(map("".join, zip(*bits, strict=True))), strict=True),
                )
            )
        ),
        np.array([len(bits), len(bits[0])]),
        max(len(pair), len(pair[0])),
        bits[1][-1],
        pair[1][1:3],
        table,
        [each.rstrip(" ") for each in table],
        [each.ljust(max(map(len, rows))) for each in rows],
        list(map("".join, zip(*pair, strict=True))),
    ]
    return out


def integer_classes(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        a number that becomes text is finite, and below 1e15
    """
    # Octave rounds, and stops at the limits
    pixels = np.uint8(
        np.clip(
            np.nan_to_num(np.trunc(A * 60 + 0.5 + np.copysign(0.5, A * 60 + 0.5))),
            0,
            255,
        )
    )
    # Octave rounds, and stops at the limits
    k = np.int32(
        np.clip(
            np.nan_to_num(np.trunc(x + np.copysign(0.5, x))), -2147483648, 2147483647
        )
    )
    # Octave rounds, and stops at the limits
    out = [
        pixels,
        np.uint8(np.clip(np.nan_to_num(pixels.astype(float) + 100), 0, 255)),
        np.uint8(
            np.clip(
                np.nan_to_num(
                    np.trunc(
                        0.5 * pixels.astype(float)
                        + np.copysign(0.5, 0.5 * pixels.astype(float))
                    )
                ),
                0,
                255,
            )
        ),
        pixels.astype(float) > 90,
        pixels.astype(float) / 7,
        np.int32(
            np.clip(
                np.nan_to_num(
                    np.trunc(np.float64(k) / 2 + np.copysign(0.5, np.float64(k) / 2))
                ),
                -2147483648,
                2147483647,
            )
        ),
        np.int32(
            np.clip(
                np.nan_to_num(
                    np.trunc(
                        -2.5 * np.float64(k) + np.copysign(0.5, -2.5 * np.float64(k))
                    )
                ),
                -2147483648,
                2147483647,
            )
        ),
        np.int8(
            np.clip(
                np.nan_to_num(np.trunc(-r * 100 + np.copysign(0.5, -r * 100))),
                -128,
                127,
            )
        ),
        np.uint16(np.clip(n, 0, 65535)),
        f"{np.float64(k):.0f}",
        np.uint8(
            np.clip(np.nan_to_num(np.trunc(np.nan + np.copysign(0.5, np.nan))), 0, 255)
        ),
    ]
    return out


def coefficients_of_gcd(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> np.ndarray:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    # Euclid's algorithm, with the coefficients
    upper, lower = np.array([[6 * n, 1, 0], [29, 0, 1]]) * np.where(
        [[6 * n < 0], [29 < 0]], -1, 1  # noqa: PLR0133
    )
    while lower[0]:
        upper, lower = lower, upper - upper[0] // lower[0] * lower
    g, a, b = upper[0], upper[1], upper[2]
    # Euclid's algorithm, with the coefficients
    upper, lower = np.array([[-12, 1, 0], [2 * n, 0, 1]]) * np.where(
        [[-12 < 0], [2 * n < 0]], -1, 1
    )
    while lower[0]:
        upper, lower = lower, upper - upper[0] // lower[0] * lower
    h, c, d = upper[0], upper[1], upper[2]
    # Euclid's algorithm, with the coefficients
    upper, lower = np.array([[n, 1, 0], [0, 0, 1]]) * np.where(
        [[n < 0], [0 < 0]], -1, 1  # noqa: PLR0133
    )
    while lower[0]:
        upper, lower = lower, upper - upper[0] // lower[0] * lower
    k, e = upper[0], upper[1]
    # Euclid's algorithm, with the coefficients
    upper, lower = np.array([[n, 1, 0], [-n, 0, 1]]) * np.where(
        [[n < 0], [-n < 0]], -1, 1
    )
    while lower[0]:
        upper, lower = lower, upper - upper[0] // lower[0] * lower
    p, q = upper[1], upper[2]
    out = np.array([g, a, b, h, c, d, k, e, p, q])
    return out


def appending_one_position_or_none(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        what is appended to across is one element or none
        what is appended to down is one element or none
    """
    names = ["fig", "pear", "plum"]
    across = np.array([], dtype=int)
    down = np.array([], dtype=int)
    for word in [[each] for each in ["plum", "kiwi", "fig"]]:
        across = np.concatenate([across, np.flatnonzero(np.isin(names, [word[0]])) + 1])
        down = np.concatenate(
            [
                down,
                np.flatnonzero(
                    np.array([name == word[0] for name in names], dtype=bool)
                )
                + 1,
            ]
        )
    out = [
        across,
        down,
        np.array(
            [
                np.flatnonzero(np.array(list("abc"), dtype=str) == c).item()
                for c in ["c", "a"]
            ]
        ),
    ]
    return out


def characters_assigned_into_nothing(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    codes = np.array([], dtype=int)
    word = ""
    letters = ""
    for i in range(n):
        # Octave grows an array to fit
        codes = np.pad(codes, (0, max(i + 1 - len(codes), 0)))
        codes[i] = ord(s[i])
        letters = letters[:i] + s[i] + letters[i + 1 :]
        word = word + s[i]
    out = [
        codes,
        "".join(chr(int(number)) for number in codes),
        letters,
        word,
        "".join(np.roll(list(s), n)),
    ]
    return out


def all_the_items_of_a_cell(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        a number that becomes text is finite, and below 1e15
        mat2str is given several values
    """
    columns = [v, 2 * v]
    lines = list(A.copy())
    out = [
        np.column_stack(columns),
        np.hstack(columns),
        np.vstack(lines),
        np.hstack(lines),
        np.array([np.sum(each) for each in lines]),
        "[" + ";".join(" ".join(f"{value:.15g}" for value in row) for row in S) + "]",
    ]
    return out


def maps(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    counts = {}
    same = counts
    names = dict(zip(np.array([2, 1]), ["two", "one"], strict=True))
    for letter in s:
        if letter in counts:
            counts[letter] = counts[letter] + 1
        else:
            same[letter] = 1
    counts.pop(" ")
    squares = {}
    squares[n] = x**2
    squares[-1] = 1
    # a Map keeps its keys sorted
    out = [
        sorted(counts),
        [counts[key] for key in sorted(counts)],
        np.float64(len(counts)),
        len(same),
        "o" in counts,
        names[1],
        sorted(squares),
        squares[n],
    ]
    return out


def moved_characters_stay_text(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
    """
    out = [
        "".join(map(chr, np.repeat(np.array(list(map(ord, s)), dtype=int), 2))),
        "".join(
            map(chr, np.array(list(map(ord, s[:4])), dtype=int).reshape(4, order="F"))
        ),
        "".join(map(chr, np.array(list(map(ord, s)), dtype=int))),
        "".join(
            map(
                chr,
                np.intersect1d(
                    np.array(list(map(ord, s)), dtype=int),
                    np.array(list(map(ord, "aeo")), dtype=int),
                ),
            )
        ),
        "".join(
            map(
                chr,
                np.setdiff1d(
                    np.array(list(map(ord, s)), dtype=int),
                    np.array(list(map(ord, "aeo")), dtype=int),
                ),
            )
        ),
        "".join(
            map(
                chr,
                np.union1d(
                    np.array(list(map(ord, s)), dtype=int),
                    np.array(list(map(ord, "aeo")), dtype=int),
                ),
            )
        ),
        "".join(map(chr, np.sort(np.array(list(map(ord, s)), dtype=int))[::-1])),
        chr(np.where(x > 2, ord("a"), ord("b"))),
        np.isin(
            np.array(list(map(ord, s)), dtype=int),
            np.array(list(map(ord, "aeo")), dtype=int),
        ),
    ]
    return out


def groups(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        max or min has at least one number to choose from
    """
    # Octave passes over NaN
    out = [
        np.pad(
            np.bincount(labels.astype(int) - 1, weights=v),
            (0, 5 - np.max(labels.astype(int))),
        ),
        np.pad(
            np.bincount(labels.astype(int) - 1), (0, n + 1 - np.max(labels.astype(int)))
        ),
        np.array(
            [
                np.mean(v[labels.astype(int) == label])
                if label in labels.astype(int)
                else 0
                for label in range(1, np.max(labels.astype(int)) + 1)
            ]
        ),
        np.array(
            [
                np.nanmax(v[labels.astype(int) == label])
                - np.nanmin(v[labels.astype(int) == label])
                + x
                if label in labels.astype(int)
                else 0
                for label in range(1, 4 + 1)
            ]
        ),
    ]
    return out


def other_names_and_forms(
    A: np.ndarray,
    S: np.ndarray,
    v: np.ndarray,
    r: np.ndarray,
    labels: np.ndarray,
    x: float,
    n: int,
    s: str,
    f: Callable,
) -> list:
    """Translated from every.m.

    Assumes:
        A, S: a float matrix (2-D)
        v, labels: a float column (1-D)
        r: a float row (1-D)
        x: a number
        n: a whole number
        s: text
        f: a function
        a sparse matrix meets no NaN or Inf, which its zeros would pass over
        no matrix that is solved or inverted is singular
        log is given no negative number
        sortrows is given no NaN
    """
    # a full array stands in for the sparse one
    Y = scipy.sparse.coo_array(
        (
            np.full(len(np.arange(1, len(labels) + 1)), 1),
            (np.arange(1, len(labels) + 1) - 1, labels.astype(int) - 1),
        )
    ).toarray()
    found, at = (
        "b" in ["a", "b", "c"],
        len(["a", "b", "c"]) - ["a", "b", "c"][::-1].index("b")
        if "b" in ["a", "b", "c"]
        else 0,
    )
    # like \, this also solves what is not square
    out = [
        Y.T @ A,
        np.linalg.inv(S),
        np.linalg.lstsq(A, v)[0],
        np.log(x),
        found,
        at,
        np.column_stack([labels, v])[
            np.lexsort(
                (
                    np.sign(np.array([1, -2]))
                    * np.column_stack([labels, v])[:, np.abs(np.array([1, -2])) - 1]
                ).T[::-1]
            )
        ],
        np.flatnonzero([name.rstrip(" ") == "b".rstrip(" ") for name in ["b", "bc"]])
        + 1,
    ]
    return out
