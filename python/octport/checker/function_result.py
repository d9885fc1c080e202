"""The result of checking one function, and its formatting."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from octport.checker.binding.description import join_names
from octport.checker.failure import Signature
from octport.checker.loading.source_files import SourceLocation
from octport.checker.text_layout import join_paragraphs, wrap_text
from octport.comparison.tolerance import Tolerance
lazy from octport.checker.diagnosis import Diagnosis
lazy from octport.checker.diagnosis.reporting.text import format_diagnosis

type Verdict = Literal["agree", "differ", "incomplete", "error"]
# A function is "skipped" if it has no outputs, and "random" if its results are nondeterministic.
type FunctionStatus = Verdict | Literal["random", "unported", "skipped"]
# A dataclass resolves the lazy imports in its annotations, but not those behind an alias.
type _OptionalDiagnosis = Diagnosis | None

_VERDICTS_BY_STATUS = {"random": "error", "skipped": "error", "unported": "incomplete"}
_DEFAULT_DOMAIN = "values like those of the given calls"


@dataclass(frozen=True)
class FunctionResult:
    """The result of checking one Octave function against its port."""

    signature: Signature
    status: FunctionStatus
    python_name: str = ""
    location: SourceLocation | None = None
    input_count: int = 0
    given_count: int = 0  # the user-supplied inputs; the rest are variations
    # The inputs left by `only_when` and `missing_parameters`. It is 0 if the port fails on one.
    agreeing_count: int = 0
    domain: Sequence[str] = ()
    only_when: tuple[str, ...] = ()  # the port agrees where all these declarations hold
    missing_outputs: tuple[str, ...] = ()
    missing_parameters: tuple[str, ...] = ()
    assumptions: Sequence[str] = ()
    hints: Sequence[str] = ()
    message: str = ""  # why nothing could be compared
    diagnosis: _OptionalDiagnosis = None
    is_partial: bool = False
    tolerance: Tolerance = field(default_factory=Tolerance)

    def format_headline(self) -> str:
        port = self.python_name
        if self.location:
            port += f" in {Path(self.location.file).name}"
        original = self.signature.file_name
        if self.status == "agree":
            inputs = f"all {self.input_count} inputs" if self.input_count > 1 else "the 1 input"
            varied_count = self.input_count - self.given_count
            counts = f" ({self.given_count} given, {varied_count} varied)" if varied_count else ""
            return f"{port} agrees with {original} on {inputs} tried{counts}."
        if self.status == "incomplete":
            return (
                f"{port} is an incomplete port of {original}: it {self._describe_missing_parts()}."
            )
        if self.only_when:
            return f"{port} {self._describe_conditions()}."
        if self.status == "differ":
            return f"{port} differs from {original}."
        return self.message or f"{self.signature.name} has no port yet."

    def format_fault(self) -> str:
        """Return the cause and the location of the diagnosis."""
        assert self.diagnosis
        location: Any = self.diagnosis.to_json()["python"] or {}
        if not location.get("line"):
            return self.diagnosis.cause
        separator = f" cell {location['cell']}, line " if location.get("cell") else ":"
        file_name = Path(location["file"]).name
        return f"{self.diagnosis.cause} at {file_name}{separator}{location['line']}"

    def format_summary(self) -> str:
        """Return a one-line summary for a table row."""
        if self.only_when:
            return f"{self.format_fault()}, unless {join_names(self.only_when)}"
        if self.diagnosis:
            return self.format_fault()
        if self.status == "incomplete":
            return f"it {self._describe_missing_parts()}"
        if self.status == "agree":
            summary = f"on {_format_input_count(self.input_count)}"
            if self.python_name != self.signature.name:
                summary += f", as {self.python_name}"
            if missing_parts := self._describe_missing_parts():
                summary += f", though it {missing_parts}"
            return summary
        if self.status == "random":
            return "it draws random numbers"
        return self.message.partition("\n")[0]

    def list_domain_phrases(self) -> list[str]:
        """Return the phrases that state the domain, or none if the port was not run."""
        return list(self.domain or [_DEFAULT_DOMAIN]) if self.input_count else []

    def list_hints(self) -> list[str]:
        hints = [self._suggest_declarations(), self._describe_unchecked_parts(), *self.hints]
        return list(filter(None, hints))

    def format_notes(self) -> list[str]:
        notes = [f"Assumed: {assumption}." for assumption in self.assumptions]
        if phrases := self.list_domain_phrases():
            notes.append(f"Domain: {'; '.join(phrases)}.")
        return notes + self.list_hints()

    def to_text(self) -> str:
        if self.diagnosis:
            headline = self.format_headline() if self.only_when else ""
            body = join_paragraphs(headline, format_diagnosis(self.diagnosis).rstrip())
        else:
            body = wrap_text(self.format_headline())
        return join_paragraphs(body, "\n".join(map(wrap_text, self.format_notes())))

    def to_json(self) -> dict[str, Any]:
        data = {
            "function": self.signature.name,
            "verdict": _VERDICTS_BY_STATUS.get(self.status, self.status),
            "status": self.status,
            "python_function": self.python_name or None,
            "inputs": self.input_count,
            "domain": self.list_domain_phrases(),
            "only_when": list(self.only_when),
            "missing": {
                "outputs": list(self.missing_outputs),
                "parameters": list(self.missing_parameters),
            },
            "assumed": list(self.assumptions),
            "hints": self.list_hints(),
            **({"message": self.message} if self.message else {}),
            **(self.diagnosis.to_json() if self.diagnosis else {}),
        }
        if self.only_when:
            data["headline"] = f"your port {self._describe_conditions()}: {data['headline']}"
        return data

    def _describe_conditions(self) -> str:
        exception = "it is not" if len(self.only_when) == 1 else "one of these does not hold"
        return (
            f"agrees on {_format_input_count(self.agreeing_count)} where"
            f" {join_names(self.only_when)}, and differs where {exception}"
        )

    def _suggest_declarations(self) -> str:
        if not self.only_when:
            return ""
        comments = "".join(f"  % {phrase}\n" for phrase in self.only_when)
        options = " ".join(f'--assume "{phrase}"' for phrase in self.only_when)
        return (
            f"If it is meant only for such inputs, say so in {self.signature.file_name}:"
            f"\n{comments}or with:\n  {options}"
        )

    def _describe_missing_parts(self) -> str:
        """Return a predicate such as "does not return grad", or "" if nothing is missing."""
        parts = []
        if self.missing_outputs:
            parts.append(f"does not return {join_names(self.missing_outputs)}")
        if self.missing_parameters:
            parts.append(f"has no parameter for {join_names(self.missing_parameters)}")
        return ", and ".join(parts)

    def _describe_unchecked_parts(self) -> str:
        if not (missing_parts := self._describe_missing_parts()):
            return ""
        condition = ""
        if self.missing_parameters:
            condition = f" with {join_names(self.missing_parameters)} as in the example"
        if self.status == "agree":
            return f"Partial: it {missing_parts}. Only the rest was judged{condition}."
        if self.status == "differ":
            return f"It also {missing_parts}."
        if self.is_partial:
            return "None of its results was compared."
        return (
            f"The rest agrees on {_format_input_count(self.agreeing_count)}{condition}."
            f" To judge only what is ported, use --partial{self._suggest_shorter_call()}."
        )

    def _suggest_shorter_call(self) -> str:
        """Return a clause with the call that requests no missing output, or "" if there is none."""
        outputs = self.signature.outputs
        kept_outputs = outputs[: -len(self.missing_outputs)]
        if self.missing_parameters or kept_outputs + self.missing_outputs != outputs:
            return ""
        targets = f"[{', '.join(kept_outputs)}]" if kept_outputs[1:] else "".join(kept_outputs)
        return (
            f", or request fewer outputs, as in `{targets} = {self.signature.name}(...)`."
            " A call that keeps no output requests all of them"
        )


def _format_input_count(count: int) -> str:
    return f"{count} {'input' if count == 1 else 'inputs'}"
