"""CSV, TSV and UCI .data: rows of cells, perhaps below a title and a header."""

import re

import numpy as np

from roughlogic.runtime.errors import InputError
from roughlogic.table.readers import numerals
from roughlogic.table.readers.document import Document, Field, Options
from roughlogic.table.readers.grid import Grid, excerpt, split
from roughlogic.table.readers.header import examine
from roughlogic.table.readers.sniffing import sniff, usual_width
from roughlogic.table.readers.spelling import tidy

_MOST_TITLES = 100
_TOTAL = r"(?i)(grand )?totals?:?|sum|summe|gesamt|razem|suma|итого|合计|总计|合計"
_HEADER, _NO_HEADER = "--header (header=True)", "--no-header (header=False)"


def read(data: bytes, options: Options) -> Document:
    hint = re.match(rb'"?sep=([!-~\t])"?[\r\n]', data)  # Excel's own way to name the delimiter.
    start = hint.end() if hint else 0
    delimiter = options.delimiter or (hint[1].decode() if hint else None)
    grid = split(data, sniff(data, start, delimiter), start)
    _check_swallowed(grid)
    return of_grid(grid, options)


def of_grid(grid: Grid, options: Options) -> Document:
    """Find the table among the rows of a file or a sheet."""
    if not len(grid):
        raise InputError("The file is empty. It needs at least one row of data.")
    notes = []
    if titles := _titles(grid, options):
        notes.append(f"Skipped what stands above line {grid.line(titles)} as a title: {excerpt(grid.raw(0).decode())}.")
        grid = grid[titles:]
    header = _has_header(grid, options, notes) if options.header is None else options.header
    names = tidy(grid.row(0))
    if header:
        grid = grid[1:]
        while names and not names[-1] and len(grid) and grid.widths[0] < len(names):
            names.pop()
    grid.rectangular(len(names), "the header has" if header else "the first row has")
    while len(names) > 1 and not names[-1] and _is_empty(grid, len(names) - 1):
        names.pop()
    fields = _named(names, grid, notes) if header else [Field(f"a{at + 1}") for at in range(len(names))]
    _check_total(grid, options)
    return Document(fields, grid, header=header, notes=notes)


