"""Rows packed into a few words each, so that grouping them by any set of attributes is one hash pass."""

from copy import copy

import numpy as np

from roughlogic.runtime.budget import spend
from roughlogic.runtime.intrinsics import NONE, ONE
from roughlogic.runtime.jit import Array, kernel

_MIX = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


class PackedRows:
    """Attribute a of a row is `(rows[row, word[a]] & field[a]) >> shift[a]`; missing is the value 0."""

    def __init__(self, codes: Array, distinct: list[int]) -> None:
        words, shifts, fields, word, shift = [], [], [], 0, 0
        for count in distinct:
            bits = max(1, count.bit_length())
            if shift + bits > 64:
                word, shift = word + 1, 0
            words.append(word)
            shifts.append(shift)
            fields.append(((1 << bits) - 1) << shift)
            shift += bits
        self.word = np.array(words, np.int64)
        self.shift, self.field = np.array(shifts, np.uint64), np.array(fields, np.uint64)
        self.rows = np.zeros((codes.shape[1], word + 1), np.uint64)
        self.most = max(distinct, default=0) + 1
        _pack(codes, self.word, self.shift, self.rows)

    def of(self, rows: Array) -> "PackedRows":
        other = copy(self)
        other.rows = self.rows.take(rows, axis=0)
        return other

    def groups(self, rows: Array, attributes: Array) -> Array:
        """For each of these rows, the position in `rows` of the first one that agrees with it."""
        first = np.empty(len(rows), np.int64)
        slots = np.zeros(2 << len(rows).bit_length(), np.uint64)
        _group(self.rows, rows, attributes, self.word, self.field, slots, first)
        spend(10_000 + len(rows) * (8 + self.rows.shape[1]))
        return first

    def mixed(self, rows: Array, labels: Array, attributes: Array) -> tuple[Array, Array]:
        """Those of the rows that agree with one of another label, and the first row that each agrees with."""
        first, kept = self.groups(rows, attributes), np.empty(len(rows), np.int64)
        count = _keep_mixed(rows, labels, first, kept)
        return kept[:count], first[:count]


@kernel
def _pack(codes: Array, word: Array, shift: Array, rows: Array) -> None:
    scratch = np.zeros(1024, np.uint64)
    for start in range(0, len(rows), 1024):
        for a in range(len(codes)):
            some, by = codes[a, start : start + 1024], shift[a]
            for i in range(len(some)):
                scratch[i] |= np.uint64(some[i] + 1) << by
            if a + 1 == len(codes) or word[a + 1] != word[a]:
                for i in range(len(some)):
                    rows[start + i, word[a]] = scratch[i]
                    scratch[i] = NONE


@kernel
def _group(
    packed: Array, rows: Array, attributes: Array, word: Array, field: Array, slots: Array, first: Array
) -> None:
    u = np.uint64
    mask = np.zeros(packed.shape[1], np.uint64)
    for a in attributes:
        mask[word[a]] |= field[a]
    # Hashing first lets the processor overlap the cache misses of the probes.
    for i in range(len(rows)):
        key = NONE
        for w in range(len(mask)):
            key = (key ^ (packed[u(rows[i]), w] & mask[w])) * _MIX
            key ^= key >> _HALF
        first[i] = (key * _MIX) >> _HALF
    last = u(len(slots) - 1)
    for i in range(len(rows)):
        key = u(first[i])
        slot = key & last
        while True:
            held = slots[slot]
            if held == NONE:
                slots[slot] = key << _HALF | u(i + 1)
                first[i] = i
                break
            if held >> _HALF == key:
                other = (held << _HALF >> _HALF) - ONE
                differ = NONE
                for w in range(len(mask)):
                    differ |= (packed[u(rows[i]), w] ^ packed[u(rows[other]), w]) & mask[w]
                if differ == NONE:
                    first[i] = other
                    break
            slot = (slot + ONE) & last


@kernel
def _keep_mixed(rows: Array, labels: Array, first: Array, kept: Array) -> int:
    u = np.uint64
    mixed = np.zeros(len(rows), np.bool_)
    for i in range(len(rows)):
        mixed[u(first[i])] |= labels[u(rows[i])] != labels[u(rows[u(first[i])])]
    count = 0
    for i in range(len(rows)):
        leader = u(first[i])
        kept[u(count)], first[u(count)] = rows[i], rows[leader]
        count += mixed[leader]
    return count
