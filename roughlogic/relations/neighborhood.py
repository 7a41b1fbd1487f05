"""The neighborhood relation for numeric and mixed tables.

Reconstructed from Feng et al., whose formula is lost in the text that we had.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from roughlogic.relations.intervals import Intervals
from roughlogic.relations.relation import Comparer, Relation, refuse_stray_word, some
from roughlogic.runtime.errors import InputError, one_of
from roughlogic.runtime.exact import exact
from roughlogic.runtime.jit import Array, kernel
from roughlogic.table import Column, Name, Names, Table, listed


@dataclass(frozen=True)
class Neighborhood(Relation):
    """y is related to x on a numeric attribute when |a(y) − a(x)| ≤ ε · (max a − min a).

    A distance of exactly ε, in the decimals that were typed, is inside. Nominal attributes must be
    equal, and a missing cell matches anything. `epsilon` is one number, or one for each column: a mapping
    by name, or a sequence in the order of the attributes. `nominal` names integer-coded columns.
    With `metric="euclidean"` the scaled distances of all attributes together must lie in a ball of
    radius ε (Hu et al.); that relation has no discernibility matrix.
    """

    epsilon: Any = 0.15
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
        for epsilon in self.epsilon.values() if isinstance(self.epsilon, dict) else listed(self.epsilon) or [None]:
            if exact(epsilon, "epsilon") < 0:
                raise InputError(f"epsilon is a share of a column's range, and cannot be negative: {epsilon}.")

    def prepare(self, table: Table) -> Table:
        table = table.decided
        if declared := {table.column(name).name for name in self.nominal}:
            table = table.replace([replace(c, nominal=True) if c.name in declared else c for c in table.columns])
        for column in table.conditions:
            if column.nominal or column.labels.dtype.kind in "iu":
                continue
            if column.labels.dtype == object:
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
        measured = [_measured(column) for column in table.conditions]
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
        nominal = [column.name for column in table.conditions if not _measured(column)]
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


def _measured(column: Column) -> bool:
    return not column.nominal and column.numeric


def _widen(intervals: Intervals, table: Table, numeric: list[int], epsilons: list[Any]) -> None:
    """Floats settle nearly every distance. The few within rounding error of ε are settled exactly."""
    labels = [column.labels for column in table.conditions]
    values = np.concatenate([labels[a] for a in numeric], dtype=float, casting="unsafe")
    floats = {id(epsilon): float(epsilon) for epsilon in {id(e): e for e in epsilons if e is not None}.values()}
    radii = np.array([floats[id(epsilons[a])] for a in numeric])
    starts, high, sure = intervals.starts, intervals.high, intervals.high.copy()
    _reach(values, np.array(numeric), starts, radii, sure, high)
    doubtful = np.flatnonzero(sure != high)
    radius: dict[int, Fraction] = {}
    for slot, a in zip(doubtful.tolist(), (np.searchsorted(starts, doubtful) - 1).tolist()):
        label = labels[a].item
        if a not in radius:
            radius[a] = epsilons[a] * (_typed(label(-1)) - _typed(label(0)))
        mine, end = _typed(label(slot - starts.item(a) - 1)), high.item(slot)
        while end > sure[slot] and _typed(label(end - 1)) - mine > radius[a]:
            end -= 1
        high[slot] = end
    _mirror(starts, high, intervals.low)


def _typed(value: Any) -> int | Fraction:
    return int(value) if abs(value) < 1e15 and value % 1 == 0 else exact(value)


@kernel
def _reach(values: Array, attributes: Array, starts: Array, radii: Array, sure: Array, maybe: Array) -> None:
    """For each value, the end of the codes above it that are surely within ε, and of those that may be."""
    first = 0
    for k in range(len(attributes)):
        slot = starts[attributes[k]] + 1
        count = starts[attributes[k] + 1] - slot
        mine = values[first : first + count]
        first += count
        if count == 0:
            continue
        radius = radii[k] * mine[count - 1] - radii[k] * mine[0]
        error = 2e-14 * (1 + radii[k]) * max(abs(mine[0]), abs(mine[count - 1]))
        i = j = 0
        while i < count:  # A merge, without branches: one of i and j moves at each step.
            inside = (j < count) & (mine[np.uint64(min(j, count - 1))] - mine[np.uint64(i)] <= radius + error)
            maybe[np.uint64(slot + i)] = j
            j += inside
            i += not inside
        for i in range(count):
            j = maybe[slot + i]
            while mine[np.uint64(j - 1)] - mine[i] >= radius - error and j > i + 1:
                j -= 1
            sure[slot + i] = j


@kernel
def _mirror(starts: Array, high: Array, low: Array) -> None:
    """The relation is symmetric: a code reaches down to the first code that reaches up to it."""
    for a in range(len(starts) - 1):
        slot, count = starts[a] + 1, starts[a + 1] - starts[a] - 1
        i = j = 0
        while j < count:
            reaches = high[np.uint64(slot + i)] > j
            low[np.uint64(slot + j)] = i
            j += reaches
            i += not reaches
