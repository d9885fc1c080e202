"""Building the `InputSpec` of an example from its values, the original and the declarations."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from octport.execution.calls import Call, Sample
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Array, is_integral, is_vector
from octport.inputs import array_properties as arrays
from octport.inputs.budget import BUDGETS, CallBudget, select_budget
from octport.inputs.constraints import (
    Constraint,
    ConstraintRule,
    Origin,
    bind_comparison,
    bind_mask,
    bind_rule,
)
from octport.inputs.declared_constraints import apply_declarations
from octport.inputs.literal_uses import constrain_selecting_sizes, iter_element_constraints
from octport.inputs.probing import Prober, draw_leaves
from octport.inputs.rules import GIVEN, KNOWN_OPTION, RULES, SHAPE_RULES
from octport.inputs.source_facts import SourceFacts, get_variable_name
from octport.inputs.spec import MAX_ELEMENT_COUNT, InputSpec
from octport.inputs.subjects import Dimension, Leaf, Subject

# The origins that differ from a rule's own, for counts, labels and indices.
_DISCRETE_ORIGINS = {
    "integer-valued": Origin.STRUCTURAL,
    "non-negative": Origin.SPECIAL,
    "negative": Origin.SPECIAL,
    "a permutation": Origin.STRUCTURAL,
    "zero": Origin.COINCIDENTAL,
}
_LOWER_BOUNDS = ("non-negative", "positive")
# The properties that one column may have, and the rows that it takes to show each.
_MIN_ROWS_BY_COLUMN_RULE = {
    "integer-valued": 2,
    "zero": 3,
    "binary": 3,
    "a permutation": 3,
    "non-negative": 4,
    "sorted": 5,
    "evenly spaced": 5,
}
_TRIANGLE_PROPERTIES = ("symmetric", "upper triangular", "lower triangular", "tridiagonal")
_GRID_PROPERTIES = ("sorted", "descending", "distinct")
# A rotation has no other property of its values, except by coincidence.
_ROTATION_PROPERTIES = ("a rigid transform", "orthonormal")
_MAX_COMPARED_SIZES = 8


def infer_input_spec(
    octave_runner: OctaveRunner,
    sample: Sample,
    facts: SourceFacts,
    budget: CallBudget,
    given_calls: Sequence[Call],
    assumptions: Sequence[str],
) -> tuple[InputSpec, CallBudget]:
    """Return the spec of `sample.call`, and the budget for variations of its reduced sizes."""
    prober = Prober(octave_runner, sample, facts)
    spec = InputSpec(sample.call, facts.list_argument_names(len(sample.call.args)))
    spec, partly_read_indices = prober.probe_values(spec, budget.probe_count)
    spec = replace(spec, discrete_elements=prober.find_discrete_elements(spec, budget.probe_count))
    constraints = [
        replace(each, origin=Origin.REQUIRED)
        if _is_required(each, spec, facts, partly_read_indices)
        else each
        for each in _iter_value_constraints(spec, facts)
    ]
    spec = prober.reduce_sizes(replace(spec, constraints=constraints), budget.probe_count)
    reduced_leaves = draw_leaves(spec, {}) if spec.reduced_sizes else spec.leaves
    if sum(np.size(leaf) for leaf in reduced_leaves if arrays.is_real(leaf)) > MAX_ELEMENT_COUNT:
        budget = BUDGETS[-1]
    elif spec.reduced_sizes and budget != BUDGETS[0]:
        budget = select_budget(octave_runner, spec.build_call(reduced_leaves))
    spec = replace(spec, size_groups=prober.find_size_groups(spec, budget.probe_count))
    spec = constrain_selecting_sizes(spec, facts)
    constraints = [
        *spec.constraints,
        *_iter_size_relations(spec),
        *_iter_value_relations(spec),
        *_iter_call_constraints(spec, facts),
    ]
    spec = _waive_counterexamples(replace(spec, constraints=constraints), given_calls)
    return apply_declarations(spec, facts.list_comments(), assumptions), budget


def _is_required(
    constraint: Constraint, spec: InputSpec, facts: SourceFacts, partly_read_indices: set[int]
) -> bool:
    """Return whether `constraint` covers a triangle that is not read, or orders a grid."""
    index = constraint.subject.leaf_index
    if constraint.words in _TRIANGLE_PROPERTIES:
        return index in partly_read_indices
    is_grid = get_variable_name(spec.leaf_subjects[index].name) in facts.grid_variables
    return is_grid and constraint.words in _GRID_PROPERTIES


def _iter_value_constraints(spec: InputSpec, facts: SourceFacts) -> Iterator[Constraint]:
    for subject in spec.leaf_subjects:
        value = subject.get_value(spec.leaves)
        is_discrete = subject.leaf_index in spec.discrete_indices
        if isinstance(value, str) and subject.leaf_index not in spec.free_text_indices:
            yield from _iter_option_constraints(subject, value, facts)
        rules = _list_inferred_rules(spec, subject)
        yield from iter_element_constraints(spec, subject, facts)
        leaf = spec.leaves[subject.leaf_index]
        if isinstance(leaf, np.ndarray) and leaf.dtype == bool and leaf.size == 1:
            continue  # both values of a flag are ordinary
        # Beside other arguments, a scalar below 1 is a step, a rate or a tolerance.
        is_rate = arrays.is_real(value) and value.size == 1 < len(spec.leaves) and 0 < value < 1
        for rule in rules:
            if is_rate and rule.words == "non-negative":
                yield bind_rule(rule, subject, Origin.SPECIAL)
            else:
                yield _bind_inferred(rule, subject, spec, is_discrete)
        if arrays.is_table(value) and all(rule.words not in _ROTATION_PROPERTIES for rule in rules):
            yield from _iter_table_constraints(spec, subject, rules)


def _list_inferred_rules(spec: InputSpec, subject: Subject) -> list[ConstraintRule]:
    value = subject.get_value(spec.leaves)
    is_discrete = subject.leaf_index in spec.discrete_indices
    rules = [rule for rule in RULES.values() if _is_inferred(rule, value, is_discrete)]
    if any(rule.words in _ROTATION_PROPERTIES for rule in rules):
        relevant_words = _ROTATION_PROPERTIES
    elif any(each.leaf_index == subject.leaf_index for each in spec.discrete_elements):
        relevant_words = _LOWER_BOUNDS  # unrelated parameters have no order or common range
    else:
        return rules
    return [
        rule
        for rule in rules
        if rule.is_default or rule in SHAPE_RULES or rule.words in relevant_words
    ]


def _is_inferred(rule: ConstraintRule, value: Leaf, is_discrete: bool) -> bool:
    if rule.origin is Origin.DECLARED or not rule.accepts(value):
        return False
    is_evident = rule.is_evident(value) or (is_discrete and rule.words in _DISCRETE_ORIGINS)
    return bool(is_evident and rule.predicate(value))


def _bind_inferred(
    rule: ConstraintRule, subject: Subject, spec: InputSpec, is_discrete: bool
) -> Constraint:
    if is_discrete and rule.words in _LOWER_BOUNDS and _holds_labels(spec, subject):
        return bind_rule(rule, subject, Origin.STRUCTURAL)
    origin = _DISCRETE_ORIGINS.get(rule.words, rule.origin) if is_discrete else rule.origin
    return bind_rule(rule, subject, origin)


def _holds_labels(spec: InputSpec, subject: Subject) -> bool:
    """Return whether the integers of `subject` are consecutive classes, or bounded by a size."""
    values = np.asarray(subject.get_value(spec.leaves))
    return arrays.is_label_array(values) or any(_iter_label_bounds(spec, subject, values))


def _iter_table_constraints(
    spec: InputSpec, table: Subject, table_rules: Sequence[ConstraintRule]
) -> Iterator[Constraint]:
    """Yield the properties that single columns have, and the table as a whole has not."""
    values = np.asarray(table.get_value(spec.leaves))
    has_integer_columns = table.leaf_index in spec.discrete_indices or not is_integral(values)
    for subject in spec.subjects.values():
        if subject.leaf_index != table.leaf_index or subject.column is None:
            continue
        column = values[:, [subject.column]]
        if (column == 1).all():
            yield bind_rule(RULES["all ones"], subject, Origin.STRUCTURAL)
            continue
        is_discrete = has_integer_columns and is_integral(column)
        for words, min_row_count in _MIN_ROWS_BY_COLUMN_RULE.items():
            rule = RULES[words]
            is_new = len(column) >= min_row_count and rule not in table_rules
            if is_new and _is_inferred(rule, column, is_discrete):
                yield _bind_inferred(rule, subject, spec, is_discrete)
    has_few_vertices = len(values) > 2 and values[:, :2].max() <= np.unique(values[:, :2]).size + 2
    if has_integer_columns and has_few_vertices and np.ptp(values[:, 0]):
        edge_list = bind_rule(RULES["an edge list"], table, Origin.STRUCTURAL)
        yield from [edge_list] if edge_list.predicate(spec.leaves) else []


def _iter_option_constraints(
    subject: Subject, example: str, facts: SourceFacts
) -> Iterator[Constraint]:
    if options := facts.list_options(subject.name, example):
        known = {text.lower() for text in (example, *options)}
        rule = replace(
            KNOWN_OPTION,
            predicate=lambda text: text.lower().strip() in known,
            violate=lambda *_: "other",
        )
        yield bind_rule(rule, subject, Origin.SPECIAL)


def _iter_call_constraints(spec: InputSpec, facts: SourceFacts) -> Iterator[Constraint]:
    """Yield the constraints that only the original's code makes relevant."""
    if facts.has_optional_arguments:
        for name in spec.argument_names[1:]:
            yield bind_rule(GIVEN, spec.subjects[name], Origin.COINCIDENTAL)
    if facts.separates_odd_and_even:
        for (dimension, *_), _ in spec.size_groups:
            rule = RULES["odd" if spec.example_sizes[dimension] % 2 else "even"]
            yield bind_rule(rule, spec.get_size_subject(dimension), Origin.COINCIDENTAL)


