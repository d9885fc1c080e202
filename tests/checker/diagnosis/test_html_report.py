from html.parser import HTMLParser
from pathlib import Path

MARKUP = "</pre><script>alert(1)</script><img src=x> &amp; {{ 7 * 7 }}"


class PageParser(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = set()
        self.links = set()
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links |= {value for name, value in attrs if name in ("src", "href")}

    def handle_data(self, data):
        self.text += data


def test_html_report_is_self_contained_and_escapes_source_text(check):
    original = f"function s = f(x)\n  s = std(x);  % {MARKUP}\nend\n"
    docstring = f'    """{MARKUP}\n    """'
    port = f"import numpy as np\ndef f(x):\n{docstring}\n    return np.std(x)  # {MARKUP}\n"

    check(original, port, "f([1; 4; 6])", html="report.html")

    page = PageParser(Path("report.html").read_text(encoding="utf-8"))
    assert page.links == {"data:,"}
    assert not page.tags & {"script", "img"}
    assert f"  s = std(x);  % {MARKUP}" in page.text
    assert f'    """{MARKUP}' in page.text
    assert f"    return np.std(x, ddof=1)  # {MARKUP}" in page.text
