"""The table of the properties that are inferred from an example, declared, kept and dropped.

A weaker property precedes one that implies it, since a sample is tagged with the first it lacks.
"""

import re

import numpy as np

from octport.execution.values import is_integral
from octport.inputs import array_properties as arrays
from octport.inputs import handle_properties as handles
from octport.inputs.constraints import ConstraintRule, Origin
from octport.inputs.subjects import resize_axis

MAX_SHORT_SIZE = 31
_LARGE_MAGNITUDE = 1024  # exp overflows at 710


def make_multiple_rule(words: str, divisor: int, remainder: int = 0) -> ConstraintRule:
    return ConstraintRule(
        words,
        Origin.DECLARED,
        lambda a: (a % divisor == remainder).all(),
        lambda a, _: a + (remainder - a) % divisor,
        lambda a, _: a + 1,
    )


def _make_band_rule(words: str, lowest: float, highest: float, min_size: int) -> ConstraintRule:
    """Return the rule that a square matrix is 0 outside a range of diagonals."""

    def is_outside(a: np.ndarray) -> np.ndarray:
        return (arrays.get_offsets(a) < lowest) | (arrays.get_offsets(a) > highest)

    return ConstraintRule(
        words,
        Origin.COINCIDENTAL,
        lambda a: not a[is_outside(a)].any(),
        lambda a, _: np.where(is_outside(a), 0, a),
        lambda a, _: arrays.change_elements(a, is_outside(a)),
        accepts=arrays.is_real_matrix,
        is_evident=lambda a: arrays.is_square(a) and len(a) >= min_size and a.any(),
    )


def _make_stochastic_rule(words: str, axis: int) -> ConstraintRule:
    return ConstraintRule(
        words,
        Origin.STRUCTURAL,
        lambda a: a.min() >= 0 and arrays.is_close(a.sum(axis), 1),
        lambda a, _: arrays.make_stochastic(a, axis),
        is_evident=lambda a: a.size > 2 and a.shape[axis] > 1 and not is_integral(a),
    )


def _is_array(value: object) -> bool:
    return isinstance(value, np.ndarray)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value)


def _is_varied(array: np.ndarray) -> bool:
    """Return whether `array` is not a block of zeros, which shows no property of its values."""
    return array.size == 1 or bool(array.any())


# fmt: off
GIVEN = ConstraintRule(
    "given", Origin.DECLARED, lambda value: value is not None, violate=lambda *_: None,
    accepts=lambda _: True,
)
# The functions are filled in from the literals that the original compares the value with.
KNOWN_OPTION = ConstraintRule("a known option", Origin.DECLARED, bool, accepts=_is_text)

# `rank_variations` drops these two, and the search does not.
SCALAR = ConstraintRule(
    "a scalar", Origin.SPECIAL, lambda a: a.size == 1, accepts=_is_array, synonyms="scalars",
    opposites="(scalar or (an? )?)?(vector|array)( or (a )?scalar)?",
)
VECTOR = ConstraintRule(
    "a vector", Origin.SPECIAL, lambda a: a.ndim == 2 and min(a.shape) <= 1,
    violate=lambda a, _: np.concatenate([a, np.roll(a, 1)], int(np.argmin(a.shape))),
    accepts=_is_array, is_evident=lambda a: a.size > 1, synonyms="vectors",
    opposites="(vector or (a )?)?matrix( or (a )?vector)?",
)
RANK_WORDS = (SCALAR.words, VECTOR.words)