def _iter_value_relations(spec: InputSpec) -> Iterator[Constraint]:
    values = {subject: subject.get_value(spec.leaves) for subject in spec.leaf_subjects}
    numbers = {each: value for each, value in values.items() if arrays.is_real_and_finite(value)}
    arguments = [pair for pair in numbers.items() if pair[0].name in spec.argument_names]
    for (low, start), (high, stop) in itertools.pairwise(arguments):
        are_continuous = spec.discrete_indices.isdisjoint({low.leaf_index, high.leaf_index})
        are_ordered = start.size == stop.size == 1 and start < stop
        # A zero before a small fraction is more likely a starting value before a step.
        if are_continuous and are_ordered and (start.any() or stop >= 0.5):
            yield bind_comparison(low, "less than", high, Origin.SPECIAL)
    for (subject, table), (mask, flags) in itertools.permutations(numbers.items(), 2):
        is_candidate = table.shape == flags.shape and not is_vector(table) and not flags.all()
        if is_candidate and table.max() > 1 and np.array_equal(table != 0, flags):
            yield bind_mask(subject, mask, Origin.STRUCTURAL)
    for subject, labels in numbers.items():
        if subject.leaf_index in spec.discrete_indices:
            yield from _iter_label_bounds(spec, subject, labels)


def _iter_label_bounds(spec: InputSpec, subject: Subject, labels: Array) -> Iterator[Constraint]:
    if not 0 <= labels.min() < labels.max() > 1:
        return
    is_zero_based = labels.min() == 0
    for dimension, size in spec.example_sizes.items():
        if size == labels.max() + is_zero_based and dimension.leaf_index != subject.leaf_index:
            relation = "less than" if is_zero_based else "at most"
            bound = spec.get_size_subject(dimension)
            yield bind_comparison(subject, relation, bound, Origin.STRUCTURAL)


