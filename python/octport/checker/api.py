"""`octport.check`: validate the paths and options, check each port and build the report."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path

# The checker's modules are lazy, so that they are imported while the child processes start.
from octport.atomic_write import write_file_atomically
from octport.checker.startup import start_processes
from octport.errors import OctportError
from octport.execution import limits
from octport.execution.concurrency import start_tasks, wait_for_result
from octport.execution.octave.session import close_extra_sessions
from octport.execution.python.worker import Worker
from octport.progress import show_progress
from octport.text_encoding import REPLACEMENT_CHARACTER
lazy from octport.checker.failure import PortRunner
lazy from octport.checker.loading.source_files import PORT_SUFFIXES
lazy from octport.checker.options import (
    CheckOptions,
    parse_args_option,
    parse_function_option,
    to_tuple,
)
lazy from octport.checker.originals.discovery import (
    discover_originals,
    load_example_code,
    load_originals,
)
lazy from octport.checker.originals.examples import ExampleCode
lazy from octport.checker.originals.recorded_reference import find_changed_files, record_originals
lazy from octport.checker.originals.reference import Originals
lazy from octport.checker.originals.sharing import share_originals, track_sample_access
lazy from octport.checker.report import Report, SubmissionResult
lazy from octport.checker.submission import Submission, load_submission
lazy from octport.checker.verdict import check_functions
lazy from octport.comparison.tolerance import Tolerance
lazy from octport.recording.archive import RECORDING_SUFFIX, is_recording
lazy from octport.syntax import describe_decoding_error

type StrPath = str | PathLike[str]


def check(
    original: StrPath | None = None,
    port: StrPath | None = None,
    *more_ports: StrPath,
    call: str | None = None,
    script: StrPath | None = None,
    record: StrPath | None = None,
    html: StrPath | None = None,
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
    """Check ports against an original, as `octport check` does. This runs both sides' code.

    The paths are those of the command: a port alone, or an original (an .m file, a directory or a
    recording) and then its ports. Raises OctportError if no check is possible.
    """
    paths = [Path(name) for name in (original, port, *more_ports) if name is not None]
    with (
        _open_report_page(Path(html) if html else None) as write_page,
        contextlib.ExitStack() as stack,
    ):
        if not paths:
            raise OctportError("name a port to check")
        start_worker = functools.cache(lambda: stack.enter_context(_create_worker(timeout)))
        start_processes(paths[0], start_worker, has_example_code=bool(call or script))
        options = CheckOptions(
            timeout,
            parse_function_option(function),
            parse_args_option(args),
            vectors,
            index_base,
            encoding,
            assumptions=to_tuple(assume),
            is_partial=partial,
            tolerance=Tolerance(rtol, atol, frozenset(to_tuple(ignore))),
        )
        if record:
            ensure_safe_to_overwrite(Path(record), RECORDING_SUFFIX)
        original_path, ports = _split_paths(paths, is_recording_requested=record is not None)
        code = load_example_code(call, Path(script) if script else None, paths[0], encoding)
        job = _CheckJob(original_path, code, Path(record) if record else None, options)
        if original_path is None and record and len(ports) > 1:
            raise OctportError(
                "name the original first, so that one recording serves all the ports"
            )
        with show_progress("Checking", get_detail=lambda: job.describe_progress()):
            report = job.run(ports, start_worker())
        write_page(report)
        return report


def _create_worker(timeout: float) -> Worker:
    return Worker(timeout, preloaded_module="octport.checker.binding.runner")


@contextlib.contextmanager
def _open_report_page(path: Path | None) -> Iterator[Callable[[Report], None]]:
    """Yield a function that writes a report to `path`, unless `path` is None.

    If the block raises, the page shows the error, so that it never keeps an earlier verdict.
    """

    def write_page(report: Report) -> None:
        if path:
            write_file_atomically(path, report.to_html().encode("utf-8", "replace"))

    if path:
        ensure_safe_to_overwrite(path, ".html", ".htm")
    try:
        yield write_page
    except BaseException as error:
        with contextlib.suppress(OctportError):  # the first error is the one to report
            write_page(
                Report([SubmissionResult("", error=str(error) or "the check was interrupted")])
            )
        raise


def check_submission(
    originals: Originals, submission: Submission, runner: PortRunner, options: CheckOptions
) -> SubmissionResult:
    known_names = {"", *(reference.name for reference in originals.references)}
    if unknown_names := options.function_names.keys() - known_names:
        raise OctportError(
            f"--function: {min(unknown_names)} is not among the Octave functions checked"
        )
    if originals.is_exercise and (options.args or "" in options.function_names):
        raise OctportError(
            "with several Octave functions, --function needs OCTAVE=PYTHON and --args can't be"
            " used. Name one .m file as the original instead."
        )
    function_results = check_functions(originals, submission, runner, options)
    notes = [
        *submission.notes,
        *_describe_differing_originals(originals, submission.path, options.encoding),
    ]
    return SubmissionResult(str(submission.path), function_results, originals.is_exercise, notes)


def ensure_safe_to_overwrite(path: Path, *suffixes: str) -> None:
    """Raise OctportError unless writing to `path` can lose no user data.

    An existing file must be empty, have one of `suffixes`, or be a recording if `suffixes` includes
    the recording suffix.
    """
    if path.is_dir():
        raise OctportError(f"cannot write {path}: it is a directory")
    is_replaceable = path.suffix.lower() in suffixes or (
        RECORDING_SUFFIX in suffixes and is_recording(path)
    )
    if path.is_file() and path.stat().st_size and not is_replaceable:
        raise OctportError(f"{path} would be overwritten: choose a name that ends in {suffixes[0]}")


class _CheckJob:
    def __init__(
        self,
        original_path: Path | None,
        code: ExampleCode | None,
        record_path: Path | None,
        options: CheckOptions,
    ) -> None:
        self._original_path = original_path
        self._code = code
        self._record_path = record_path
        self._options = options
        self._background_work = contextlib.ExitStack()
        self.describe_progress: Callable[[], str] = str

    def run(self, ports: Sequence[Path], first_worker: Worker) -> Report:
        with self._background_work:
            self._background_work.callback(close_extra_sessions)
            if len(ports) > 1:
                return self._check_batch(ports, first_worker)
            submission = load_submission(ports[0]) if ports else None
            originals = self._load_originals(submission)
            if originals.is_exercise:
                originals = self._count_functions(self._share_originals(originals))
            notes = self._prepare_originals(originals)
            if submission is None:
                return Report([], notes)
            return Report(
                [check_submission(originals, submission, first_worker, self._options)], notes
            )

    def _check_batch(self, ports: Sequence[Path], first_worker: Worker) -> Report:
        """Check `ports` on all cores, each in its own worker process."""
        shared_originals, shared_notes = None, []
        if self._original_path:
            shared_originals = self._share_originals(self._load_originals(None))
            shared_notes = self._prepare_originals(shared_originals)

        def check_port(index: int) -> tuple[SubmissionResult, list[str]]:
            notes: list[str] = []
            try:
                with (
                    _create_worker(self._options.timeout)
                    if index
                    else contextlib.nullcontext(first_worker)
                ) as worker:
                    submission = load_submission(ports[index])
                    if (originals := shared_originals) is None:
                        originals = self._load_originals(submission)
                        notes = self._prepare_originals(originals)
                    return check_submission(originals, submission, worker, self._options), notes
            except OctportError as error:
                return SubmissionResult(str(ports[index]), error=str(error)), notes

        with start_tasks(check_port, range(len(ports))) as futures:
            self.describe_progress = lambda: (
                f"{sum(future.done() for future in futures)} of {len(ports)} submissions"
            )
            results, port_notes = zip(*map(wait_for_result, futures), strict=True)
        return Report(results, list(dict.fromkeys(itertools.chain(shared_notes, *port_notes))))

    def _load_originals(self, submission: Submission | None) -> Originals:
        """Return the originals at `original_path`, or else those of `submission`."""
        if self._original_path:
            return load_originals(self._original_path, self._code, self._options.source_options)
        assert submission is not None
        return discover_originals(submission, self._code, self._options.source_options)

    def _share_originals(self, originals: Originals) -> Originals:
        return self._background_work.enter_context(share_originals(originals))

    def _count_functions(self, originals: Originals) -> Originals:
        """Return a copy of `originals` that reports the functions reached as the progress."""
        tracked_originals, accessed_names = track_sample_access(originals)
        self.describe_progress = lambda: (
            f"{len(accessed_names)} of {len(originals.references)} functions"
        )
        return tracked_originals

    def _prepare_originals(self, originals: Originals) -> list[str]:
        """Record `originals` if that is requested, and return the report's notes on them."""
        notes = [*originals.notes, *_describe_decoding_errors(originals, self._options.encoding)]
        if self._record_path:
            names = ", ".join(
                record_originals(originals, self._record_path, self._options.encoding)
            )
            notes.append(f"Recorded {names} in {self._record_path}.")
        if not originals.is_exercise:
            # Raise an error of the original here, so that it is not attributed to the port.
            _ = originals.references[0].samples
        return list(dict.fromkeys(notes))


