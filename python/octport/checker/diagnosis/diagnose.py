"""The diagnosis pipeline: trace the port, search for a repair, and build the report."""

from dataclasses import replace

from octport.checker.diagnosis.localization.conditions import (
    OCTAVE_ERROR_FUNCTIONS,
    find_octave_error_line,
    find_rejecting_line,
)
from octport.checker.diagnosis.localization.first_divergence import find_first_repaired_mismatch
from octport.checker.diagnosis.localization.mismatches import Mismatch
from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.localization.printing import find_octave_print, find_wrong_print
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.pruning import build_source_texts
from octport.checker.diagnosis.repair.candidates import RepairCandidate
from octport.checker.diagnosis.repair.docstrings import find_contradicted_claim, has_docstring
from octport.checker.diagnosis.repair.search import Repair, find_repair
from octport.checker.diagnosis.reporting.annotations import (
    SourceAnnotation,
    annotate_error_line,
    annotate_octave_line,
    annotate_python_line,
)
from octport.checker.diagnosis.reporting.first_difference import (
    build_annotation_labels,
    summarize_difference,
)
from octport.checker.diagnosis.reporting.fixes import describe_fix
from octport.checker.diagnosis.reporting.reproducer import build_reproducer
from octport.checker.diagnosis.reporting.runtime_failures import (
    classify_runtime_failure,
    get_counterexample_error,
    get_error_hint,
    should_skip_repair,
)
from octport.checker.diagnosis.result import Diagnosis
from octport.checker.diagnosis.scoring import EditCost
from octport.checker.diagnosis.trace_cache import RunAnalysis, TraceCache
from octport.checker.failure import CaseResult, FailingPort
from octport.library import get_lesson

_MAX_ALTERNATIVE_BINDINGS = 2
_MAX_ALTERNATIVE_TRACE_COST = 100_000  # in executed lines; a costlier port is traced in one binding
_CONTRADICTION_LESSON = (
    "An edit here makes the port agree, but it is not offered, because it contradicts {} that the"
    " port's docstring states. If the docstring is right, the port differs from the original by"
    " design. Otherwise, correct the docstring and check again."
)


def diagnose_port(failing_port: FailingPort) -> Diagnosis:
    failing_port = _defer_missing_errors(failing_port)
    trace_cache = TraceCache(failing_port)
    analysis, repair = _analyze_and_repair(trace_cache, failing_port)
    return _build_diagnosis(trace_cache, analysis, repair)


def _defer_missing_errors(failing_port: FailingPort) -> FailingPort:
    """Drop the cases on which the original raises, if others fail too. They have no trace."""
    cases = [case for case in failing_port.case_results if not case.sample.outcome.error]
    if not any(case.fault for case in cases):
        return failing_port
    alternatives = list(map(_defer_missing_errors, failing_port.alternatives))
    return replace(failing_port, case_results=cases, alternatives=alternatives)


def _analyze_and_repair(
    trace_cache: TraceCache, failing_port: FailingPort
) -> tuple[RunAnalysis, Repair]:
    """Search for a repair, and return it with the analysis of the binding that it applies to."""
    source_texts = build_source_texts(failing_port)

    def analyze_binding(port: FailingPort) -> RunAnalysis:
        case_result = trace_cache.select_informative_case(port)
        return trace_cache.analyze_run(port, source_texts, case_result)

    primary = analyze_binding(failing_port)
    error = get_counterexample_error(failing_port)
    # An empty trace means that the port hangs or crashes, and every edited copy would too.
    if not primary.alignment.python_trace.first_event_indices or should_skip_repair(error):
        return primary, Repair()
    if _has_extra_check(primary):
        return primary, Repair()

    is_cheap = trace_cache.used_budget <= _MAX_ALTERNATIVE_TRACE_COST
    alternatives = failing_port.alternatives[:_MAX_ALTERNATIVE_BINDINGS] if is_cheap else ()
    analyses = [primary, *map(analyze_binding, alternatives)]
    repair = find_repair(trace_cache, analyses)
    # An unconfirmed edit that only suppresses a runtime failure would be misleading.
    is_misleading = not repair.is_confirmed and error and classify_runtime_failure(error)
    if is_misleading or not repair.steps:
        return primary, Repair()
    alignment = repair.steps[0].primary_context.alignment
    return next(analysis for analysis in analyses if analysis.alignment is alignment), repair


def _has_extra_check(analysis: RunAnalysis) -> bool:
    """Return whether a check raised that the original lacks, so an edit could only disable it."""
    alignment = analysis.alignment
    line = find_rejecting_line(alignment)
    has_original_checks = not alignment.original.tokens.isdisjoint(OCTAVE_ERROR_FUNCTIONS)
    return line is not None and line is analysis.suspects.top_line and not has_original_checks


