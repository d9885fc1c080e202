"""Running batches of function calls and scripts in Octave."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from octport.errors import OctportError
from octport.execution import limits
from octport.execution.calls import Call, Failure, FailureKind, Outcome
from octport.execution.octave import mat_codec
from octport.execution.octave.session import OctaveSession, OctaveTerminatedError, acquire_session
from octport.execution.octave.staging import (
    copy_referenced_files,
    read_reachable_sources,
    stage_sources,
)
from octport.execution.values import Cell, Handle, Value
from octport.syntax import list_source_files, read_source, strip_comments

# The file name in a `Failure` on a script's own line.
SCRIPT_FILE_NAME = "script"

# The calls that a job made to the captured functions, and its outcome.
type _JobResult = tuple[list[Call], Outcome]

_DEFAULT_MAX_TERMINATIONS = 2
_EMPTY_CELL = Cell((0, 0), ())
_REAL_FUNCTION_PREFIX = "octport_real_"
_INPUT_WARNING_ID = "octport:input"  # issued by m/stubs/input.m
_SPY_TEMPLATE = """function varargout = {name}(varargin)
  octport_record_call('{name}', varargin, nargout);
  varargout = {{}};
  [varargout{{1:nargout}}] = {real}{name}(varargin{{:}});
end
"""
_ESCAPE_SEQUENCE = re.compile(r"\\[nt]\b")  # as in format strings
_FACTORIZATION_CALL = re.compile(
    r"\b(svd|eig|p?inv|null|orth|qr|rank|det|chol|polyfit|roots|fft)\s*\(|\\"
)
_STAGED_SCRIPT_NAME = re.compile(r"octport_script_\d+\.m")


@dataclass(frozen=True)
class OctaveRunner:
    """Runs the Octave code in `directory` from a scratch copy, so `directory` is not modified."""

    directory: Path | None = None
    sources: Mapping[str, str] = field(default_factory=dict)  # by file name; overrides files
    timeout: float = limits.DEFAULT_TIMEOUT_SECONDS  # for each call
    encoding: str | None = None  # of the files in `directory`

    def run_calls(
        self, calls: Sequence[Call], *, max_terminations: int = _DEFAULT_MAX_TERMINATIONS
    ) -> list[Outcome]:
        """Return each call's outcome. Skip the rest once `max_terminations` are terminated."""
        jobs = [
            Cell.make_row([_make_scalar(call.nargout), call.function, *call.args]) for call in calls
        ]
        return [outcome for _, outcome in self._run_jobs(jobs, max_terminations)]

    def run_scripts(self, scripts: Sequence[str]) -> list[Outcome]:
        """Run each script in a new workspace."""
        return [outcome for _, outcome in self._run_jobs(scripts, _DEFAULT_MAX_TERMINATIONS)]

    def capture_calls(self, code: str, functions: Sequence[str]) -> tuple[list[Call], Outcome]:
        """Return the direct and indirect calls from `code` to `functions`, and its outcome."""
        return self.capture_calls_per_script([code], functions)[0]

    def capture_calls_per_script(
        self, scripts: Sequence[str], functions: Sequence[str]
    ) -> list[tuple[list[Call], Outcome]]:
        sources = dict(self.sources)
        for name in functions:
            sources[f"{_REAL_FUNCTION_PREFIX}{name}.m"] = self.read_function_source(name)
            sources[f"{name}.m"] = _SPY_TEMPLATE.format(name=name, real=_REAL_FUNCTION_PREFIX)
        return replace(self, sources=sources)._run_jobs(
            scripts, len(scripts), stops_at_timeout=True
        )

    def read_function_source(self, function: str) -> str:
        file = f"{function}.m"
        if file in self.sources:
            return self.sources[file]
        if (path := self._source_paths.get(function)) is None:
            raise OctportError(f"source file {file} was not found")
        return read_source(path, self.encoding)

    def read_sources(self, code: Iterable[str]) -> Mapping[str, str]:
        """Return `sources` and each file of `directory` that they or `code` may call, by name."""
        if self.directory is None:
            return self.sources
        return read_reachable_sources(self.directory, self.sources, code, self.encoding)

    def uses_factorization(self, function: str) -> bool:
        return bool(_FACTORIZATION_CALL.search(self.read_code_without_comments(function)))

    def read_code_without_comments(self, function: str) -> str:
        """Return the code that `function` references, without comments or string contents."""
        texts = self.read_referenced_sources(function).values()
        return "\n".join(strip_comments(text, keep_strings=False) for text in texts)

    def read_referenced_sources(self, function: str) -> dict[str, str]:
        """Return the source of `function` and, transitively, of each file that it names.

        The files are only tokenized, so they need not parse.
        """
        files = {*self.sources, *(f"{name}.m" for name in self._source_paths)}
        texts: dict[str, str] = {}
        pending = [function]
        while pending:
            name = pending.pop()
            if (file := f"{name}.m") not in texts and file in files:
                texts[file] = self.read_function_source(name)
                pending += re.findall(r"\w+", _ESCAPE_SEQUENCE.sub("", strip_comments(texts[file])))
        return texts

    @cached_property
    def _source_paths(self) -> dict[str, Path]:
        return list_source_files(self.directory) if self.directory else {}

    def _run_jobs(
        self, jobs: Sequence[Value], max_terminations: int, *, stops_at_timeout: bool = False
    ) -> list[_JobResult]:
        """Run `jobs`, resuming in a new batch after each one that terminates Octave."""
        results: list[_JobResult] = []
        termination_count = 0
        while len(results) < len(jobs) and termination_count < max_terminations:
            batch_results, termination = self._run_batch(jobs[len(results) :])
            results += batch_results
            if termination and len(results) < len(jobs):
                results.append(([], Outcome(error=termination)))
                termination_count += 1
                if stops_at_timeout and termination.kind is FailureKind.TIMEOUT:
                    break
        message = "skipped, because earlier calls were terminated"
        skipped = Outcome(error=Failure(message, kind=FailureKind.SKIPPED))
        return results + [([], skipped)] * (len(jobs) - len(results))

    def _run_batch(self, jobs: Sequence[Value]) -> tuple[list[_JobResult], Failure | None]:
        """Return the results of the finished `jobs`, and the failure that terminated the batch."""
        with acquire_session() as session, session.open_batch() as batch_directory:
            staged_directory = self._write_request(session, batch_directory, jobs)
            reply_directory = batch_directory / "replies"
            reply_directory.mkdir()
            termination = None
            try:
                session.run_batch(batch_directory, self.timeout, reply_directory)
            except OctaveTerminatedError as error:
                termination = error.failure
            replies = mat_codec.read_replies(reply_directory)
            return [self._parse_reply(reply, staged_directory) for reply in replies], termination

    def _write_request(
        self, session: OctaveSession, batch_directory: Path, jobs: Sequence[Value]
    ) -> Path:
        """Write the sources, scripts and jobs. Return the directory that holds the sources."""
        scripts = {index: job for index, job in enumerate(jobs) if isinstance(job, str)}
        sources = self.read_sources({text for job in jobs for text in _iter_code_strings(job)})
        staged_directory = stage_sources(batch_directory, self.directory, sources, scripts.values())
        # The user's directory comes second, for the data files that `load` finds on the path.
        load_path = [staged_directory]
        if self.directory:
            load_path.append(self.directory.resolve())
        for directory in load_path:
            if os.pathsep in str(directory):
                raise OctportError(
                    f"Octave cannot use the directory {directory}, because its path contains"
                    f" {os.pathsep!r}"
                )
        requests = list(jobs)
        for index, script in scripts.items():
            file = staged_directory / f"octport_script_{index}.m"
            file.write_text(
                f"1; {script}" if _has_leading_function(script) else script, encoding="utf-8"
            )
            if self.directory:
                copy_referenced_files(
                    script, self.directory, session.current_directory, session.working_directory
                )
            defines_functions = _make_scalar("function" in script)
            requests[index] = {"script": file.as_posix(), "defines_functions": defines_functions}
        mat_codec.write_request(
            batch_directory / "request.mat", Cell.make_row(list(map(str, load_path))), requests
        )
        return staged_directory

    def _parse_reply(self, reply: dict[str, Any], staged_directory: Path) -> _JobResult:
        """Convert `reply`, which omits its empty fields, to the captured calls and the outcome."""
        call_records = [record.items for record in reply.get("calls", _EMPTY_CELL).items]
        calls = [
            Call(name, args.items, int(nargout.item())) for name, args, nargout in call_records
        ]
        return calls, Outcome(
            outputs=reply.get("outputs", _EMPTY_CELL).items,
            variables=reply.get("variables", {}),
            printed_text=reply.get("printed", ""),
            error=self._parse_failure(reply, staged_directory) if "message" in reply else None,
            warning=reply.get("warning", ""),
            is_random="random" in reply,
            log=reply.get("log"),
        )

    def _parse_failure(self, reply: dict[str, Any], staged_directory: Path) -> Failure:
        """Return the error in `reply`, located at the innermost stack frame in the user's code."""
        message = (
            reply["message"].removeprefix("error: ").replace(_REAL_FUNCTION_PREFIX, "").strip()
        )
        message = _STAGED_SCRIPT_NAME.sub(
            SCRIPT_FILE_NAME, message.replace(f"{staged_directory}{os.sep}", "")
        )
        if reply.get("warning_id") == _INPUT_WARNING_ID:
            message += f", after {reply['warning']}"
        stack = reply.get("stack", _EMPTY_CELL).items
        for file_name, line_number in zip(stack[::2], stack[1::2], strict=True):
            file = Path(file_name)
            line = max(int(line_number.item()), 0)
            if _STAGED_SCRIPT_NAME.fullmatch(file.name):
                return Failure(message, SCRIPT_FILE_NAME, line)
            is_user_file = self.directory and file.parent == self.directory.resolve()
            is_spy = f"{_REAL_FUNCTION_PREFIX}{file.name}" in self.sources
            if (is_user_file or file.is_relative_to(staged_directory)) and not is_spy:
                return Failure(message, file.name.removeprefix(_REAL_FUNCTION_PREFIX), line)
        return Failure(message)


def _iter_code_strings(value: Value) -> Iterator[str]:
    """Yield each string and each handle's text in `value`, since these can name a function."""
    match value:
        case str():
            yield value
        case Handle():
            yield value.text
            yield from _iter_code_strings(value.captured_variables)
        case dict() | Cell():
            for item in value.values() if isinstance(value, dict) else value.items:
                yield from _iter_code_strings(item)


def _has_leading_function(script: str) -> bool:
    """Return whether Octave would treat `script` as a function file."""
    return script.lstrip().startswith("function")


def _make_scalar(value: float) -> Value:
    return np.array([[value]], float)
