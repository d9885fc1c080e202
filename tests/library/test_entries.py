"""The library's entries and lessons are complete and consistent."""

from collections import Counter

import pytest

from octport.errors import OctportError
from octport.library import get_lesson, load_all_entries, load_lessons
from octport.library.entries import (
    CHECK_DESCRIPTIONS,
    TOPIC_TITLES,
    Entry,
    list_required_imports,
    load_entries,
)


def test_every_topic_has_documented_entries():
    with_notes = [entry for entry in load_all_entries() if entry.note]
    assert len(with_notes) >= 250
    assert {entry.topic for entry in with_notes} == set(TOPIC_TITLES)
    assert {entry.check_mode for entry in load_all_entries()} <= set(CHECK_DESCRIPTIONS)


def test_octave_code_is_unique():
    counts = Counter(entry.octave for entry in load_all_entries())
    assert [code for code, count in counts.items() if count > 1] == []


def test_every_idiom_and_entry_with_wrong_python_has_a_note():
    with_wrong_python = [entry for entry in load_all_entries() if entry.wrong_python]
    assert [
        entry.octave for entry in [*load_entries("idioms"), *with_wrong_python] if not entry.note
    ] == []


def test_lesson_examples_match_the_causes_of_entries():
    causes = {cause for cause in load_lessons() if get_lesson(cause).example_keys}
    assert {entry.cause for entry in load_all_entries() if entry.cause} == causes
    assert all(
        entry.wrong_python for entry in load_all_entries() if entry.cause not in ("", "unknown")
    )
    for cause in causes:
        assert {entry.cause for entry in get_lesson(cause).example_entries} == {cause}


def test_error_for_an_unknown_cause_lists_the_valid_causes():
    assert "ddof=1" in get_lesson("ddof").advice
    with pytest.raises(OctportError, match="vector-shape"):
        get_lesson("gremlins")


def test_pattern_variables_are_not_found_in_strings_fields_or_comments():
    entry = Entry("text", "person.x = [A' B'] + numel('v w');  % n", "")
    assert [variable.name for variable in entry.pattern_variables] == ["person", "A", "B"]


def test_required_imports_are_inferred_from_the_code():
    code = "scipy.linalg.expm(np.eye(2)) + score.time.real"
    assert list_required_imports(code) == ["import numpy as np", "import scipy.linalg"]
