"""R_B(x), counted for every x and listed for one. This is all that the verifier knows of a table.

Counts are arrays of variants by objects: first for B, then for B without each attribute of `drop`.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from roughlogic.relations.intervals import Intervals
from roughlogic.runtime.budget import spend
from roughlogic.runtime.jit import Array, kernel
from roughlogic.table import Table

_BLOCK = 512  # As many objects as a relation compares at once.


class Compared:
    """Any relation, by comparing every object with a block of others at a time."""

    def __init__(self, table: Table, comparer: Any, classes: Array) -> None:
        self.table, self.comparer, self.classes = table, comparer, classes
        self._everyone = np.arange(len(table))

    def near(self, chosen: list[int], x: int) -> Array:
        """Flags R_B(x)."""
        if isinstance(self.comparer, Intervals):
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
        weights, blocks = self.table.weights[rows], []
        for digit in range(int(weights.max(initial=0)).bit_length()):
            some = rows[weights >> digit & 1 == 1]
            blocks += [(some[k : k + _BLOCK], 1 << digit) for k in range(0, len(some), _BLOCK)]
        return blocks


class Grouped(Compared):
    """Equivalence, where R_B(x) is the group of the rows that read the same as x on B."""

    def __init__(self, table: Table) -> None:
        self.table, self.classes = table, table.classes.codes
        self._everyone = np.arange(len(table))
        self._decision = len(table.attributes)
        # Each row as a few words, with a field of bits for each column.
        words: list[Array] = []
        self._fields, used = [], 64
        for column in (*table.conditions, table.classes):
            bits = len(column.labels).bit_length()
            if used + bits > 64 or not words:
                words.append(np.zeros(len(table), np.uint64))
                used = 0
            words[-1] |= (column.codes + 1).astype(np.uint64) << np.uint64(used)
            self._fields.append((len(words) - 1, (1 << bits) - 1 << used))
            used += bits
        self._words = np.stack(words, axis=1)
        self._slots = np.empty(2 << len(table).bit_length(), np.int32)

    def near(self, chosen: list[int], x: int) -> Array:
        return np.asarray(~((self._words ^ self._words[x]) & self._mask(chosen)).any(axis=1))

    def apart(self, x: int, ys: Array) -> Array:
        return np.asarray(self.table.codes[:, ys] != self.table.codes[:, [x]])

    def sizes(self, chosen: list[int], drop: list[int]) -> Array:
        return np.array([self._weigh(groups, self.table.weights) for groups in self._variants(chosen, drop)])

    def opposed(self, chosen: list[int], drop: list[int]) -> Array:
        return np.asarray(self.sizes(chosen, drop) - self.sizes([*chosen, self._decision], drop))

    def mixed(self, chosen: list[int], drop: list[int]) -> Array:
        out = np.zeros((1 + len(drop), len(self.table)), bool)
        for flags, groups in zip(out, self._variants(chosen, drop)):
            flags[groups[self.classes != self.classes[groups]]] = True
            flags[:] = flags[groups]
        return out

    def decisions(self, chosen: list[int], drop: list[int]) -> Array:
        both = zip(self._variants(chosen, drop), self._variants([*chosen, self._decision], drop))
        return np.array([self._weigh(groups, cells == self._everyone) for groups, cells in both])

    def shares(self, chosen: list[int], drop: list[int]) -> Array:
        """The share of x's own decision in R_B(x), in lowest terms, as numerator · 2³² + denominator."""
        whole, part = self.sizes(chosen, drop), self.sizes([*chosen, self._decision], drop)
        common = np.gcd(part, whole, out=whole.copy(), where=part != whole)
        return np.asarray(part // common << 32 | whole // common)

    def _weigh(self, groups: Array, weights: Array) -> Array:
        return np.bincount(groups, weights).astype(np.int64)[groups]

    def _mask(self, chosen: list[int]) -> Array:
        mask = [0] * self._words.shape[1]
        for a in chosen:
            mask[self._fields[a][0]] |= self._fields[a][1]
        return np.array(mask, np.uint64)

    def _variants(self, chosen: list[int], drop: list[int]) -> Iterator[Array]:
        """For each variant, every object's group, named by its first member."""
        whole = self._mask(chosen)
        for mask in [whole, *(whole ^ self._mask([a]) for a in drop)]:
            spend(10 * self._words.size)
            groups = np.empty(len(self.table), np.int64)
            _first_alike(self._words, mask, self._slots, groups)
            yield groups


@kernel
def _first_alike(words: Array, mask: Array, slots: Array, out: Array) -> None:
    """A hash table finds the candidate; the words themselves decide."""
    for slot in range(len(slots)):
        slots[slot] = -1
    for x in range(len(words)):
        code = np.uint64(0)
        for w in range(len(mask)):
            code = (code ^ (words[x, w] & mask[w])) * np.uint64(0x9E3779B97F4A7C15)
            code ^= code >> np.uint64(32)
        at = np.int64((code * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32))
        while True:
            at = (at + 1) & (len(slots) - 1)
            if slots[at] < 0:
                slots[at] = x
            y, differ = slots[at], np.uint64(0)
            for w in range(len(mask)):
                differ |= (words[x, w] ^ words[y, w]) & mask[w]
            if differ == 0:
                out[x] = y
                break