def _iter_size_relations(spec: InputSpec) -> Iterator[Constraint]:
    """Yield the relations between sizes that no rule on the shape of one matrix covers."""
    groups = [group.dimensions for group in spec.size_groups]
    groups += [(dimension,) for dimension in spec.sizes if not spec.find_group(dimension)]
    groups = sorted(groups[:_MAX_COMPARED_SIZES], key=lambda group: spec.sizes[group[0]])

    def is_length(dimension: Dimension) -> bool:
        return dimension.axis is not None and is_vector(np.asarray(spec.leaves[dimension[0]]))

    for index, small in enumerate(groups):
        has_count = any(dimension.axis is None for dimension in small)
        for large in groups[index + 1 :]:
            shares_leaf = {each.leaf_index for each in small} & {each.leaf_index for each in large}
            if shares_leaf or not (spec.find_group(small[0]) or spec.find_group(large[0])):
                continue
            left, right = spec.get_size_subject(small[0]), spec.get_size_subject(large[0])
            if spec.sizes[small[0]] == spec.sizes[large[0]]:
                if large is groups[index + 1] and all(map(spec.find_group, (small[0], large[0]))):
                    yield bind_comparison(left, "equal to", right, Origin.COINCIDENTAL)
            elif has_count or (any(map(is_length, small)) and any(map(is_length, large))):
                yield bind_comparison(left, "less than", right, Origin.SPECIAL)


def _waive_counterexamples(spec: InputSpec, given_calls: Sequence[Call]) -> InputSpec:
    """Waive each droppable constraint that one of `given_calls` violates."""
    given_leaves = filter(None, map(spec.extract_leaves, given_calls))
    violated = {each for leaves in given_leaves for each in spec.list_violations(leaves)}
    constraints = [
        replace(each, origin=Origin.WAIVED)
        if each in violated and each.origin is Origin.COINCIDENTAL
        else each
        for each in spec.constraints
    ]
    return replace(spec, constraints=constraints)
