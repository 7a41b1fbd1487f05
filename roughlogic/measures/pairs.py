"""A set of ordered pairs of objects, described by the objects' kinds rather than listed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughlogic.runtime.jit import Array


@dataclass(frozen=True, eq=False)
class Pairs:
    """The pair (x, y) belongs to the set when `sources(y)` flags x. Objects y of one kind share their flags."""

    kinds: Array
    sources: Callable[[int], Array]
    staircase: bool = False  # The pairs are just those in which y is of a lower kind than x.

    @classmethod
    def every(cls, count: int) -> "Pairs":
        return cls(np.zeros(count, np.int64), lambda y: np.ones(count, bool))

    @classmethod
    def differing(cls, labels: Array) -> "Pairs":
        return cls(labels, lambda y: np.asarray(labels != labels[y]))

    @classmethod
    def descending(cls, labels: Array) -> "Pairs":
        """The pairs in which y has the lower label."""
        return cls(labels, lambda y: np.asarray(labels > labels[y]), True)

    @classmethod
    def agreeing(cls, labels: Array) -> "Pairs":
        return cls(labels, lambda y: np.asarray(labels == labels[y]))

    def starting(self, flags: Array) -> "Pairs":
        """Those of the pairs whose x is flagged."""
        return Pairs(self.kinds, lambda y: self.sources(y) & flags)

    @cached_property
    def groups(self) -> list[Array]:
        """The objects of each kind that occurs, by ascending kind."""
        order = np.argsort(self.kinds, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(self.kinds[order])) + 1)

    def rectangles(self) -> Iterable[tuple[Array, Array]]:
        """Disjoint products xs × ys that make up the set."""
        return self._few if len(self.groups) * len(self.kinds) <= 2**18 else self._each()

    @cached_property
    def _few(self) -> list[tuple[Array, Array]]:
        return list(self._each())

    def _each(self) -> Iterator[tuple[Array, Array]]:
        for ys in self.groups:
            if len(xs := np.flatnonzero(self.sources(ys.item(0)))):
                yield xs, ys
