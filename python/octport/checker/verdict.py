"""Decide the status of each function of a submission, from its behavior only."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from octport.checker.binding.binding_search import BindingSearch
from octport.checker.binding.candidates import BindingCandidates
from octport.checker.binding.description import describe_assumptions, join_names
from octport.checker.binding.expected_behavior import PRINTED_TEXT_NAME
from octport.checker.binding.function_search import PortFunctionFinder
from octport.checker.binding.integer_arrays import find_integer_fault
from octport.checker.branch_coverage import describe_uncovered_branches
from octport.checker.counterexample import explain_failure, explain_integer_fault
from octport.checker.failure import PortRunner
from octport.checker.function_result import FunctionResult, FunctionStatus
from octport.checker.loading.definitions import PortDefinition
from octport.checker.missing_outputs import find_output_port, list_outputs
from octport.checker.options import CheckOptions
from octport.checker.originals.reference import Originals, Reference
from octport.checker.outcome_conditions import REAL_RESULT_CONDITION
from octport.checker.submission import Submission
from octport.errors import OctportError
from octport.inputs.domain import remove_implied_phrases


def check_functions(
    originals: Originals,
    submission: Submission,
    runner: PortRunner,
    options: CheckOptions,
    references: Sequence[Reference] | None = None,
) -> list[FunctionResult]:
    """Check `references`, by default all of `originals`.

    `merge_function_results` combines the results of calls on disjoint subsets.
    """
    _validate_ignored_names(originals, options)
    finder = PortFunctionFinder(submission, runner, options)
    if originals.is_exercise:
        unclaimed = _list_unclaimed_definitions(originals, finder)
        results = [
            _check_exercise_function(reference, unclaimed, finder)
            for reference in (originals.references if references is None else references)
        ]
    else:
        (reference,) = originals.references
        search = _find_port(reference, submission.definitions, finder, is_required=True)
        assert search is not None
        results = [_judge_function(search, finder)]
    results = [
        replace(result, is_partial=options.is_partial, tolerance=options.tolerance)
        for result in results
    ]
    return merge_function_results(originals, results)


def merge_function_results(
    originals: Originals, results: Iterable[FunctionResult]
) -> list[FunctionResult]:
    """Sort `results` like `originals`. A port of one original is no faulty port of another."""
    names = [reference.name for reference in originals.references]
    results = sorted(results, key=lambda result: names.index(result.signature.name))
    matched_ports = [
        (result.python_name, result.location)
        for result in results
        if result.status in ("agree", "incomplete")
    ]
    return [
        FunctionResult(
            result.signature, "unported", is_partial=result.is_partial, tolerance=result.tolerance
        )
        if result.status in ("differ", "random")
        and (result.python_name, result.location) in matched_ports
        else result
        for result in results
    ]


def _validate_ignored_names(originals: Originals, options: CheckOptions) -> None:
    outputs = [name for reference in originals.references for name in reference.signature.outputs]
    known_names = [
        *dict.fromkeys(name for name in outputs if name != "varargout"),
        PRINTED_TEXT_NAME,
    ]
    if unknown_names := options.tolerance.ignored_names - set(known_names):
        raise OctportError(
            f"--ignore: {min(unknown_names)} is not an output of the original."
            f" Name one of {', '.join(known_names)}."
        )


def _list_unclaimed_definitions(
    originals: Originals, finder: PortFunctionFinder
) -> list[PortDefinition]:
    """Return the definitions that are not named after any original."""
    claimed = [
        definition
        for reference in originals.references
        for definition in finder.find_by_name(reference.name)
    ]
    return [
        definition for definition in finder.submission.all_definitions if definition not in claimed
    ]


def _check_exercise_function(
    reference: Reference, unclaimed: Sequence[PortDefinition], finder: PortFunctionFinder
) -> FunctionResult:
    if not finder.find_by_name(reference.name) and not (unclaimed and _has_samples(reference)):
        return FunctionResult(reference.signature, "unported")
    try:
        search = _find_port(reference, unclaimed, finder, is_required=False)
        return (
            _judge_function(search, finder)
            if search
            else FunctionResult(reference.signature, "unported")
        )
    except OctportError as error:
        status: FunctionStatus = "error" if reference.signature.outputs else "skipped"
        return FunctionResult(reference.signature, status, message=str(error))


def _has_samples(reference: Reference) -> bool:
    try:
        return bool(reference.signature.outputs and reference.samples)
    except OctportError:
        return False


def _find_port(
    reference: Reference,
    definitions: Sequence[PortDefinition],
    finder: PortFunctionFinder,
    *,
    is_required: bool,
) -> BindingSearch | None:
    """Search by name, or else among `definitions`. Measure the noise only if nothing agrees."""

    def search_port(reference: Reference) -> BindingSearch | None:
        return _search_by_name(finder, reference) or finder.find_by_behavior(
            reference, definitions, is_required=is_required
        )

    _require_compared_output(reference, finder.options)
    if not reference.load_measured_reference:
        return search_port(reference)
    with contextlib.suppress(OctportError):  # it is raised again, unless noise was its cause
        search = search_port(reference)
        # Noise can't explain a timeout or a crash, and a second search would wait for it again.
        if search and (search.agreeing_result or search.best_result.probe_evaluation.is_terminated):
            return search
    return search_port(reference.load_measured_reference())


def _require_compared_output(reference: Reference, options: CheckOptions) -> None:
    requested_count = max(len(sample.outcome.outputs) for sample in reference.samples)
    if options.tolerance.ignored_names.issuperset(reference.signature.outputs[:requested_count]):
        raise OctportError(f"--ignore leaves no output of {reference.name} to compare")


def _search_by_name(finder: PortFunctionFinder, reference: Reference) -> BindingSearch | None:
    """Search the bindings of the definitions named after `reference`, until one differs."""
    search = None
    for definition in finder.find_by_name(reference.name):
        if not (search := finder.search_bindings(reference, definition)).agreeing_result:
            break
    return search


def _judge_function(search: BindingSearch, finder: PortFunctionFinder) -> FunctionResult:
    """Judge the port of `search`, and the other functions that return its missing outputs."""
    result = _judge_search(search, finder)
    if not result.agreeing_count:
        return result
    compared_outputs = list_outputs(search, is_returned=True)
    for output in list_outputs(search, is_returned=False):
        if output in compared_outputs:
            continue
        if not (other_search := find_output_port(search, output, finder)):
            result = replace(result, missing_outputs=(*result.missing_outputs, output))
            continue
        other = _judge_search(other_search, finder)
        if not other.agreeing_count:
            return other
        outputs = list_outputs(other_search, is_returned=True)
        result = _combine_results(
            result, other, [name for name in outputs if name not in compared_outputs]
        )
        compared_outputs += outputs
    is_excused = finder.options.is_partial and compared_outputs
    is_incomplete = (result.missing_outputs or result.missing_parameters) and not is_excused
    return (
        replace(result, status="incomplete")
        if is_incomplete and result.status == "agree"
        else result
    )


def _combine_results(
    result: FunctionResult, other: FunctionResult, outputs: Sequence[str]
) -> FunctionResult:
    """Add to `result` the conditions of `other`, the function that returns `outputs`."""
    primary = other if other.diagnosis and not result.diagnosis else result
    return replace(
        primary,
        assumptions=[*primary.assumptions, f"{other.python_name} returns {join_names(outputs)}"],
        agreeing_count=min(result.agreeing_count, other.agreeing_count),
        only_when=remove_implied_phrases(result.only_when + other.only_when),
        missing_outputs=result.missing_outputs,
        missing_parameters=tuple(
            dict.fromkeys(result.missing_parameters + other.missing_parameters)
        ),
    )


def _judge_search(search: BindingSearch, finder: PortFunctionFinder) -> FunctionResult:
    """Judge one Python function on the outputs that it returns."""
    candidates, best, runner = search.candidates, search.best_result, finder.runner
    result = FunctionResult(
        candidates.reference.signature,
        "differ",
        candidates.definition.name,
        candidates.definition.location,
        input_count=len(best.samples),
        given_count=sum(sample.is_user_supplied for sample in best.samples),
        domain=_describe_domain(candidates),
    )
    if (agreement := search.find_agreement()) is None:
        return explain_failure(result, search, runner)

    integer_fault = find_integer_fault(candidates.reference, best.binding, runner, finder.options)
    result = replace(
        result,
        agreeing_count=len(agreement.samples),
        only_when=remove_implied_phrases(
            agreement.required_properties + (integer_fault.conditions if integer_fault else ())
        ),
        missing_parameters=agreement.missing_parameters,
    )
    if agreement.required_properties:
        return explain_failure(result, search, runner)
    if integer_fault:
        return explain_integer_fault(result, search, integer_fault, runner)
    uncovered = describe_uncovered_branches(
        candidates, replace(best, samples=agreement.samples), runner
    )
    unneeded = [
        f"it needs no {name}"
        for name in best.classifier.unbound_parameters
        if name not in agreement.missing_parameters
    ]
    return replace(
        result,
        status="agree",
        input_count=result.agreeing_count,
        assumptions=describe_assumptions(candidates, best) + unneeded + uncovered,
    )


def _describe_domain(candidates: BindingCandidates) -> list[str]:
    reference = candidates.reference
    phrases = [*reference.load_domain(), *candidates.declared_conditions]
    has_complex_result = any(sample.has_turned_complex for sample in reference.samples)
    if has_complex_result and REAL_RESULT_CONDITION not in phrases:
        phrases.append("the port may raise or return NaN where Octave's result turns complex")
    return phrases
