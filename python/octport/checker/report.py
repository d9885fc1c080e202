"""The results of a check, and their formatting as text, JSON and HTML."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from octport.checker.binding.description import join_names
from octport.checker.function_result import FunctionResult, Verdict
from octport.checker.text_layout import format_table, join_paragraphs, wrap_text
lazy from octport.checker.diagnosis import Diagnosis
lazy from octport.render.html import render_page

type ReportSection = tuple[str, list[str], Diagnosis | None]

EXIT_STATUS_BY_VERDICT = {"agree": 0, "differ": 1, "incomplete": 1, "error": 2}
_VERDICTS_BY_PRECEDENCE: tuple[Verdict, ...] = ("differ", "error", "incomplete", "agree")
_STATUS_LABELS = {"unported": "not ported", "error": "not checked", "skipped": "not checked"}
_SINGULAR_LABELS = {"agree": "agrees", "differ": "differs"}


@dataclass(frozen=True)
class SubmissionResult:
    """The results for all functions of one submission."""

    port: str
    function_results: Sequence[FunctionResult] = ()  # helpers first
    is_exercise: bool = False
    notes: Sequence[str] = ()
    error: str = ""  # why it could not be checked at all

    @property
    def verdict(self) -> Verdict:
        statuses = {
            "incomplete" if result.status == "unported" and not result.is_partial else result.status
            for result in self.function_results
        }
        return next((each for each in _VERDICTS_BY_PRECEDENCE if each in statuses), "error")

    @property
    def primary_result(self) -> FunctionResult | None:
        """The result that decides the verdict. Among several faults, it is a helper's."""
        for status in (self.verdict, "random") if self.verdict == "error" else (self.verdict,):
            for result in self.function_results:
                if result.status == status:
                    return result
        return None

    def format_status_counts(self) -> str:
        counts = Counter(
            _STATUS_LABELS.get(result.status, result.status) for result in self.function_results
        )
        return ", ".join(
            f"{count} {_SINGULAR_LABELS.get(label, label) if count == 1 else label}"
            for label, count in counts.items()
        )

    def format_summary(self) -> str:
        primary = self.primary_result
        if not self.is_exercise or self.error:
            return primary.format_summary() if primary else self.error.partition("\n")[0]
        incomplete = [result for result in self.function_results if result.status == "incomplete"]
        faults = (
            f"{result.signature.name}: {result.format_summary()}"
            for result in [*self._deduplicate_faults(), *incomplete]
        )
        notes = self.notes if self.verdict in ("error", "incomplete") else ()
        return "; ".join([self.format_status_counts(), *faults, *notes])

    def list_option_notes(self) -> list[str]:
        """Return a sentence for each option that relaxes the verdict."""
        if not self.function_results:
            return []
        first = self.function_results[0]
        tolerance = first.tolerance
        notes = []
        if tolerance.rtol is not None:
            notes.append(f"The relative tolerance is {tolerance.rtol:g} (--rtol).")
        if tolerance.atol:
            notes.append(f"The absolute tolerance is {tolerance.atol:g} (--atol).")
        if tolerance.ignored_names:
            notes.append(f"Not compared: {join_names(sorted(tolerance.ignored_names))} (--ignore).")
        if first.is_partial:
            notes.append("Only what is ported was judged (--partial).")
        return notes

    def to_text(self) -> str:
        notes = "\n".join(map(wrap_text, self.notes))
        if not self.is_exercise:
            return join_paragraphs(
                self.error, *(result.to_text() for result in self.function_results), notes
            )
        rows = [
            (
                result.signature.name,
                _STATUS_LABELS.get(result.status, result.status),
                result.format_summary(),
            )
            for result in self.function_results
        ]
        assumed = [
            wrap_text(f"{label} of {result.signature.name}: {'; '.join(phrases)}.")
            for result in self.function_results
            if result.status == "agree"
            for label, phrases in (
                ("Assumed", result.assumptions),
                ("Domain", result.list_domain_phrases()),
            )
            if phrases
        ]
        unchecked = [
            result
            for result in self.function_results
            if result.status in ("incomplete", "error", "random")
        ]
        details = [result.to_text() for result in [*self._deduplicate_faults(), *unchecked]]
        return join_paragraphs(
            self.error,
            format_table(rows),
            f"{self.format_status_counts()}.{self._suggest_partial_option()}",
            "\n".join(assumed),
            *details,
            notes,
        )

    def to_json(self) -> dict[str, Any]:
        primary = self.primary_result
        is_primary_inlined = primary and (not self.is_exercise or self.verdict == "differ")
        error = self.error or (primary.message if primary else "nothing is ported yet")
        return {
            "domain": [],
            "only_when": [],
            **(primary.to_json() if primary and is_primary_inlined else {}),
            "verdict": self.verdict,
            **({"error": error} if self.verdict == "error" else {}),
            **(self._summarize_exercise() if self.is_exercise else {}),
            "port": self.port,
            "functions": [result.to_json() for result in self.function_results],
            "unported": [
                result.signature.name
                for result in self.function_results
                if result.status == "unported"
            ],
            "notes": list(self.notes),
        }

    def build_sections(self) -> list[ReportSection]:
        sections: list[ReportSection] = [
            (result.format_headline(), result.format_notes(), result.diagnosis)
            for result in self.function_results
        ]
        return sections + [(note, [], None) for note in filter(None, [self.error, *self.notes])]

    def _suggest_partial_option(self) -> str:
        is_unported = self.verdict == "incomplete" and self.primary_result is None
        return (
            " It is incomplete. To judge only what is ported, use --partial." if is_unported else ""
        )

    def _summarize_exercise(self) -> dict[str, list[str]]:
        """Return the JSON keys that describe all functions together."""
        differing = [result for result in self.function_results if result.status == "differ"]
        conditions = [phrase for result in differing for phrase in result.only_when]
        is_conditional = all(result.only_when for result in differing)
        return {
            "domain": [
                f"{result.signature.name}: {phrase}"
                for result in self.function_results
                for phrase in result.list_domain_phrases()
            ],
            "only_when": list(dict.fromkeys(conditions)) if is_conditional else [],
        }

    def _deduplicate_faults(self) -> list[FunctionResult]:
        """Return one result for each fault, since a helper's fault also appears in its callers."""
        results_by_summary: dict[str, FunctionResult] = {}
        for result in self.function_results:
            if result.diagnosis:
                results_by_summary.setdefault(result.format_summary(), result)
        return list(results_by_summary.values())