def _split_paths(
    paths: list[Path], *, is_recording_requested: bool
) -> tuple[Path | None, list[Path]]:
    """Return the path of the original, or None if `paths` has none, and the paths of the ports."""
    first = paths[0]
    if first.suffix.lower() in PORT_SUFFIXES and not is_recording(first):
        if len(paths) > 1 and paths[1].suffix.lower() == ".m":
            raise OctportError(f'the original comes first: octport check "{paths[1]}" "{first}"')
        return None, paths
    if len(paths) > 1:
        return first, paths[1:]
    if is_recording_requested:
        return first, []
    if first.is_dir():
        return None, paths
    if not first.exists():
        raise OctportError(f"there is no file or directory called {first}")
    for port in map(first.with_suffix, PORT_SUFFIXES):
        if port.is_file():
            return first, [port]
    raise OctportError(f'name the port too: octport check "{first}" PORT.py')


def _describe_differing_originals(
    originals: Originals, port: Path, encoding: str | None
) -> list[str]:
    """Return a note for each .m file beside `port` that differs from the original of that name."""
    directory = port if port.is_dir() else port.parent
    changed_files = find_changed_files(originals.sources, directory, originals.encoding or encoding)
    return [
        f"{path} is not the {path.name} that this was checked against." for path in changed_files
    ]


def _describe_decoding_errors(originals: Originals, encoding: str | None) -> list[str]:
    return [
        describe_decoding_error(name, text, encoding)
        for name, text in originals.sources.items()
        if REPLACEMENT_CHARACTER in text
    ]
