import pytest

from octport.comparison.printed_text import compare_matching_lines


@pytest.mark.parametrize(
    ("octave_text", "python_text"),
    [
        ("mean: 3.1416\n", "mean: 3.141592653589793\n"),
        ("mean: 3.141593\n", "mean:   3.14\n"),
        ("3 rows, cost NaN\n", "3.0 rows, cost nan\n"),
        ("mean: 2.5\n", "The mean is 7\n"),
        ("start\nstep 1\nstep 2\n", "step 1\ndebug 9\nstep 2\n"),
        ("1 2\n", "3 4\n"),
    ],
)
def test_lines_that_match_or_have_other_wording_do_not_differ(octave_text, python_text):
    assert compare_matching_lines(octave_text, python_text) is None


@pytest.mark.parametrize(
    ("octave_line", "python_line"),
    [("mean: 3.1416", "mean: 3.1418"), ("mean: 3.1416", "mean: 3.15"), ("7 rows", "8 rows")],
)
def test_numbers_in_lines_of_the_same_wording_are_compared(octave_line, python_line):
    difference = compare_matching_lines(f"start\n{octave_line}\n", f"{python_line}\n")
    assert difference == f"Octave prints {octave_line!r} where Python prints {python_line!r}"
