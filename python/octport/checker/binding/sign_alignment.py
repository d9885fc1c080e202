"""Undo the arbitrary signs and phases that a port chose for its singular and eigenvectors."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from octport.checker.originals.sign_ambiguity import (
    get_phase_exponents,
    get_sign_groups,
    has_vector_masks,
)
from octport.execution.calls import Sample
from octport.execution.values import Array


def align_signs(results: Mapping[int, Any], sample: Sample) -> dict[int, Array]:
    """Return those `results`, by output position, that change when they are aligned with Octave."""
    groups_by_position = {
        position: groups
        for position, groups in get_sign_groups(sample).items()
        if isinstance(result := results.get(position), np.ndarray) and result.shape == groups.shape
    }
    exponents = get_phase_exponents(sample)
    inner_products: dict[int, complex] = {}
    for position, groups in groups_by_position.items():
        expected = np.asarray(sample.outcome.outputs[position])
        products = np.nan_to_num(np.conj(expected) * results[position])
        products = np.where(exponents.get(position, 0) < 0, np.conj(products), products)
        numbers, inverse = np.unique(groups.ravel(), return_inverse=True)
        sums = np.zeros(len(numbers), complex)
        np.add.at(sums, inverse, products.ravel())
        for group, total in zip(numbers.tolist(), sums.tolist(), strict=True):
            inner_products[group] = inner_products.get(group, 0) + total
    signs, phases = _solve_factors(inner_products, are_masks=has_vector_masks(sample))
    aligned = {}
    for position, groups in groups_by_position.items():
        factors = _look_up_factors(signs, groups)
        if (exponent := exponents.get(position)) is not None:
            rotations = _look_up_factors(signs | phases, groups) ** -exponent
            factors = np.where(exponent == 0, factors, rotations)
        if not np.allclose(factors, 1, rtol=0, atol=1e-13):
            aligned[position] = factors * results[position]
    return aligned


def _solve_factors(
    inner_products: Mapping[int, complex], *, are_masks: bool
) -> tuple[dict[int, complex], dict[int, complex]]:
    """Return the sign of each group, and the phase of each group that is independent of the others.

    If the groups `are_masks` of vectors, a group's sign is the product of its vectors' signs. That
    is a linear system over GF(2), in which the groups with the largest magnitudes are the pivots.
    """
    signs: dict[int, complex] = {0: 1}
    phases: dict[int, complex] = {}
    pivots: list[tuple[int, complex]] = []
    for group in sorted(inner_products.keys() - {0}, key=lambda each: -abs(inner_products[each])):
        residual, implied_sign = group, complex(1)
        for mask, sign in pivots if are_masks else ():
            if residual ^ mask < residual:
                residual, implied_sign = residual ^ mask, implied_sign * sign
        signs[group] = implied_sign.real
        if residual and (product := inner_products[group]):
            signs[group] = -1 if product.real < 0 else 1
            phases[group] = product / abs(product)
            pivots.append((residual, signs[group] * implied_sign))
    return signs, phases


def _look_up_factors(factors: Mapping[int, complex], groups: Array) -> Array:
    numbers, inverse = np.unique(groups, return_inverse=True)
    return np.array([factors[number] for number in numbers.tolist()])[inverse]
