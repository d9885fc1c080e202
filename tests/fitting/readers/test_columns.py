"""--target and --features."""

import re

import numpy as np
import pytest
from scipy.io import savemat

from octport import OctportError
from octport.fitting.readers.chunks import Chunk, parse_lines, try_fast_parse
from octport.fitting.readers.dialect import Dialect

HEADER = "date,size,rooms,price,remarks\n"
BODY = '2024-01-02,21.5,3,399,"quiet, 5 % off"\n2024-01-03,16,,329,\n,24.25,4,369,café #3 nearby\n'
EXPECTED_ROWS = [[21.5, 399], [16, 329], [24.25, 369]]
BODIES = {
    "commas": BODY,
    "semicolons": "2.1.2024;21,5;3;399;a, b\n3.1.2024;16;;329;\n;24,25;4;369;1 2 3\n",
    "tabs": "Ada L\t21.5\t\t399\tok\nBob\t16\t\t329\t\nCy\t24.25\t\t369\tok\n",
    "spaces": '"Ada L" 21.5 3 399 a\nBob 16 NA 329 b\nCy 24.25 4 369 c\n',
    "line breaks": '"a\nb",21.5,3,399,5"\nb,16,3,329,"x\n\n1,2,3,4,z"\nc,24.25,4,369,"\n',
    "empty remarks": "a,21.5,3,399,\nb,16,3,329,\nc,24.25,4,369,\n",
    "comment characters": '"#1 Main",21.5,3,399,\nApt #2,16,3,329,\n# c\n5% off,24.25,4,369,#\n',
    "commented-out row": "1,21.5,3,399,1\n#2,5,5,5,5\n3,16,3,329,1 # a, b\n4,24.25,4,369,1\n",
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
@pytest.mark.parametrize("has_header", [True, False])
def test_unused_columns_may_hold_any_text(read_rows, body, has_header):
    separator = next(candidate for candidate in ";\t, " if candidate in body)
    header = HEADER.replace(",", separator) if has_header else ""
    assert read_rows(header + body, features="2", target="4").tolist() == EXPECTED_ROWS


@pytest.mark.parametrize("name", ["commas", "tabs", "spaces", "line breaks", "commented-out row"])
def test_large_file_gives_the_selected_columns(read_rows, name):
    copy_count = 100_000 // len(BODIES[name])
    rows = read_rows(BODIES[name] * copy_count, features="2", target="4")
    np.testing.assert_array_equal(rows, np.tile(EXPECTED_ROWS, (copy_count, 1)))


@pytest.mark.parametrize("separator", ", ")
def test_fast_path_matches_the_reference_parser_with_unused_columns(separator):
    dialect = Dialect(separator, 4, field_counts=range(3, 5), has_text=True, selection=(2, 1))
    assert try_fast_parse("a,1,2,b\n".replace(",", separator), dialect).tolist() == [[2, 1]]
    for cell in ["", "é", '"x,y"', '"x', 'x"', "x,y", "5 #x", '"x\ny"', "x,3"]:
        for line in (f"{cell},1,2,b", f"a,1,2,{cell}"):
            text = f"a,3,4,b\n{line}\na,5,6,b\n".replace(",", separator)
            if (rows := try_fast_parse(text, dialect)) is not None:
                assert rows.tolist() == parse_lines(Chunk(1, text).split_lines(), dialect).tolist()


@pytest.mark.parametrize(
    ("options", "expected_row"),
    [
        ({"target": "a"}, [2.5, 3.5, 4.5, 1.5]),
        ({"target": "2"}, [1.5, 3.5, 4.5, 2.5]),
        ({"features": "c, A"}, [3.5, 1.5, 4.5]),
        ({"features": "b, m2"}, [2.5, 4.5]),
        ({"features": '"b, m2",a'}, [2.5, 1.5, 4.5]),
        ({"features": "2-4", "target": "1"}, [2.5, 3.5, 4.5, 1.5]),
    ],
)
def test_columns_resolve_by_name_number_and_range(read_rows, options, expected_row):
    assert read_rows('a,"b, m2",c,d\n1.5,2.5,3.5,4.5\n', **options).tolist() == [expected_row]


def test_last_skipped_line_provides_the_names(read_rows):
    content = "a,b,2024\n1.5,2.5,3.5\n"
    assert read_rows(content, skip=1, features="b", target="2024").tolist() == [[2.5, 3.5]]


@pytest.mark.parametrize(
    "content",
    [
        "x,y,notes\n1.5,2,\n",
        "x,y,notes\n1.5,2\n",
        "Sales, 2024\n\n,,x,y\n,,m,kg\n,,1.5,2\n",
        "x,,y\n1.5,,2\n",
    ],
)
def test_target_alone_excludes_empty_columns(read_rows, content):
    assert read_rows(content, target="y").tolist() == [[1.5, 2]]


@pytest.mark.parametrize(
    ("content", "options", "expected_message"),
    [
        (HEADER + BODY, {}, "--target and --features"),
        ("x,y,notes\n1,2,\n3,4,\n5,6,ok\n", {}, "Choose y with --target"),
        ("x, y, z\n1,2,\n3,4,\n", {}, "the last column, 'z', is empty"),
        ("x,y,z\n1,2,\n3,4,\n", {"features": "x"}, "the last column, column 3 ('z'), is empty"),
        (HEADER + BODY, {"target": "price"}, "line 2, column 1: '2024-01-02' is not a number"),
        (HEADER + BODY, {"target": "cost"}, "the header has 'date', 'size'"),
        (BODY, {"target": "price"}, "there is no header"),
        (BODY, {"target": "0"}, "numbered 1 to 5"),
        (BODY, {"target": "2-3"}, "--target takes one column"),
        (BODY, {"target": "4", "features": ""}, "at least one column"),
        (BODY, {"target": "4", "features": "2,2"}, "repeats a column"),
        (BODY, {"target": "4", "features": "2-4"}, "column 4 is both y and a feature"),
        (BODY, {"target": "4", "features": "3"}, "line 2, column 3: the cell is empty"),
        ("x,x,y\n1,2,3\n", {"features": "x"}, "matches columns 1 and 2"),
        ("land,2019,2020\n" + "a,0.5,1.5\n" * 9, {"features": "2"}, "could be a header or data"),
    ],
)
def test_invalid_selection_is_refused_with_its_cause(read_rows, content, options, expected_message):
    with pytest.raises(OctportError, match=re.escape(expected_message)):
        read_rows(content, **options)


@pytest.mark.parametrize("copy_count", [1, 3000])
@pytest.mark.parametrize(
    "line", ["a,2,104.5,3,399,", "a,21.5,399", "a,,3,399,ok", "#a,21.5,3,399,"]
)
def test_shifted_or_ambiguous_row_is_refused(read_rows, line, copy_count):
    body = BODY * copy_count
    with pytest.raises(OctportError, match=rf"line {3 * copy_count + 2}\b"):
        read_rows(f"{HEADER}{body}{line}\n{body}", features="size", target="price")


def test_multiline_cell_preserves_line_numbers_across_chunks(read_rows):
    content = HEADER + 'a,1,2,3,"b\nc\nd"\n' * 60 + "a,oops,2,3,\n"
    with pytest.raises(OctportError, match="line 182, column 2"):
        read_rows(content, features="size", target="price")


def test_empty_last_column_without_a_header_is_noted(run_fit, write_data_file):
    _, result = run_fit(write_data_file("1.5,2,\n2.5,4,\n"), "--json")
    assert result["notes"] == ["The rows end in an empty column after column 2."]


def test_selection_applies_to_saved_variables(read_rows, tmp_path):
    savemat(path := tmp_path / "data.mat", {"data": [[1, np.nan, 3], [2, 5, 8]]})
    assert read_rows(path, features="3", target="1").tolist() == [[3, 1], [8, 2]]
    text = "# name: data\n# type: matrix\n# rows: 2\n# columns: 3\n 1 4 3\n 2 5 8\n"
    assert read_rows(text, target="1").tolist() == [[4, 3, 1], [5, 8, 2]]


def test_report_parity_and_plot_use_the_selection(run_fit, write_data_file, tmp_path):
    plot_path = tmp_path / "fit.svg"
    arguments = [
        write_data_file(HEADER + BODY),
        "--features",
        "size",
        "--target",
        "price",
        "--normalize",
    ]
    exit_status, result = run_fit(*arguments, "--parity", "--plot", plot_path, "--json")
    assert (exit_status, result["parity"]["agree"]) == (0, True)
    assert result["features"] == [{"column": 2, "name": "size"}]
    assert result["target"] == {"column": 4, "name": "price"}
    assert result["least_squares"] == pytest.approx(
        np.polyfit(*np.transpose(EXPECTED_ROWS), 1)[::-1]
    )
    assert "price" in plot_path.read_text()
    assert "y is column 4 ('price'); X is column 2" in run_fit(*arguments)[1]