SHAPE_RULES = (
    ConstraintRule(
        "non-empty", Origin.SPECIAL, np.size,
        violate=lambda a, _: resize_axis(a, 0 if len(a) > 1 else 1, 0),
        accepts=_is_array, is_evident=lambda a: a.size > 1,
        synonyms="not empty", opposites="empty", is_default=True,
    ),
    ConstraintRule(
        "short", Origin.SPECIAL, lambda a: max(a.shape) <= MAX_SHORT_SIZE,
        lambda a, _: a[(slice(MAX_SHORT_SIZE),) * a.ndim],
        lambda a, _: resize_axis(a, int(np.argmax(a.shape)), 4 * MAX_SHORT_SIZE),
        accepts=_is_array, is_evident=lambda a: a.size > 1, opposites="long", is_default=True,
    ),
    SCALAR,
    VECTOR,
    ConstraintRule(
        "square", Origin.COINCIDENTAL, arrays.is_square,
        lambda a, rng: arrays.set_aspect(a, 0, rng),
        lambda a, rng: arrays.set_aspect(a, int(rng.choice([-1, 1, 2])), rng),
        accepts=_is_array, is_evident=lambda a: len(a) > 1, opposites="rectangular|any shape",
    ),
    ConstraintRule(
        "tall", Origin.COINCIDENTAL, lambda a: len(a) >= a.shape[1],
        lambda a, rng: arrays.set_aspect(a, 1, rng), lambda a, rng: arrays.set_aspect(a, -1, rng),
        accepts=arrays.is_matrix, is_evident=lambda a: not arrays.is_square(a),
        opposites="wide|any shape|rows or columns",
    ),
    ConstraintRule(
        "wide", Origin.COINCIDENTAL, lambda a: len(a) <= a.shape[1],
        lambda a, rng: arrays.set_aspect(a, -1, rng), lambda a, rng: arrays.set_aspect(a, 1, rng),
        accepts=arrays.is_matrix, is_evident=lambda a: not arrays.is_square(a),
        opposites="tall|any shape|rows or columns",
    ),
)

_ELEMENT_RULES = (
    ConstraintRule(
        "real", Origin.STRUCTURAL, np.isrealobj, violate=lambda a, _: a + 0.5j * np.roll(a, 1),
        accepts=_is_array, opposites="(real or )?complex", is_default=True,
    ),
    ConstraintRule(
        "free of NaN", Origin.SPECIAL, lambda a: not np.isnan(a).any(),
        violate=lambda a, rng: np.where(arrays.select_one(a, rng), np.nan, a),
        accepts=arrays.is_real, synonyms="finite|not nan", opposites="nan", is_default=True,
    ),
    ConstraintRule(
        "all ones", Origin.DECLARED, lambda a: (a == 1).all(), lambda a, _: np.ones(a.shape),
    ),
    ConstraintRule(
        "non-negative", Origin.COINCIDENTAL, lambda a: not (a < 0).any(), lambda a, _: np.abs(a),
        arrays.negate_some, accepts=arrays.is_real, is_evident=_is_varied,
        synonyms="nonnegative|never negative|not negative", opposites="negative|signed",
    ),
    ConstraintRule(
        "negative", Origin.COINCIDENTAL, lambda a: not (a >= 0).any(),
        lambda a, rng: -np.abs(arrays.make_nonzero(a, rng)), arrays.negate_some,
        accepts=arrays.is_real, is_evident=lambda a: (a < 0).any(), opposites="positive|signed",
    ),
    ConstraintRule(
        "positive", Origin.SPECIAL, lambda a: not (a <= 0).any(),
        lambda a, rng: np.abs(arrays.make_nonzero(a, rng)),
        lambda a, rng: np.where(arrays.select_one(a, rng), 0, a),
        accepts=arrays.is_real, opposites="negative|signed|zero",
    ),
    ConstraintRule(
        "non-zero", Origin.DECLARED, np.all, arrays.make_nonzero, synonyms="nonzero|not zero",
    ),
    ConstraintRule(
        "in [0, 1]", Origin.COINCIDENTAL, lambda a: a.min() >= 0 and a.max() <= 1,
        lambda a, _: np.abs(a) if np.abs(a).max() <= 1 else arrays.scale_to(np.abs(a), 1),
        lambda a, rng: arrays.scale_to(arrays.make_nonzero(a, rng), 4),
        is_evident=lambda a: a.max() >= 0.01 and not is_integral(a),
        synonyms="probabilit(y|ies)", opposites="greater than 1",
    ),
    ConstraintRule(
        "moderate", Origin.SPECIAL, lambda a: np.abs(a).max() < _LARGE_MAGNITUDE,
        lambda a, _: arrays.scale_to(a, _LARGE_MAGNITUDE),
        lambda a, _: a + 2 * _LARGE_MAGNITUDE,
        is_evident=lambda a: np.abs(a).max() < _LARGE_MAGNITUDE / 2,
        opposites="large", is_default=True,
    ),
    ConstraintRule(
        "integer-valued", Origin.COINCIDENTAL, lambda a: not (a > np.floor(a)).any(),
        lambda a, _: np.round(a), arrays.add_fractions,
        accepts=arrays.is_real, is_evident=_is_varied,
        synonyms="integers?|integral|whole", opposites="fraction(s|al)?",
    ),
    ConstraintRule(
        "zero", Origin.COINCIDENTAL, lambda a: not a.any(), lambda a, _: 0 * a,
        lambda a, rng: a + arrays.select_some(a, rng),
        is_evident=lambda a: a.size == 1, opposites="non-?zero",
    ),
    ConstraintRule(
        "binary", Origin.STRUCTURAL, lambda a: ((a == 0) | (a == 1)).all(), lambda a, _: a > 0,
        is_evident=arrays.is_label_array, synonyms="0 or 1|logical",
    ),
    ConstraintRule(
        "-1 or 1", Origin.STRUCTURAL, lambda a: (np.abs(a) == 1).all(),
        lambda a, _: np.copysign(1, a), is_evident=lambda a: a.size > 2 and np.ptp(a),
    ),
    make_multiple_rule("even", 2),
    make_multiple_rule("odd", 2, remainder=1),
    ConstraintRule(
        "a power of 2", Origin.DECLARED, lambda a: (np.frexp(a)[0] == 0.5).all(),
        lambda a, _: 2 ** np.ceil(np.log2(np.maximum(a, 1))), synonyms="power of two",
    ),
)

