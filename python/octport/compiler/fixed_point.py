"""Compile a program repeatedly, until its types and generated code reach a fixed point."""

import copy
from collections import defaultdict
from collections.abc import Sequence

# Importing these modules registers their handlers with the functions in codegen/dispatch.py.
from octport.compiler import calls  # noqa: F401
from octport.compiler.codegen import indexed_assignment, loops, statements  # noqa: F401
from octport.compiler.codegen.functions import compile_specialization
from octport.compiler.codegen.naming import to_python_name
from octport.compiler.codegen.program import (
    ProgramBuilder,
    Specialization,
    find_reachable_specializations,
)
from octport.compiler.codegen.python_statements import render_statements
from octport.compiler.project import FunctionInfo
from octport.compiler.types import Type

_MAX_PASSES = 20


def compile_program(
    program: ProgramBuilder, argument_types: Sequence[Type]
) -> list[Specialization]:
    """Return the entry function's specialization, followed by all those reachable from it."""
    entry = program.specialize(program.project.entry.main_function, argument_types)
    previous_state: object = None
    while program.pass_count < _MAX_PASSES:
        program.pass_count += 1
        program.profile.requested_sites.clear()
        compile_specialization(entry, program)
        specializations = find_reachable_specializations(entry)
        _assign_specialization_names(specializations)
        function_states = list(map(_capture_pass_state, specializations))
        current_state = function_states, dict(program.global_types)
        if current_state == previous_state:
            break
        previous_state = current_state
    return specializations


def _capture_pass_state(specialization: Specialization) -> object:
    """Return a snapshot of everything in `specialization` that another pass could change."""
    call_signatures = [
        list(closure.call_signatures.values()) for closure in specialization.closures.values()
    ]
    interface = (
        specialization.parameter_types,
        specialization.output_types,
        specialization.may_alias_arguments,
        specialization.is_called,
    )
    constraints = [
        copy.copy(constraint) for constraint in vars(specialization.constraints).values()
    ]
    return specialization.name, specialization.statements, interface, call_signatures, constraints


def _assign_specialization_names(specializations: Sequence[Specialization]) -> None:
    """Name the Python function of each specialization.

    Specializations of a function share a name if their code is identical, apart from comments. The
    other variants get a suffix that describes their argument types.
    """
    first_variants: dict[FunctionInfo, Specialization] = {}
    names_by_function: defaultdict[FunctionInfo, dict[tuple[str, ...], str]] = defaultdict(dict)
    for specialization in specializations:
        function_info = specialization.function_info
        first_variant = first_variants.setdefault(function_info, specialization)
        names_by_code = names_by_function[function_info]
        code_lines = _render_without_comments(specialization)
        if not names_by_code:
            names_by_code[code_lines] = to_python_name(function_info.name)
        elif code_lines not in names_by_code:
            name = f"{function_info.name}_{_select_name_suffix(first_variant, specialization)}"
            if name in names_by_code.values():
                name += str(len(names_by_code) + 1)
            names_by_code[code_lines] = name
        specialization.name = names_by_code[code_lines]


def _render_without_comments(specialization: Specialization) -> tuple[str, ...]:
    return tuple(
        line.split("  # ")[0]
        for line in render_statements(specialization.statements)
        if not line.lstrip().startswith("#")
    )


def _select_name_suffix(first_variant: Specialization, variant: Specialization) -> str:
    """Return the shape or dtype of the first parameter that distinguishes `variant`."""
    type_pairs = zip(first_variant.parameter_types, variant.parameter_types, strict=True)
    for first_type, own_type in type_pairs:
        if first_type.specialization_key != own_type.specialization_key:
            return own_type.shape if own_type.is_numeric else own_type.dtype
    return "other"
