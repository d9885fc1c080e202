"""Alternating compilation and profiling, until every probe that is requested has a result."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from octport.compiler.codegen.modules import render_modules
from octport.compiler.codegen.program import Effects, ProgramBuilder, Specialization
from octport.compiler.codegen.python_statements import (
    PythonStatement,
    walk_statements,
    wrap_conditions,
)
from octport.compiler.errors import UntranslatedStatement
from octport.compiler.fixed_point import compile_program
from octport.compiler.profile import Profile
from octport.compiler.project import Project
from octport.errors import OctportError
from octport.execution.calls import Call
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Handle
from octport.translator.examples import infer_argument_types
from octport.translator.formatting import format_modules
from octport.translator.profiling.probes import PROBE_PREFIX
from octport.translator.profiling.tracing import ProfileRun, StatementCoverage, run_profiler

_MAX_PROFILE_RUNS = 4


@dataclass(frozen=True)
class CompiledProgram:
    specializations: list[Specialization]  # with the entry point's first
    profile_run: ProfileRun
    modules: list[Path]  # formatted, with the entry point's first
    data_files: list[Path]  # copies of the files that the modules read
    program: ProgramBuilder

    @property
    def profile(self) -> Profile:
        return self.program.profile

    @property
    def entry(self) -> Specialization:
        return self.specializations[0]

    @property
    def effects(self) -> Effects:
        return _merge_effects(self.specializations)

    @property
    def unreached_lines(self) -> dict[str, list[int]]:
        """The translated lines that no input reached, by file name."""
        compiled_functions = {
            (specialization.function_info.source, specialization.function_info.node.span.start)
            for specialization in self.specializations
        }
        lines_by_file = {}
        for source, spans in self.profile_run.unreached_spans.items():
            unused_function_spans = [
                function.span
                for function in source.tree.functions
                if (source, function.span.start) not in compiled_functions
            ]
            lines = {
                span.line
                for span in spans
                if not any(
                    unused.start <= span.start < unused.end for unused in unused_function_spans
                )
            }
            lines_by_file[source.path.name] = sorted(lines)
        return {file: lines for file, lines in lines_by_file.items() if lines}

    def find_newly_reached_lines(self, reached: StatementCoverage) -> dict[str, list[int]]:
        still_unreached = replace(
            self, profile_run=self.profile_run.merge_coverage(reached)
        ).unreached_lines
        lines_by_file = {
            file: set(lines) - set(still_unreached.get(file, ()))
            for file, lines in self.unreached_lines.items()
        }
        return {file: sorted(lines) for file, lines in lines_by_file.items() if lines}

    @property
    def statements(self) -> list[PythonStatement]:
        return [
            statement
            for specialization in self.specializations
            for statement in walk_statements(specialization.statements)
        ]

    @property
    def untranslated(self) -> list[UntranslatedStatement]:
        return sorted(
            {statement.untranslated for statement in self.statements if statement.untranslated}
        )

    @cached_property
    def dynamic_conditions(self) -> set[str]:
        """The names of the conditions that depend on run-time data in every specialization."""
        conditions = {statement.condition for statement in self.statements if statement.condition}
        static_names = {
            condition.name for condition in conditions if not condition.is_data_dependent
        }
        return {condition.name for condition in conditions} - static_names

    def write_with_assumptions(
        self, assumptions: Sequence[str], directory: Path
    ) -> CompiledProgram:
        """Write a copy to `directory`, with `assumptions` added to the entry's docstring."""
        self.entry.effects.assumptions |= {assumption: set() for assumption in assumptions}
        return _write_program(self.specializations, self.profile_run, self.program, directory)

    def write_with_condition_hook(
        self, hook: Callable[..., object], directory: Path
    ) -> CompiledProgram:
        """Write a copy to `directory`, in which `hook` can override every condition."""
        alias = f"{PROBE_PREFIX}{hook.__name__}"
        import_line = f"from {hook.__module__} import {hook.__name__} as {alias}\n"
        specializations = [
            replace(specialization, statements=wrap_conditions(specialization.statements, alias))
            for specialization in self.specializations
        ]
        texts = render_modules(specializations, self.program)
        modules = _write_modules(
            {name: import_line + text for name, text in texts.items()}, directory
        )
        return replace(self, modules=modules, data_files=_copy_files(self.data_files, directory))


def compile_project(
    project: Project, calls: Sequence[Call], octave_runner: OctaveRunner, directory: Path
) -> CompiledProgram:
    """Write the translation of `project` to `directory`. For a script, `calls` is empty."""
    function_info = project.entry.main_function
    handle_indices = frozenset(
        index for call in calls for index, arg in enumerate(call.args) if isinstance(arg, Handle)
    )
    profile = Profile()
    profile_run: ProfileRun | None = None
    run_count = 0
    while True:
        program = ProgramBuilder(project, profile)
        integer_variables = program.get_integer_variables(function_info, handle_indices)
        argument_types = infer_argument_types(function_info, calls, integer_variables)
        specializations = compile_program(program, argument_types)
        sources = list(
            dict.fromkeys(specialization.function_info.source for specialization in specializations)
        )
        if profile_run:
            covers_sources = set(sources) <= profile_run.unreached_spans.keys()
            if (profile.is_complete and covers_sources) or run_count == _MAX_PROFILE_RUNS:
                break
        profile_run = run_profiler(octave_runner, sources, calls, profile)
        run_count += 1
        if function_info.is_script and (failure := profile_run.outcomes[0].error):
            raise OctportError(f"{project.entry.path.name} fails in Octave itself: {failure}")
        if not profile.requested_sites:
            break
    return _write_program(specializations, profile_run, program, directory)


def _write_program(
    specializations: list[Specialization],
    profile_run: ProfileRun,
    program: ProgramBuilder,
    directory: Path,
) -> CompiledProgram:
    try:
        texts = render_modules(specializations, program)
    except IndentationError as error:
        raise OctportError(
            f"the translation of {program.project.entry.path.name} would exceed Python's limit of"
            " 100 nested blocks. Move the inner blocks into a function."
        ) from error
    modules = _write_modules(texts, directory)
    format_modules(directory)
    data_files = _copy_files(sorted(_merge_effects(specializations).data_files), directory)
    return CompiledProgram(specializations, profile_run, modules, data_files, program)


def _write_modules(texts: dict[str, str], directory: Path) -> list[Path]:
    directory.mkdir()
    for name, text in texts.items():
        (directory / name).write_text(text, encoding="utf-8")
    return [directory / name for name in texts]


def _copy_files(files: Sequence[Path], directory: Path) -> list[Path]:
    return [shutil.copyfile(file, directory / file.name) for file in files]


def _merge_effects(specializations: Sequence[Specialization]) -> Effects:
    all_effects = [specialization.effects for specialization in specializations]
    return Effects(
        displays_values=any(effects.displays_values for effects in all_effects),
        solvers={name for effects in all_effects for name in effects.solvers},
        uses_random=any(effects.uses_random for effects in all_effects),
        data_files={path for effects in all_effects for path in effects.data_files},
    )
