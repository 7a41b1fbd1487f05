"""Excel and OpenDocument workbooks, by python-calamine. A sheet is then read as its CSV export would be."""

import csv
import io
import re
import zipfile
import zlib
from datetime import datetime, time
from typing import Any

from roughlogic.runtime.errors import InputError, require
from roughlogic.table.readers import source
from roughlogic.table.readers.delimited import of_grid
from roughlogic.table.readers.dialect import Dialect
from roughlogic.table.readers.document import Document, Options, position
from roughlogic.table.readers.grid import Grid

_DAMAGED_ZIP = zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError
_CELL_COST = 10  # A cell of a sheet takes about this many times the memory of a cell of text.


def read(data: bytes, options: Options) -> Document:
    calamine = require("python_calamine", "files")
    try:
        _check_size(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        if options.sheet is None:
            shown = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in shown]
            sheets = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1] or sheets
        else:
            chosen = position("sheet", options.sheet, book.sheet_names)
            sheets = [book.get_sheet_by_index(chosen, load_merged_cells=True)]
        rows = _rows(sheets[0], options.decimal or ".") if sheets else []
    except InputError:
        raise
    except (calamine.CalamineError, *_DAMAGED_ZIP) as error:
        raise InputError(f"It cannot be read as a workbook ({error}). Save it again, or as CSV.") from error
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    document = of_grid(Grid(source.as_utf8(text.getvalue().encode(), "utf-8")[0], Dialect()), options)
    if len(sheets) > 1:
        others = ", ".join(repr(sheet.name) for sheet in sheets[1:])
        document.notes.append(f"Read the sheet {sheets[0].name!r}. For {others}, give --sheet (sheet=).")
    return document


def _check_size(data: bytes) -> None:
    """Refuse before unpacking. One stray cell in a far corner makes a sheet that large."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        source.check_bytes(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as part:
                    extent = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', part.read(4096))
                if extent:
                    columns = sum((letter - 64) * 26**at for at, letter in enumerate(extent[1][::-1]))
                    source.check_size(int(extent[2]), columns, source.MAX_CELLS // _CELL_COST)


def _rows(sheet: Any, decimal: str) -> list[list[str]]:
    if sheet.start is None:
        return []
    top, left = sheet.start
    rows = [[_text(cell, decimal) for cell in row] for row in sheet.to_python()]
    # A cell merged down a column shows one value for all of its rows.
    for (first, column), (last, right) in sheet.merged_cell_ranges or ():
        if column == right and first > top and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return [[] for _ in range(top)] + rows  # So that a line's number is its row's.


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
