"""The all-pairs pass: the entries of the discernibility matrix, a portion at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from roughlogic.logic.sets import words_for
from roughlogic.measures.pairs import Pairs
from roughlogic.relations.intervals import Intervals
from roughlogic.runtime.jit import Array, kernel

_BATCH_WORDS = 2**16
_COLUMNS = 1024


class Portion(NamedTuple):
    """Each of the `xs` against the first `reach` of some ys, whose codes are `theirs`."""

    xs: Array
    reach: Array
    theirs: Array
    pairs: int


@dataclass(frozen=True, eq=False)
class Matrix:
    intervals: Intervals
    pairs: Pairs

    @cached_property
    def size(self) -> int:
        """How many pairs there are."""
        return sum(int(ends.sum()) for _, _, ends in self._blocks())

    def portions(self) -> Iterator[Portion]:
        """All the pairs, in portions whose entries fit the cache."""
        room = max(_BATCH_WORDS // words_for(len(self.intervals.codes)), _COLUMNS)
        for xs, ys, ends in self._blocks():
            for start in range(0, len(ys), _COLUMNS):
                theirs = self.intervals.codes.take(ys[start : start + _COLUMNS], axis=1)
                reach = np.minimum(ends - start, theirs.shape[1])
                some, reach, step = xs[reach > 0], reach[reach > 0], room // theirs.shape[1]
                for k in range(0, len(some), step):
                    yield Portion(some[k : k + step], reach[k : k + step], theirs, int(reach[k : k + step].sum()))

    def clauses(self, portion: Portion, empty_too: bool = False) -> Array:
        """The portion's entries that are not empty."""
        form, (xs, reach, theirs, pairs) = self.intervals, portion
        out = np.empty((pairs, words_for(len(form.codes))), np.uint64)
        return out[: _entries(form.codes, form.starts, form.low, form.high, xs, reach, theirs, out, empty_too)]

    def entries(self, xs: Array, ys: Array) -> Array:
        """For every x, and for it every y, the attributes on which y is not related to x."""
        theirs = self.intervals.codes.take(ys, axis=1)
        return self.clauses(Portion(xs, np.full(len(xs), len(ys)), theirs, len(xs) * len(ys)), True)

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
