"""Applying declarations to an `InputSpec`: each keeps or waives one constraint."""

from collections.abc import Sequence
from dataclasses import replace

from octport.errors import OctportError
from octport.inputs.constraints import (
    MASK_RELATION,
    Constraint,
    Origin,
    bind_comparison,
    bind_mask,
    bind_rule,
)
from octport.inputs.declarations import Declaration, Relation, parse_assumption, parse_comments
from octport.inputs.spec import InputSpec


def apply_declarations(
    spec: InputSpec, comments: Sequence[str], assumptions: Sequence[str]
) -> InputSpec:
    """Ignore a comment that does not fit the example, and raise OctportError for an assumption."""
    for declaration in parse_comments(comments):
        spec = _apply_declaration(spec, declaration) or spec
    for text in assumptions:
        for declaration in parse_assumption(text):
            if declaration.get_parameter_name() not in spec.argument_names:
                continue  # it is about another function of the exercise
            if (declared_spec := _apply_declaration(spec, declaration)) is None:
                raise OctportError(
                    f'--assume "{text}" does not hold for the example call of'
                    f" {spec.example.function}. Give an example for which it holds."
                )
            spec = declared_spec
    return spec


def _apply_declaration(spec: InputSpec, declaration: Declaration) -> InputSpec | None:
    """Return `spec` with `declaration`, or None if the example has no such part or violates it."""
    if (declared := _bind_declaration(spec, declaration)) is None:
        return None
    if not declaration.is_waiver and not declared.predicate(spec.leaves):
        return None
    constraints = [
        replace(each, origin=declared.origin) if _covers(declared, each) else each
        for each in spec.constraints
    ]
    if not declaration.is_waiver and all(each.phrase != declared.phrase for each in constraints):
        constraints.append(declared)
    return replace(spec, constraints=constraints)


def _bind_declaration(spec: InputSpec, declaration: Declaration) -> Constraint | None:
    if (subject := spec.subjects.get(declaration.subject_name)) is None:
        return None
    origin = Origin.WAIVED if declaration.is_waiver else Origin.DECLARED
    if not isinstance(rule := declaration.property, Relation):
        return bind_rule(rule, subject, origin)
    operand = spec.subjects.get(rule.operand) if isinstance(rule.operand, str) else rule.operand
    if operand is None:
        return None
    if rule.words == MASK_RELATION:
        return None if isinstance(operand, float) else bind_mask(subject, operand, origin)
    return bind_comparison(subject, rule.words, operand, origin)


def _covers(declared: Constraint, constraint: Constraint) -> bool:
    """Return whether `constraint` is the declared one, or the same for a column of its subject."""
    is_column = constraint.subject.name.startswith(f"{declared.subject.name}(:, ")
    return constraint.words == declared.words and (
        is_column or constraint.subject == declared.subject
    )
