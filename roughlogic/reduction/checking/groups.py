"""Equivalence, where R_B(x) is the group of the rows that read the same as x on B."""

from collections import deque
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from roughlogic.logic.sets import members
from roughlogic.reduction.checking.counts import Compared
from roughlogic.runtime.budget import spend
from roughlogic.runtime.jit import Array, kernel
from roughlogic.table import Table

_REMEMBERED = 2**22  # Rows, over all the sets whose answers are kept.
_CONDITIONS, _DECISIONS = 1, 2
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Grouped(Compared):
    """Each row is a few words, with a field of bits for each attribute and one for the decision."""

    def __init__(self, table: Table) -> None:
        self.table, self.classes, self.weights = table, table.classes.codes, table.weights
        self.attributewise, self._everyone = True, np.arange(len(table), dtype=np.int32)
        self._decision = len(table.attributes)
        columns, self._fields, end = (*table.conditions, table.classes), [], 0
        for column in columns:
            bits = max(1, len(column.labels).bit_length())
            start = end if end % 64 + bits <= 64 else end + -end % 64
            self._fields.append((start // 64, start % 64, (1 << bits) - 1 << start % 64))
            end = start + bits
        self._words = np.zeros((-(-end // 64), len(table)), np.uint64)
        for column, (word, shift, _) in zip(columns, self._fields):
            _place(column.codes, shift, self._words[word])
        self._conditions = self._mask(list(range(self._decision)))
        self._settled: dict[tuple[int, bool], Array] = {}
        self._held = 0
        self._anchors: deque[tuple[int, bool, Array]] = deque(maxlen=8)

    def part(self, rows: Array) -> Self:
        """The counts among these rows alone."""
        part = copy(self)
        part.classes, part.weights, part._words = self.classes[rows], self.weights[rows], self._words.take(rows, 1)
        part._everyone = np.arange(len(rows), dtype=np.int32)
        return part

    def unsettled(self, chosen: int, decided: bool, anchor: bool = False) -> Array:
        """The x for which R_B(x) is more than R_C(x) and, if `decided`, has several decisions.

        Any other x has the same figures under B as under C, and under each set between them. So the supersets
        of an `anchor` are looked at on its rows only.
        """
        if chosen.bit_count() == self._decision:
            return self._everyone[:0]
        if (rows := self._settled.get((chosen, decided))) is None:
            known = (rows for part, kind, rows in self._anchors if not part & ~chosen and kind <= decided)
            among = min(known, key=len, default=self._everyone)
            spend(5_000 + 10 * len(among) * len(self._words))
            out = np.empty(len(among), np.int32)
            groups, seen = self._groups(self._mask(members(chosen)), among)
            count = _select(among, groups, seen, _CONDITIONS + _DECISIONS * decided, out)
            self._held += count + 1000
            if self._held > _REMEMBERED:
                self._settled, self._held = {}, 0
            rows = self._settled[chosen, decided] = out[:count].copy()
        if anchor:
            self._anchors.append((chosen, decided, rows))
        return rows

    @cached_property
    def outside(self) -> Array:
        """Flags the objects outside POS_C."""
        return np.asarray(self.mixed(list(range(self._decision)), [])[0])

    def near(self, chosen: list[int], x: int) -> Array:
        return np.asarray(~((self._words ^ self._words[:, [x]]) & self._mask(chosen)[:, None]).any(axis=0))

    def apart(self, x: int, ys: Array) -> Array:
        words, fields = self._layout
        return np.asarray((self._words[:, ys] ^ self._words[:, [x]])[words] & fields[:, None] != 0)

    def sizes(self, chosen: list[int], drop: list[int]) -> Array:
        return np.array([_weigh(groups, self.weights) for groups, _ in self._variants(chosen, drop)])

    def opposed(self, chosen: list[int], drop: list[int]) -> Array:
        return np.asarray(self.sizes(chosen, drop) - self.sizes([*chosen, self._decision], drop))

    def mixed(self, chosen: list[int], drop: list[int]) -> Array:
        return np.array([seen.take(groups) & _DECISIONS > 0 for groups, seen in self._variants(chosen, drop)])

    def decisions(self, chosen: list[int], drop: list[int]) -> Array:
        both = zip(self._variants(chosen, drop), self._variants([*chosen, self._decision], drop))
        return np.array([_weigh(groups, cells == self._everyone) for (groups, _), (cells, _) in both])

    def shares(self, chosen: list[int], drop: list[int]) -> Array:
        """The share of x's own decision in R_B(x), in lowest terms, as numerator · 2³² + denominator."""
        whole, part = self.sizes(chosen, drop), self.sizes([*chosen, self._decision], drop)
        common = np.gcd(part, whole, out=whole.copy(), where=part != whole)
        return np.asarray(part // common << 32 | whole // common)

    @cached_property
    def _layout(self) -> tuple[Array, Array]:
        fields = self._fields[:-1]
        return np.array([word for word, _, _ in fields], int), np.array([bits for _, _, bits in fields], np.uint64)

    def _mask(self, chosen: list[int]) -> Array:
        mask = [0] * len(self._words)
        for a in chosen:
            word, _, bits = self._fields[a]
            mask[word] |= bits
        return np.array(mask, np.uint64)

    def _variants(self, chosen: list[int], drop: list[int]) -> Iterator[tuple[Array, Array]]:
        whole = self._mask(chosen)
        for mask in [whole, *(whole ^ self._mask([a]) for a in drop)]:
            spend(10 * self._words.size)
            yield self._groups(mask, self._everyone)

    def _groups(self, mask: Array, rows: Array) -> tuple[Array, Array]:
        """For each of the rows, the place among them of the first that reads the same; and what differs there."""
        groups, seen = np.empty(len(rows), np.int32), np.zeros(len(rows), np.uint8)
        slots = np.zeros(4 << len(rows).bit_length(), np.int32)
        _first_alike(self._words, mask, self._conditions, rows, slots, groups, seen)
        return groups, seen


def _weigh(groups: Array, weights: Array) -> Array:
    return np.bincount(groups, weights).astype(np.int64)[groups]


@kernel
def _place(codes: Array, shift: int, words: Array) -> None:
    for x in range(len(codes)):
        words[x] |= np.uint64(codes[x] + 1) << np.uint64(shift)


@kernel
def _first_alike(
    words: Array, mask: Array, conditions: Array, rows: Array, slots: Array, out: Array, seen: Array
) -> None:
    """A hash table finds the candidate; the words themselves decide. A slot holds a place plus one.

    `seen` gets, at each group's first place, whether its rows differ in their conditions and in their decisions.
    """
    u, last = np.uint64, np.uint64(len(slots) - 1)
    for i in range(len(rows)):
        code = u(0)
        for w in range(len(mask)):
            code = (code ^ (words[w, u(rows[i])] & mask[w])) * _ODD
            code ^= code >> u(32)
        out[i] = code * _ODD >> u(33)
    for i in range(len(rows)):
        at, out[i] = u(out[i]) & last, i
        while slots[at]:
            j, inside, outside, decision = u(slots[at] - 1), u(0), u(0), u(0)
            for w in range(len(mask)):
                differ = words[w, u(rows[i])] ^ words[w, u(rows[j])]
                inside |= differ & mask[w]
                outside |= differ & conditions[w]
                decision |= differ & ~conditions[w]
            if not inside:
                out[i] = j
                seen[j] |= _CONDITIONS * (outside != 0) + _DECISIONS * (decision != 0)
                break
            at = (at + u(1)) & last
        else:
            slots[at] = i + 1


@kernel
def _select(rows: Array, groups: Array, seen: Array, wanted: int, out: Array) -> int:
    count = 0
    for i in range(len(rows)):
        out[np.uint64(count)] = rows[i]
        count += seen[np.uint64(groups[i])] & wanted == wanted
    return count
