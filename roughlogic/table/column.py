"""One column, encoded once: each cell becomes the rank of its value."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from roughlogic.runtime.errors import InputError
from roughlogic.runtime.jit import Array

Name = Hashable
MISSING = -1


@dataclass(frozen=True, eq=False)
class Column:
    """`labels[codes[row]]` is a row's value, and a missing cell has the code -1.

    `labels` holds the values that occur, ascending: in the declared `order` if there is one, else
    numbers before text. Its dtype is numeric when they are all numbers that NumPy holds exactly.
    """

    name: Name
    codes: Array
    labels: Array
    nominal: bool = False  # Declared to have no distances, even if its values are numbers.
    order: tuple[Any, ...] | None = None  # Declared, worst first; it may name values that do not occur.
    cells: Any = None  # The array that the user gave, where labels and codes cannot rebuild it.
    typed: tuple[Array, Array] | None = None  # From a file: `typed[1][typed[0]]` is each cell's text.

    def __post_init__(self) -> None:
        self.codes.flags.writeable = self.labels.flags.writeable = False

    @property
    def numeric(self) -> bool:
        """Whether every value is a number."""
        return self.labels.dtype.kind in "iuf" or all(map(is_number, self.labels))

    def value(self, row: int) -> Any:
        """A row's value as a plain Python object, or None where it is missing."""
        return None if self.codes[row] == MISSING else self.labels.item(self.codes[row])

    def values(self) -> Any:
        """The cells as an array for pandas."""
        if self.cells is not None:
            return self.cells
        known = pd.array(self.labels) if self.labels.dtype.kind in "iu" else self.labels
        whole = bool((self.codes != MISSING).all())
        cells = (
            self.labels[self.codes] if whole else pd.api.extensions.take(known, self.codes, allow_fill=True)
        )
        if self.order is not None and not self.numeric:
            return pd.Categorical(cells, categories=list(self.order), ordered=True)
        return cells

    def texts(self) -> Array:
        """The cells as they were typed. For a column that came from no file, a missing cell is empty."""
        if self.typed is not None:
            return self.typed[1][self.typed[0]]
        return np.array([*map(str, self.labels.tolist()), ""], dtype=object)[self.codes]

    def take(self, rows: Array) -> "Column":
        """The column of these rows alone."""
        codes = self.codes[rows]
        seen = np.bincount(codes + 1, minlength=len(self.labels) + 1)[1:] > 0
        return replace(
            self,
            codes=np.append(np.cumsum(seen) - 1, MISSING).astype(np.int32)[codes],
            labels=self.labels[seen],
            cells=None if self.cells is None else self.cells[rows],
            typed=None if self.typed is None else (self.typed[0][rows], self.typed[1]),
        )

    def ordered(self, order: Sequence[Any]) -> "Column":
        """The column ranked by a declared order. A number may be given as its text."""
        place = {value: rank for rank, value in enumerate(order)}
        if len(place) < len(order):
            raise InputError(f"The order of {self.name!r} names a value twice. Give each value once.")
        declared, ranks = list(order), []
        for label in self.labels.tolist():
            rank = place.get(label, place.get(str(label)))
            if rank is None and isinstance(label, float):
                rank = place.get(f"{label:.15g}")
            if rank is None:
                raise InputError(f"The order of {self.name!r} leaves out its value {label!r}. Add it.")
            declared[rank] = label
            ranks.append(rank)
        ascending = np.argsort(ranks)
        codes = np.append(np.argsort(ascending), MISSING).astype(np.int32)[self.codes]
        return replace(self, codes=codes, labels=self.labels[ascending], order=tuple(declared))


def is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def encode(name: Name, cells: Any) -> Column:
    """Encode a NumPy or pandas array. NaN, None and pandas' NA are missing."""
    try:
        index, distinct = pd.factorize(cells)
    except TypeError as error:
        raise InputError(
            f"Column {name!r} holds cells that cannot be compared ({error}). Make them numbers or text."
        ) from error
    plain = np.asarray(distinct)
    ranks, labels = rank(np.asarray(pd.Index(distinct), object) if plain.dtype.kind in "mM" else plain)
    codes = np.append(ranks, MISSING).astype(np.int32)[index]
    categorical = isinstance(cells.dtype, pd.CategoricalDtype)
    column = Column(name, codes, labels, nominal=categorical, cells=cells)
    if categorical and cells.dtype.ordered:
        return column.ordered([_plain(value) for value in cells.dtype.categories])
    if labels.dtype == object and len(labels) and (plain.dtype.kind in "mM" or _all_truths(labels)):
        return replace(column, order=tuple(labels))
    return column


def rank(values: Array) -> tuple[Array, Array]:
    """Return each value's rank, and the distinct values ascending. No value may be missing.

    Numbers compare by value, floats to 15 significant digits.
    """
    if values.dtype.kind == "f":
        return _rank_floats(values)
    if values.dtype.kind in "iu":
        labels, ranks = np.unique(values, return_inverse=True)
        return ranks, labels
    plain = [_plain(value) for value in values.tolist()]
    distinct = sorted(set(plain), key=_sort_key)
    place = {value: rank for rank, value in enumerate(distinct)}
    labels = np.fromiter(distinct, object, len(distinct))
    if all(type(value) is int and abs(value) < 2**63 for value in distinct):
        labels = labels.astype(np.int64)
    elif all(type(value) is float or (type(value) is int and abs(value) < 10**15) for value in distinct):
        labels = labels.astype(np.float64)
    return np.array([place[value] for value in plain], np.int64), labels


def _rank_floats(values: Array) -> tuple[Array, Array]:
    if values.dtype.itemsize < 8:  # Widening by way of text keeps float32's 0.1 at 0.1.
        values = values.astype(str)
    labels, ranks = np.unique(values.astype(np.float64) + 0.0, return_inverse=True)
    # Only near neighbours can agree to 15 digits, so only they need the slow rounding.
    with np.errstate(over="ignore"):
        close = np.flatnonzero(labels[1:] - labels[:-1] < 2e-14 * np.abs(labels[1:]))
    if len(close):
        near = np.union1d(close, close + 1)
        labels[near] = [_plain(value) for value in labels[near].tolist()]
        labels, merged = np.unique(labels, return_inverse=True)
        ranks = merged[ranks]
    return ranks, labels


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Decimal) and value.is_finite() and value == value.to_integral_value():
        return int(value)
    return float(f"{float(value):.15g}") + 0.0 if is_number(value) else value


def _sort_key(value: Any) -> tuple[int, Any]:
    if isinstance(value, int | float):
        return 0, value
    return (1, value) if isinstance(value, pd.Timedelta) else (2, str(value))


def _all_truths(labels: Array) -> bool:
    return all(isinstance(label, bool) for label in labels)
