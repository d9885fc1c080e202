"""Formatting a `FitReport` as text."""

import re
from collections.abc import Iterable, Iterator, Sequence

from octport.fitting.api import DEFAULT_DATA_PATH, FitReport
from octport.fitting.descent import Fit, explain_divergence, format_rounded_down
from octport.fitting.readers.stream import Column
lazy from octport.fitting.parity_check import ParityResult

_MAX_LISTED_THETAS = 50
_MAX_HEADER_NOTES = 5
_MAX_LISTED_FEATURES = 20
_DECAY_SUFFIXES = {"none": "", "t": "/t", "sqrt": "/sqrt(t)"}
_HEADER_NOTE = re.compile(r"Line \d+ is not data")


def format_report(report: FitReport) -> str:
    fit = report.fit
    sections: list[Iterable[str]] = [_format_summary(report)]
    if fit.has_diverged:
        sections += [_format_cost_table(fit), [explain_divergence(fit, "--normalize")]]
    else:
        sections += [
            _format_theta_table(report),
            _format_cost_table(fit),
            _describe_convergence(fit),
        ]
    if report.parity_result:
        sections.append(_describe_parity(report.parity_result, fit))
    return "\n\n".join("\n".join(part) for part in sections)


def _format_summary(report: FitReport) -> Iterator[str]:
    fit = report.fit
    source_name = "The embedded data" if report.path == DEFAULT_DATA_PATH else str(report.path)
    if report.sheet is not None:
        source_name += f", sheet {report.sheet!r}"
    rows_text = _format_count(fit.row_count, "row")
    features_text = _format_count(len(fit.theta) - 1, "feature")
    yield f"{source_name}: {rows_text}, {features_text}"
    if report.path != DEFAULT_DATA_PATH:
        yield _describe_columns(report.columns)
    yield from _format_notes(report.notes)
    yield _describe_descent(fit)


def _format_notes(notes: Sequence[str]) -> Iterator[str]:
    # Only the list of titles and headers is truncated, since other notes affect the result.
    header_notes = [note for note in notes if _HEADER_NOTE.match(note)]
    hidden_notes = header_notes[_MAX_HEADER_NOTES:]
    yield from (note for note in notes if note not in hidden_notes)
    if hidden_notes:
        yield f"--json lists {_format_count(len(hidden_notes), 'more line')} above the data."


def _describe_descent(fit: Fit) -> str:
    options = fit.options
    step_size_text = f"{options.alpha:g}{_DECAY_SUFFIXES[options.decay]}"
    text = f"{_format_count(len(fit.J_history), 'step')} of {step_size_text}"
    if _has_stopped_early(fit):
        text += f", until J changed by less than {options.tol:g}"
    if options.normalize:
        text += "; features normalized, theta in their own units"
    return text


def _describe_columns(columns: Sequence[Column]) -> str:
    *features, target = columns
    numbers = [str(column.number) for column in features[:_MAX_LISTED_FEATURES]]
    if len(features) > _MAX_LISTED_FEATURES:
        numbers.append("...")
    noun = "columns" if len(features) > 1 else "column"
    return f"y is {target}; X is {noun} {', '.join(numbers)}"


def _format_theta_table(report: FitReport) -> list[str]:
    columns = _collect_theta_columns(report)
    feature_names = report.column_names[:-1] or [""] * (len(report.fit.theta) - 1)
    names = ["intercept", *feature_names]
    theta_labels = [f"theta{index} {name}".strip() for index, name in enumerate(names)]
    rows = [
        [label, *map(_format_number, values)]
        for label, *values in zip([*theta_labels, "J"], *columns.values(), strict=True)
    ]
    if len(names) > _MAX_LISTED_THETAS:
        empty_cells = [""] * len(columns)
        rows[_MAX_LISTED_THETAS:-1] = [["(--json has the rest)", *empty_cells]]
    return _align_columns([["", *columns], *rows])


def _collect_theta_columns(report: FitReport) -> dict[str, list[float]]:
    """Return the values of each column by its title: theta, followed by J."""
    fit = report.fit
    columns = {}
    if parity := report.parity_result:
        for title, result in (("Octave", parity.octave), ("Python", parity.python)):
            cost = result.J_history[-1] if len(result.J_history) else fit.design_matrix.initial_cost
            columns[title] = [*result.theta, cost]
    else:
        columns["Descent"] = [*fit.theta, fit.cost]
    columns["Least squares"] = [*fit.least_squares, fit.solution.cost]
    return columns


def _format_cost_table(fit: Fit) -> list[str]:
    costs = [fit.design_matrix.initial_cost, *fit.J_history]
    last_iteration = len(costs) - 1
    powers_of_ten = [10**power for power in range(8) if 10**power < last_iteration]
    iterations = sorted({0, *powers_of_ten, last_iteration})
    iteration_cells = [f"{iteration:,}" for iteration in iterations]
    cost_cells = [f"{costs[iteration]:.6g}" for iteration in iterations]
    return _align_columns([["Step", *iteration_cells], ["J", *cost_cells]])


def _describe_convergence(fit: Fit) -> Iterator[str]:
    if fit.arrived:
        yield "The descent has arrived at the least-squares answer."
    else:
        excess = max(fit.cost - fit.solution.cost, 0)
        yield f"The descent has not arrived yet: J is {excess:.3g} above its least-squares value."
        remedies = ["a smaller --tol" if _has_stopped_early(fit) else "more --iterations"]
        if fit.options.decay != "none":
            remedies.append("--decay none")
        if not fit.options.normalize:
            remedies.append("--normalize")
        limit = format_rounded_down(fit.largest_stable_step)
        yield f"Try {' or '.join(remedies)}. Any --alpha up to {limit} is stable."
    if not fit.solution.is_unique:
        yield (
            "Other thetas fit as well: a feature is constant or follows from the others, "
            "or the rows are too few."
        )


def _describe_parity(parity: ParityResult, fit: Fit) -> Iterator[str]:
    iteration_count = len(parity.python.J_history)
    if parity.difference:
        yield f"Octave and Python differ: {parity.difference}."
    elif fit.has_diverged:
        yield (
            "Octave diverges in the same way: "
            f"the two agree on {_format_count(iteration_count, 'step')}."
        )
    else:
        yield (
            "Octave and Python agree on theta "
            f"and on {_format_count(iteration_count, 'value')} of J_history."
        )
    if not fit.has_diverged:
        differences = (
            f"{difference:.1e} in {name}"
            for name, difference in parity.compute_max_differences().items()
        )
        yield f"Largest difference: {', '.join(differences)}."
    if iteration_count < len(fit.J_history):
        yield "Octave stopped there. The change in J was within rounding of --tol."


def _has_stopped_early(fit: Fit) -> bool:
    return not fit.has_diverged and len(fit.J_history) < fit.options.iterations


def _align_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    label_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "   ".join([label.ljust(label_width), *map(str.rjust, cells, widths)]).rstrip()
        for label, *cells in rows
    ]


def _format_number(value: float) -> str:
    """Format `value` with four decimals, as the course does, unless it is too small or large."""
    if value == 0 or 0.1 <= abs(value) < 1e11:
        return f"{value:z.4f}"  # z prints -0.0 without its sign
    return f"{value:#.5g}"


def _format_count(count: int, noun: str) -> str:
    suffix = "" if count == 1 else "s"
    return f"{count:,} {noun}{suffix}"
