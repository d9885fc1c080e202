"""The model-written, model-labelled cases in fixtures/cases/data-files."""

import json
from pathlib import Path

import pytest

CASES_DIRECTORY = Path(__file__).parents[2] / "fixtures" / "cases" / "data-files"


@pytest.fixture
def run_case(run_fit, monkeypatch):
    def run_case(name, *extra_arguments):
        monkeypatch.chdir(CASES_DIRECTORY / name)
        _, *arguments = json.loads(Path("case.json").read_text())["command"]
        return run_fit(*arguments, *extra_arguments, "--json")

    return run_case


@pytest.mark.parametrize(
    ("name", "extra_arguments"),
    [
        ("cp1252-thousands", []),
        ("row-number-column", []),
        ("utf16", []),
        ("empty-last-column", ["--target", "price"]),
    ],
)
def test_theta_matches_the_clean_file(run_case, run_fit, name, extra_arguments):
    exit_status, result = run_case(name, *extra_arguments)
    assert exit_status == 0
    assert result["theta"] == run_fit("clean.csv", "--normalize", "--json")[1]["theta"]


@pytest.mark.parametrize(
    ("name", "expected_message"),
    [
        (
            "empty-last-column",
            "the last column, 'notes', is empty in line 2. Choose y with --target",
        ),
        ("unquoted-thousands", "split at an unquoted thousands separator"),
    ],
)
def test_ambiguous_case_is_refused_with_its_cause(run_case, name, expected_message):
    exit_status, result = run_case(name)
    assert exit_status == 2
    assert expected_message in result["error"]


def test_undecodable_numbers_name_the_encoding_option(run_fit):
    exit_status, text = run_fit(CASES_DIRECTORY / "cp1252-thousands" / "data.csv")
    assert exit_status == 2
    assert "--encoding" in text
