"""Tests of `octport guide --html` that need no browser."""

import html
import re

import pytest

from octport.cli.main import main
from octport.library import load_all_entries, load_lessons


@pytest.fixture(scope="module")
def page_html(page_path):
    return page_path.read_text(encoding="utf-8")


def test_page_is_self_contained(page_html):
    links = re.findall(r'(?:src|href)="([^"]*)"', page_html)
    ids = re.findall(r' id="([^"]*)"', page_html)
    assert len(ids) == len(set(ids))
    assert [link for link in links if not link.startswith("data:") and link[1:] not in ids] == []
    assert sum(link.startswith("data:image/svg") for link in links) == 6


def test_page_contains_every_entry_and_lesson(page_html):
    listings = re.findall(r"<pre>(.*?)</pre>", page_html, re.DOTALL)
    listing_texts = {html.unescape(re.sub(r"<[^>]*>", "", code)) for code in listings}
    assert {
        code for entry in load_all_entries() for code in (entry.octave, entry.wrong_python) if code
    } <= listing_texts
    assert all(f'id="{cause}"' in page_html for cause in load_lessons())


def test_existing_non_html_file_is_not_overwritten(tmp_path, capsys):
    user_file = tmp_path / "computeCost.m"
    user_file.write_text("my work")
    assert main(["guide", "--html", str(user_file)]) == 2
    assert "ends in .html" in capsys.readouterr().err
    assert user_file.read_text() == "my work"
