"""CSV, TSV and UCI .data: rows of cells, perhaps below a title and a header."""

import re
from itertools import takewhile

from roughlogic.runtime.errors import InputError
from roughlogic.table.readers import numerals
from roughlogic.table.readers.body import Body, outline, rectangular
from roughlogic.table.readers.document import Document, Field, Options
from roughlogic.table.readers.grid import Grid, Row, split
from roughlogic.table.readers.header import examine
from roughlogic.table.readers.sniffing import sniff, usual_width
from roughlogic.table.readers.source import excerpt, line_at
from roughlogic.table.readers.spelling import tidy

_MOST_TITLES = 100
_NEAR = 1 << 18  # The bytes in which titles are looked for.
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
    # A very wide table is judged by fewer rows.
    head = [row for at, row in takewhile(lambda pair: pair[0] < 10 or pair[1].start < _NEAR, zip(range(200), grid))]
    if not head:
        raise InputError("The file is empty. It needs at least one row of data.")
    notes = []
    if titles := _titles(grid, head, options):
        notes.append(
            f"Skipped what stands above line {grid.line(head[titles])} as a title: {excerpt(grid.raw(head[0]))}."
        )
        grid, head = grid.at(head[titles].start), head[titles:]
    cells_only = not grid.start
    header = _has_header(grid, head, options, notes) if options.header is None else options.header
    names = tidy(head[0].cells)
    if header:
        grid = grid.at(head[0].stop)
        while len(names) > 1 and not names[-1] and len(head) > 1 and len(head[1].cells) < len(names):
            names.pop()
    body = rectangular(grid, len(names), "the header has" if header else "the first row has")
    unnamed = {at: texts for at, (_, texts) in body.texts([at for at, name in enumerate(names) if not name]).items()}
    while len(names) > 1 and not names[-1] and not any(unnamed[len(names) - 1]):
        names.pop()
    fields = _named(names, unnamed, len(body), notes) if header else [Field(f"a{at + 1}") for at in range(len(names))]
    _check_total(body, len(names), options)
    return Document(fields, body, (), header, notes, header and not names[0], cells_only)


