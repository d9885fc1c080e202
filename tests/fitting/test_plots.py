"""The content of the plots, and their rendering for degenerate data."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure

from octport import resources
from octport.fitting.api import fit_file
from octport.fitting.options import DescentOptions
from octport.fitting.readers.stream import RowBatch
from octport.fitting.sampling import ReservoirSampler
from octport.render.plots.figure import render_panels
from octport.render.plots.panels import select_panels


@pytest.fixture(scope="module")
def default_report():
    return fit_file(plot=True)


def test_descent_path_and_cost_surface_match_the_fit(default_report):
    plot_data, surface = default_report.plot_data, default_report.plot_data.cost_surface
    assert surface.descent_path[[0, -1]].tolist() == [[0, 0], default_report.fit.theta.tolist()]
    errors = surface.theta0[3] + surface.theta1[40] * plot_data.X[:, 0] - plot_data.y
    assert surface.costs[3, 40] == pytest.approx(np.mean(errors**2) / 2)
    assert plot_data.cost_curve.costs.min() == pytest.approx(plot_data.least_squares_cost)


def test_step_size_runs_match_their_labels(default_report):
    small, good, large, decaying = (run.costs for run in default_report.plot_data.step_size_runs)
    assert good[-1] < small[-1] < small[0] < large[-1]
    assert decaying[-1] < small[-1]


def test_fitted_line_matches_theta(default_report):
    figure = Figure()
    select_panels(default_report.plot_data)["data"](figure, default_report.plot_data)
    x, y = figure.axes[0].lines[0].get_data()
    assert np.polyfit(x, y, 1)[::-1] == pytest.approx(default_report.fit.theta)


def test_multiple_features_omit_the_surface_panels():
    plot_data = fit_file(resources.DATA_DIRECTORY / "several_features.csv", plot=True).plot_data
    images = render_panels(plot_data)
    assert list(images) == ["data", "history", "curve", "steps"]
    assert b"Data and prediction" in images["data"]


def test_large_values_get_short_tick_labels(write_data_file):
    plot_data = fit_file(
        write_data_file("1,5,200000\n2,3,450000\n4,4,700000\n"), plot=True
    ).plot_data
    labels = re.findall(rb"<!-- ([\d.e]+) -->", render_panels(plot_data)["data"])
    assert max(map(len, labels)) <= 4


def test_diverging_run_is_plotted_with_literal_column_names(run_fit, write_data_file, tmp_path):
    data_path, plot_path = (
        write_data_file("$\\oops$,価格\n1,3\n2,5\n3,8\n"),
        tmp_path / "new" / "fit.png",
    )
    assert run_fit(data_path, "--alpha", 1e9, "--plot", plot_path)[0] == 1
    assert plot_path.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("content", ["2,7\n", "0,0\n0,0\n"])
def test_constant_data_has_finite_axis_limits(write_data_file, content):
    plot_data = fit_file(
        write_data_file(content), DescentOptions(iterations=0, normalize=True), plot=True
    ).plot_data
    for panel in select_panels(plot_data).values():
        figure = Figure()
        panel(figure, plot_data)
        assert np.isfinite([axes.get_ylim() for axes in figure.axes]).all()


def test_plot_does_not_overwrite_the_data_file(run_fit, write_data_file):
    data_path = write_data_file("1,2\n2,4\n", name="data.png")
    assert run_fit(data_path, "--plot", data_path)[0] == 2
    assert data_path.read_text() == "1,2\n2,4\n"


def test_reservoir_sample_is_uniform():
    sampler, y = ReservoirSampler(), np.arange(100_000.0)
    batches = [RowBatch(part[:, None], part) for part in np.split(y, [100, 5000, 90_000])]
    assert sum(len(batch.y) for batch in sampler.sample_batches(batches)) == 100_000
    ((X, sample),) = sampler.reservoir
    assert X[:, 0].tolist() == sample.tolist()
    assert np.histogram(sample, 4, (0, 100_000))[0] == pytest.approx([500] * 4, abs=80)
