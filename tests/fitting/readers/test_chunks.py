"""Chunked and fast-path parsing give the same rows as the reference parser."""

import random

import numpy as np
import pytest

from octport import OctportError
from octport.fitting.readers.chunks import CHUNK_CHARACTERS, Chunk, parse_lines, try_fast_parse
from octport.fitting.readers.dialect import Dialect
from octport.fitting.readers.number_format import NumberFormat
from octport.fitting.readers.threads import map_in_parallel

ROWS = np.random.default_rng(0).standard_normal((40, 4)) * 100
LINES = [",".join(map(repr, row)) + "\n" for row in ROWS.tolist()]
COPY_COUNT = round(2.2 * CHUNK_CHARACTERS / len("".join(LINES)))

FORMATTERS = {
    "commas": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "aligned spaces": lambda text: "  " + text.replace(",", "   "),
    "quoted": lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.split()),
    "comments and trailing separators": lambda text: "# part\n\n,,,\n" + text.replace("\n", ",\n"),
}


@pytest.mark.parametrize("formatter", FORMATTERS.values(), ids=FORMATTERS)
def test_large_file_yields_every_row_in_order(read_rows, formatter):
    text = "Title\n" + formatter("".join(LINES)) * COPY_COUNT
    np.testing.assert_array_equal(read_rows(text), np.tile(ROWS, (COPY_COUNT, 1)))


@pytest.mark.parametrize(
    ("format_name", "malformed_row"),
    [
        ("commas", "1,2,nan,4\n"),
        ("CRLF", "1,2,,4\n"),
        ("aligned spaces", "1,2,3\n"),
        ("comments and trailing separators", "1,2,three,4\n"),
    ],
)
def test_malformed_row_in_a_later_chunk_is_reported_by_line(read_rows, format_name, malformed_row):
    prefix = (
        "a b c d\n"
        + FORMATTERS[format_name]("".join(LINES)) * COPY_COUNT
        + FORMATTERS[format_name](malformed_row)
    )
    line_number = prefix.count("\n")
    with pytest.raises(OctportError, match=rf"line {line_number}\b"):
        read_rows(prefix + FORMATTERS[format_name]("".join(LINES)) * 30)


UNUSUAL_CELLS = [
    "", " ", "nan", "inf", "-Infinity", "NULL", "1e999", "1e-999", "1_0", "0x1p3", "1d3", "1e",
    ".", ",", "-", "--1", "+-1", "+1", "1.", ".5", ",5", "1.234", "1,234", "1 234", "1.5f", '"1"',
    '"1', '1"', '"1"2', '""', '" 1 "', '"1\n"', '"1""', "'1'", "1%", "#1", "1 #", "1\x0c", "1\x1c2",
    "1\x00", "\t1", "1;", "1\n", "true", "nan(1)", "e1",
]  # fmt: skip


@pytest.mark.parametrize("separator", ",;\t| ")
@pytest.mark.parametrize("mark", ".,")
def test_fast_path_matches_the_reference_parser_or_declines(separator, mark):
    dialect = Dialect(separator, 2, NumberFormat(mark))
    rng = random.Random(0)
    valid_cell = f'"1{mark}5"' if separator == mark else f"1{mark}5"
    assert try_fast_parse(f"{valid_cell}{separator}-2e1\n", dialect).tolist() == [[1.5, -20]]
    pairs = [pair for cell in UNUSUAL_CELLS for pair in ((cell, valid_cell), (valid_cell, cell))]
    for pair in pairs + [rng.choices(UNUSUAL_CELLS, k=2) for _ in range(200)]:
        text = f"3{separator}4\n{separator.join(pair)}\n5{separator}6\n"
        if (rows := try_fast_parse(text, dialect)) is not None:
            assert rows.tolist() == parse_lines(Chunk(1, text).split_lines(), dialect).tolist(), (
                text
            )


def test_fast_path_requires_offset_columns_to_be_empty():
    dialect = Dialect(",", 2, column_offset=1)
    assert try_fast_parse(",1,2\n,3,4\n", dialect).tolist() == [[1, 2], [3, 4]]
    for text in [",1,2\n0,3,4\n", ",1,2\n,,4\n", "1,2\n"]:
        assert try_fast_parse(text, dialect) is None


def test_parallel_map_has_bounded_lookahead():
    items = iter(range(1000))
    results = map_in_parallel(str, items)
    assert [next(results) for _ in range(3)] == ["0", "1", "2"]
    assert next(items) < 20
