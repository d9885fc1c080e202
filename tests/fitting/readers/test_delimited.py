"""Each text format of a table yields the same rows, or an error that names the line."""

import re

import numpy as np
import pytest

from octport import OctportError
from octport.fitting.readers.dispatch import open_data_file

ROWS = [[6.5, 17.25], [-5, 9.5], [8.125, 1300]]
COMMAS = "6.5,17.25\n-5,9.5\n8.125,1300\n"
SPACED = COMMAS.replace(",", " ")

CONTENT_BY_FORMAT = {
    "commas": COMMAS,
    "no last newline": COMMAS.strip(),
    "commas and spaces": COMMAS.replace(",", " , "),
    "tabs": COMMAS.replace(",", "\t"),
    "tabs that align": "6.5\t\t17.25\n-5\t\t\t9.5\n8.125\t1300\n",
    "double tabs": COMMAS.replace(",", "\t\t"),
    "aligned spaces": "  6.5     17.25\n -5        9.5\n  8.125 1300  \n",
    "spaces and tabs": "6.5 17.25\n-5\t9.5\n8.125 \t 1300\n",
    "semicolons": COMMAS.replace(",", ";"),
    "semicolons, decimal commas": COMMAS.replace(",", ";").replace(".", ","),
    "tabs, decimal commas": COMMAS.replace(",", "\t").replace(".", ","),
    "spaces, decimal commas": SPACED.replace(".", ","),
    "quoted decimal commas": '"6,5","17,25"\n-5,"9,5"\n"8,125",1300\n',
    "quoted": '"6.5","17.25"\n"-5", "9.5"\n\'8.125\',"1300"\n',
    "quoted thousands": '6.5,17.25\n-5,9.5\n8.125,"1,300.0"\n',
    "thousands with points": "6,5;17,25\n-5;9,5\n8,125;1.300,0\n",
    "thousands with spaces": "6,5;17,25\n-5;9,5\n8,125;1\u202f300\n",
    "exponents and signs": "+.65e1,1725E-2\n\u22125.,9.5\n8.125,1.3e+03\n",
    "markdown": "| x | y |\n|---|---|\n| 6.5 | 17.25 |\n| -5 | 9.5 |\n| 8.125 | 1300 |\n",
    "CRLF and a BOM": "\ufeff" + COMMAS.replace("\n", "\r\n"),
    "CR": COMMAS.replace("\n", "\r"),
    "trailing separators": "x,y,,\n" + COMMAS.replace("\n", ",,\n"),
    "Octave's row ends": SPACED.replace("\n", ";\n"),
    "an empty first column": ",x,y\n,6.5,17.25\n,-5,9.5\n,8.125,1300\n",
    "pandas' row numbers": ",x,y\n0,6.5,17.25\n1,-5,9.5\n2,8.125,1300\n",
    "pandas' row and column numbers": ",0,1\n0,6.5,17.25\n1,-5,9.5\n2,8.125,1300\n",
    "R's row numbers": '"","x","y"\n"1",6.5,17.25\n"2",-5,9.5\n"3",8.125,1300\n',
    "pasted from a web page": "6.5\xa0 \xa017.25\n-5\xa09.5\n8.125 1\xa0300\n",
    "comments like spreadsheet errors": "#todo!\n####\n" + COMMAS + "#why?\n### 3 rows\n",
    "blanks and separators": '\n,\n6.5,17.25\n \t\n-5,9.5\n;;\n"",""\n8.125,1300\n,,,\n\n',
    "comments": "% 1,2\n6.5,17.25 # odd, 3\n  # 3,4\n-5,9.5% low\n8.125,1300\n%",
    "comments like Octave's": "# name: housing\n# type: regression\n" + COMMAS,
    "many comments": "# 1,2\n" * 300 + COMMAS,
    "header": "x1,x10\n" + COMMAS,
    "header with odd names": '"size, in m2",% sold\n' + COMMAS,
    "header in Latin-1": "Größe,Preis\n".encode("latin-1") + COMMAS.encode(),
    "header of several words": "living area   sale price\n-----  -----\n" + SPACED,
    "header and units": "x,y\n(m),(kg)\n" + COMMAS,
    "title and header": "Results, 2024\n2024\n\nx,y\n" + COMMAS,
    "title with a year": "Housing data, 2024\n" + COMMAS,
    "title with a number": "Exercise 1 data\nRows: 3\n" + SPACED,
    "title with a date": "Exported 2024-03-01 12:00\n" + COMMAS,
    "Excel's sep line": "sep=;\nx;y\n" + COMMAS.replace(",", ";"),
}


