"""Delimited rows, the body of every text format. Cells stay in the file's bytes until asked for."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from roughlogic.runtime.budget import report, spend
from roughlogic.runtime.errors import InputError, LimitError
from roughlogic.runtime.jit import Array
from roughlogic.table.readers import kernels, source

BLANKS = " "  # As a delimiter: any run of spaces and tabs.
_SLICE, _PART = 1 << 22, 1 << 18  # The bytes, and the cells, of one call to a kernel.
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True)
class Dialect:
    delimiter: str = ","
    apostrophes: bool = False  # Whether ' quotes a cell, as " does.
    backslashes: bool = False  # Whether \ hides the next character inside quotes.

    def unquote(self, text: str) -> str:
        mark, inner = text[:1], text[1:-1]
        if len(text) < 2 or text[-1] != mark or mark not in ("\"'" if self.apostrophes else '"'):
            return text
        if self.backslashes and "\\" in inner:
            return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), inner, flags=re.S)
        return text if mark in inner.replace(mark * 2, "") else inner.replace(mark * 2, mark)


@dataclass(frozen=True)
class Grid:
    """Row r has `widths[r]` cells, from the cell `firsts[r]` on. Blank rows are not among them."""

    data: bytes
    dialect: Dialect
    ends: Array
    firsts: Array
    widths: Array

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, rows: slice | Array) -> "Grid":
        return replace(self, firsts=np.ascontiguousarray(self.firsts[rows]), widths=self.widths[rows])

    def line(self, row: int) -> int:
        return source.line_at(self.data, int(self.ends[self.firsts[row] - 1]) + 1)

    def raw(self, row: int) -> bytes:
        first = self.firsts[row]
        return self.data[self.ends[first - 1] + 1 : self.ends[first + self.widths[row] - 1]]

    def row(self, row: int) -> list[str]:
        index, texts = self._distinct(np.arange(self.widths[row], dtype=np.int32) + self.firsts[row])
        return [texts[place] for place in index.tolist()]

    def column(self, column: int) -> tuple[Array, list[str]]:
        """The column's distinct texts, and which of them each row holds."""
        return self._distinct(self.firsts + np.int32(column))

    def sample(self, columns: Array) -> Array:
        """These columns' texts, columns by rows."""
        index, texts = self._distinct(np.add.outer(columns.astype(np.int32), self.firsts).ravel())
        return np.array(texts, object)[index].reshape(len(columns), len(self))

    def numbers(self, columns: range, mark: str) -> tuple[Array, Array]:
        """These columns' plain numbers, columns by rows and NaN elsewhere, and what each column holds."""
        values, firsts = np.empty((len(columns), len(self))), self.firsts + np.int32(columns.start)
        step = max(1, _PART // len(columns))

        def read(start: int) -> Array:
            kinds, stop = np.zeros(len(columns), np.uint8), min(start + step, len(self))
            kernels.numbers(*kernels.views(self.data), self.ends, firsts, ord(mark), start, stop, values, kinds)
            return kinds

        return values, np.bitwise_or.reduce(list(in_threads(read, range(0, len(self), step))))

    def _distinct(self, cells: Array) -> tuple[Array, list[str]]:
        views, index = kernels.views(self.data), np.empty(len(cells), np.int32)
        # A small table stays in the cache, and holds most columns. The second holds any.
        for most, room in (1 << 11, 1 << 16), (1 << len(cells).bit_length(), len(self.data) + 1):
            slots, known = np.zeros(2 * most, np.int32), np.empty((most, 3), np.uint64)
            written = np.empty(room, np.uint8)
            if (used := kernels.intern(*views, self.ends, cells, slots, known, written, index)) >= 0:
                break
        joined = written[:used].tobytes().decode()
        texts = joined.split("\0")[:-1]
        return index, list(map(self.dialect.unquote, texts)) if '"' in joined or "'" in joined else texts

    def rectangular(self, width: int, expected: str) -> None:
        """Stop unless every row has `width` cells. `expected` says who says so, as in "the header has"."""
        if not len(self):
            raise InputError("The table is empty: it has no rows of data. Add at least one.")
        source.check_size(len(self), width)
        wrong = self.widths != width
        # A delimiter that ends every row is a habit. On a few rows, a cell may have pushed the rest along.
        if (self.widths > width).all():
            for extra in range(width, int(self.widths.max())):
                rows = np.flatnonzero(self.widths > extra)
                index, texts = self[rows].column(extra)
                wrong[rows] = np.array(texts, object)[index] != ""
                if wrong.any():
                    break
        if wrong.any():
            row = int(wrong.argmax())
            cells = int(self.widths[row])
            cure = (
                "Write ? for a missing cell, and delete a line that is not data."
                if cells < width
                else "Put quotes around a cell that holds the delimiter, or delete the extra cells."
            )
            raise InputError(
                f"The rows differ in length: line {self.line(row)} has {cells} cell{'s' * (cells != 1)}, "
                f"but {expected} {width}: {excerpt(self.raw(row).decode())}. {cure}"
            )


def split(data: bytes, dialect: Dialect, start: int = 0, stop: int | None = None) -> Grid:
    """The rows that begin in `data[start:stop]`."""
    stop = len(data) if stop is None else min(stop, len(data))
    data = data.ljust(9, b"\n")
    views = kernels.views(data)
    marks = ord(dialect.delimiter), ord("'") * dialect.apostrophes, ord("\\") * dialect.backslashes
    room = min(len(data) - start, _SLICE + 2 * source.MAX_COLUMNS)
    ends, firsts, widths = np.empty((3, room), np.int32)
    parts, total = [(np.array([start - 1], np.int32), firsts[:0], widths[:0])], 1
    while start < stop:
        status, start, cells, rows = kernels.split(
            *views, start, min(stop, start + _SLICE), *marks, ends, firsts, widths
        )
        if status == kernels.BAD_QUOTE:
            raise InputError(
                f"Line {source.line_at(data, start)} has a stray quote, which opens a cell and does not "
                f"close it: {excerpt(data[start : start + 200].splitlines()[0].decode(errors='ignore'))}. "
                "Delete it, or close it."
            )
        if status == kernels.TOO_WIDE or total + cells > 2 * source.MAX_CELLS:
            raise LimitError(
                f"It has more than {source.MAX_COLUMNS:,} columns or {source.MAX_CELLS:,} cells, the limits. "
                "Keep fewer rows or columns."
            )
        parts.append((ends[:cells].copy(), firsts[:rows] + np.int32(total), widths[:rows].copy()))
        total += cells
        report("Reading the table", 0.3 * start / len(data))
        spend()
    grid = Grid(data, dialect, *map(np.concatenate, zip(*parts)))
    source.check_size(0, int(grid.widths.max(initial=0)))
    return grid


def in_threads(work: Callable[[Any], Any], parts: Sequence[Any]) -> Iterator[Any]:
    """`map`, on a few cores. The kernels and NumPy release the interpreter's lock."""
    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        for result in pool.map(work, parts) if len(parts) > 1 else map(work, parts):
            spend()
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def excerpt(text: str) -> str:
    """Enough of a user's text to find it by."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
