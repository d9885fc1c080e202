"""Correct ports agree in any coding style, and no permitted convention masks a fault."""

import json
import tomllib
from pathlib import Path

import pytest

from octport import OctportError
from octport.comparison.tolerance import Tolerance

STYLES = tomllib.loads(Path(__file__).with_name("styles.toml").read_text(encoding="utf-8"))
CASES = Path(__file__).parents[2] / "fixtures" / "cases"


@pytest.fixture
def check_style(write_file, check_in_process):
    def check(style):
        name = style["original"]
        definition = STYLES["originals"].get(name, {})
        original = write_file(f"{name}.m", definition["text"]) if definition else Path(name)
        for file_name, text in style.get("extra_files", {}).items():
            write_file(file_name, text)
        port = write_file(style.get("file", "mine.py"), style["python"])
        tolerance = Tolerance(style.get("rtol"), ignored_names=frozenset(style.get("ignore", ())))
        options = style.get("options", {}) | {"tolerance": tolerance}
        return check_in_process(original, port, definition.get("call"), **options)

    return check


@pytest.mark.parametrize(
    ("status", "title"),
    [(status, title) for status in ("agree", "differ", "random") for title in STYLES[status]],
)
def test_style_has_expected_status_and_text(status, title, check_style):
    style = STYLES[status][title]
    report = check_style(style)
    assert report.data()["status"] == status, str(report)
    # A crash also has the status "differ", so the text must confirm the reason.
    if status != "agree" or "expected_text" in style:
        assert style["expected_text"] in " ".join(str(report).split())


@pytest.mark.parametrize("title", STYLES["rejected"])
def test_ambiguity_error_names_the_option_that_resolves_it(title, check_style):
    with pytest.raises(OctportError) as error:
        check_style(STYLES["rejected"][title])
    assert STYLES["rejected"][title]["expected_text"] in str(error.value)


@pytest.mark.parametrize(
    "case_directory", sorted(CASES.glob("*-ports/*")), ids=lambda path: path.name
)
def test_correct_and_fixed_cases_agree(case_directory, check_in_process):
    case = json.loads((case_directory / "case.json").read_text())
    port = case_directory / case.get("port", f"fixed/{case['function']}.py")
    report = check_in_process(case_directory / f"{case['function']}.m", port, case["call"])
    assert report.verdict == "agree", str(report)
    assert report.data()["inputs"] > 10
