"""The rows of data below any text format's header: checked for length here, and split by pandas' C parser.

pandas fills a short row with empty cells without a word, so it is given only rows known to be equally long.
Cells come as fixed-width bytes. Under dtype="category", pandas 3.1 would merge 007 with 7.0, and True with true.
"""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate, islice, takewhile
from typing import Any

import numpy as np
import pandas as pd

from roughlogic.runtime.budget import report, spend
from roughlogic.runtime.cores import cores
from roughlogic.runtime.errors import InputError
from roughlogic.runtime.jit import Array
from roughlogic.table.readers import source
from roughlogic.table.readers.dialect import BLANKS, Dialect
from roughlogic.table.readers.grid import Grid, Row, row_end

Texts = tuple[Array, list[str]]  # Which text each row holds, and the distinct texts.
_LONGEST = 128  # Columns with longer cells are read as Python strings.
_PART = 1 << 22  # About the bytes of one call to pandas.


@dataclass(frozen=True)
class Body:
    """Rows of equal length, in parts that can be parsed apart."""

    grid: Grid
    parts: list[memoryview]
    starts: list[int]  # Each part's offset in the grid.
    sizes: list[int]  # Each part's number of rows.

    def __len__(self) -> int:
        return sum(self.sizes)

    def row(self, row: int) -> Row:
        part = next(at for at, total in enumerate(accumulate(self.sizes)) if total > row)
        return next(islice(self.grid.at(self.starts[part]), row - sum(self.sizes[:part]), None))

    def last_cells(self) -> list[str]:
        part = bytes(self.parts[-1])
        start = part.rfind(b"\n", 0, -1) + 1
        while part.count(b'"', start) % 2:
            start = part.rfind(b"\n", 0, start - 1) + 1
        return Grid(part, self.grid.dialect, start).head(1)[0].cells

    def texts(self, columns: Sequence[int]) -> dict[int, Texts]:
        pieces = self.read(dict.fromkeys(columns, 8), ()) if columns else {}
        return {at: joined(pieces[at], self.grid.dialect) for at in columns}

    def read(self, lengths: Mapping[int, int], raw: Collection[int]) -> dict[int, list[Any]]:
        """Columns in parts: bytes for those in `raw`, else `Texts`. `lengths` guesses the longest cells."""
        dtypes = {at: np.dtype(f"S{n // 4 * 8 + 8}" if 2 * n < _LONGEST else object) for at, n in lengths.items()}

        def pieces(part: memoryview) -> list[Any]:
            found = self._parse(part, dtypes)
            if cut := [at for at, cells in found.items() if cells.dtype != object and _is_full(cells)]:
                found |= self._parse(part, dict.fromkeys(cut, np.dtype(object)))
            return [_trimmed(found[at]) if at in raw else distinct(found[at]) for at in lengths]

        columns: dict[int, list[Any]] = {at: [] for at in lengths}
        for done, part in enumerate(in_threads(pieces, self.parts), 1):
            for column, piece in zip(columns.values(), part):
                column.append(piece)
            report("Reading the table", 0.6 * done / len(self.parts))
        return columns

    def _parse(self, part: memoryview, dtypes: Mapping[Any, Any]) -> dict[Any, Array]:
        delimiter = self.grid.dialect.delimiter
        frame = pd.read_csv(
            io.BytesIO(part),
            sep=delimiter,
            header=None,
            usecols=list(dtypes),
            dtype=dtypes,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=delimiter != BLANKS,
            low_memory=False,
        )
        return {at: np.ascontiguousarray(cells.values, dtypes[at]) for at, cells in frame.items()}


def _is_full(cells: Array) -> bool:
    """Whether a cell fills its width, so that pandas may have cut it short."""
    return bool(np.count_nonzero(cells.view(np.uint8)[cells.itemsize - 1 :: cells.itemsize]))


def _trimmed(cells: Array) -> Array:
    """The cells as bytes, in the least room."""
    if cells.dtype != object:
        return cells.astype(f"S{np.strings.str_len(cells).max() or 1}")
    spelled = [text.encode() for text in cells]
    return np.array(spelled, bytes if max(map(len, spelled)) < _LONGEST else object)


def distinct(cells: Array) -> Texts:
    """Factorize cells of text. Fixed-width bytes are compared as integers, eight at a time."""
    if cells.dtype == object or len(cells) < 300:
        index, found = pd.factorize(cells.astype(object))
    else:
        words = cells.astype(f"S{-(-cells.itemsize // 8) * 8}", copy=False).view(np.int64).reshape(len(cells), -1).T
        index, seen = pd.factorize(words[0], size_hint=64)
        for word in takewhile(np.any, words[1:]):
            more, seen = pd.factorize(word, size_hint=64)
            index, seen = pd.factorize(index * len(seen) + more, size_hint=64)
        rows = np.empty(len(seen), np.intp)
        rows[index] = np.arange(len(index))
        found = cells[rows]
    texts = [text if isinstance(text, str) else text.decode() for text in found.tolist()]
    return index.astype(np.min_scalar_type(len(texts))), texts


