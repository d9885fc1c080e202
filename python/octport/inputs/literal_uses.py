"""The constraints that follow from literal subscripts, and from tests of equality with literals.

In `p = [kind, thickness]`, the element `p(1)` selects a branch. So may `numel(v) == 6`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from octport.inputs.constraints import Constraint, Origin, bind_rule
from octport.inputs.rules import KNOWN_OPTION, RULES
from octport.inputs.source_facts import SourceFacts, get_variable_name
from octport.inputs.spec import InputSpec, SizeGroup
from octport.inputs.subjects import Dimension, Subject
from octport.syntax import nodes, walk_tree


def iter_element_constraints(
    spec: InputSpec, vector: Subject, facts: SourceFacts
) -> Iterator[Constraint]:
    """Yield the constraints on the elements of `vector` that are counts or options."""
    for subject in spec.discrete_elements:
        if subject.leaf_index != vector.leaf_index or subject.element is None:
            continue
        value = np.asarray(subject.get_value(spec.leaves)).item()
        literal = nodes.Number(subject.element + 1)
        element = nodes.Index(nodes.Name(get_variable_name(vector.name)), (literal,))
        options = facts.list_equal_numbers([element])
        if value in options and len(options) > 1:
            yield _bind_options(subject, options)
        for words in ("integer-valued", "non-negative", "positive"):
            if (constraint := bind_rule(RULES[words], subject, Origin.STRUCTURAL)).predicate(
                spec.leaves
            ):
                yield constraint


def constrain_selecting_sizes(spec: InputSpec, facts: SourceFacts) -> InputSpec:
    """Limit each size to the literals that it is compared with, if all subscripts are literal."""
    for dimension, size in spec.sizes.items():
        name = get_variable_name(spec.leaf_subjects[dimension.leaf_index].name)
        if dimension.axis is None or not _has_only_literal_subscripts(name, facts):
            continue
        numbers = facts.list_equal_numbers(_list_size_queries(name, dimension.axis))
        options = sorted({size, *(number for number in numbers if number > 1)})
        if len(options) > 1:
            constraint = _bind_options(spec.get_size_subject(dimension), options)
            spec = replace(
                spec,
                constraints=[*spec.constraints, constraint],
                size_groups=[*spec.size_groups, *_list_missing_groups(spec, dimension)],
            )
    return spec


def _list_missing_groups(spec: InputSpec, dimension: Dimension) -> list[SizeGroup]:
    """Return a group for `dimension` if it has none, as Octave rejected the adjacent sizes."""
    size = spec.sizes[dimension]
    tied = tuple(each for each in spec.sizes if spec.sizes[each] == size)
    fixed = tuple(each for each in tied if not spec.find_group(each))
    return [SizeGroup(fixed, size)] if dimension in fixed else []


def _list_size_queries(name: str, axis: int) -> list[nodes.Node]:
    variable = nodes.Name(name)
    functions = ("numel", "length", ("rows", "columns")[min(axis, 1)])
    return [
        nodes.Index(nodes.Name("size"), (variable, nodes.Number(axis + 1))),
        *(nodes.Index(nodes.Name(function), (variable,)) for function in functions),
    ]


def _has_only_literal_subscripts(name: str, facts: SourceFacts) -> bool:
    subscripts = facts.list_subscripts(name)
    parts = (part for subscript in subscripts for part in walk_tree(subscript))
    literal_types = (nodes.Number, nodes.Range, nodes.Matrix)
    return bool(subscripts) and all(isinstance(part, literal_types) for part in parts)


def _bind_options(subject: Subject, options: Sequence[float]) -> Constraint:
    rule = replace(
        KNOWN_OPTION,
        predicate=lambda value: np.isin(value, options).all(),
        repair=lambda value, rng: np.full(value.shape, float(rng.choice(options))),
        violate=lambda value, _: np.full(value.shape, max(options) + 1.0),
        accepts=RULES["positive"].accepts,
    )
    return bind_rule(rule, subject, Origin.SPECIAL)
