"""The result of a diagnosis."""

from dataclasses import dataclass, field

from octport.checker.diagnosis.reporting.annotations import SourceAnnotation
from octport.checker.diagnosis.reporting.first_difference import DifferenceSummary
from octport.checker.diagnosis.reporting.fixes import Fix
from octport.checker.diagnosis.reporting.reproducer import Reproducer
from octport.checker.failure import FailingPort


@dataclass(frozen=True)
class Diagnosis:
    failing_port: FailingPort = field(repr=False)  # with the binding that was diagnosed
    cause: str
    headline: str
    python_annotation: SourceAnnotation | None
    octave_annotation: SourceAnnotation | None
    symptom_annotation: SourceAnnotation | None  # the symptom, if it is on another line
    reproducer: Reproducer | None  # None if the failure does not depend on the input
    difference_summary: DifferenceSummary
    lesson: str
    fix: Fix | None  # makes the port agree on every sample
    partial_fix: Fix | None  # repairs the first fault, but another remains

    def to_json(self) -> dict[str, object]:
        python: dict[str, object] = {"file": None, "line": None}
        if self.python_annotation:
            python = self.python_annotation.to_json()
        octave: dict[str, object] = {"file": self.failing_port.signature.file_name, "line": None}
        if self.octave_annotation:
            octave = self.octave_annotation.to_json()
        reproducer = None
        if self.reproducer:
            reproducer = {
                "octave": self.reproducer.octave_code,
                "python": self.reproducer.python_code,
            }
        return {
            "cause": self.cause,
            "headline": self.headline,
            "python": python,
            "octave": octave,
            "symptom": self.symptom_annotation.to_json() if self.symptom_annotation else None,
            "input": reproducer,
            "first_difference": self.difference_summary.to_json(),
            "fix": self.fix.to_json() if self.fix else None,
        }