def joined(pieces: list[Texts], dialect: Dialect) -> Texts:
    """One column from its pieces, without padding."""
    place: dict[str, int] = {}
    places = [[place.setdefault(text, len(place)) for text in dialect.texts(texts)] for _, texts in pieces]
    return np.concatenate([np.array(new, np.int32).take(index) for new, (index, _) in zip(places, pieces)]), list(place)


def rectangular(grid: Grid, width: int, expected: str) -> Body:
    """The rows, which must all have `width` cells. `expected` says who says so, as in "the header has"."""
    if (first := next(iter(grid), None)) is None:
        raise InputError("The table is empty: it has no rows of data. Add at least one.")
    body, data, start = Body(grid, [], [], []), grid.data, first.start
    # Parts are of one size, to share the cores evenly. Wide rows get larger ones, as each column has a cost.
    step = (len(data) - start) // ((len(data) - start) // min(_PART + 2048 * width, 4 * _PART) + 1)
    while start < len(data):
        stop = row_end(data, start, start + step)
        part = memoryview(data)[start:stop]
        if not (size := _even_rows(data[start:stop], grid.dialect.delimiter, width, len(first.cells) - width)):
            part, size = _rewritten(grid.at(start), stop, first, width, expected)
        if size:
            body.parts.append(part)
            body.starts.append(start)
            body.sizes.append(size)
        source.check_size(len(body), width)
        spend()
        start = stop
    return body


def outline(data: bytes, kept: bytes) -> bytes:
    """The data with only these bytes left."""
    return data.translate(None, bytes(range(256)).translate(None, kept))


def _even_rows(part: bytes, delimiter: str, width: int, extra: int) -> int:
    """The number of lines, if each is a row of `width` cells and `extra` empty ones, and none is blank; else 0."""
    mark, end = delimiter.encode(), b"\r\n" if part.endswith(b"\r\n") else b"\n"
    marks = outline(part, mark + b'"\r\n')
    if b'"' in marks:
        marks = re.sub(rb'"[^"\r\n]*+"', b"", marks.replace(b'""', b""))
    line = mark * (width + extra - 1) + end
    size = len(marks) // len(line)
    if extra < 0 or marks != line * size or re.search(rb'\n[ \t"%b]*+[\r\n]' % re.escape(mark), b"\n" + part):
        return 0
    return size if mark * extra + end == b"\n" or part.count(mark * extra + end) == size else 0


def _rewritten(grid: Grid, stop: int, first: Row, width: int, expected: str) -> tuple[memoryview, int]:
    """The rows before `stop` without blank rows and spare delimiters, and their number."""
    # A delimiter that ends every row is a habit. On a few rows, a cell may have pushed the rest along.
    habit, size = len(first.cells) > width, 0
    writer = csv.writer(text := io.StringIO(), delimiter=grid.dialect.delimiter)
    for row in takewhile(lambda row: row.start < stop, grid):
        if habit and len(row.cells) <= width:
            raise _ragged(grid, first, width, expected)
        if any(row.cells[width:]) if habit else len(row.cells) != width:
            raise _ragged(grid, row, width, expected)
        cells = row.cells[:width]
        writer.writerow([cell.replace("\\", "\\\\") for cell in cells] if grid.dialect.backslashes else cells)
        size += 1
    return memoryview(text.getvalue().encode()), size


def _ragged(grid: Grid, row: Row, width: int, expected: str) -> InputError:
    cells = len(row.cells)
    cure = (
        "Write ? for a missing cell, and delete a line that is not data."
        if cells < width
        else "Put quotes around a cell that holds the delimiter, or delete the extra cells."
    )
    return InputError(
        f"The rows differ in length: line {grid.line(row)} has {cells} cell{'s' * (cells != 1)}, "
        f"but {expected} {width}: {source.excerpt(grid.raw(row))}. {cure}"
    )


def in_threads(work: Callable[[Any], Any], parts: Sequence[Any]) -> Iterator[Any]:
    """`map`, on a few cores. pandas' parser and NumPy release the interpreter's lock."""
    pool = ThreadPoolExecutor(min(4, cores()))
    try:
        for result in pool.map(work, parts) if len(parts) > 1 else map(work, parts):
            spend()
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
