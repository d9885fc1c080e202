"""Workbooks, written with XlsxWriter."""

import datetime
import re
import zipfile

import pytest
import xlsxwriter

from octport import OctportError

HEADER = ["size", "price"]
ROWS = [[2.104, 399.9], [1 / 3, 329], [-2e-20, 1e22], [1416, 232]]


@pytest.fixture
def write_workbook(tmp_path):
    def write_workbook(**sheets):
        path = tmp_path / "data.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
            for name, rows in sheets.items():
                sheet = workbook.add_worksheet(name)
                if name == "Hidden":
                    sheet.hide()
                for row_index, row in enumerate(rows):
                    for column_index, value in enumerate(row):
                        if isinstance(value, tuple):  # a formula and its cached result
                            sheet.write_formula(row_index, column_index, value[0], None, value[1])
                        else:
                            sheet.write(row_index, column_index, value)
        return path

    return write_workbook


SHEETS = {
    "no header": ROWS,
    "header": [HEADER, *ROWS],
    "title and empty rows": [["Sales, 2024"], [], HEADER, *ROWS[:2], [], *ROWS[2:]],
    "offset": [["Sales"], [], *([None, None, *row] for row in [HEADER, *ROWS])],
    "line break in header": [['size\n"m2"', "price\tEUR"], *ROWS],
    "numbers as text": [HEADER, ROWS[0], [1 / 3, " 329 "], ROWS[2], ["1,416.0", "232"]],
    "formula": [HEADER, *ROWS[:3], [("=1400+16", 1416), 232]],
    "row numbers": [["#", *HEADER], *([index, *row] for index, row in enumerate(ROWS, start=1))],
    "totals": [HEADER, *ROWS, [], ["Total", ("=SUM(B2:B5)", 1e22)]],
}


@pytest.mark.parametrize("rows", SHEETS.values(), ids=SHEETS)
def test_sheet_gives_the_exact_values(read_rows, write_workbook, rows):
    assert read_rows(write_workbook(Data=rows)).tolist() == ROWS


def test_decimal_option_applies_only_to_text_cells(read_rows, write_workbook):
    path = write_workbook(Data=[[2.104, "2.104"], [0.5, "0,5"]])
    assert read_rows(path, decimal=",").tolist() == [[2.104, 2104], [0.5, 0.5]]


def test_unused_columns_may_hold_dates_errors_and_text(read_rows, write_workbook):
    extras = [datetime.date(2024, 1, 2), ("=1/0", "#DIV/0!"), None, "#3, 5 % off"]
    rows = [[None, extra, *row, extra] for extra, row in zip(extras, ROWS, strict=True)]
    path = write_workbook(Data=[[None, "date", *HEADER, "remarks"], *rows])
    assert read_rows(path, features="size", target="price").tolist() == ROWS
    assert read_rows(path, features="3", target="4").tolist() == ROWS


@pytest.mark.parametrize(
    ("value", "expected_message"),
    [
        (("=1/0", "#DIV/0!"), "'#DIV/0!' is not a number"),
        (datetime.date(2024, 1, 2), "'2024-01-02' is not a number"),
        (True, "'True' is not a number"),
        (None, "the cell is empty"),
        ("2,104", "'2,104' could be 2104 or 2.104"),
    ],
)
def test_invalid_cell_is_reported_by_position(read_rows, write_workbook, value, expected_message):
    path = write_workbook(Data=[[], HEADER, *ROWS, [value, 1]])
    location = "sheet 'Data': line 7, column 1: "
    with pytest.raises(OctportError, match=re.escape(location + expected_message)):
        read_rows(path)


def test_only_visible_sheet_with_data_is_the_default(run_fit, write_workbook):
    path = write_workbook(Notes=[["Version", 2]], Empty=[], Data=ROWS, Hidden=[[1, 2]])
    _, result = run_fit(path, "--normalize", "--json")
    assert (result["sheet"], result["rows"]) == ("Data", 4)


def test_several_data_sheets_require_the_sheet_option(read_rows, write_workbook):
    path = write_workbook(Train=[[1, 2]], Test=ROWS)
    with pytest.raises(OctportError, match="Pass --sheet with one of 'Train', 'Test'"):
        read_rows(path)
    assert read_rows(path, sheet="test").tolist() == read_rows(path, sheet="2").tolist() == ROWS
    with pytest.raises(OctportError, match="--sheet '3' matches no sheet"):
        read_rows(path, sheet="3")


def test_truncated_workbook_is_refused(read_rows, write_workbook):
    with pytest.raises(OctportError, match="damaged workbook"):
        read_rows(write_workbook(Data=ROWS).read_bytes()[:2000])


def test_opendocument_spreadsheet_is_read(read_rows, tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    row = f"<table:table-row>{cell * 2}</table:table-row>"
    table = "".join(row.format(*values) for values in ROWS)
    with zipfile.ZipFile(path := tmp_path / "data.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{table}</table:table>')
    assert read_rows(path).tolist() == ROWS
