"""Verification of a script: its final variables and its printed text."""

from collections.abc import Iterator

from octport.comparison.compare import get_max_magnitude
from octport.comparison.perturbation import measure_script_noise
from octport.comparison.printed_text import compare_printed_numbers, compare_printed_text
from octport.comparison.tolerance import Tolerance
from octport.compiler.analysis.names import find_dependent_variables
from octport.compiler.codegen.naming import to_python_name
from octport.execution.octave.runner import OctaveRunner
from octport.execution.python.runner import CallResult
from octport.execution.python.worker import Worker, WorkerTerminatedError
from octport.execution.values import Value, describe_incomparable_value, list_arrays
from octport.translator.pipeline import CompiledProgram
from octport.translator.profiling.probes import PROBE_PREFIX
from octport.translator.profiling.tracing import get_replay_buffer
from octport.translator.verification.latin1 import decode_surrogates
from octport.translator.verification.replay import Replay
from octport.translator.verification.result_tolerances import (
    ResultPair,
    ResultTolerances,
    build_result_tolerances,
)
from octport.translator.verification.runner import run_script
from octport.translator.verification.verdict import (
    TranslationVerdict,
    describe_failure,
    summarize_deviations,
)

# SciPy must achieve at least this fraction of Octave's reduction in cost.
_MIN_COST_REDUCTION_RATIO = 0.95


def verify_script(
    compiled: CompiledProgram, octave_runner: OctaveRunner, worker: Worker, tolerance: Tolerance
) -> TranslationVerdict:
    """Compare the script with Octave's run of it.

    The first run replays Octave's minima and must match. If the script uses a solver, a second run
    uses SciPy's minima and measures the deviations.
    """
    names = map_variable_names(compiled)
    tolerances = build_result_tolerances(compiled, tolerance, should_run_minimizers=False)
    solver_tolerances = tolerances.list_solver_tolerances(names)
    replay_buffer = get_replay_buffer(compiled.profile_run.outcomes[0])
    try:
        result, _ = worker.call(
            run_script, compiled.modules[0], [*names.values()], Replay(replay_buffer)
        )
        difference = _find_difference(compiled, octave_runner, result, tolerances)
        if difference or not compiled.effects.solvers:
            return TranslationVerdict(difference, solver_tolerances=solver_tolerances)
        solver_replay = Replay(replay_buffer, should_run_solver=True)
        result, solver_replay = worker.call(
            run_script, compiled.modules[0], [*names.values()], solver_replay
        )
    except WorkerTerminatedError as error:
        return TranslationVerdict(describe_failure(error))
    if result.error:
        return TranslationVerdict(describe_failure(result.error))
    deviations = summarize_deviations(
        pair
        for pair in _iter_variable_pairs(compiled, result)
        if pair[0] not in tolerance.ignored_names
    )
    for initial_cost, octave_cost, python_cost in solver_replay.costs:
        if not initial_cost - python_cost >= _MIN_COST_REDUCTION_RATIO * (
            initial_cost - octave_cost
        ):
            return TranslationVerdict(
                f"SciPy stops at a cost of {python_cost:.6g}, "
                f"where Octave reaches {octave_cost:.6g}",
                deviations,
            )
    return TranslationVerdict(None, deviations, solver_tolerances)


def _find_difference(
    compiled: CompiledProgram,
    octave_runner: OctaveRunner,
    result: CallResult,
    tolerances: ResultTolerances,
) -> str | None:
    if result.error:
        return describe_failure(result.error)
    variables = list(_iter_variable_pairs(compiled, result))
    scale = max(
        (get_max_magnitude(array) for _, value, _ in variables for array in list_arrays(value)),
        default=1,
    )
    noise: dict[str, Value] | None = None  # measured at the first mismatch, as it reruns the script
    for pair in variables:
        mismatch = tolerances.compare(pair, scale=scale)
        if mismatch and mismatch.kind == "value":
            if noise is None:
                script = compiled.entry.function_info.source.tree.text
                noise = measure_script_noise(
                    octave_runner,
                    script,
                    compiled.profile_run.outcomes[0].variables,
                    tolerances.solvers,
                )
            mismatch = tolerances.compare(pair, noise.get(pair[0]), scale)
        if mismatch:
            return str(mismatch)
    printed = decode_surrogates(compiled.profile_run.outcomes[0].printed_text)
    if not compiled.effects.displays_values:
        return compare_printed_text(printed, result.printed_text, tolerances.tolerance)
    return (
        None
        if variables
        else compare_printed_numbers(printed, result.printed_text, tolerances.tolerance)
    )


def map_variable_names(compiled: CompiledProgram) -> dict[str, str]:
    """Map the Octave name of each result variable to its Python name."""
    entry = compiled.entry
    names = {}
    timing_names = find_dependent_variables(entry.function_info.node.body, "toc", "tic")
    for name, expected in compiled.profile_run.outcomes[0].variables.items():
        state = entry.final_state.variables.get(name)
        # In Python, a loop counter may be 0-based or be renamed to `_`.
        is_counter = state is not None and bool(state.conflicting_loop_sites)
        is_resource_id = state is not None and state.type.dtype in ("graphic", "file", "words")
        is_incidental = name == "ans" or name in timing_names or name.startswith(PROBE_PREFIX)
        if not (
            is_counter or is_resource_id or is_incidental or describe_incomparable_value(expected)
        ):
            has_conflict = name in entry.constraints.shadowing_variables
            names[name] = to_python_name(
                name, entry.function_info.used_names, has_conflict=has_conflict
            )
    return names


def _iter_variable_pairs(compiled: CompiledProgram, result: CallResult) -> Iterator[ResultPair]:
    for name, python_name in map_variable_names(compiled).items():
        yield (
            name,
            decode_surrogates(compiled.profile_run.outcomes[0].variables[name]),
            result.value.get(python_name),
        )
