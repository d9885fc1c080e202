"""Rendering the plots as one image or as separate images, without a display."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from octport.atomic_write import write_file_atomically
from octport.errors import OctportError
from octport.render.plots.panels import Panel, select_panels
from octport.render.plots.plot_data import PlotData

_FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
# Fixed, so that a user's own matplotlibrc cannot break the layout and an SVG is the same each time.
_STYLE: list[Any] = [
    "default",
    {"axes.titlesize": 11, "legend.fontsize": 9, "svg.hashsalt": "octport"},
]
_FIGURE_WIDTH_INCHES = 12.0
_PANEL_WIDTH_INCHES = 4.6
_ROW_HEIGHT_INCHES = 3.5
_STEP_SIZE_ROW_HEIGHT_INCHES = 2.3
_GRID_COLUMN_COUNT = 6  # divisible by the 1, 2 or 3 panels of a row


def check_output_path(path: Path, data_path: Path) -> None:
    """Reject `path` before the fit runs, if its format is unsupported or it is the data file."""
    if _get_image_format(path) not in _FORMATS:
        raise OctportError(
            f"cannot save the plot as {path}: the name must end in .png, .svg, .pdf or .jpg"
        )
    if path.exists() and path.samefile(data_path):
        raise OctportError(f"cannot save the plot as {path}: it is the data file")


def save_figure(plot_data: PlotData, path: Path) -> None:
    write_file_atomically(path, render_figure(plot_data, _get_image_format(path)))


def render_figure(plot_data: PlotData, image_format: str) -> bytes:
    """Render all panels in one image, with the step size comparison as the bottom row."""
    *panels, step_size_panel = select_panels(plot_data).values()
    rows = [panels] if len(panels) <= 3 else [panels[:2], panels[2:]]
    heights = [_ROW_HEIGHT_INCHES] * len(rows) + [_STEP_SIZE_ROW_HEIGHT_INCHES]

    def draw_panels(figure: Figure) -> None:
        grid = figure.add_gridspec(len(heights), _GRID_COLUMN_COUNT, height_ratios=heights)
        for row_index, row in enumerate([*rows, [step_size_panel]]):
            span = _GRID_COLUMN_COUNT // len(row)
            for panel_index, panel in enumerate(row):
                start = panel_index * span
                panel(figure.add_subfigure(grid[row_index, start : start + span]), plot_data)

    return _render_image(draw_panels, (_FIGURE_WIDTH_INCHES, sum(heights)), image_format)


def render_panels(plot_data: PlotData, image_format: str = "svg") -> dict[str, bytes]:
    """Render each panel as a separate image, keyed by its name in `select_panels`."""

    def render_panel(name: str, panel: Panel) -> bytes:
        if name == "steps":
            size_inches = (_FIGURE_WIDTH_INCHES, _STEP_SIZE_ROW_HEIGHT_INCHES)
        else:
            size_inches = (_PANEL_WIDTH_INCHES, _ROW_HEIGHT_INCHES)
        return _render_image(lambda figure: panel(figure, plot_data), size_inches, image_format)

    return {name: render_panel(name, panel) for name, panel in select_panels(plot_data).items()}


def _get_image_format(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _render_image(
    draw: Callable[[Figure], None], size_inches: tuple[float, float], image_format: str
) -> bytes:
    # Matplotlib warns about constant data and missing glyphs. Both are visible in the image.
    with matplotlib.style.context(_STYLE), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=size_inches, dpi=110, layout="constrained")
        draw(figure)
        content = io.BytesIO()
        figure.savefig(
            content, format=image_format, metadata={"Date": None} if image_format == "svg" else None
        )
    return content.getvalue()
