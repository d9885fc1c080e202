"""Reading a worksheet as tab-separated text, so that the rules for text files apply to it."""

import datetime
import io
from collections.abc import Iterator, Sequence
from typing import BinaryIO

lazy import python_calamine as calamine

from octport.errors import OctportError
from octport.fitting.readers.number_format import is_number, quote_excerpt

# The signatures of ZIP (.xlsx, .xlsb, .ods) and of OLE (.xls, and encrypted workbooks).
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SHEET_SEPARATOR = "\t"


def read_sheet(file: BinaryIO, sheet: str | None) -> tuple[str, io.StringIO]:
    """Return the sheet's name and text. Line and column numbers equal those in the sheet."""
    try:
        with calamine.load_workbook(io.BytesIO(file.read())) as workbook:
            name = _find_data_sheet(workbook) if sheet is None else _resolve_sheet(workbook, sheet)
            lines = (SHEET_SEPARATOR.join(cells) + "\n" for cells in _read_rows(workbook, name))
            return name, io.StringIO("".join(lines))
    except calamine.PasswordError as error:
        raise OctportError("the workbook is encrypted. Save it without a password") from error
    except OctportError, MemoryError, KeyboardInterrupt:
        raise
    except BaseException as error:  # a Rust panic in calamine does not derive from Exception
        raise OctportError(
            f"this is a damaged workbook, or another kind of archive: {error}"
        ) from error


def _resolve_sheet(workbook: calamine.CalamineWorkbook, sheet: str) -> str:
    names = workbook.sheet_names
    by_number = {str(number): name for number, name in enumerate(names, start=1)}
    by_name = {name.casefold(): name for name in names}
    if name := (by_number | by_name).get(sheet.casefold()):
        return name
    raise OctportError(
        f"--sheet {quote_excerpt(sheet)} matches no sheet. The workbook has {_format_names(names)}"
    )


def _find_data_sheet(workbook: calamine.CalamineWorkbook) -> str:
    """Return the only visible worksheet that has a row with two or more numbers."""
    names = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        and sheet.visible == calamine.SheetVisibleEnum.Visible
    ]
    if len(names) > 1:
        names = [name for name in names if any(map(_has_two_numbers, _read_rows(workbook, name)))]
    if len(names) == 1:
        return names[0]
    problem = "several sheets have" if names else "no visible sheet has"
    raise OctportError(
        f"{problem} rows of numbers. "
        f"Pass --sheet with one of {_format_names(names or workbook.sheet_names)}"
    )


def _has_two_numbers(cells: Sequence[str]) -> bool:
    return sum(is_number(cell.strip('"')) for cell in cells) > 1


def _read_rows(workbook: calamine.CalamineWorkbook, name: str) -> Iterator[list[str]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    for row in sheet.to_python(skip_empty_area=False, preserve_errors=True):
        yield [_format_cell(value) for value in row]


def _format_cell(value: object) -> str:
    match value:
        case float():
            text = repr(value).removesuffix(".0")
            # The exponent prevents reading 2.104 as 2104 where text cells have decimal commas.
            return f"{text}e0" if text[-4:-3] == "." else text
        case str():
            text = " ".join(value.replace("\t", " ").splitlines()).replace('"', '""')
            return f'"{text}"' if text else ""
        case calamine.CellError():
            return f'"{value.value}"'
        case datetime.date():
            return value.isoformat()
        case _:
            return str(value)


def _format_names(names: Sequence[str]) -> str:
    return ", ".join(map(quote_excerpt, names))
