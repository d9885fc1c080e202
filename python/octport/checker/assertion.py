"""`octport.assert_parity`: a check in the form of a test assertion."""

import contextlib
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from octport.checker.api import StrPath, check_submission, ensure_safe_to_overwrite
from octport.checker.binding.runner import InProcessRunner
from octport.checker.loading.declaration_types import ContainerType, VectorLayout
from octport.checker.loading.declarations import ArgumentForms
from octport.checker.name_similarity import normalize_name
from octport.checker.options import CheckOptions, parse_args_option, parse_function_option, to_tuple
from octport.checker.originals.discovery import (
    load_example_code,
    load_originals,
    load_originals_for_arguments,
)
from octport.checker.originals.recorded_reference import record_originals
from octport.checker.originals.reference import Originals, Reference
from octport.checker.report import Report
from octport.checker.submission import build_callable_submission, load_submission
from octport.comparison.compare import compare_values
from octport.comparison.tolerance import Tolerance
from octport.errors import OctportError
from octport.execution import limits
from octport.execution.python.worker import Worker
from octport.execution.values import to_numeric_array
from octport.recording.archive import RECORDING_SUFFIX, is_recording


def assert_parity(
    original: StrPath,
    port: Callable[..., Any] | StrPath,
    *arguments: Any,
    call: str | None = None,
    script: StrPath | None = None,
    record: StrPath | None = None,
    timeout: float = limits.DEFAULT_TIMEOUT_SECONDS,
    function: str | Sequence[str] | None = None,
    args: str | None = None,
    vectors: str | None = None,
    index_base: int | None = None,
    encoding: str | None = None,
    assume: str | Sequence[str] = (),
    partial: bool = False,
    rtol: float | None = None,
    atol: float = 0.0,
    ignore: str | Sequence[str] = (),
) -> Report:
    """Raise AssertionError, with the report of `octport check`, unless the port agrees.

    `original` is an .m file, a directory, a recording or a bundled original's name. `port` is
    a function, or a file or directory. `arguments` are Python values in the order of Octave's
    parameters, and the port gets them, and variations of them, in the form that they have here.
    Raises OctportError where there can be no verdict.
    """
    __tracebackhide__ = True
    passed_forms = tuple(map(_infer_argument_forms, arguments))
    options = CheckOptions(
        timeout,
        parse_function_option(function),
        parse_args_option(args),
        vectors,
        index_base,
        encoding,
        passed_forms,
        assumptions=to_tuple(assume),
        is_partial=partial,
        tolerance=Tolerance(rtol, atol, frozenset(to_tuple(ignore))),
    )
    path = Path(original)
    code = load_example_code(call, Path(script) if script else None, path, encoding)
    if code and arguments:
        raise OctportError("give only one of the arguments, call= and script=")
    if record:
        ensure_safe_to_overwrite(Path(record), RECORDING_SUFFIX)
    with contextlib.ExitStack() as stack:
        runner = (
            InProcessRunner(timeout) if callable(port) else stack.enter_context(Worker(timeout))
        )
        submission = (
            build_callable_submission(port) if callable(port) else load_submission(Path(port))
        )
        originals = (
            load_originals_for_arguments(path, arguments, options.source_options)
            if arguments
            else load_originals(path, code, options.source_options)
        )
        if record:
            record_originals(originals, Path(record), encoding)
        if originals.is_exercise and (callable(port) or arguments):
            originals = _select_original(
                originals, getattr(port, "__name__", submission.path.stem), options
            )
        if arguments and is_recording(path):
            _require_recorded(originals.references[0], arguments, path)
        report = Report([check_submission(originals, submission, runner, options)], originals.notes)
    for note in report.results[0].notes:  # a passing test shows no report
        warnings.warn(note, stacklevel=2)
    if report.verdict == "error":
        raise OctportError(str(report))
    if report.verdict == "incomplete":
        raise AssertionError(f"the port is incomplete\n\n{report}")
    if report.verdict == "differ":
        raise AssertionError(f"the port differs from Octave\n\n{report}")
    return report


def _infer_argument_forms(argument: Any) -> ArgumentForms:
    """Return the form that `argument` has, which is the form in which the port receives it."""
    if (array := to_numeric_array(argument)) is None:
        return ArgumentForms()
    layout: VectorLayout = "flat" if array.ndim < 2 else "table"
    container: ContainerType = "array"
    if isinstance(argument, np.matrix | list):
        container = "list" if isinstance(argument, list) else "matrix"
    return ArgumentForms(
        frozenset({layout}),
        (container,),
        is_integer=array.dtype.kind in "iu",
        is_array=array.ndim > 0,
        is_float_scalar=array.dtype.kind == "f",
    )


def _select_original(originals: Originals, name: str, options: CheckOptions) -> Originals:
    """Reduce an exercise to the one function that the port called `name` implements."""
    expected_names = [normalize_name(alias) for alias in (*options.function_names, name)]
    for reference in originals.references:
        if normalize_name(reference.name) in expected_names:
            return replace(originals, references=[reference], is_exercise=False)
    names = ", ".join(reference.name for reference in originals.references)
    raise OctportError(f'{name} could be the port of {names}: give function="OCTAVE={name}"')


def _require_recorded(reference: Reference, arguments: Sequence[Any], path: Path) -> None:
    for sample in reference.samples:
        recorded = sample.call.args
        if len(recorded) == len(arguments) and not any(
            compare_values("", expected, actual)
            for expected, actual in zip(recorded, arguments, strict=True)
        ):
            return
    raise OctportError(
        f"{path} contains no call of {reference.name} with these arguments. Omit them to use the"
        " recorded calls, or record these with assert_parity(FILE.m, port, *arguments, record=...)."
    )
