"""The neighborhood relation for numeric and mixed tables.

Reconstructed from Feng et al., whose formula is lost in the text that we had.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import MAX_PREC, localcontext
from fractions import Fraction
from typing import Any

import numpy as np

from roughlogic.relations.intervals import Intervals
from roughlogic.relations.relation import Comparer, Relation, refuse_stray_word, some
from roughlogic.runtime.errors import InputError, one_of
from roughlogic.runtime.exact import decimal, exact
from roughlogic.runtime.intrinsics import u
from roughlogic.runtime.jit import Array, kernel
from roughlogic.table import Name, Names, Table, listed


@dataclass(frozen=True)
class Neighborhood(Relation):
    """y is related to x on a numeric attribute when |a(y) − a(x)| ≤ ε · (max a − min a).

    A distance of exactly ε, in the decimals that were typed, is inside. Nominal attributes must be
    equal, and a missing cell matches anything. `epsilon` is one number, or one for each column: a mapping
    by name, or a sequence in the order of the attributes. `nominal` names integer-coded columns.
    With `metric="euclidean"` the scaled distances of all attributes together must lie in a ball of
    radius ε (Hu et al.); that relation has no discernibility matrix.
    """

    epsilon: Any = field(default=0.15, hash=False)
    nominal: Names = ()
    metric: str = "chebyshev"

    name = "neighborhood"
    missing = "matches anything"

    def __post_init__(self) -> None:
        one_of("metric", self.metric, ("chebyshev", "euclidean"))
        object.__setattr__(self, "nominal", tuple(listed(self.nominal)))
        if hasattr(self.epsilon, "items"):
            object.__setattr__(self, "epsilon", dict(self.epsilon.items()))
        elif np.ndim(self.epsilon):
            object.__setattr__(self, "epsilon", tuple(self.epsilon))
        given = list(self.epsilon.values()) if isinstance(self.epsilon, dict) else listed(self.epsilon)
        for epsilon in given or [None]:
            if exact(epsilon, "epsilon") < 0:
                raise InputError(f"epsilon is a share of a column's range, and cannot be negative: {epsilon}.")

    def prepare(self, table: Table) -> Table:
        table = table.decided
        if declared := {table.column(name).name for name in listed(self.nominal)}:
            table = table.replace([replace(c, nominal=True) if c.name in declared else c for c in table.columns])
        for column in table.conditions:
            if column.nominal or column.labels.dtype.kind in "iu":
                continue
            if column.labels.dtype.hasobject:
                refuse_stray_word(table, column, "declare the column nominal")
            for code in (0, len(column.labels) - 1) if len(column.labels) else ():
                if column.labels.item(code) in (np.inf, -np.inf):
                    raise InputError(
                        f"Column {column.name!r} is infinite in row {table.objects[(column.codes == code).argmax()]}, "
                        "so it has no range to take ε from. Correct the cell, or make it missing."
                    )
        return table

    def epsilons(self, table: Table) -> list[Fraction | None]:
        """The ε of each attribute of a prepared table; None for those compared by equality."""
        measured = table.measured
        if not isinstance(self.epsilon, Mapping | tuple):
            epsilon = exact(self.epsilon)
            return [epsilon if numeric else None for numeric in measured]
        if isinstance(self.epsilon, tuple) and len(self.epsilon) != len(measured):
            raise InputError(f"{len(self.epsilon)} epsilons were given for {len(measured)} attributes. Give one each.")
        given: Mapping[Name, Any] = (
            dict(zip(table.attributes, self.epsilon))
            if isinstance(self.epsilon, tuple)
            else {table.column(name).name: epsilon for name, epsilon in self.epsilon.items()}
        )
        if lacking := [name for name, numeric in zip(table.attributes, measured) if numeric and name not in given]:
            raise InputError(f"No epsilon was given for {some(lacking)}. Give one for every numeric column.")
        return [exact(given[name]) if numeric else None for name, numeric in zip(table.attributes, measured)]

    def comparer(self, table: Table) -> Comparer:
        epsilons = self.epsilons(table)
        if self.metric == "euclidean":
            from roughlogic.relations.ball import Ball

            return Ball(table, epsilons)
        intervals = Intervals.equal(table.codes)
        numeric = [a for a, epsilon in enumerate(epsilons) if epsilon is not None]
        if numeric:
            _widen(intervals, table, numeric, epsilons)
        return intervals

    def notes(self, table: Table) -> tuple[str, ...]:
        nominal = [name for name, numeric in zip(table.attributes, table.measured) if not numeric]
        return (f"Compared for equality, not by distance: {some(nominal)}.",) if nominal else ()

    def parameters(self) -> dict[str, Any]:
        epsilon = self.epsilon
        if isinstance(epsilon, dict):
            epsilon = {str(name): float(value) for name, value in epsilon.items()}
        else:
            epsilon = np.asarray(epsilon, float).tolist()
        return {
            "name": self.name,
            "epsilon": epsilon,
            "metric": self.metric,
            "nominal": list(map(str, listed(self.nominal))),
        }

    def __str__(self) -> str:
        radius = "ε by column" if isinstance(self.epsilon, dict | tuple) else f"ε = {float(self.epsilon):.15g}"
        return f"neighborhood ({'Euclidean ball, ' if self.metric == 'euclidean' else ''}{radius})"


def _widen(intervals: Intervals, table: Table, numeric: list[int], epsilons: list[Any]) -> None:
    """Floats settle nearly every distance. The few within rounding error of ε are settled exactly."""
    labels = [column.labels for column in table.conditions]
    values = np.concatenate([labels[a] for a in numeric], dtype=float, casting="unsafe")
    alike = epsilons.count(epsilons[numeric[0]]) == len(numeric)
    ratios = [_small_ratio(epsilons[a]) for a in (numeric[:1] if alike else numeric)]
    radii = np.array(np.broadcast_to(ratios, (len(numeric), 2)))
    starts, high, sure = intervals.starts, intervals.high, intervals.high.copy()
    _reach(values, np.array(numeric), starts, radii, sure, high)
    doubtful = np.flatnonzero(sure != high)
    owners = np.searchsorted(starts, doubtful) - 1
    radii_times: dict[int, Any] = {}  # ε · range, times ε's denominator.
    places = (
        part.tolist() for part in (doubtful, owners, doubtful - starts[owners] - 1, sure[doubtful], high[doubtful])
    )
    with localcontext(prec=MAX_PREC):
        for slot, a, code, least, end in zip(*places):
            label, (numerator, denominator) = labels[a].item, epsilons[a].as_integer_ratio()
            if a not in radii_times:
                radii_times[a] = numerator * (decimal(label(-1)) - decimal(label(0)))
            while end > least and denominator * (decimal(label(end - 1)) - decimal(label(code))) > radii_times[a]:
                high[slot] = end = end - 1
    _mirror(starts, high, intervals.low)


def _small_ratio(epsilon: Fraction) -> tuple[float, float]:
    """ε as a numerator and a denominator. They are whole numbers only if that is exact."""
    ratio = epsilon.as_integer_ratio()
    return (float(ratio[0]), float(ratio[1])) if max(ratio) < 2**20 else (float(min(epsilon, Fraction(2))) / 2, 0.5)


@kernel
def _reach(values: Array, attributes: Array, starts: Array, radii: Array, sure: Array, maybe: Array) -> None:
    """For each value, the end of the codes above it that are surely within ε, and of those that may be."""
    first, mine = 0, np.empty(len(values) + 4)
    for k in range(len(attributes)):
        slot = starts[attributes[k]] + 1
        count = starts[attributes[k] + 1] - slot
        scale = _decimal_scale(values[first : first + count]) if radii[k, 1] >= 1 else 0.0
        for i in range(count):
            mine[i] = np.rint(values[u(first + i)] * scale) if scale else values[u(first + i)]
        for i in range(count, count + 4):
            mine[i] = np.nan
        first += count
        least, most, numerator, denominator = mine[0], mine[max(count - 1, 0)], radii[k, 0], radii[k, 1]
        epsilon = numerator / denominator
        radius, error = epsilon * most - epsilon * least, 2e-14 * (1 + epsilon) * max(abs(least), abs(most))
        if scale:  # Whole numbers leave no doubt.
            radius, error = (numerator * (most - least)) // denominator + 0.5, 0.0
        end = 0
        for i in range(count):
            step, furthest = 4, mine[i] + (radius + error)
            while step == 4:  # Four at a time, as a branch on each would be mispredicted.
                step = 0
                for ahead in range(4):
                    step += mine[u(end + ahead)] <= furthest
                end += step
            maybe[u(slot + i)] = certain = end
            while mine[u(certain - 1)] >= mine[i] + (radius - error) and certain > i + 1:
                certain -= 1
            sure[u(slot + i)] = certain


@kernel
def _decimal_scale(values: Array) -> float:
    """A power of ten that makes these ascending values whole numbers below 2³⁰, or 0 if there is none."""
    scale, largest = 1.0, max(-values[0], values[-1]) if len(values) else 0.0
    while largest * scale < 2**30 and scale < 1e22:
        inexact = 0
        for i in range(len(values)):
            inexact += np.rint(values[i] * scale) / scale != values[i]
        if not inexact:
            return scale
        scale *= 10
    return 0.0


@kernel
def _mirror(starts: Array, high: Array, low: Array) -> None:
    """The relation is symmetric: a code reaches down past all but the codes that do not reach up to it."""
    for a in range(len(starts) - 1):
        slot, count = starts[a] + 1, starts[a + 1] - starts[a] - 1
        for i in range(count):
            low[u(slot + i)] = 0
        for i in range(count):
            if high[u(slot + i)] < count:
                low[u(slot + high[u(slot + i)])] = i + 1
        below = 0
        for i in range(count):
            low[u(slot + i)] = below = max(below, low[u(slot + i)])
