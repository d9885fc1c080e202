"""Converting a `FitReport` to the object that --json prints."""

import math
from collections.abc import Iterable

from octport.fitting.api import FitReport
from octport.fitting.descent import explain_divergence
from octport.fitting.readers.stream import Column


def serialize_report(report: FitReport) -> dict[str, object]:
    fit = report.fit
    data: dict[str, object] = {
        "theta": None if fit.has_diverged else fit.theta.tolist(),
        "cost": None if fit.has_diverged else fit.cost,
        "J_history": fit.J_history.tolist(),
        "least_squares": fit.least_squares.tolist(),
        "least_squares_cost": fit.solution.cost,
        "rows": fit.row_count,
        "sheet": report.sheet,
        "features": [_serialize_column(column) for column in report.columns[:-1]],
        "target": _serialize_column(report.columns[-1]),
        "arrived": fit.arrived,
        "diverged": fit.has_diverged,
        "largest_stable_step": fit.largest_stable_step,
        "notes": report.notes,
    }
    if fit.has_diverged:
        data["error"] = explain_divergence(fit, "--normalize")
    if parity := report.parity_result:
        differences = parity.compute_max_differences()
        data["parity"] = {
            "agree": parity.difference is None,
            "difference": parity.difference and str(parity.difference),
            "largest_difference": dict(
                zip(differences, _replace_nonfinite(differences.values()), strict=True)
            ),
            "steps": len(parity.python.J_history),
            "octave_theta": None if fit.has_diverged else _replace_nonfinite(parity.octave.theta),
        }
    return data


def _serialize_column(column: Column) -> dict[str, object]:
    return {"column": column.number, "name": column.name or None}


def _replace_nonfinite(values: Iterable[float]) -> list[float | None]:
    return [float(value) if math.isfinite(value) else None for value in values]
