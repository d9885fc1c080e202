"""Fitting a data file, with an optional parity check and plot data."""

from dataclasses import dataclass
from pathlib import Path

from octport import resources
from octport.fitting.descent import Fit, run_gradient_descent
from octport.fitting.options import DescentOptions
from octport.fitting.readers.dispatch import open_data_file
from octport.fitting.readers.options import ReadOptions
from octport.fitting.readers.stream import Column, RowBatch
from octport.fitting.streaming_qr import compress_rows
lazy from octport.execution.octave.installation import find_octave
lazy from octport.fitting.parity_check import ParityResult, check_parity, collect_batches
lazy from octport.fitting.plot_data import build_plot_data
lazy from octport.fitting.sampling import ReservoirSampler
lazy from octport.render.plots.plot_data import PlotData

DEFAULT_DATA_PATH = resources.DATA_DIRECTORY / "one_feature.csv"
_MAX_COLUMN_NAME_LENGTH = 30

# A dataclass resolves the lazy imports in its annotations, but not those behind an alias.
type _OptionalParityResult = ParityResult | None
type _OptionalPlotData = PlotData | None


@dataclass(frozen=True)
class FitReport:
    path: Path
    sheet: str | None
    columns: list[Column]  # the features, then the target
    column_names: list[str]  # printable names of `columns`, if the file has a header
    notes: list[str]
    fit: Fit
    parity_result: _OptionalParityResult
    plot_data: _OptionalPlotData


def fit_file(
    path: Path = DEFAULT_DATA_PATH,
    descent_options: DescentOptions | None = None,
    read_options: ReadOptions | None = None,
    *,
    parity: bool = False,
    plot: bool = False,
) -> FitReport:
    """Fit the data in `path`. One pass over the file also serves `parity` and `plot`."""
    all_batches: list[RowBatch] = []
    if parity:
        find_octave()  # fail before reading the file if Octave is missing
    if plot:
        sampler = ReservoirSampler()
    with open_data_file(path, read_options) as source:
        batches = collect_batches(source.batches, all_batches) if parity else source.batches
        data = compress_rows(sampler.sample_batches(batches) if plot else batches)
    fit = run_gradient_descent(data, descent_options or DescentOptions())
    header_names = [column.name for column in source.columns if column.name is not None]
    printable_names = [
        "".join(filter(str.isprintable, name))[:_MAX_COLUMN_NAME_LENGTH] for name in header_names
    ]
    return FitReport(
        path,
        source.sheet,
        list(source.columns),
        printable_names,
        list(source.notes),
        fit,
        check_parity(fit, RowBatch.concatenate(all_batches)) if parity else None,
        build_plot_data(fit, sampler.reservoir[0], printable_names) if plot else None,
    )
