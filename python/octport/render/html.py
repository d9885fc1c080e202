"""Render self-contained HTML pages. Templates extend `base.html`, and all values are escaped.

The filter `highlight` adds syntax highlighting, as in `{{ entry.python | highlight("python") }}`.
"""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_alias


def render_page(template_name: str, **values: object) -> str:
    return _get_environment().get_template(template_name).render(values)


def highlight_code(code: str, language: str) -> Markup:
    """Return `code` as escaped HTML with the same lines. `language` is "octave" or "python"."""
    lexer = get_lexer_by_alias(language, stripnl=False)
    # Octave's lexer ends a comment only at a line break, so append one and remove it afterwards.
    return Markup(highlight(code + "\n", lexer, HtmlFormatter(nowrap=True)).removesuffix("\n"))


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("octport.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["highlight"] = highlight_code
    return environment