_VECTOR_RULES = (
    ConstraintRule(
        "a permutation", Origin.STRUCTURAL, arrays.is_permutation,
        lambda a, rng: rng.permutation(a.size).reshape(a.shape) + 1.0,
        accepts=arrays.is_real_vector, is_evident=lambda _: False,
    ),
    ConstraintRule(
        "sorted", Origin.COINCIDENTAL, lambda a: (arrays.get_steps(a) >= 0).all(),
        lambda a, _: arrays.sort_vector(a, 1), arrays.shuffle_vector,
        accepts=arrays.is_real_vector, is_evident=np.ptp,
        synonyms="(sorted )?(in )?(ascending|increasing|rising|non-?decreasing)( order)?|in order",
        opposites="unsorted|in any order",
    ),
    ConstraintRule(
        "descending", Origin.COINCIDENTAL, lambda a: (arrays.get_steps(a) <= 0).all(),
        lambda a, _: arrays.sort_vector(a, -1), arrays.shuffle_vector,
        accepts=arrays.is_real_vector, is_evident=lambda a: a.size > 3 and np.ptp(a),
        synonyms="(sorted )?(in )?(descending|decreasing)( order)?",
        opposites="unsorted|in any order",
    ),
    ConstraintRule(
        "distinct", Origin.SPECIAL, lambda a: np.unique(a).size == a.size, arrays.separate_ties,
        lambda a, rng: np.where(arrays.select_one(a, rng), np.roll(a, 1), a),
        accepts=arrays.is_real_vector,
        is_evident=lambda a: a.size > 2 and not np.ptp(np.sign(arrays.get_steps(a))),
        synonyms="unique", opposites="repeated",
    ),
    ConstraintRule(
        "evenly spaced", Origin.COINCIDENTAL,
        lambda a: arrays.is_close(arrays.get_steps(a), a.flat[1] - a.flat[0]), arrays.space_evenly,
        lambda a, _: np.where(a == a.max(), a + np.ptp(a), a),
        accepts=arrays.is_real_vector, is_evident=lambda a: a.size > 2 and np.ptp(a),
        synonyms="(equally|uniformly) spaced|equidistant|(uniform |regular )?grid",
        opposites="unevenly spaced|irregular",
    ),
    ConstraintRule(
        "non-constant", Origin.SPECIAL, np.ptp, violate=lambda a, _: 0 * a + a.flat[0],
        is_evident=lambda a: a.size > 1, opposites="constant", is_default=True,
    ),
    ConstraintRule(
        "a unit vector", Origin.STRUCTURAL, lambda a: arrays.is_close(np.linalg.norm(a), 1),
        lambda a, _: a / (np.linalg.norm(a) or 1),
        accepts=arrays.is_real_vector, is_evident=lambda a: not is_integral(a),
    ),
)

