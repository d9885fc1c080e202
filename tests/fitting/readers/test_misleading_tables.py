"""Row numbers, split thousands and totals, which parse as numbers but are not data."""

import numpy as np
import pytest

from octport import OctportError

ROWS = [[21.5, 39], [16, 32], [24.25, 36], [14, 23], [30, 53], [19, 29]]
FROM_ZERO, FROM_ONE, FILTERED = range(6), range(1, 7), [2, 3, 7, 11, 12, 40]


def format_table(header, labels, rows=ROWS):
    return header + "".join(
        f"{label},{x},{y}\n" for label, (x, y) in zip(labels, rows, strict=True)
    )


@pytest.mark.parametrize("labels", [FROM_ZERO, FROM_ONE, FILTERED])
@pytest.mark.parametrize(
    "name", ["", '""', "Unnamed: 0", "index", "No.", "id", "house_id", "#", "Nr.", "Row", "...1"]
)
def test_named_row_numbers_are_excluded_with_a_note(
    read_rows, run_fit, write_data_file, name, labels
):
    content = format_table(f"{name},x,y\n", labels)
    assert read_rows(content).tolist() == ROWS
    assert (
        "numbers the rows, so it is not data" in run_fit(write_data_file(content), "--normalize")[1]
    )
    assert read_rows(content, features="1,x")[:, 0].tolist() == list(labels)


def test_repeated_index_columns_are_excluded(read_rows):
    labels = [f"{index},{label}" for index, label in enumerate(FILTERED)]
    assert read_rows(format_table(",Unnamed: 0,x,y\n", labels)).tolist() == ROWS


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        ("", FROM_ZERO),
        ("", FROM_ONE),
        ("X,size,price\n", FROM_ONE),
        ("Unnamed: 0,x,y\n", [4, 0, 2, 5, 1, 3]),
        ("id,x,y\n", range(1001, 1007)),
        ('"x","y"\n', [f'"{label}"' for label in FILTERED]),
    ],
)
def test_possible_row_numbers_require_features(read_rows, header, labels):
    content = format_table(header, labels)
    with pytest.raises(OctportError, match=r"may hold row numbers.*--features"):
        read_rows(content)
    assert read_rows(content, features="2", skip=header.count("\n")).tolist() == ROWS


def test_named_counter_is_fitted_with_a_note(run_fit, write_data_file):
    _, result = run_fit(
        write_data_file(format_table("day,x,y\n", FROM_ONE)), "--normalize", "--json"
    )
    assert len(result["theta"]) == 3
    assert "To exclude it, pass --features 2" in result["notes"][-1]


@pytest.mark.parametrize("header", ["", "x,y\n", "No.,y\n"])
def test_only_feature_may_count_the_rows(read_rows, header):
    rows = [[x, x * x + 0.5] for x in range(1, 9)]
    assert read_rows(header + "".join(f"{x},{y}\n" for x, y in rows)).tolist() == rows


def test_row_numbers_are_not_the_default_target(read_rows):
    with pytest.raises(OctportError, match=r"column 3 \('id'\), numbers the rows"):
        read_rows("x,y,id\n5.5,3,1\n2.5,8,2\n")


@pytest.mark.parametrize(
    "content",
    [
        "2,104,3,399,900\n1,600,3,329,050\n",
        "5.5,1,000,000\n6.5,2,500,000\n",
        "2 104.5 3\n1 050.5 4\n",
        "2,104,3\n1,600,3\n980,2\n",
        "980,2\n870,2\n1,600,3\n",
        "x,y\n2,104,3\n1,600,3\n",
    ],
)
def test_unquoted_thousands_are_refused_with_their_cause(read_rows, content):
    with pytest.raises(OctportError, match="unquoted thousands separator"):
        read_rows(content)


@pytest.mark.parametrize(
    "content",
    [
        "3,450,12\n2,310,9\n4,999,15\n",
        "3,0,100\n2,0,200\n",
        "120,012,5\n005,130,6\n",
        "x,code,y\n3,007,1\n5,012,2\n",
    ],
)
def test_integer_columns_are_not_taken_for_thousands(read_rows, content):
    lines = [line for line in content.split() if line[0].isdigit()]
    assert read_rows(content).tolist() == [list(map(int, line.split(","))) for line in lines]


@pytest.mark.parametrize("copy_count", [1, 16, 17, 20_000])
@pytest.mark.parametrize("last_line", ["Total,,{y}", "Summe,{x},{y}", ",{x},{y}\n,,"])
def test_totals_row_is_excluded(read_rows, last_line, copy_count):
    rows = ROWS * copy_count
    x, y = np.sum(rows, axis=0)
    content = format_table("name,x,y\n", "a" * len(rows), rows) + last_line.format(x=x, y=y) + "\n"
    assert read_rows(content, features="x").tolist() == rows


def test_totals_followed_by_other_rows_are_refused(read_rows):
    content = format_table("name,x,y\n", "abcdef") + "Sum,124.75,212\nMax,30,53\n"
    with pytest.raises(OctportError, match="data row 7 is the sum of the rows above"):
        read_rows(content, features="x")


@pytest.mark.parametrize(
    "rows", [[[0, 0], [1, 2], [2, 4], [3, 6]], [[0, 0]] * 5 + [[1, 1]] * 2, [[0, 0]] * 9]
)
def test_coincidental_sum_is_data(read_rows, write_data_file, rows):
    assert read_rows(write_data_file(np.array(rows))).tolist() == rows
