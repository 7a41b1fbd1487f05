"""The Euclidean-ball neighborhood (Hu, Yu, Liu and Wu, 2008), which cannot be judged attribute by attribute."""

from fractions import Fraction

import numpy as np

from roughlogic.runtime.budget import spend
from roughlogic.runtime.exact import exact
from roughlogic.runtime.jit import Array, kernel
from roughlogic.table import Table

_ERROR = 1e-9  # Sums this near to 1 are settled exactly.
_FAR = 4.0  # Stands for any square above 1, so that taking a term out of a sum loses no precision.


class Ball:
    """y is in R_B(x) when Σ (|a(y) − a(x)| / (ε · range a))² ≤ 1 over B, and the nominal attributes are equal.

    A missing cell adds nothing to the distance.
    """

    def __init__(self, table: Table, epsilons: list[Fraction | None]) -> None:
        self._codes = table.codes
        self._scaled: list[list[Fraction]] = []
        for column, epsilon in zip(table.conditions, epsilons):
            if epsilon and len(column.labels) > 1:
                values = [exact(label) for label in column.labels.tolist()]
                unit = epsilon * (values[-1] - values[0])
                self._scaled.append([(value - values[0]) / unit for value in values])
            else:
                self._scaled.append([Fraction(2 * code) for code in range(len(column.labels))])
        rows = [np.array([*map(float, scaled), np.nan])[codes] for scaled, codes in zip(self._scaled, self._codes)]
        self._points = np.array(rows).reshape(self._codes.shape)
        self._error = _ERROR * max([1.0] + [float(scaled[-1]) / 1e4 for scaled in self._scaled if scaled])

    def inside(self, attributes: list[int], x: int, y: int) -> bool:
        """Whether y is in R_B(x), exactly."""
        known = [(self._scaled[a], self._codes[a, x], self._codes[a, y]) for a in attributes]
        return sum((scaled[i] - scaled[j]) ** 2 for scaled, i, j in known if i >= 0 and j >= 0) <= 1

    def count(self, xs: Array, ys: Array, weight: int, base: Array, toggles: Array, out: Array) -> None:
        sign = -1.0 if len(toggles) and toggles[0] in base else 1.0
        theirs = np.ascontiguousarray(self._points[:, ys])
        step = max(1, 2**24 // (len(ys) * (len(base) + len(toggles) + 1)))
        for start in range(0, len(xs), step):
            some = xs[start : start + step]
            doubts = np.empty((len(some) * len(ys) * (len(toggles) + 1), 3), np.int32)
            count = _count(self._points, theirs, some, weight, base, toggles, sign, self._error, out, doubts)
            for variant, x, j in doubts[:count].tolist():
                attributes = set(base.tolist()) ^ set(toggles[variant - 1 : variant].tolist() if variant else ())
                out[variant, x] += weight * self.inside(sorted(attributes), x, ys[j])
                spend(20_000)
            spend(len(some) * len(ys) * (len(base) + len(toggles) + 1) // 2)


@kernel
def _count(
    points: Array,
    theirs: Array,
    xs: Array,
    weight: int,
    base: Array,
    toggles: Array,
    sign: float,
    error: float,
    out: Array,
    doubts: Array,
) -> int:
    total, varied, count = np.empty(theirs.shape[1]), np.empty(theirs.shape[1]), 0
    for x in xs:
        total[:] = 0.0
        for a in base:
            _add(total, total, theirs[a], points[a, x], 1.0)
        for variant in range(1 + len(toggles)):
            sums = total
            if variant:
                _add(varied, total, theirs[toggles[variant - 1]], points[toggles[variant - 1], x], sign)
                sums = varied
            sure = maybe = 0
            for j in range(len(sums)):
                sure += sums[j] < 1 - error
                maybe += sums[j] <= 1 + error
            out[variant, x] += weight * sure
            for j in range(len(sums) if maybe > sure else 0):
                if 1 - error <= sums[j] <= 1 + error:
                    doubts[count, 0], doubts[count, 1], doubts[count, 2] = variant, x, j
                    count += 1
    return count


@kernel
def _add(out: Array, sums: Array, theirs: Array, mine: float, sign: float) -> None:
    for j in range(len(theirs)):
        square = (theirs[j] - mine) * (theirs[j] - mine)
        square = square if square > 0 else 0.0  # NaN, a missing cell, counts for nothing.
        out[j] = sums[j] + sign * (square if square < _FAR else _FAR)
