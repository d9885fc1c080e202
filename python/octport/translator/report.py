"""The result of a translation, as text and as JSON."""

import itertools
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from octport.comparison.solvers import describe_solver_tolerance
from octport.comparison.tolerance import Tolerance
from octport.compiler.errors import UntranslatedStatement
from octport.compiler.type_names import join_words
from octport.translator.verification.verdict import Deviation


@dataclass(frozen=True)
class Translation:
    files: list[Path]  # the modules, with the entry point's first
    data_files: list[Path]
    backups: dict[Path, Path]  # for each file that was replaced, the copy of its old content
    decoding_errors: list[str]  # for each source whose comments could not be decoded
    untranslated: list[UntranslatedStatement]
    difference: str | None  # the first mismatch between the translation and Octave
    input_count: int  # how many calls were compared; 0 for a script
    incompatible_call_count: int  # the example calls skipped for their argument types
    unreached_lines: dict[str, list[int]]  # by file, the lines that no input reached
    forced_lines: dict[str, list[int]]  # the unreached lines that matched under branch forcing
    assumptions: list[str]  # the preconditions that exclude failing minimal inputs
    solvers: list[str]  # the Octave solvers that SciPy replaces
    deviations: list[Deviation]  # the differences that those replacements cause
    solver_tolerances: list[tuple[str, str, float]]  # (result, the solver it depends on, rtol)
    tolerance: Tolerance  # as the user set it
    rounding_notes: list[str]  # where Octave's own rounding limits the comparison
    uses_random: bool

    @property
    def verified(self) -> bool:
        return not self.untranslated and self.difference is None

    def data(self) -> dict[str, object]:
        return {
            "verified": self.verified,
            "files": [str(path) for path in self.files],
            "data_files": [str(path) for path in self.data_files],
            "backups": {str(path): str(backup) for path, backup in self.backups.items()},
            "decoding_errors": self.decoding_errors,
            "untranslated": [
                {"file": statement.file, "line": statement.line, "reason": statement.reason}
                for statement in self.untranslated
            ],
            "difference": self.difference,
            "inputs": self.input_count,
            "unlike": self.incompatible_call_count,
            "unreached": _serialize_locations(self.unreached_lines),
            "forced": _serialize_locations(self.forced_lines),
            "assumed": self.assumptions,
            "solvers": self.solvers,
            "approximate": [
                {
                    "name": deviation.name,
                    "absolute": deviation.absolute,
                    "relative": deviation.relative,
                }
                for deviation in self.deviations
            ],
            "solver_tolerances": [
                {"name": name, "solver": solver, "rtol": rtol}
                for name, solver, rtol in self.solver_tolerances
            ],
            "rtol": self.tolerance.rtol,
            "atol": self.tolerance.atol,
            "ignored": sorted(self.tolerance.ignored_names),
            "rounding": self.rounding_notes,
            "random": self.uses_random,
        }

    def __str__(self) -> str:
        file_lines = [f"wrote  {path}" for path in self.files]
        file_lines += [f"copied {path}" for path in self.data_files]
        file_lines += [
            f"kept   the previous {path} as {backup}" for path, backup in self.backups.items()
        ]
        return "\n\n".join(
            [
                "\n".join(file_lines),
                self._format_headline(),
                *self._format_tolerances(),
                *self._format_details(),
            ]
        )

    def _format_headline(self) -> str:
        if self.untranslated:
            lines = (
                f"  {statement.file}:{statement.line}: {statement.reason}"
                for statement in self.untranslated
            )
            footer = (
                "Each stays as a comment above a `raise NotImplementedError`, for you to write."
            )
            return "\n".join(["not verified: these lines could not be translated", *lines, footer])
        if self.difference:
            return f"not verified: {self.difference}"
        if not self.input_count:
            qualifier = ", given the minima that Octave found" if self.solvers else ""
            return f"verified: the script's final variables agree with Octave's{qualifier}"
        inputs = (
            f"all {self.input_count} inputs tried"
            if self.input_count > 1
            else "the one input tried"
        )
        return f"verified: it agrees with Octave on {inputs}"

    def _format_tolerances(self) -> Iterator[str]:
        tolerance = self.tolerance
        lines = [f"{describe_solver_tolerance(*entry)}." for entry in self.solver_tolerances]
        if tolerance.rtol is not None:
            lines.append(f"The relative tolerance is {tolerance.rtol:g} (--rtol).")
        if tolerance.atol:
            lines.append(f"The absolute tolerance is {tolerance.atol:g} (--atol).")
        if tolerance.ignored_names:
            lines.append(f"Not compared: {join_words(sorted(tolerance.ignored_names))} (--ignore).")
        if lines:
            yield "\n".join(lines)

    def _format_details(self) -> Iterator[str]:
        yield from self.decoding_errors
        if self.deviations:
            lines = [
                f"  {deviation.name}: not comparable"
                if deviation.absolute is None
                else f"  {deviation.name}: by up to {deviation.absolute:.2g} "
                f"({deviation.relative:.2g} of its size)"
                for deviation in self.deviations
            ]
            heading = f"SciPy replaces {join_words(self.solvers)}, so these differ from Octave's:"
            yield "\n".join([heading, *lines])
        if self.rounding_notes:
            heading = "Rounding alone moves Octave's own results, which limits the comparison:"
            yield "\n  ".join([heading, *self.rounding_notes])
        if self.assumptions:
            heading = "It differs from Octave on smaller inputs, so its docstring assumes that:"
            yield "\n  ".join([heading, *self.assumptions])
        if self.incompatible_call_count:
            yield (
                f"Not tried: {self.incompatible_call_count} of the example's calls, "
                "whose arguments have other types than\n"
                "the docstring lists. The translation is not for those."
            )
        if self.uses_random and not self.untranslated:
            yield (
                "It draws random numbers. To compare, Python replayed those that Octave drew:\n"
                "your own runs will draw others, and what depends on them will differ."
            )
        for path in (path for path in self.files if path.stem in sys.stdlib_module_names):
            yield (
                f"{path.name} has the name of a standard module, which SciPy may need.\n"
                f"To import it from its directory, rename {path.stem}.m and translate again."
            )
        if self.unreached_lines and not self.untranslated:
            heading = "No input reached these lines, so they are translated but not tried:"
            yield _format_line_listing(heading, self.unreached_lines)
        if self.forced_lines:
            heading = "Of those, these agree with Octave when both sides are forced to run them:"
            yield _format_line_listing(heading, self.forced_lines)


def _serialize_locations(lines: dict[str, list[int]]) -> list[dict[str, object]]:
    return [{"file": file, "line": line} for file in lines for line in lines[file]]


def _format_line_listing(heading: str, lines: dict[str, list[int]]) -> str:
    return "\n".join(
        [heading, *(f"  {file}: {_format_line_ranges(lines[file])}" for file in lines)]
    )


def _format_line_ranges(lines: list[int]) -> str:
    ranges = []
    # Consecutive lines have the same difference between their number and their index.
    for _, group in itertools.groupby(enumerate(lines), lambda pair: pair[1] - pair[0]):
        run = [line for _, line in group]
        ranges.append(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]))
    return ", ".join(ranges)
