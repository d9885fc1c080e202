"""The description of a failing port, which `verdict` passes to `diagnosis`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from octport.checker.loading.source_files import PythonFile
from octport.comparison.compare import Difference
from octport.execution.calls import Failure, Sample
from octport.execution.python.handles import PortResolver
from octport.execution.values import Value


@dataclass(frozen=True)
class Signature:
    """The name, parameters and outputs of an Octave function."""

    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    file_name: str  # its key among the Octave sources, such as "computeCost.m"


@dataclass(frozen=True)
class Fault:
    """What is wrong with the port on one input. At least one field is set."""

    differences: tuple[Difference, ...] = ()  # one for each wrong output, under its Octave name
    error: Failure | None = None  # an exception, a syntax error, a timeout or a crash
    # The Python parameters whose arrays the port mutated.
    mutated_parameters: tuple[str, ...] = ()
    # For each Octave output, its index among the port's results, or None if it is not returned.
    result_indexes: tuple[int | None, ...] = ()


@dataclass(frozen=True)
class LoadedPort:
    function: Callable[..., Any]
    resolver: PortResolver  # returns the ports that were loaded with `function`, for its handles


class BoundPort(Protocol):
    """A port with one call binding. It is picklable, and runs the port in the calling process."""

    @property
    def function_name(self) -> str:
        """The name of the Python function."""

    def load(self, edits: Mapping[Path, str]) -> LoadedPort | Failure:
        """Load the function anew, with the text of each file in `edits` replaced."""

    def find_fault(self, port: LoadedPort | Failure, sample: Sample) -> Fault | None:
        """Call `port` on the input of `sample`, and return the fault, or None if it agrees."""

    def build_arguments(self, sample: Sample) -> dict[str, Any]:
        """Return the arguments that `find_fault` passes, by Python parameter name."""

    def get_octave_parameter_names(self) -> dict[str, str]:
        """Return the Octave parameter name for each Python parameter name."""


class PortRunner(Protocol):
    """A `Worker` or an `InProcessRunner`. `call` may raise `WorkerTerminatedError`."""

    def call(
        self, function: Callable[..., Any], *args: Any, timeout: float | None = None
    ) -> Any: ...


@dataclass(frozen=True)
class CaseResult:
    sample: Sample
    fault: Fault | None


@dataclass(frozen=True)
class FailingPort:
    signature: Signature
    octave_sources: Mapping[str, str]  # by file name, helpers included
    load_octave_trace: Callable[[Sample], Value | None]  # from Octave or from the recording
    # The port's main file first, then the local modules that it imports. A key is the `co_filename`
    # of that file's code. Empty for a callable with no source.
    files: Mapping[Path, PythonFile]
    bound_port: BoundPort
    # Smallest input first. Large inputs and those after a timeout are omitted.
    case_results: Sequence[CaseResult]
    samples: Sequence[Sample]  # all samples; a fix must agree on each
    runner: PortRunner
    # The same port under other permitted bindings that also differ, most likely first.
    alternatives: Sequence[FailingPort] = ()
    # The functions in `files` that loading the port defines. Empty if they are not known.
    used_function_names: frozenset[str] = frozenset()

    @property
    def counterexample(self) -> CaseResult:
        """The smallest input that reveals the fault."""
        return next(case for case in self.case_results if case.fault)


def find_first_fault(
    bound_port: BoundPort, edits: Mapping[Path, str], samples: Sequence[Sample]
) -> Fault | None:
    """Return the first fault on `samples` of the port with `edits`. Call it via a `PortRunner`."""
    port = bound_port.load(edits)
    return next(filter(None, (bound_port.find_fault(port, sample) for sample in samples)), None)
