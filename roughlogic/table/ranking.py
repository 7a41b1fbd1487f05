"""Values to ranks. Numbers compare by value, and floats to 15 significant digits."""

from decimal import Decimal
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from roughlogic.runtime.jit import Array

MISSING = -1
_SHORT = 1000  # Below this many rows, a NumPy call for each column costs more than sorting does.
_BATCH = 1 << 16  # Cells ranked at once, so that the temporaries stay in the cache.


def is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def rank(values: Array) -> tuple[Array, Array]:
    """Return each value's rank, and the distinct values ascending. No value may be missing."""
    if values.dtype.kind == "f":
        return _rank_floats(values)
    if values.dtype.kind in "iu":
        labels, ranks = np.unique(values, return_inverse=True)
        return ranks, labels
    items = values.tolist()
    kinds = set(map(type, items))
    if kinds == {float} or (kinds == {int, float} and all(type(v) is float or abs(v) < 1e15 for v in items)):
        return _rank_floats(values.astype(np.float64))
    if not kinds <= {str, int} or len(kinds) > 1:
        items = list(map(plain, items))
    distinct = sorted(dict.fromkeys(items), key=None if kinds in ({str}, {int}) else _sort_key)
    place = dict(zip(distinct, range(len(distinct))))
    labels = np.fromiter(distinct, object, len(distinct))
    if all(type(value) is int and abs(value) < 2**63 for value in distinct):
        labels = labels.astype(np.int64)
    elif all(type(value) is float or (type(value) is int and abs(value) < 10**15) for value in distinct):
        labels = labels.astype(np.float64)
    return np.fromiter(map(place.__getitem__, items), np.int64, len(items)), labels


def rank_block(block: Array, whole: Array | None = None) -> list[tuple[Array, Array]]:
    """The codes and labels of each row of a block of integers or float64, in which NaN is missing.

    The rows marked in `whole` hold only integers, and get integer labels.
    """
    if block.shape[1] >= _SHORT:
        marks = [block.dtype.kind != "f"] * len(block) if whole is None else whole
        ranked = list(map(_rank_long, block, marks))
    else:
        step = _BATCH // max(block.shape[1], 1)
        ranked = [pair for at in range(0, len(block), step) for pair in _rank_short(block[at : at + step])]
    if whole is None:
        return ranked
    return [(codes, labels.astype(np.int64) if mark else labels) for (codes, labels), mark in zip(ranked, whole)]


def _rank_short(block: Array) -> list[tuple[Array, Array]]:
    order = block.argsort(axis=1)
    order += np.arange(len(block))[:, None] * block.shape[1]
    ascending = block.ravel()[order]
    known = ascending == ascending
    new = known.copy()
    new[:, 1:] &= ascending[:, 1:] != ascending[:, :-1]
    codes = np.empty(block.shape, np.int32)
    codes.ravel()[order] = new.cumsum(axis=1, dtype=np.int32) * known - 1
    labels, stops = ascending[new] + block.dtype.type(0), new.sum(axis=1).cumsum().tolist()
    ranked = [(codes[at], labels[start:stop]) for at, (start, stop) in enumerate(pairwise([0, *stops]))]
    if block.dtype.kind == "f":
        for at in np.flatnonzero((_close(ascending) & new[:, 1:]).any(axis=1)):
            ranked[at] = _rank_long(block[at], False)
    return ranked


def _rank_long(values: Array, whole: bool) -> tuple[Array, Array]:
    sample = values[:: max(1, len(values) // 500)]
    if counted := _count(values, 1 if whole else _scale(sample), whole):
        return counted
    # Hashing pays only where values repeat often.
    sample = np.sort(values[:: max(1, len(values) // 2000)])
    if np.count_nonzero(sample[1:] == sample[:-1]) < len(sample) // 100 and not np.isnan(values.min()):
        ranks, labels = rank(values)
        return ranks.astype(np.int32), labels
    index, distinct = pd.factorize(values)
    ranks, labels = rank(distinct)
    return np.append(ranks, MISSING).astype(np.int32).take(index), labels


def _scale(sample: Array) -> int:
    """The least power of ten, up to a million, that makes these floats whole; else 0."""
    sample = sample[np.abs(sample) < 1e8]
    return next((10**k for k in range(7) if (np.rint(sample * 10**k) / 10**k == sample).all()), 0)


def _count(values: Array, scale: int, whole: bool) -> tuple[Array, Array] | None:
    """Rank without sorting, where the values are multiples of 1 / `scale` in a narrow range."""
    least, most = float(np.fmin.reduce(values)) * scale, float(np.fmax.reduce(values)) * scale
    if not (scale and -1e14 < least <= most < min(1e14, least + max(4 * len(values), 1 << 16))):
        return None
    low, slots = round(least), round(most) - round(least) + 1
    if values.dtype.kind != "f":
        places = np.subtract(values, low, dtype=np.intp, casting="unsafe")
    else:
        steps = values if whole else np.rint(values * scale)
        if not whole and np.fmax.reduce(np.abs(steps / scale - values)) > 0:
            return None
        places = np.empty(len(values), np.intp)
        np.fmin(steps, low + slots, out=places, casting="unsafe")  # One more slot takes the missing cells.
        places -= low
    seen = np.zeros(slots + 1, bool)
    seen[places] = True
    ranks = seen.cumsum(dtype=np.int32) - 1
    ranks[slots] = MISSING
    return ranks.take(places), ((np.flatnonzero(seen[:-1]) + low) / scale).astype(values.dtype)


def _rank_floats(values: Array) -> tuple[Array, Array]:
    if values.dtype.itemsize < 8:  # Widening by way of text keeps float32's 0.1 at 0.1.
        values = values.astype(str)
    labels, ranks = np.unique(np.add(values.astype(np.float64, copy=False), 0.0), return_inverse=True)
    if len(close := np.flatnonzero(_close(labels))):
        near = np.union1d(close, close + 1)
        labels[near] = [plain(value) for value in labels[near].tolist()]
        labels, merged = np.unique(labels, return_inverse=True)
        ranks = merged[ranks]
    return ranks, labels


def _close(ascending: Array) -> Array:
    """Only near neighbours can agree to 15 digits, so only they need the slow rounding."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.diff(ascending) < 2e-14 * np.abs(ascending[..., 1:])


def plain(value: Any) -> Any:
    """The Python object that stands for a value."""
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
