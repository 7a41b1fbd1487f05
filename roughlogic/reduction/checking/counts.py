"""R_B(x), counted for every x and listed for one. This is all that the verifier knows of a table.

Counts are arrays of variants by objects: first for B, then for B without each attribute of `drop`.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from roughlogic.relations.intervals import Intervals
from roughlogic.runtime.jit import Array
from roughlogic.table import Table

_BLOCK = 512  # As many objects as a relation compares at once.


class Compared:
    """Any relation, by comparing every object with a block of others at a time."""

    def __init__(self, table: Table, comparer: Any, classes: Array) -> None:
        self.table, self.comparer, self.classes = table, comparer, classes
        self.attributewise = isinstance(comparer, Intervals)
        self.weights, self._everyone = table.weights, np.arange(len(table))

    def near(self, chosen: list[int], x: int) -> Array:
        """Flags R_B(x)."""
        if self.attributewise:
            flags = np.ones(len(self.table), bool)
            for a in chosen:
                flags &= self.comparer.related(a, np.array(x), self._everyone)
            return flags
        # A ball is symmetric: R_B(x) is whoever has x inside.
        out, none = np.zeros((1, len(self.table)), np.int64), self._everyone[:0]
        self.comparer.count(self._everyone, np.array([x]), 1, np.array(chosen, np.int64), none, out)
        return np.asarray(out[0] > 0)

    def apart(self, x: int, ys: Array) -> Array:
        """Attributes by `ys`: where y is not related to x."""
        every = np.arange(len(self.table.attributes))[:, None]
        return np.asarray(~self.comparer.related(every, x, ys))

    def sizes(self, chosen: list[int], drop: list[int]) -> Array:
        """|R_B(x)|."""
        return self._within(self._all_blocks, chosen, drop)

    def by_class(self, chosen: list[int], drop: list[int]) -> Iterator[Array]:
        """|R_B(x) ∩ Cl| for each class in turn."""
        return (self._within(blocks, chosen, drop) for blocks in self._class_blocks)

    def opposed(self, chosen: list[int], drop: list[int]) -> Array:
        """How many objects of R_B(x) have another decision than x."""
        return np.asarray(sum(n * (self.classes != k) for k, n in enumerate(self.by_class(chosen, drop))))

    def mixed(self, chosen: list[int], drop: list[int]) -> Array:
        """Flags the objects outside POS_B."""
        return self.opposed(chosen, drop) > 0

    def decisions(self, chosen: list[int], drop: list[int]) -> Array:
        """How many decisions occur in R_B(x)."""
        return np.asarray(sum(counts > 0 for counts in self.by_class(chosen, drop)))

    def _within(self, blocks: list[tuple[Array, int]], chosen: list[int], drop: list[int]) -> Array:
        out = np.zeros((1 + len(drop), len(self.table)), np.int64)
        base, toggles = np.array(chosen, np.int64), np.array(drop, np.int64)
        for ys, weight in blocks:
            self.comparer.count(self._everyone, ys, weight, base, toggles, out)
        return out

    @cached_property
    def _all_blocks(self) -> list[tuple[Array, int]]:
        return self._blocks(self._everyone)

    @cached_property
    def _class_blocks(self) -> list[list[tuple[Array, int]]]:
        ends = np.cumsum(np.bincount(self.classes))[:-1]
        return [self._blocks(rows) for rows in np.split(np.argsort(self.classes, kind="stable"), ends)]

    def _blocks(self, rows: Array) -> list[tuple[Array, int]]:
        """A block has one weight, so a row is in one block for each binary digit of its frequency."""
        weights, blocks = self.weights[rows], []
        for digit in range(int(weights.max(initial=0)).bit_length()):
            some = rows[weights >> digit & 1 == 1]
            blocks += [(some[k : k + _BLOCK], 1 << digit) for k in range(0, len(some), _BLOCK)]
        return blocks