@dataclass(frozen=True)
class Report:
    """What `octport.check` returns. `str()` of it is what the command prints."""

    # One for each submission. Empty if the check only made a recording.
    results: Sequence[SubmissionResult]
    notes: Sequence[str] = ()

    @property
    def verdict(self) -> Verdict:
        verdicts = {result.verdict for result in self.results}
        return next((each for each in _VERDICTS_BY_PRECEDENCE if each in verdicts), "agree")

    @property
    def cause(self) -> str | None:
        return self.data().get("cause")

    def __bool__(self) -> bool:
        """Return whether the verdict is "agree", so that `assert octport.check(...)` can fail."""
        return self.verdict == "agree"

    def __str__(self) -> str:
        notes = "\n".join(map(wrap_text, self._list_notes()))
        if len(self.results) < 2:
            return join_paragraphs(*(result.to_text() for result in self.results), notes)
        rows = [(result.port, result.verdict, result.format_summary()) for result in self.results]
        return join_paragraphs(format_table(rows), self._format_agreement_count(), notes)

    def data(self) -> dict[str, Any]:
        """Return the JSON report: that of the first submission with the overall verdict.

        With several submissions, "submissions" lists the report of each.
        """
        submissions = [result.to_json() for result in self.results]
        primary = next((data for data in submissions if data["verdict"] == self.verdict), {})
        notes = [*primary.get("notes", []), *self._list_notes()]
        batch = {"submissions": submissions} if len(submissions) > 1 else {}
        return {**primary, "verdict": self.verdict, "notes": notes, **batch}

    def to_html(self) -> str:
        sections: list[ReportSection] = []
        for result in self.results:
            if len(self.results) > 1 or result.is_exercise:
                sections.append(
                    (f"{result.port}: {result.verdict}", [result.format_summary()], None)
                )
            sections += result.build_sections()
        sections += [(note, [], None) for note in self._list_notes()]
        return render_page("report.html", title=f"octport check: {self.verdict}", sections=sections)

    def _list_notes(self) -> list[str]:
        option_notes = (note for result in self.results for note in result.list_option_notes())
        return [*dict.fromkeys(option_notes), *self.notes]

    def _format_agreement_count(self) -> str:
        counts = Counter(result.verdict for result in self.results)
        text = f"{counts['agree']} of {len(self.results)} submissions agree"
        if incomplete_count := counts["incomplete"]:
            text += (
                f", and {incomplete_count} {'is' if incomplete_count == 1 else 'are'} incomplete"
            )
        text += "."
        if self.verdict != "agree":
            text += " Check one alone, or use --html, for its full report."
        return text