def _build_diagnosis(trace_cache: TraceCache, analysis: RunAnalysis, repair: Repair) -> Diagnosis:
    failing_port = analysis.alignment.failing_port
    candidate = repair.steps[0] if repair.steps else None
    alignment, mismatch = _align_on_counterexample(trace_cache, analysis, candidate)
    faulty_line = candidate.primary_context.line if candidate else analysis.suspects.top_line
    aligned_line = alignment.find_line(*faulty_line.location) if faulty_line else None
    cause, headline = _choose_cause(analysis, repair)
    python_label, octave_label = build_annotation_labels(alignment, aligned_line, mismatch)

    python_annotation: SourceAnnotation | None
    if faulty_line:
        edit = candidate.primary_edit if candidate else None
        python_annotation = annotate_python_line(failing_port, faulty_line, python_label, edit)
    else:
        python_annotation = annotate_error_line(failing_port)
    octave_annotation = None
    if octave_line := _choose_octave_line(alignment, aligned_line, candidate):
        octave_annotation = annotate_octave_line(failing_port, octave_line, octave_label)

    fix = describe_fix(failing_port, repair)
    lesson = _choose_lesson(analysis.alignment, cause, candidate)
    if claim := _find_contradiction(trace_cache, analysis.alignment, repair):
        fix, lesson = None, _CONTRADICTION_LESSON.format(claim)
    return Diagnosis(
        failing_port=failing_port,
        cause=cause,
        headline=headline,
        python_annotation=python_annotation,
        octave_annotation=octave_annotation,
        symptom_annotation=_annotate_symptom(alignment, mismatch, faulty_line),
        reproducer=None if cause == "syntax-error" else build_reproducer(failing_port),
        difference_summary=summarize_difference(alignment, mismatch),
        lesson=lesson,
        fix=fix if repair.is_confirmed else None,
        partial_fix=None if repair.is_confirmed else fix,
    )


def _choose_octave_line(
    alignment: TraceAlignment, line: PythonLine | None, candidate: RepairCandidate | None
) -> OctaveLine | None:
    if error_line := find_octave_error_line(alignment):
        return error_line
    if candidate and candidate.primary_edit.octave_line:
        return candidate.primary_edit.octave_line
    if line and line is find_wrong_print(alignment):
        return find_octave_print(alignment, line)
    return alignment.line_pairs[line] if line else None


def _find_contradiction(
    trace_cache: TraceCache, alignment: TraceAlignment, repair: Repair
) -> str | None:
    """Return the statement of the port's docstring that `repair` contradicts, if any."""
    functions = (line.node for line in alignment.python_lines if not line.ancestors)
    if not repair.steps or not any(map(has_docstring, functions)):
        return None
    texts = repair.steps[-1].build_patched_texts(minimize_parentheses=True)
    case_result = CaseResult(alignment.sample, None)
    repaired = trace_cache.analyze_run(alignment.failing_port, texts, case_result)
    return find_contradicted_claim(repair.steps, repaired.alignment)


def _annotate_symptom(
    alignment: TraceAlignment, mismatch: Mismatch | None, faulty_line: PythonLine | None
) -> SourceAnnotation | None:
    """Annotate the line where the failure appears, unless that is `faulty_line`."""
    mismatch_line = mismatch.definition.line if mismatch else None
    line = alignment.failing_line or mismatch_line or alignment.argument_mutation_line
    if line is None or faulty_line is None or line.location == faulty_line.location:
        return None
    return annotate_python_line(alignment.failing_port, line, "it shows here")


def _choose_lesson(alignment: TraceAlignment, cause: str, candidate: RepairCandidate | None) -> str:
    error = get_counterexample_error(alignment.failing_port)
    if hint := get_error_hint(error, alignment.source_texts):
        return hint
    lesson = get_lesson(cause)
    if candidate is None:
        return f"{lesson.text} {lesson.advice}"
    return f"{candidate.primary_edit.description.note} {lesson.text}".lstrip()


def _align_on_counterexample(
    trace_cache: TraceCache, analysis: RunAnalysis, candidate: RepairCandidate | None
) -> tuple[TraceAlignment, Mismatch | None]:
    """Return the trace alignment on the counterexample, and its first mismatch."""
    alignment = analysis.alignment
    port = alignment.failing_port
    counterexample = port.counterexample
    if candidate is None:
        faulty = trace_cache.analyze_run(port, alignment.source_texts, counterexample, alignment)
        return faulty.alignment, faulty.suspects.mismatch
    # The repaired port has Octave's values, so its definitions are paired more reliably than those
    # of the faulty port.
    patched_texts = candidate.build_patched_texts(minimize_parentheses=True)
    reference = trace_cache.analyze_run(port, patched_texts, CaseResult(alignment.sample, None))
    repaired = trace_cache.analyze_run(
        port, patched_texts, CaseResult(counterexample.sample, None), reference.alignment
    )
    faulty = trace_cache.analyze_run(
        port, alignment.source_texts, counterexample, reference.alignment
    )
    return faulty.alignment, find_first_repaired_mismatch(faulty.alignment, repaired.alignment)


def _choose_cause(analysis: RunAnalysis, repair: Repair) -> tuple[str, str]:
    """Return the cause identifier and its headline."""
    if repair.steps:
        step = repair.steps[0]
        # A rewrite of the whole line repairs any fault in it, so it is weak evidence of the cause.
        is_rewrite = (
            step.primary_edit.description.cost >= EditCost.REWRITE
            and step.primary_context.line is analysis.suspects.top_line
        )
        if is_rewrite and analysis.detected_cause:
            return analysis.detected_cause
        return step.cause, step.primary_edit.description.headline
    if analysis.detected_cause:
        return analysis.detected_cause
    error = get_counterexample_error(analysis.alignment.failing_port)
    if error and (runtime_failure := classify_runtime_failure(error)):
        return runtime_failure
    if error:
        return "unknown", "your port stops with an error"
    if find_wrong_print(analysis.alignment):
        return "unknown", "your port prints another number than the original"
    return "unknown", "your port gives another answer"