@pytest.mark.parametrize("content", CONTENT_BY_FORMAT.values(), ids=CONTENT_BY_FORMAT)
def test_every_format_yields_the_same_rows(read_rows, content):
    assert read_rows(content).tolist() == ROWS


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("1,5\n2,7\n", [[1, 5], [2, 7]]),  # a fit needs two columns, so these commas are separators
        ("1,5 234,5\n2,5 345,5\n", [[1.5, 234.5], [2.5, 345.5]]),
        ("1,500;2,250\n", [[1.5, 2.25]]),
        ("2.104;1.399.900\n", [[2104, 1399900]]),
        ("0,1\n1,3\n2,5\n", [[0, 1], [1, 3], [2, 5]]),
        ("0,1,2\n" + "3,4,50\n" * 10, [[0, 1, 2]] + [[3, 4, 50]] * 10),
        ("Housing data\n1 2 3\n2 4 7\n", [[1, 2, 3], [2, 4, 7]]),
        ("1;2\n" * 200 + "1,5;2.5\n", [[1, 2]] * 200 + [[1.5, 2.5]]),
    ],
)
def test_separator_and_decimal_mark_are_inferred(read_rows, content, rows):
    assert read_rows(content).tolist() == rows


MALFORMED_ROWS = [
    "6.1,17.5x", "6.1o1,17.5", "l7.5,6.1o1", "abc,17.5", "6,abc", "about 6.1,17.5", "about 6,17",
    "6.1,", ",17.5", "6.1", "6.1,17.5,3", "6.1;17.5", "6.1 17.5", "NaN,17.5", "NaN,NaN", "6.1,inf",
    "n/a,n/a", "not available,17", "#N/A,17.5", "#DIV/0!,17.5", "6.1,#N/A", "6.1,17%", "6%,17",
    "#N/D,17.5", "#\xa1DIV/0!,17.5", "#####,17.5",
    "6.1,1e999", "1_0,2", "0x10,2", "$6.1,$17.5", "6.1 kg,17.5 kg", "6.1.2,3", "\uff16,17",
]  # fmt: skip


