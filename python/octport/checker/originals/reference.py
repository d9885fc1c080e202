"""An Octave function with its samples, which are the expected results for a port."""

import contextlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from octport.checker.failure import Signature
from octport.errors import OctportError
from octport.execution.calls import Sample
from octport.execution.values import Value
from octport.syntax import ParseError, nodes, parse_source, strip_comments

_FUNCTION_HEADER = re.compile(r"\s*function\b\s*(?:([^=(\n]*)=)?\s*([\w.]+)[ \t]*(?:\(([^)]*)\))?")


@dataclass(frozen=True)
class Reference:
    signature: Signature
    sources: Mapping[str, str]  # the text of its file and its helpers' files, by file name
    # Runs Octave or reads a recording. It is called on the first access to `samples`.
    load_samples: Callable[[], Sequence[Sample]]
    load_traces: Callable[[Sequence[Sample]], Sequence[Value | None]]
    # Returns the phrases that state the domain of `samples`, such as "X has a column of ones".
    load_domain: Callable[[], Sequence[str]] = tuple
    # Returns this reference with the noise of every sample measured and the unstable variations
    # removed. It is None if that is so already. A port that agrees without it needs no measurement.
    load_measured_reference: Callable[[], Reference] | None = None
    # Returns a simplest sample for which the predicate still holds. It is None without Octave.
    shrink_sample: Callable[[Sample, Callable[[Sample], bool]], Sample] | None = None

    @property
    def name(self) -> str:
        return self.signature.name

    @property
    def samples(self) -> Sequence[Sample]:
        if isinstance(self._samples_or_error, OctportError):
            raise self._samples_or_error
        return self._samples_or_error

    @cached_property
    def _samples_or_error(self) -> Sequence[Sample] | OctportError:
        try:
            return self.load_samples()
        except OctportError as error:
            return error

    @cached_property
    def function_nodes(self) -> dict[str, nodes.Function]:
        """The syntax tree of each function in the parsable `sources`, by callable name."""
        functions: dict[str, nodes.Function] = {}
        for file_name, text in self.sources.items():
            with contextlib.suppress(ParseError):
                definitions = parse_source(text).functions
                functions |= {function.name: function for function in definitions}
                functions |= {
                    file_name.removesuffix(".m"): function for function in definitions[:1]
                }
        return functions

    @property
    def function_node(self) -> nodes.Function | None:
        return self.function_nodes.get(self.signature.file_name.removesuffix(".m"))

    def get_argument_names(self) -> tuple[str, ...]:
        """Return a name for each argument position that a sample uses."""
        declared = [name for name in self.signature.parameters if name != "varargin"]
        count = max(len(sample.call.args) for sample in self.samples)
        return tuple(
            declared[index]
            if index < len(declared) and declared[index] != "~"
            else f"arg{index + 1}"
            for index in range(count)
        )


@dataclass(frozen=True)
class Originals:
    """The Octave functions that a submission is checked against."""

    references: Sequence[Reference]  # helpers first
    directory: Path | None  # of the .m files
    is_exercise: bool = False  # a function with no port is then "unported", not an error
    notes: tuple[str, ...] = ()
    encoding: str | None = None  # the encoding of a recording's source files

    @property
    def sources(self) -> dict[str, str]:
        """The text of every .m file, by file name."""
        return {
            name: text for reference in self.references for name, text in reference.sources.items()
        }


def parse_signature(file_name: str, text: str) -> Signature | None:
    """Return the signature in the first function header of `text`, or None for a script."""
    try:
        parsed = parse_source(text)
    except ParseError:
        return _read_header(file_name, text)  # Octave may accept what the parser rejects
    if parsed.is_script:
        return None
    function = parsed.functions[0]
    parameters, outputs = (
        tuple(variable.name for variable in variables)
        for variables in (function.params, function.outputs)
    )
    return Signature(function.name, parameters, outputs, file_name)


def _read_header(file_name: str, text: str) -> Signature | None:
    if not (header := _FUNCTION_HEADER.match(strip_comments(text))):
        return None
    parameters = re.findall(r"(?:^|,)\s*(\w+|~)", header[3] or "")
    return Signature(
        header[2], tuple(parameters), tuple(re.findall(r"\w+", header[1] or "")), file_name
    )
