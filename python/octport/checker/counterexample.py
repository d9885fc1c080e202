"""Explain why a port does not agree: shrink a counterexample, diagnose it and give hints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from octport.checker.binding.binding import CallBinding
from octport.checker.binding.binding_search import BindingResult, BindingSearch
from octport.checker.binding.conditions import SampleGroup
from octport.checker.binding.description import (
    describe_assumptions,
    format_args_option,
    join_names,
    suggest_convention_option,
)
from octport.checker.binding.expected_behavior import PRINTED_TEXT_NAME
from octport.checker.binding.integer_arrays import IntegerFault
from octport.checker.binding.runner import is_nondeterministic
from octport.checker.failure import CaseResult, FailingPort, Fault, PortRunner
from octport.checker.function_result import FunctionResult
from octport.checker.loading.definitions import PortDefinition
from octport.errors import OctportError
from octport.execution.calls import Sample
from octport.execution.python.error_classification import find_undefined_name
lazy from octport.checker.diagnosis import diagnose_port

_INPUT_CONSTRAINT_HINT = (
    "It agrees on other inputs. If it is never meant for one like this, a comment in the .m file"
    " can say so, as in `% x is positive`, `% x is sorted`, `% n is even` or `% A is symmetric`."
)
_MISSING_ERROR_HINT = "Where the original calls `error`, the port must raise an exception."
_PRINTED_TEXT_HINT = (
    "The outputs match here, but a line that both sides print has other numbers. To compare the"
    f" outputs alone, use --ignore {PRINTED_TEXT_NAME}."
)


def explain_failure(
    result: FunctionResult, search: BindingSearch, runner: PortRunner
) -> FunctionResult:
    """Return `result` with the diagnosis of the best binding, or with the status "random"."""
    best = search.best_result
    _raise_if_setup_failed(best, search.candidates.definition)
    case_results = _run_cases(result, search, best)
    if random_function := _find_random_function(search, case_results, runner):
        result = replace(result, agreeing_count=0, only_when=())
        case_results = [case for case in case_results if _is_deterministic_fault(case)]
        if not case_results:
            return replace(
                result,
                status="random",
                assumptions=describe_assumptions(search.candidates, best),
                message=_format_randomness_message(random_function, best),
            )

    failures = [replace(best, case_results=case_results)]
    # Agreement on most inputs confirms the binding, so no other is considered.
    if not (random_function or result.only_when):
        failures += (
            replace(other, case_results=_run_cases(result, search, other))
            for other in search.list_alternatives()
        )
    result = _diagnose_failures(result, search, failures, runner)
    return replace(result, hints=list(_iter_hints(result, search)))


def explain_integer_fault(
    result: FunctionResult, search: BindingSearch, fault: IntegerFault, runner: PortRunner
) -> FunctionResult:
    failure = replace(
        search.best_result, binding=fault.binding, case_results=list(fault.case_results)
    )
    return _diagnose_failures(result, search, [failure], runner)


def _run_cases(
    result: FunctionResult, search: BindingSearch, failure: BindingResult
) -> list[CaseResult]:
    """Run `failure` on the samples whose faults `result` reports."""
    samples = _list_repairable_samples(result, failure)
    if not result.only_when:
        get_group = failure.classifier.get_group
        samples = [sample for sample in samples if get_group(sample) is SampleGroup.UNCONDITIONAL]
    return search.run_samples(failure, samples)


def _list_repairable_samples(result: FunctionResult, failure: BindingResult) -> list[Sample]:
    """Return the samples on which a fix must agree. No fix adds a parameter."""
    classifier = failure.classifier
    names = result.missing_parameters if result.only_when else classifier.unbound_parameters
    return classifier.exclude_varied_parameters(failure.samples, names)


def _diagnose_failures(
    result: FunctionResult,
    search: BindingSearch,
    failures: Sequence[BindingResult],
    runner: PortRunner,
) -> FunctionResult:
    """Return `result` with a diagnosis. The `failures` after the first are alternative bindings."""
    shrunk_samples = _shrink_counterexample(search, failures[0])
    diagnosed = _diagnose_samples(result, search, failures, runner, shrunk_samples)
    if shrunk_samples and diagnosed.diagnosis and diagnosed.diagnosis.partial_fix:
        # Plain numbers can be degenerate, as with equal singular values, so that no fix passes.
        unshrunk = _diagnose_samples(result, search, failures, runner, [])
        if unshrunk.diagnosis and unshrunk.diagnosis.fix:
            return unshrunk
    return diagnosed


def _diagnose_samples(
    result: FunctionResult,
    search: BindingSearch,
    failures: Sequence[BindingResult],
    runner: PortRunner,
    shrunk_samples: Sequence[Sample],
) -> FunctionResult:
    """Diagnose `failures`, with `shrunk_samples` ahead of their own failing cases."""
    reference = search.candidates.reference
    ports = [
        FailingPort(
            reference.signature,
            reference.sources,
            lambda sample: reference.load_traces([sample])[0],
            search.candidates.definition.files,
            failure.binding,
            [
                *search.list_failing_cases(failure, shrunk_samples),
                *sorted(failure.case_results, key=lambda case: bool(case.sample.dropped_property)),
            ],
            _remove_duplicates([*shrunk_samples, *_list_repairable_samples(result, failure)]),
            runner,
            used_function_names=_collect_used_function_names(failure.binding),
        )
        for failure in failures
    ]
    diagnosis = diagnose_port(replace(ports[0], alternatives=ports[1:]))
    diagnosed = next(
        failure for failure in failures if failure.binding is diagnosis.failing_port.bound_port
    )
    assumptions = describe_assumptions(search.candidates, diagnosed)
    return replace(result, assumptions=assumptions, diagnosis=diagnosis)


def _remove_duplicates(samples: Sequence[Sample]) -> list[Sample]:
    return list({id(sample): sample for sample in samples}.values())


def _collect_used_function_names(binding: CallBinding) -> frozenset[str]:
    """Return the functions that `binding` loads, or none for a lambda or an inner function."""
    program = binding.program
    if not program or binding.function_name.partition(".")[0] not in program.outline.bound_names:
        return frozenset()
    names = {binding.function_name, *program.used_function_names}
    for helper_program, helper_name in binding.helpers.values():
        names |= {helper_name, *helper_program.used_function_names}
    return frozenset(names)


def _rank_counterexample(case: CaseResult) -> tuple[bool, ...]:
    """Return a sort key that is lowest for the case that is most like the intended use."""
    sample = case.sample
    has_error = bool(sample.outcome.error or (case.fault and case.fault.error))
    return not sample.is_user_supplied, bool(sample.dropped_property), has_error


def _shrink_counterexample(search: BindingSearch, failure: BindingResult) -> list[Sample]:
    """Return the preferred failing sample, simplified while it has the same kind of fault."""
    shrink_sample = search.candidates.reference.shrink_sample
    failing_cases = (case for case in failure.case_results if case.fault)
    counterexample = min(failing_cases, key=_rank_counterexample)
    assert counterexample.fault
    error = counterexample.fault.error
    is_terminated = error and error.is_terminated
    if not shrink_sample or is_terminated or not failure.probe_evaluation.is_called:
        return []

    def classify_case(case: CaseResult) -> tuple[object, ...]:
        sample, fault = case.sample, case.fault or Fault()
        return (
            sample.dropped_property,
            sample.has_turned_complex,
            sample.outcome.error is None,
            failure.classifier.list_varied_parameters(sample),
            fault.error and (fault.error.kind, fault.error.exception_name, fault.error.line),
            fault.mutated_parameters,
        )

    has_terminated = False

    def has_same_fault(sample: Sample) -> bool:
        nonlocal has_terminated  # each termination may cost a timeout, so the first one is the last
        cases = [] if has_terminated else search.list_failing_cases(failure, [sample])
        has_terminated |= any(
            case.fault and case.fault.error and case.fault.error.is_terminated for case in cases
        )
        return any(classify_case(case) == classify_case(counterexample) for case in cases)

    return [shrink_sample(counterexample.sample, has_same_fault)]


def _raise_if_setup_failed(result: BindingResult, definition: PortDefinition) -> None:
    """Raise OctportError if the port failed only because the checker could not supply a value."""
    error = result.probe_evaluation.fault.error if result.probe_evaluation.fault else None
    if error is None:
        return
    if error.exception_name == OctportError.__name__:
        raise OctportError(error.exception_text)
    undefined_name = find_undefined_name(error)
    if undefined_name and undefined_name in definition.find_global_variables():
        raise OctportError(
            f"{definition.name} reads {undefined_name}, which its file sets only in code that check"
            " does not run, since it loads, plots or asks for input. Give the value in terms of"
            f' Octave\'s arguments:\n  --args "{undefined_name}=..."'
        )


def _find_random_function(
    search: BindingSearch, case_results: Sequence[CaseResult], runner: PortRunner
) -> str:
    """Return the name of the original or the port if it draws random numbers, or else ""."""
    candidates = search.candidates
    counterexample = next(case for case in case_results if case.fault)
    if any(case.fault and case.sample.outcome.is_random for case in case_results):
        return candidates.reference.signature.file_name
    definition = candidates.definition
    may_be_random = not definition.files or any(
        "rand" in file.text for file in definition.files.values()
    )
    if (
        may_be_random
        and not search.best_result.is_terminated
        and is_nondeterministic(runner, search.best_result.binding, counterexample.sample)
    ):
        return definition.name
    return ""


def _is_deterministic_fault(case: CaseResult) -> bool:
    fault = case.fault
    return bool(fault and (fault.error or fault.mutated_parameters or case.sample.outcome.error))


def _format_randomness_message(function_name: str, result: BindingResult) -> str:
    if result.has_matching_shapes:
        shapes = "have the same shapes"
    else:
        shapes = "differ in shape, which may be by chance"
    return (
        f"{function_name} draws random numbers, and Octave and NumPy never draw the same ones. The"
        f" port runs, and the results {shapes}, but their values can't be compared. To check the"
        " rest, draw the numbers outside the function and pass them in."
    )


def _iter_hints(result: FunctionResult, search: BindingSearch) -> Iterator[str]:
    diagnosis = result.diagnosis
    assert diagnosis
    counterexample = diagnosis.failing_port.counterexample
    differences = counterexample.fault.differences if counterexample.fault else ()
    yield from _iter_binding_hints(search, has_fix=bool(diagnosis.fix))
    if counterexample.sample.outcome.error:
        yield _MISSING_ERROR_HINT
    elif any(difference.name == PRINTED_TEXT_NAME for difference in differences):
        yield _PRINTED_TEXT_HINT
    elif diagnosis.cause == "unknown" and not (
        result.only_when or search.best_result.probe_evaluation.fault
    ):
        yield _INPUT_CONSTRAINT_HINT


def _iter_binding_hints(search: BindingSearch, *, has_fix: bool) -> Iterator[str]:
    if search.ambiguous_result:
        yield (
            "It would agree with its arguments in another order. If that is the order you mean,"
            f" say so with {format_args_option(search.ambiguous_result)}."
        )
    elif undeclared := search.find_undeclared_agreement():
        condition, option = suggest_convention_option(undeclared)
        # np.matrix masks many faults, so it is not suggested when a fix is known.
        if has_fix and "matrix" in option:
            return
        names = [argument.parameter for argument in undeclared.binding.argument_order]
        declared_names = [
            name for name in names if search.candidates.get_allowed_forms(name).layouts
        ]
        advice = "the port does not say or show that. If it is what you mean, say so with"
        if declared_names and option in ("--vectors 1d", "--vectors octave"):
            advice = (
                f"its comments or its own calls give {join_names(declared_names)} another shape."
                " If they are out of date, fix them, or override them with"
            )
        yield f"It would agree if {condition}, but {advice} {option}."
