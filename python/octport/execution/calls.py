"""A call of an Octave function, and its outcome."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Self

from octport.execution.values import Value


@dataclass(frozen=True)
class Call:
    function: str
    args: tuple[Value, ...]
    nargout: int = 1  # as in Octave, 0 still returns the first output if there is one

    def replace_args(self, args_by_index: Mapping[int, Value]) -> Self:
        """Return a copy of the call with the arguments in `args_by_index` replaced."""
        return replace(
            self, args=tuple(args_by_index.get(index, arg) for index, arg in enumerate(self.args))
        )


class FailureKind(Enum):
    """Why a call failed. Control flow tests this, never the wording of `Failure.message`."""

    ERROR = auto()  # it raised an error
    INPUT = auto()  # a port read from the empty standard input
    EXIT = auto()  # a port raised SystemExit
    TIMEOUT = auto()
    MEMORY = auto()  # its process exceeded the memory limit
    CRASH = auto()
    SKIPPED = auto()  # it was not run, because earlier calls were terminated


@dataclass(frozen=True)
class Failure:
    message: str
    file: str = ""
    line: int = 0
    kind: FailureKind = FailureKind.ERROR
    exception_name: str = ""  # the type of the Python exception, for FailureKind.ERROR
    exception_text: str = ""  # that exception's own message

    @property
    def is_terminated(self) -> bool:
        """Whether the call ended without a result and without raising an error."""
        return self.kind not in (FailureKind.ERROR, FailureKind.INPUT)

    def __str__(self) -> str:
        return f"{self.message} ({self.file}, line {self.line})" if self.file else self.message


@dataclass(frozen=True)
class Outcome:
    outputs: tuple[Value, ...] = ()
    variables: dict[str, Value] = field(default_factory=dict)  # the final workspace of a script
    printed_text: str = ""
    error: Failure | None = None
    warning: str = ""  # the message of the last warning
    is_random: bool = False  # the code drew random numbers
    log: Value | None = None  # the final value of `global octport_log`


@dataclass(frozen=True)
class Sample:
    """A call and its outcome in Octave, which a port must reproduce.

    If `outcome.error` is set, the original called its own `error`, and the port must raise.
    """

    call: Call
    outcome: Outcome
    noise: tuple[Value, ...] = ()  # the rounding error of each output, if measured
    is_user_supplied: bool = True  # false for a generated variation
    # The one property of the example that this call lacks, as the declaration that would keep it,
    # such as "A is symmetric". It is empty if the call has all of them.
    dropped_property: str = field(default="", kw_only=True)
    # Octave's result is complex where the example's is real, so the port may raise or return NaN.
    has_turned_complex: bool = field(default=False, kw_only=True)
