"""The all-pairs pass: the entries of the discernibility matrix, a batch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughlogic.logic.sets import words_for
from roughlogic.measures.pairs import Pairs
from roughlogic.relations.intervals import Intervals
from roughlogic.runtime.jit import Array, kernel

_BATCH_WORDS = 2**16
_COLUMNS = 1024


@dataclass(frozen=True, eq=False)
class Matrix:
    intervals: Intervals
    pairs: Pairs

    @cached_property
    def size(self) -> int:
        """How many pairs there are."""
        return sum(int(ends.sum()) for _, _, ends in self._blocks())

    def batches(self) -> Iterator[tuple[Array, int]]:
        """The non-empty entries, and how many pairs gave them. Each batch overwrites the one before."""
        words = words_for(len(self.intervals.codes))
        room = max(_BATCH_WORDS // words, _COLUMNS)
        out = np.empty((room, words), np.uint64)
        for xs, ys, ends in self._blocks():
            for start in range(0, len(ys), _COLUMNS):
                theirs = self.intervals.codes.take(ys[start : start + _COLUMNS], axis=1)
                reach = np.minimum(ends - start, theirs.shape[1])
                some, reach = xs[reach > 0], reach[reach > 0]
                step = room // theirs.shape[1]
                for k in range(0, len(some), step):
                    count = self._fill(some[k : k + step], reach[k : k + step], theirs, out, False)
                    yield out[:count], int(reach[k : k + step].sum())

    def entries(self, xs: Array, ys: Array) -> Array:
        """For every x, and for it every y, the attributes on which y is not related to x."""
        out = np.empty((len(xs) * len(ys), words_for(len(self.intervals.codes))), np.uint64)
        self._fill(xs, np.full(len(xs), len(ys)), self.intervals.codes.take(ys, axis=1), out, True)
        return out

    def _fill(self, xs: Array, reach: Array, theirs: Array, out: Array, empty_too: bool) -> int:
        form = self.intervals
        return _entries(form.codes, form.starts, form.low, form.high, xs, reach, theirs, out, empty_too)

    def _blocks(self) -> Iterator[tuple[Array, Array, Array]]:
        """Each x is paired with `ys[:end]`."""
        if self.pairs.staircase:
            order = np.argsort(self.pairs.kinds, kind="stable")
            yield order, order, np.searchsorted(self.pairs.kinds[order], self.pairs.kinds[order])
        else:
            yield from ((xs, ys, np.full(len(xs), len(ys))) for xs, ys in self.pairs.rectangles())


@kernel
def _entries(
    codes: Array,
    starts: Array,
    low: Array,
    high: Array,
    xs: Array,
    reach: Array,
    theirs: Array,
    out: Array,
    empty_too: bool,
) -> int:
    # Half-words, so that a vector instruction compares twice as many ys.
    halves = np.empty((2 * out.shape[1], theirs.shape[1]), np.uint32)
    count = 0
    for i in range(len(xs)):
        for half in range(len(halves)):
            bits = halves[half]
            for j in range(reach[i]):
                bits[j] = 0
            for a in range(32 * half, min(32 * half + 32, len(codes))):
                slot, column = starts[a] + 1 + codes[a, xs[i]], theirs[a]
                least, end, bit = low[slot], high[slot], np.uint32(1 << (a & 31))
                for j in range(reach[i]):
                    apart = (column[j] >= 0) & ((column[j] < least) | (column[j] >= end))
                    bits[j] |= bit if apart else np.uint32(0)
        for j in range(reach[i]):
            filled = empty_too
            for w in range(out.shape[1]):
                word = np.uint64(halves[2 * w, j]) | np.uint64(halves[2 * w + 1, j]) << np.uint64(32)
                out[np.uint64(count), w] = word
                filled |= word != 0
            count += filled
    return count