def _titles(grid: Grid, head: list[Row], options: Options) -> int:
    """How many rows stand above the table. None of them could be a row of it."""
    width = usual_width(head)
    skipped = 0
    for at, row in enumerate(head[:-1][:_MOST_TITLES]):
        cells, below = row.cells, head[at + 1 :]
        filled = [text for text in cells if text]
        if cells[0].startswith("#") and len(cells) != width:
            skipped = at + 1
            continue
        if len(filled) >= _filled(below, width) or all(map(numerals.is_numeral, filled)):
            break
        gap = below[0].start > row.stop
        apart = gap and len(cells) + len(filled) < 2 * width
        if len(filled) > max(2, width // 2) and not apart:
            break
        if options.header is False:
            skipped = at + 1 if len(cells) == 1 and skipped == at else skipped
            continue
        if len(below) < 2 or sum(map(bool, below[0].cells)) < _filled(below, width) - 1:
            continue
        verdict = examine(grid.at(row.stop), options).verdict
        named = verdict == "names" or (verdict == "probably names" and (apart or len(filled) == 1))
        if named or (len(filled) == 1 and skipped == at and _stands_alone(grid, row, gap, width, options)):
            skipped = at + 1
    return skipped


def _stands_alone(grid: Grid, row: Row, gap: bool, width: int, options: Options) -> bool:
    """Whether a row with one cell filled is neither a header nor a row with the others missing."""
    if len(row.cells) == 1:
        return width > 2 or bool(options.header) or gap
    return width > 2 and examine(grid.at(row.start), options).verdict != "data"


def _filled(rows: list[Row], width: int) -> int:
    """How many cells the fullest of the next rows has, which is less than `width` beside empty columns."""
    counts = [width - row.cells.count("") for row in rows[:8] if len(row.cells) == width]
    return width - 1 if counts and width > 200 else max(counts, default=width)


def _has_header(grid: Grid, head: list[Row], options: Options, notes: list[str]) -> bool:
    evidence = examine(grid, options)
    verdict = evidence.verdict
    if verdict == "names" or (verdict == "probably names" and not evidence.repeated):
        _check_one_header(grid, head, options)
        if verdict != "names":
            notes.append(f"The first row was read as column names. If it is data, give {_NO_HEADER}.")
        return True
    if verdict == "data":
        notes.append(f"The first row was read as data, so the columns are a1, a2, ... If not, give {_HEADER}.")
        return False
    rectangular(grid.at(head[0].stop), len(head[0].cells), "the first row has")
    raise InputError(
        f"Line {grid.line(head[0])} may be a header or a row of data: {excerpt(grid.raw(head[0]))}. "
        f"Say which, with {_HEADER} or {_NO_HEADER}."
    )


def _check_one_header(grid: Grid, head: list[Row], options: Options) -> None:
    data, names, at = grid.data, grid.raw(head[0]).encode(), head[0].start
    while (at := data.find(names, at + 1)) >= 0:
        alone = data[at - 1] in b"\r\n" and data[at + len(names)] in b"\r\n"
        if alone and data.count(b'"', grid.start, at) % 2 == 0:
            raise InputError(
                f"Line {line_at(data, at)} repeats the header. Delete it. If it is data, give {_HEADER}, "
                f"or {_NO_HEADER} if the first row is data too."
            )
    if len(head) > 3 and not any(map(numerals.is_numeral, cells := head[1].cells)):
        second = examine(grid.at(head[0].stop), options)
        units = any(re.fullmatch(r"[(\[].*[)\]]", text) for text in cells)
        if second.verdict == "names" and second.words_over_numbers + units >= 2 and not second.repeated:
            raise InputError(
                f"Line {grid.line(head[1])} looks like a second header or a row of units: "
                f"{excerpt(grid.raw(head[1]))}. Keep one row of names. If it is data, give {_HEADER}."
            )


def _named(names: list[str], unnamed: dict[int, list[str]], rows: int, notes: list[str]) -> list[Field]:
    fields = [Field(name) for name in names]
    for at in [at for at, name in enumerate(names) if not name]:
        name = f"a{at + 1}"
        while name in names:
            name += "_"
        if not any(unnamed[at]):
            fields[at] = Field(name, role="ignored")
        elif at == 0 and len(unnamed[0]) == rows:  # As pandas and R write their row names.
            fields[at] = Field(name, role="index")
            notes.append("The first column has no name, and was read as the names of the objects.")
        else:
            fields[at] = Field(name)
            notes.append(f"Column {at + 1} has no name in the header, and is called {name}.")
    return fields


def _check_total(body: Body, width: int, options: Options) -> None:
    cells = body.last_cells()
    at, label = next((at, text) for at, text in enumerate(cells) if text)
    if len(body) < 3 or not re.fullmatch(_TOTAL, label) or label in options.values:
        return
    if at < width - 1 and all(numerals.is_numeral(text) for text in cells[at + 1 :] if text):
        index, _ = body.texts([at])[at]
        if index[-1] not in index[:-1]:
            raise InputError(
                f"Line {body.grid.line(body.row(len(body) - 1))} looks like a row of totals. Delete it. "
                f"If it is an object, give --value {label!r} (values=)."
            )


def _check_swallowed(grid: Grid) -> None:
    """Two stray quotes in one column would hide the rows between them inside a single cell."""
    if b'"' not in grid.data or b'"' not in outline(grid.data, b'"\r\n').replace(b'""', b""):
        return
    for row in grid:
        lines = grid.raw(row).encode().splitlines()
        counts = {line.count(grid.dialect.delimiter.encode()) for line in lines}
        if len(lines) > 1 and counts == {len(row.cells) - 1} != {0}:
            raise InputError(f"Line {grid.line(row)} has a stray quote, which joins the next rows to it. Delete it.")
