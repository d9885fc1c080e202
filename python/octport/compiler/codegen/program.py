"""The state of a whole compilation: one specialization per function and argument types."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from octport.compiler.analysis.dataflow import FlowState, RepresentationConstraints
from octport.compiler.analysis.integer_variables import find_integer_variables
from octport.compiler.codegen.naming import to_python_name
from octport.compiler.codegen.python_statements import PythonStatement
from octport.compiler.errors import UnsupportedError
from octport.compiler.profile import Profile
from octport.compiler.project import FunctionInfo, Project, SourceFile
from octport.compiler.types import ABSENT, Type, join_all_item_types, join_types
from octport.syntax import ParseError


@dataclass
class Effects:
    """The side effects and assumptions of generated code, which verification accounts for."""

    displays_values: bool = False  # it prints values, which Octave formats differently
    solvers: set[str] = field(default_factory=set)
    uses_random: bool = False
    has_plots: bool = False
    data_files: set[Path] = field(default_factory=set)  # the files that it reads
    assumptions: dict[str, set[str]] = field(default_factory=dict)  # with the names for its {}


@dataclass(eq=False)
class Specialization:
    function_info: FunctionInfo
    parameter_types: tuple[Type, ...]
    name: str  # in Python; specializations with different code have different names
    input_types: tuple[Type, ...] = ()  # parameter_types, joined with the types of the defaults
    output_types: tuple[Type, ...] | None = None
    may_alias_arguments: bool = False  # an output may share memory with an argument
    is_called: bool = False  # by generated code, which depends on its output types
    constraints: RepresentationConstraints = field(default_factory=RepresentationConstraints)
    statements: list[PythonStatement] = field(default_factory=list)
    effects: Effects = field(default_factory=Effects)
    final_state: FlowState = field(default_factory=FlowState)  # the variables at its end
    callees: dict[tuple[int, int], Specialization] = field(default_factory=dict)
    closures: dict[tuple[int, int], Any] = field(default_factory=dict)  # of handles.Closure
    cache_key: tuple[int, tuple[Type, ...]] | None = None  # pass number and parameter types
    is_compiling: bool = False


class ProgramBuilder:
    def __init__(self, project: Project, profile: Profile) -> None:
        self.project = project
        self.profile = profile
        self.specializations: dict[object, Specialization] = {}
        self.global_types: dict[tuple[SourceFile, str], Type] = {}
        self.pass_count = 0
        self._integer_variable_cache: dict[tuple[FunctionInfo, frozenset[int]], set[str]] = {}

    def specialize(
        self, function_info: FunctionInfo, argument_types: Sequence[Type]
    ) -> Specialization:
        """Return the specialization for `argument_types`, widening its parameter types to fit."""
        parameter_names = [parameter.name for parameter in function_info.node.params]
        has_varargin = "varargin" in parameter_names
        fixed_count = len(parameter_names) - 1 if has_varargin else len(parameter_names)
        if len(argument_types) > fixed_count and not has_varargin:
            raise UnsupportedError(
                f"{function_info.name} takes {fixed_count} argument(s), not {len(argument_types)}"
            )
        generalized_types = [argument_type.generalize() for argument_type in argument_types]
        parameter_types = generalized_types[:fixed_count]
        parameter_types += [ABSENT] * (fixed_count - len(parameter_types))
        if has_varargin:
            item_type = join_all_item_types(generalized_types[fixed_count:])
            parameter_types.append(Type("row", "cell", item_type=item_type))
        key = (function_info, *(value_type.specialization_key for value_type in parameter_types))
        if key not in self.specializations:
            name = to_python_name(function_info.name)
            self.specializations[key] = Specialization(function_info, tuple(parameter_types), name)
        specialization = self.specializations[key]
        specialization.parameter_types = tuple(
            map(join_types, specialization.parameter_types, parameter_types)
        )
        return specialization

    def get_integer_variables(
        self, function_info: FunctionInfo, handle_indices: frozenset[int]
    ) -> set[str]:
        """Return the variables used as counts or indices.

        `handle_indices` lists the arguments that are function handles.
        """

        def find_integer_parameters(name: str, callee_handle_indices: frozenset[int]) -> set[int]:
            with suppress(ParseError):  # reported when the call is compiled
                callee = self.project.resolve_function(name, function_info)
                if callee and name not in function_info.last_assignment_offsets:
                    integer_variables = self.get_integer_variables(callee, callee_handle_indices)
                    parameters = callee.node.params
                    return {
                        index
                        for index, parameter in enumerate(parameters)
                        if parameter.name in integer_variables
                    }
            return set()

        key = (function_info, handle_indices)
        if key not in self._integer_variable_cache:
            self._integer_variable_cache[key] = set()  # the result for a recursive call
            self._integer_variable_cache[key] = find_integer_variables(
                function_info.node, handle_indices, find_integer_parameters
            )
        return self._integer_variable_cache[key]


def find_reachable_specializations(entry: Specialization) -> list[Specialization]:
    visited = {entry: None}
    pending = [entry]
    while pending:
        new_callees = [callee for callee in pending.pop().callees.values() if callee not in visited]
        visited |= dict.fromkeys(new_callees)
        pending += new_callees
    return list(visited)
