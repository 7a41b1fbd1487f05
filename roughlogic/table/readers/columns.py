"""From a grid's cells to encoded columns. Plain numbers never become Python objects."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from roughlogic.runtime.budget import report
from roughlogic.runtime.errors import InputError
from roughlogic.runtime.jit import Array
from roughlogic.table.column import Column, Deferred
from roughlogic.table.ranking import MISSING, rank, rank_block
from roughlogic.table.readers import kernels, numerals
from roughlogic.table.readers.document import Field
from roughlogic.table.readers.grid import Grid, excerpt, in_threads
from roughlogic.table.readers.meaning import Conventions, listed_values, meanings
from roughlogic.table.readers.spelling import Doubt, tidy

_BLOCK = 1 << 24  # Cells held as floats at once.
_PART = 1 << 18  # Cells that one thread encodes at a time.


def read_columns(
    grid: Grid, fields: Sequence[Field], aside: Collection[int], rules: Conventions, mark: str
) -> list[Column]:
    """Encode every column. Those at the positions `aside` take no part, so nothing in them is an error."""
    columns: list[Column] = []
    for block in _runs(range(len(fields)), _BLOCK // len(grid)):
        encode = partial(_encode, grid, fields, aside, rules, mark, block.start, *grid.numbers(block, mark))
        for part, remarks in in_threads(encode, _runs(block, _PART // len(grid))):
            columns += part
            for what, where in remarks.items():
                rules.remarks.setdefault(what, []).extend(where)
            report("Reading the table", 0.3 + 0.7 * len(columns) / len(fields))
        del encode
    return columns


def _runs(columns: range, size: int) -> list[range]:
    return [columns[at : at + max(size, 1)] for at in range(0, len(columns), max(size, 1))]


def _encode(
    grid: Grid,
    fields: Sequence[Field],
    aside: Collection[int],
    rules: Conventions,
    mark: str,
    first: int,
    values: Array,
    kinds: Array,
    block: range,
) -> tuple[list[Column], dict[str, list[str]]]:
    """Encode a run of columns. `values` and `kinds` are what the kernel read, from the column `first` on."""
    rules = replace(rules, remarks={})  # So that the notes do not depend on which thread ends first.
    values, kinds = (part[block.start - first : block.stop - first] for part in (values, kinds))
    plain = []
    for place, (at, kind) in enumerate(zip(block, kinds.tolist())):
        if kind & kernels.UNREAD:
            if (pointed := _complete(grid, at, values[place], fields[at], rules, mark)) is None:
                continue
            kinds[place] |= kernels.POINTED * pointed
        plain.append(place)
    if len(plain) < len(block):
        values, kinds = values[plain], kinds[plain]
    if absent := [value for text in rules.missing if (value := numerals.number(text, mark)) is not None]:
        values[np.isin(values, np.array(absent, float))] = np.nan
    ranked = dict(zip(plain, rank_block(values, (kinds & kernels.POINTED) == 0)))
    columns = []
    for place, at in enumerate(block):
        field = Field(fields[at].name, fields[at].kind) if at in aside else fields[at]
        if place in ranked and _as_declared(ranked[place][1], field, rules):
            column = Column(
                field.name, *ranked[place], field.kind == "nominal", typed=Deferred(partial(_typed, grid, at))
            )
        else:
            column = _by_text(grid, at, field, rules, at in aside)
        columns.append(column.ordered(listed_values(field, rules)) if field.ordered else column)
    return columns, rules.remarks


def _complete(grid: Grid, at: int, values: Array, field: Field, rules: Conventions, mark: str) -> bool | None:
    """Fill in the cells that the kernel left, and return whether any has a fraction.

    None means that some cell is neither missing nor an ordinary number, so the column is read from its texts.
    """
    unread = np.isnan(values)
    if unread.all():
        return None
    index, texts = grid[unread].column(at)
    gaps = {text for text in texts if numerals.is_gap(text) and text not in rules.confirmed}
    known = [text for text in texts if text not in rules.missing and text not in gaps]
    numbers = numerals.column(known, mark, grouped=False)
    if numbers is None or numerals.has_leading_zero(known) or (gaps and field.values is not None):
        return None
    if any(isinstance(number, int) and abs(number) >= 10**15 for number in numbers):
        return None
    rules.gaps.update(gaps.difference(rules.missing))
    read = dict(zip(known, numbers))
    values[unread] = np.array([read.get(text, np.nan) for text in texts], float)[index] + 0.0
    return any(isinstance(number, float) for number in numbers)


def _as_declared(labels: Array, field: Field, rules: Conventions) -> bool:
    return field.values is None or set(labels.tolist()) <= set(listed_values(field, rules))


def _typed(grid: Grid, at: int, rows: Array | slice) -> tuple[Array, Array]:
    index, texts = grid[rows].column(at)
    return index, np.array(texts, object)


def _by_text(grid: Grid, at: int, field: Field, rules: Conventions, aside: bool) -> Column:
    index, typed = grid.column(at)
    try:
        return of_texts(index, typed, field, rules, aside)
    except Doubt as doubt:
        raise refusal(doubt, field, f"Line {grid.line(first_row(doubt, index, typed))}") from None


def of_texts(index: Array, typed: list[str], field: Field, rules: Conventions, aside: bool) -> Column:
    """The column whose rows hold `typed[index]`."""
    texts, sizes = tidy(typed), np.bincount(index, minlength=len(typed)).tolist()
    counts = dict(zip(texts, sizes))
    if len(counts) < len(texts):
        counts = dict.fromkeys(texts, 0)
        for text, size in zip(texts, sizes):
            counts[text] += size
    if aside:
        values = meanings(counts, Field(field.name), replace(rules, spelling="keep", remarks={}))
    else:
        values = meanings(counts, field, rules)
    ranks, labels = rank(np.fromiter(values.values(), object, len(values)))
    if len(values) < len(texts):
        place = dict(zip(values, ranks.tolist()))
        ranks = np.array([place.get(text, MISSING) for text in texts])
    return Column(
        field.name,
        ranks.astype(np.int32).take(index),
        labels,
        nominal=field.kind == "nominal",
        cells=_cells(texts, values, index),
        typed=(index, np.array(typed, object)),
    )


def _cells(texts: list[str], values: Mapping[str, Any], index: Array) -> Array | None:
    """A code such as 007 compares as a number, but a frame must keep its zeros."""
    if isinstance(next(iter(values.values()), ""), str) or not numerals.has_leading_zero(values):
        return None
    return np.array([text if text in values else None for text in texts], object)[index]


def first_row(doubt: Doubt, index: Array, typed: list[str]) -> int:
    return int(np.array([doubt.text in (text, text.strip('"')) for text in tidy(typed)])[index].argmax())


def refusal(doubt: Doubt, field: Field, where: str) -> InputError:
    return InputError(f"{where}, column {field.name!r}: {excerpt(doubt.text)} {doubt.problem}")