_MATRIX_RULES = (
    ConstraintRule(
        "symmetric", Origin.COINCIDENTAL, arrays.is_symmetric, arrays.make_symmetric,
        lambda a, _: arrays.change_elements(a, (arrays.get_offsets(a) < 0) & (a != 0)),
        accepts=arrays.is_matrix, is_evident=lambda a: np.triu(a, 1).any(),
        synonyms="hermitian|covariance|undirected", opposites="asymmetric|directed",
    ),
    _make_band_rule("upper triangular", 0, np.inf, min_size=2),
    _make_band_rule("lower triangular", -np.inf, 0, min_size=2),
    _make_band_rule("tridiagonal", -1, 1, min_size=4),
    ConstraintRule(
        "zero on the diagonal", Origin.STRUCTURAL, lambda a: not np.diag(a).any(),
        lambda a, _: a * (arrays.get_offsets(a) != 0),
        accepts=arrays.is_real_square, is_evident=np.any,
    ),
    ConstraintRule(
        "one on the diagonal", Origin.COINCIDENTAL, lambda a: (np.diag(a) == 1).all(),
        lambda a, _: np.where(arrays.get_offsets(a), a, 1), lambda a, _: a + np.eye(len(a)),
        accepts=arrays.is_real_square,
    ),
    ConstraintRule(
        "positive definite", Origin.COINCIDENTAL, lambda a: np.linalg.eigvalsh(a + a.T)[0] > 0,
        arrays.make_positive_definite, lambda a, _: np.roll(a[::-1], 1, 0) + a[::-1].T,
        accepts=arrays.is_real_square, is_evident=arrays.is_symmetric, opposites="indefinite",
    ),
    ConstraintRule(
        "diagonally dominant", Origin.COINCIDENTAL, arrays.is_diagonally_dominant,
        arrays.make_diagonally_dominant, lambda a, _: np.roll(a, 1, axis=0),
        accepts=arrays.is_real_square, is_evident=lambda a: len(a) > 2 and a.any(),
    ),
    ConstraintRule(
        "one-hot", Origin.STRUCTURAL, lambda a: ((a != 0).sum(1) == 1).all() and (a == a**2).all(),
        lambda a, rng: np.eye(a.shape[1])[rng.permutation(len(a)) % a.shape[1]],
        accepts=arrays.is_real_matrix, is_evident=arrays.is_label_array,
    ),
    ConstraintRule(
        "an edge list", Origin.STRUCTURAL, arrays.is_edge_list, arrays.make_edge_list,
        accepts=arrays.is_real_matrix, is_evident=lambda _: False,
    ),
    ConstraintRule(
        "a list of intervals", Origin.COINCIDENTAL, lambda a: np.less(*np.hsplit(a, 2)).all(),
        arrays.sort_interval_ends, lambda a, _: np.roll(a, a.shape[1] // 2, axis=1),
        accepts=lambda a: arrays.is_real(a) and a.ndim == 2 and a.shape[1] in (2, 4),
        is_evident=lambda a: len(a) > 2 and np.ptp(a[:, 0]),
        synonyms="(list of )?(intervals?|box(es)?)",
    ),
    ConstraintRule(
        "orthonormal", Origin.STRUCTURAL, lambda a: arrays.is_close(a.T @ a, np.eye(a.shape[1])),
        arrays.make_orthonormal, accepts=arrays.is_real_matrix,
        is_evident=lambda a: len(a) >= a.shape[1] and (
            not is_integral(a) or (a.min() < 0 and not arrays.is_diagonal(a))
        ),
        synonyms="orthogonal|rotation",
    ),
    ConstraintRule(
        "affine", Origin.COINCIDENTAL, arrays.is_affine, arrays.make_affine,
        lambda a, _: np.vstack([a[:-1], a[-1] + 1]), accepts=arrays.is_real_matrix,
        is_evident=lambda a: len(a) in (3, 4) and np.tril(a, -1).any(), opposites="projective",
    ),
    ConstraintRule(
        "a rigid transform", Origin.STRUCTURAL, arrays.is_rigid_transform,
        arrays.make_rigid_transform, accepts=arrays.is_real_matrix,
        is_evident=lambda a: len(a) in (3, 4) and not arrays.is_diagonal(a),
        synonyms="homogeneous transform(ation)?",
    ),
    _make_stochastic_rule("row-stochastic", axis=1),
    _make_stochastic_rule("column-stochastic", axis=0),
    ConstraintRule(
        "centered", Origin.STRUCTURAL, lambda a: arrays.is_close(a, a - a.mean(0)),
        lambda a, _: a - a.mean(0), is_evident=lambda a: len(a) > 3 and not is_integral(a),
        synonyms="centred",
    ),
    ConstraintRule(
        "full rank", Origin.SPECIAL, lambda a: np.linalg.matrix_rank(a) == min(a.shape),
        violate=lambda a, _: np.tile(a[:1], (len(a), 1)), accepts=arrays.is_real_matrix,
        is_evident=lambda a: a.size < 10_000 and np.unique(a).size > 2,
        synonyms="non-?singular|invertible", opposites="singular", is_default=True,
    ),
)

TEXT_RULES = (
    ConstraintRule(
        "lower case", Origin.SPECIAL, lambda text: text == text.lower(),
        lambda text, _: text.lower(), lambda text, _: text.upper(),
        accepts=_is_text, is_evident=str.islower, synonyms="lowercase", opposites="upper ?case",
    ),
    ConstraintRule(
        "upper case", Origin.SPECIAL, lambda text: text == text.upper(),
        lambda text, _: text.upper(), lambda text, _: text.lower(),
        accepts=_is_text, is_evident=str.isupper, synonyms="uppercase", opposites="lower ?case",
    ),
    ConstraintRule(
        "unpunctuated", Origin.SPECIAL, lambda text: not re.search(r"[^\w\s]|_", text),
        violate=lambda text, _: text.replace(" ", ", ", 1) + "!",
        accepts=_is_text, opposites="punctuated", is_default=True,
    ),
    ConstraintRule(
        "trimmed", Origin.SPECIAL, lambda text: text == text.strip(),
        violate=lambda text, _: f" {text} ", accepts=_is_text, opposites="padded", is_default=True,
    ),
    ConstraintRule(
        "single-spaced", Origin.SPECIAL, lambda text: "  " not in text,
        violate=lambda text, _: text.replace(" ", "  ", 1), accepts=_is_text, is_default=True,
    ),
    ConstraintRule(
        "free of digits", Origin.SPECIAL, lambda text: not any(map(str.isdigit, text)),
        violate=lambda text, _: f"{text[0]}7{text[1:]}", accepts=_is_text, is_default=True,
    ),
    ConstraintRule(
        "free of tabs", Origin.SPECIAL, lambda text: "\t" not in text,
        violate=lambda text, _: f"{text[0]}\t{text[1:]}", accepts=_is_text, is_default=True,
    ),
)

_HANDLE_RULES = (
    ConstraintRule(
        "linear", Origin.COINCIDENTAL, handles.is_linear,
        violate=lambda handle, _: handles.add_sine_term(handle, of_first_parameter=False),
        accepts=handles.is_anonymous_function, opposites="non-?linear",
    ),
    ConstraintRule(
        "autonomous", Origin.COINCIDENTAL, handles.is_autonomous,
        violate=lambda handle, _: handles.add_sine_term(handle, of_first_parameter=True),
        accepts=handles.is_anonymous_function, opposites="time-dependent",
    ),
)
# fmt: on

RULES = {
    rule.words: rule
    for rule in (
        GIVEN,
        KNOWN_OPTION,
        *SHAPE_RULES,
        *_ELEMENT_RULES,
        *_VECTOR_RULES,
        *_MATRIX_RULES,
        *TEXT_RULES,
        *_HANDLE_RULES,
    )
}
