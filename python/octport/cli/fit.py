"""The `octport fit` subcommand."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from octport.cli.result import CommandResult
from octport.text_encoding import ENCODING_HELP
lazy from octport.fitting.api import DEFAULT_DATA_PATH, fit_file
lazy from octport.fitting.options import DescentOptions
lazy from octport.fitting.readers.options import ReadOptions
lazy from octport.fitting.report import format_report
lazy from octport.fitting.serialization import serialize_report
lazy from octport.render.plots.figure import check_output_path, save_figure

ERROR_JSON_FIELDS = dict.fromkeys(["theta", "cost", "J_history", "least_squares", "rows"])


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        nargs="?",
        type=Path,
        metavar="DATA",
        help="a text, .xlsx, .xls, .ods or .mat file (default: an embedded data set)",
    )
    add("--parity", action="store_true", help="run the originals in Octave too, and compare")
    add("--plot", type=Path, metavar="FILE", help="draw the fit, as .png, .svg or .pdf")

    add = parser.add_argument_group("the columns, by header name or by number from 1").add_argument
    add("--target", metavar="COLUMN", help="the column of y (default: the last)")
    add("--features", metavar="COLUMNS", help="such as size,rooms or 2-4,7 (default: the others)")

    # Left unset unless given, so that the defaults are those of `octport.fit`.
    add = parser.add_argument_group("the descent", argument_default=SUPPRESS).add_argument
    add("--alpha", type=float, metavar="A", help="the size of a step (default: 0.01)")
    add("--iterations", type=count, metavar="N", help="how many steps (default: 1500)")
    add("--tol", type=float, metavar="T", help="stop when J changes by less than this")
    add("--decay", choices=["none", "t", "sqrt"], help="shrink step t to A/t or A/sqrt(t)")
    add("--normalize", action="store_true", help="scale the features to mean 0 and deviation 1")

    add = parser.add_argument_group("for an ambiguous file").add_argument
    add("--skip", type=int, metavar="N", help="the data starts after the first N lines")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help=ENCODING_HELP)
    add("--sheet", metavar="SHEET", help="the sheet of a workbook, by name or by number from 1")


def count(text: str) -> float:
    """Parse a count such as 1500 or 1e6. argparse shows this function's name in its errors."""
    number = float(text)
    return int(number) if number.is_integer() else number


def run_command(options: Namespace) -> CommandResult:
    descent_options = DescentOptions(
        alpha=getattr(options, "alpha", DescentOptions.alpha),
        iterations=getattr(options, "iterations", DescentOptions.iterations),
        tol=getattr(options, "tol", DescentOptions.tol),
        decay=getattr(options, "decay", DescentOptions.decay),
        normalize=getattr(options, "normalize", DescentOptions.normalize),
    )
    path = options.data or DEFAULT_DATA_PATH
    if options.plot:
        check_output_path(options.plot, data_path=path)
    read_options = ReadOptions(
        skip=options.skip,
        decimal=options.decimal,
        encoding=options.encoding,
        sheet=options.sheet,
        target=options.target,
        features=options.features,
    )
    report = fit_file(
        path, descent_options, read_options, parity=options.parity, plot=bool(options.plot)
    )
    text = format_report(report)
    json_data = serialize_report(report)
    if report.plot_data:
        save_figure(report.plot_data, options.plot)
        text += f"\n\nThe plots are in {options.plot}"
        json_data["plot"] = str(options.plot)
    has_difference = report.parity_result and report.parity_result.difference
    return CommandResult(1 if report.fit.has_diverged or has_difference else 0, text, json_data)