def _titles(grid: Grid, options: Options) -> int:
    """How many rows stand above the table. None of them could be a row of it."""
    width = usual_width(grid)
    skipped = 0
    for row in range(min(len(grid) - 1, _MOST_TITLES)):
        cells = grid.row(row)
        filled = [text for text in cells if text]
        if cells[0].startswith("#") and len(cells) != width:
            skipped = row + 1
            continue
        if len(filled) >= _filled(grid[row + 1 :], width) or all(map(numerals.is_numeral, filled)):
            break
        apart = grid.line(row + 1) > grid.line(row) + 1 and len(cells) + len(filled) < 2 * width
        if len(filled) > max(2, width // 2) and not apart:
            break
        if options.header is False:
            skipped = row + 1 if len(cells) == 1 and skipped == row else skipped
            continue
        below = grid[row + 1 :]
        if len(below) < 2 or sum(map(bool, below.row(0))) < _filled(below, width) - 1:
            continue
        verdict = examine(below, options).verdict
        named = verdict == "names" or (verdict == "probably names" and (apart or len(filled) == 1))
        if named or (len(filled) == 1 and skipped == row and _stands_alone(grid[row:], width, options)):
            skipped = row + 1
    return skipped


def _stands_alone(grid: Grid, width: int, options: Options) -> bool:
    """Whether a first row with one cell filled is neither a header nor a row with the others missing."""
    if grid.widths[0] == 1:
        return width > 2 or bool(options.header) or grid.line(1) > grid.line(0) + 1
    return width > 2 and examine(grid, options).verdict != "data"


def _filled(grid: Grid, width: int) -> int:
    """How many cells the fullest of the next rows has, which is less than `width` beside empty columns."""
    rows = grid[:8]
    rows = rows[rows.widths == width]
    if not len(rows) or width > 200:
        return width - 1 if len(rows) else width
    return int((rows.sample(np.arange(width)) != "").sum(axis=0).max())


def _has_header(grid: Grid, options: Options, notes: list[str]) -> bool:
    evidence = examine(grid, options)
    verdict = evidence.verdict
    if verdict == "names" or (verdict == "probably names" and not evidence.repeated):
        _check_one_header(grid, options)
        if verdict != "names":
            notes.append(f"The first row was read as column names. If it is data, give {_NO_HEADER}.")
        return True
    if verdict == "data":
        notes.append(f"The first row was read as data, so the columns are a1, a2, ... If not, give {_HEADER}.")
        return False
    grid[1:].rectangular(int(grid.widths[0]), "the first row has")
    raise InputError(
        f"Line {grid.line(0)} may be a header or a row of data: {excerpt(grid.raw(0).decode())}. "
        f"Say which, with {_HEADER} or {_NO_HEADER}."
    )


def _check_one_header(grid: Grid, options: Options) -> None:
    names = grid.raw(0)
    lengths = grid.ends[grid.firsts + grid.widths - 1] - grid.ends[grid.firsts - 1] - 1
    alike = grid[lengths == len(names)]
    index, _ = alike.column(0)
    for row in np.flatnonzero(index == 0)[1:].tolist():
        if alike.raw(row) == names:
            raise InputError(
                f"Line {alike.line(row)} repeats the header. Delete it. If it is data, give {_HEADER}, "
                f"or {_NO_HEADER} if the first row is data too."
            )
    if len(grid) > 3 and not any(map(numerals.is_numeral, cells := grid.row(1))):
        second = examine(grid[1:], options)
        units = any(re.fullmatch(r"[(\[].*[)\]]", text) for text in cells)
        if second.verdict == "names" and second.words_over_numbers + units >= 2 and not second.repeated:
            raise InputError(
                f"Line {grid.line(1)} looks like a second header or a row of units: "
                f"{excerpt(grid.raw(1).decode())}. Keep one row of names. If it is data, give {_HEADER}."
            )


def _named(names: list[str], grid: Grid, notes: list[str]) -> list[Field]:
    fields = [Field(name) for name in names]
    for at in [at for at, name in enumerate(names) if not name]:
        name = f"a{at + 1}"
        while name in names:
            name += "_"
        if _is_empty(grid, at):
            fields[at] = Field(name, role="ignored")
        elif at == 0 and len(grid.column(0)[1]) == len(grid):  # As pandas and R write their row names.
            fields[at] = Field(name, role="index")
            notes.append("The first column has no name, and was read as the names of the objects.")
        else:
            fields[at] = Field(name)
            notes.append(f"Column {at + 1} has no name in the header, and is called {name}.")
    return fields


def _is_empty(grid: Grid, column: int) -> bool:
    return not any(grid.column(column)[1])


def _check_total(grid: Grid, options: Options) -> None:
    cells = grid.row(len(grid) - 1)
    at, label = next((at, text) for at, text in enumerate([*cells, "."]) if text)
    if len(grid) < 3 or not re.fullmatch(_TOTAL, label) or label in options.values:
        return
    figures = all(numerals.is_numeral(text) for text in cells[at + 1 :] if text)
    if figures and at < grid.widths.min() - 1 and label not in grid[:-1].column(at)[1]:
        raise InputError(
            f"Line {grid.line(len(grid) - 1)} looks like a row of totals. Delete it. "
            f"If it is an object, give --value {label!r} (values=)."
        )


def _check_swallowed(grid: Grid) -> None:
    """Two stray quotes in one column would hide the rows between them inside a single cell."""
    if b'"' not in grid.data or not len(grid):
        return
    breaks = np.flatnonzero(np.frombuffer(grid.data, np.uint8) == ord("\n"))
    starts, stops = grid.ends[grid.firsts - 1], grid.ends[grid.firsts + grid.widths - 1]
    for row in np.flatnonzero(breaks.searchsorted(stops) > breaks.searchsorted(starts, "right")).tolist():
        counts = {line.count(grid.dialect.delimiter.encode()) for line in grid.raw(row).splitlines()}
        if counts == {grid.widths[row] - 1} != {0}:
            raise InputError(f"Line {grid.line(row)} has a stray quote, which joins the next rows to it. Delete it.")
