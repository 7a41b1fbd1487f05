"""Reading tables from files."""

import csv
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from roughlogic.runtime.errors import InputError
from roughlogic.runtime.output import PathLike
from roughlogic.table.column import MISSING, Column, Name, rank
from roughlogic.table.table import LAST, Names, Origin, Table, listed

_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)", re.I)


class Numbered(str):
    """A name as typed on the command line: where nothing has that name, a number that counts from 1."""


def read_table(
    path: PathLike,
    decision: Names | None = LAST,
    frequency: Name | None = None,
    *,
    ignore: Names = (),
    index: Name | None = None,
    header: bool | None = None,
    missing: Iterable[str] = (),
    values: Iterable[str] = (),
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
    sheet: str | int | None = None,
) -> Table:
    """Read a table from a CSV file."""
    try:
        with open(path, newline="", encoding=encoding or "utf-8-sig") as file:
            rows = [row for row in csv.reader(file, delimiter=delimiter or ",") if row]
    except OSError as error:
        raise InputError(f"Cannot read {os.fspath(path)}: {error.strerror}.") from error
    if len({len(row) for row in rows}) != 1:
        raise InputError(f"{os.fspath(path)} is empty, or its rows differ in length.")
    names = [f"a{place + 1}" for place in range(len(rows[0]))] if header is False else rows.pop(0)
    kept = tuple(map(str, listed(values)))
    absent = tuple(text for text in ("", "?", *map(str, listed(missing))) if text not in kept)
    columns = [_column(name, cells, absent, kept) for name, cells in zip(names, zip(*rows))]

    def named(name: Any) -> Any:
        counted = isinstance(name, Numbered) and name not in names and name.isdecimal()
        return names[int(name) - 1] if counted and 1 <= int(name) <= len(names) else name

    origin = Origin(os.fspath(path), absent, values=kept, delimiter=delimiter or ",", format="csv")
    return Table.of_columns(
        columns,
        decision if decision is LAST else list(map(named, listed(decision))),
        named(frequency),
        ignore=list(map(named, listed(ignore))),
        index=named(index),
        origin=replace(origin, header=header is not False),
    )


def _column(name: str, cells: tuple[str, ...], absent: tuple[str, ...], kept: tuple[str, ...]) -> Column:
    index, typed = pd.factorize(np.array(cells, object))
    texts = [text.strip() for text in typed]
    values: dict[str, Any] = {text: text for text in texts if text not in absent}
    others = [text for text in values if text not in ("NA", "NaN") or text in kept]
    numeric = bool(others) and all(map(_NUMBER.fullmatch, others))
    if numeric:
        values = {text: int(text) if text.lstrip("+-").isdecimal() else float(text) for text in others}
    ranks, labels = rank(np.array(list(values.values()), object))
    place = dict(zip(values, ranks))
    codes = np.array([place.get(text, MISSING) for text in texts], np.int32)[index]
    padded = numeric and any(re.match(r"0\d", text) for text in values)
    shown = np.array([text if text in values else None for text in texts], object)[index] if padded else None
    return Column(name, codes, labels, cells=shown, typed=(index, typed))
