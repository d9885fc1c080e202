"""The HTML guide in Chromium, offline. Run with `pytest -m browser`."""

import shutil

import pytest
lazy from playwright.sync_api import sync_playwright

from octport.cli.main import main
from octport.guide.search import search_guide
from octport.resources import PORTS_DIRECTORY

pytestmark = pytest.mark.browser

DESKTOP_VIEWPORT, PHONE_VIEWPORT = {"width": 1280, "height": 800}, {"width": 320, "height": 640}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_page(browser, page_path):
    errors, contexts = [], []

    def open_in_new_context(viewport=DESKTOP_VIEWPORT, path=page_path, **options):
        contexts.append(browser.new_context(viewport=viewport, offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("requestfailed", lambda request: errors.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_in_new_context
    for context in contexts:
        context.close()
    assert errors == []


def get_result_code(page):
    return page.locator("#found > .row .octave pre").all_text_contents()


def read_clipboard(page):
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").last.press("ControlOrMeta+v")
    return page.locator("textarea").last.input_value()


def test_ranking_matches_the_command_line(open_page):
    page = open_page()
    words = ["std", "sum", "np.linalg", "how do I delete a row", "sets", "element-wise", "print"]
    for query in [*words, ".*", "\\", "A(:)", "X(:,1)", "size(X, 1);", "numpy.zeros(3)"]:
        page.fill("#search", query)
        assert (
            get_result_code(page) == [entry.octave for entry in search_guide(query).entries][:40]
        ), query


def test_search_finds_lessons_port_pairs_and_suggestions(open_page):
    page = open_page()
    page.fill("#search", "aliasing")
    assert "Assignment does not copy" in page.locator("#found > *").first.inner_text()
    page.fill("#search", "computeCost")
    assert page.locator("#found .twin .matched").first.is_visible()
    page.fill("#search", "k-means")
    assert "runkMeans" in page.locator("#found > *").first.inner_text()
    page.fill("#search", "sorting")
    assert get_result_code(page)[0] == "sort(v)"
    page.fill("#search", "linspase")
    assert "linspace" in page.inner_text("#status")
    assert get_result_code(page)[0].startswith("linspace(")


def test_search_and_copy_work_by_keyboard(open_page):
    page = open_page()
    page.keyboard.press("/")
    page.keyboard.type("std")
    for _ in range(7):  # skip four navigation links, the lesson link and Octave's copy button
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.get_by_text("Copied", exact=True).wait_for()
    assert read_clipboard(page) == "np.std(v, ddof=1)"
    page.keyboard.press("Escape")
    assert page.locator("#book").is_visible()
    assert page.locator("#search:focus").input_value() == ""


def test_more_button_appends_the_next_page_of_results(open_page):
    page = open_page()
    page.fill("#search", "np")
    page.click("#more")
    assert get_result_code(page) == [entry.octave for entry in search_guide("np").entries][:80]


def test_cause_link_scrolls_to_its_lesson(open_page):
    page = open_page()
    page.fill("#search", "std")
    page.locator("#found .cause").first.click()
    assert 0 < page.locator("#ddof").bounding_box()["y"] < 200


def test_full_port_source_is_copied_without_the_clipboard_api(open_page):
    page = open_page()
    page.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    page.get_by_label("Copy gradientDescent.py").click()
    assert read_clipboard(page) == (PORTS_DIRECTORY / "gradientDescent.py").read_text(
        encoding="utf-8"
    )


def test_matching_lines_are_vertically_aligned(open_page):
    pair = open_page().locator("#twin-gradientDescent .matched", has_text="J_history(iter)")
    octave, python = (pair.locator(selector) for selector in (".octave", ".python"))
    assert "J_history[iter]" in python.inner_text()
    assert octave.bounding_box()["y"] == python.bounding_box()["y"]


def test_page_fits_the_width_of_a_phone(open_page):
    page = open_page(PHONE_VIEWPORT)
    page.evaluate("document.querySelectorAll('details').forEach((node) => (node.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE_VIEWPORT["width"]
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_the_page_follows_the_colour_scheme(scheme, is_light, open_page):
    page = open_page(color_scheme=scheme)
    get_red_channel = "(name) => +getComputedStyle(document.body)[name].match(/\\d+/)"
    assert (
        page.evaluate(get_red_channel, "backgroundColor") > page.evaluate(get_red_channel, "color")
    ) == is_light


def test_initial_query_is_escaped(open_page, tmp_path):
    word = '"><img src=missing.png></script>'
    assert main(["guide", word, "--html", str(tmp_path / "page.html")]) == 0
    page = open_page(path=tmp_path / "page.html")
    assert page.input_value("#search") == word
    assert word in page.inner_text("#status")