@pytest.mark.parametrize("prefix", ["", "x,y\n", "Title\n\nx,y\n", COMMAS, COMMAS * 40])
def test_malformed_row_is_never_dropped(read_rows, prefix):
    line_number = prefix.count("\n") + 1
    for malformed_row in MALFORMED_ROWS:
        with pytest.raises(OctportError, match=rf"\.txt: line {line_number}\b"):
            read_rows(f"{prefix}{malformed_row}\n{COMMAS}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "there is no data"),
        ("% only a comment\n\n,,\n", "there is no data"),
        ("x,y\n", "there is no row of numbers. Line 1 is 'x,y'"),
        ("1.5\n2.5\n", "line 1: a row needs at least one feature and then y"),
        ("1,,3\n", "line 1, column 2: the cell is empty"),
        ("1\t\t3\n4\t5\t6\n", "line 1, column 2: the cell is empty"),
        ("1\t\t3\n4\t5\t\n", "line 1, column 2: the cell is empty"),
        ("a\tb\ty\n1\t\t3\n4\t\t6\n", "line 2, column 2: the cell is empty"),
        ("1,2,\n3,4,5\n", "line 1: there should be 3 values"),
        ("x,y\n1,2,3\n4,5\n", "line 2: there should be 2 values"),
        ("1 2\n3 4 5\n6 7\n", "line 2: there should be 2 values"),
        (",1,2\n" * 200 + "0,1,2\n", "line 201 has a value before column 2"),
        ("name,x,y\nAda,1,2\nBob,3,4\n", "line 2, column 1: 'Ada' is not a number"),
        (COMMAS + "x,y\n" + COMMAS, "line 4, column 1: 'x' is not a number"),
        ("6.1,17.5x\nx,y\n" + COMMAS, "line 1, column 2"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 1 names 2 columns, but the rows have 4 values"),
        ("a, b, y\n1, 2, \n3, 4, \n", "line 1 names 3 columns, but the rows have 2 values"),
        ("1,5, 2,5\n3,5, 4,5\n", "some commas seem to be decimal marks"),
        (",x,y\n2019,1.5,2\n2020,2.5,3\n", "the first column has no name"),
        (",y\n1,2\n2,3\n", "the first column has no name"),
        ("     x  y\n0  1.5  2\n1  2.5  3\n", "line 1 has one name too few"),
        ('"x" "y"\n"1" 1.5 2\n"2" 2.5 3\n', "line 1 has one name too few"),
        ("0,1,2\n" + "2104,3,399900\n" * 10, "line 1: '0,1,2' could be a header or data"),
        (b"\x1f\x8b\x08\x08\x00\x00\x00\x00", "this is not a text file"),
        (b"PK\x03\x04\x14\x00\x00\x00", "a damaged workbook, or another kind of archive"),
        ("1," * 5001 + "1\n", "5,001 features, and the limit is 5,000"),
        ("1," * 300_000, "line 1 is too long to be a row"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_invalid_file_is_rejected_with_its_cause(read_rows, content, message):
    with pytest.raises(OctportError, match=re.escape(message)):
        read_rows(content)


@pytest.mark.parametrize(
    ("content", "as_thousands", "as_decimals"),
    [("2,104\t3\n", ".", ","), ('"2,104",3\n', ".", ","), ("2.104;3\n", ",", ".")],
)
def test_ambiguous_number_requires_the_decimal_option(
    read_rows, content, as_thousands, as_decimals
):
    with pytest.raises(OctportError, match=r"line 1, column 1: .* could be 2104 or 2\.104"):
        read_rows(content)
    assert read_rows(content, decimal=as_thousands).tolist() == [[2104, 3]]
    assert read_rows(content, decimal=as_decimals).tolist() == [[2.104, 3]]


@pytest.mark.parametrize("first_line", ["0,1", "2019,2020", "size,2024"])
def test_numeric_header_requires_the_skip_option(read_rows, first_line):
    content = f"{first_line}\n" + "0.5,1.5\n" * 10
    with pytest.raises(OctportError, match="--skip 1"):
        read_rows(content)
    assert read_rows(content, skip=1).tolist() == [[0.5, 1.5]] * 10


def test_skip_disables_header_detection(read_rows):
    assert len(read_rows("0,1\n" + "0.5,1.5\n" * 10, skip=0)) == 11
    with pytest.raises(OctportError, match="line 2, column 1"):
        read_rows("Title\nx,y\n" + COMMAS, skip=1)


def test_excluded_lines_are_noted(write_data_file):
    with open_data_file(write_data_file("Sales, Portland\n\nsize,price\n" + COMMAS)) as source:
        assert [column.name for column in source.columns] == ["size", "price"]
        assert source.notes == [
            "Line 1 is not data: 'Sales, Portland'",
            "Line 3 is not data: 'size,price'",
        ]


def test_excluded_row_numbers_are_noted(write_data_file):
    with open_data_file(write_data_file(CONTENT_BY_FORMAT["pandas' row numbers"])) as source:
        assert [column.name for column in source.columns] == ["x", "y"]
        assert "numbers the rows, so it is not data" in source.notes[-1]


def test_floats_round_trip_exactly(read_rows, write_data_file):
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((3000, 3)) * 10.0 ** rng.integers(-30, 30, (3000, 3))
    np.testing.assert_array_equal(read_rows(write_data_file(rows)), rows)
