"""Render the guide as one self-contained HTML page."""

import re
from base64 import b64encode
from itertools import groupby

from markupsafe import Markup, escape

from octport.guide import aliases, serialization
from octport.guide.port_pairs import load_port_pairs_by_subject
from octport.guide.ranking import TRAP_BONUS
from octport.guide.search import STOP_WORDS
from octport.library import load_all_entries, load_lessons
from octport.library.entries import TOPIC_TITLES
from octport.library.expected_outputs import get_expected_outputs
from octport.library.pattern_variables import load_pattern_variables
from octport.render.html import render_page
from octport.render.plots.figure import render_panels
from octport.render.plots.plot_data import PlotData


def render_guide_page(plot_data: PlotData, query: str = "") -> str:
    """Return the page, with plots of `plot_data` and with `query` as the initial search text."""
    entries = load_all_entries()
    return render_page(
        "guide.html",
        query=query,
        entries=entries,
        entries_by_topic={
            topic: list(group) for topic, group in groupby(entries, key=lambda entry: entry.topic)
        },
        topic_titles=TOPIC_TITLES,
        lessons=load_lessons().values(),
        port_pairs_by_subject=load_port_pairs_by_subject(),
        plots={name: b64encode(svg).decode() for name, svg in render_panels(plot_data).items()},
        serialization=serialization,
        aliases=aliases,
        pattern_variables=load_pattern_variables(),
        get_expected_outputs=get_expected_outputs,
        render_inline_code=_render_inline_code,
        stop_words=STOP_WORDS,
        trap_bonus=TRAP_BONUS,
    )


def _render_inline_code(text: str) -> Markup:
    """Return `text` as escaped HTML, with each span in backticks as a <code> element."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
