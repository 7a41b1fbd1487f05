"""The space of an equivalence relation, where R_B is a partition and no pair of rows is ever compared."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughlogic.measures.packed import PackedRows
from roughlogic.measures.space import Space
from roughlogic.runtime.jit import Array


@dataclass(frozen=True)
class Cells:
    """The non-empty intersections of the granules with the decision classes, by granule and then class."""

    granules: Array  # A granule is named by its first row.
    classes: Array
    weights: Array


class Partitions(Space):
    @cached_property
    def packed(self) -> PackedRows:
        return PackedRows(self.table.codes, [len(column.labels) for column in self.table.conditions])

    @cached_property
    def granules(self) -> Array:
        """For each row, the first row that agrees with it on all attributes."""
        return self.packed.groups(np.arange(len(self.table)), self.everything)

    @cached_property
    def leaders(self) -> Array:
        """The first row of each granule."""
        return np.flatnonzero(self.granules == np.arange(len(self.table)))

    @cached_property
    def cells(self) -> Cells:
        count = len(self.table.classes.labels)
        keys, cell = np.unique(self.granules * count + self.classes, return_inverse=True)
        return Cells(keys // count, keys % count, self._sums(cell, self.weights)[: len(keys)])

    def blocks(self, attributes: Array) -> Array:
        """For each row, the first row that agrees with it on these attributes."""
        if len(attributes) == len(self.everything):
            return self.granules
        return self.packed.groups(np.arange(len(self.table)), attributes)

    def within(self, attributes: Array, members: Array | None = None) -> Array:
        blocks = self.blocks(attributes)
        return np.asarray(self._sums(blocks, self.weights if members is None else self.weights * members)[blocks])

    def opposed(self, attributes: Array) -> Array:
        blocks = self.blocks(attributes)
        cells = blocks * len(self.table.classes.labels) + self.classes
        if cells.max() > 16 * len(cells):
            cells = np.unique(cells, return_inverse=True)[1]
        return np.asarray(self._sums(blocks, self.weights)[blocks] - self._sums(cells, self.weights)[cells])

    def positive(self, attributes: Array) -> Array:
        blocks = self.blocks(attributes)
        pure = np.ones(len(blocks), bool)
        pure[blocks[self.classes != self.classes[blocks]]] = False
        return np.asarray(pure[blocks])

    def positive_without_each(self, attributes: Array) -> list[int]:
        # What is resolved without a whole run of attributes is resolved without any one of them.
        sizes, runs = [self.total] * len(attributes), [(0, len(attributes), np.arange(len(self.table)))]
        while runs and len(attributes):
            start, end, rows = runs.pop()
            rows, _ = self.packed.mixed(rows, self.classes, np.delete(attributes, slice(start, end)))
            if end - start == 1:
                sizes[start] -= int(self.weights[rows].sum())
            elif len(rows):
                runs += [(start, (start + end) // 2, rows), ((start + end) // 2, end, rows)]
        return sizes

    @staticmethod
    def _sums(groups: Array, weights: Array) -> Array:
        return np.bincount(groups, weights).astype(np.int64)  # Exact: the weights add up to less than 2³¹.
