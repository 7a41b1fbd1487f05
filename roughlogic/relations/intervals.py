"""The form that every attribute-wise relation takes: y is related to x when y's code is in x's interval."""

from dataclasses import dataclass

import numpy as np

from roughlogic.runtime.budget import spend
from roughlogic.runtime.intrinsics import (
    BLOCK,
    LANES,
    NONE,
    ONE,
    both,
    either,
    front,
    load,
    occupied,
    ones,
    popcount,
    spread,
    store,
    u,
    without,
)
from roughlogic.runtime.jit import Array, kernel


@dataclass(frozen=True, eq=False)
class Intervals:
    """With s = starts[a] + 1 + codes[a, x], y is related to x on a if low[s] ≤ codes[a, y] < high[s].

    The code -1 is related to every code, both ways. Its slot, `starts[a]`, spans them all.
    """

    codes: Array
    starts: Array
    low: Array
    high: Array

    @classmethod
    def equal(cls, codes: Array) -> "Intervals":
        """Each code related to itself alone. The caller may widen the intervals."""
        distinct = codes.max(axis=1, initial=-1).astype(np.int64) + 1
        starts = np.concatenate([[0], np.cumsum(distinct + 1)])
        high = np.arange(starts[-1], dtype=np.int32) - np.repeat(starts[:-1].astype(np.int32), distinct + 1)
        low = high - 1
        low[starts[:-1]], high[starts[:-1]] = 0, distinct
        frozen = np.ascontiguousarray(codes, np.int32).view()
        frozen.flags.writeable = False
        return cls(frozen, starts, low, high)

    def related(self, attribute: int, xs: Array, ys: Array) -> Array:
        """Whether each y is related to its x on one attribute. The row numbers broadcast."""
        slots, theirs = self.starts[attribute] + 1 + self.codes[attribute, xs], self.codes[attribute, ys]
        return np.asarray((theirs < 0) | ((self.low[slots] <= theirs) & (theirs < self.high[slots])))

    def count(self, xs: Array, ys: Array, weight: int, base: Array, toggles: Array, out: Array) -> None:
        removing = len(toggles) > 0 and toggles.item(0) in base.tolist()
        _count(self.codes, self.starts, self.low, self.high, xs, ys, weight, base, toggles, removing, out)
        spend(3 * (len(xs) + len(ys)) * (len(base) + len(toggles) + 2))


@kernel
def _count(
    codes: Array,
    starts: Array,
    low: Array,
    high: Array,
    xs: Array,
    ys: Array,
    weight: int,
    base: Array,
    toggles: Array,
    removing: bool,
    out: Array,
) -> None:
    """The ys are the bits of a vector. Those in an interval are the difference of two prefix sets."""
    distinct = 0
    for a in range(len(codes)):
        distinct = max(distinct, starts[a + 1] - starts[a])
    rank = np.empty(distinct + 1, np.int32)
    prefix = np.empty((BLOCK + 2) * LANES, np.uint64)
    near = np.empty((len(xs) + 1) * LANES, np.uint64)  # Related on every attribute so far.
    alone = np.empty((len(xs) + 1) * LANES, np.uint64)  # Apart on exactly one.
    live = np.empty(len(xs) + 1, np.int64)
    store(near, 0, spread(NONE))
    for j in range(len(ys)):
        near[j >> 6] |= ONE << u(j & 63)
    for i in range(len(xs)):
        live[i] = xs[i]
        store(near, i * LANES, load(near, 0))
        store(alone, i * LANES, spread(NONE))
    count = len(xs)
    for step in range(len(base) + 1 + len(toggles)):
        if step == len(base):
            for i in range(count):
                related = weight * ones(load(near, i * LANES))
                for variant in range(1 + len(toggles) * removing * (related > 0)):
                    out[variant, live[i]] += related
            continue
        if count == 0:
            break
        a = base[step] if step < len(base) else toggles[step - len(base) - 1]
        _prefixes(codes, a, ys, starts[a + 1] - starts[a], rank, prefix)
        wild, kept, first = load(prefix, 0), 0, starts[a] + 1
        for i in range(count):
            x = u(live[i])
            slot = u(first + codes[u(a), x])
            upto, below = load(prefix, rank[u(high[slot])] * LANES), load(prefix, rank[u(low[slot])] * LANES)
            inside = either(without(upto, below), wild)
            if step > len(base):
                met = without(load(alone, i * LANES), inside) if removing else both(load(near, i * LANES), inside)
                if len(ys) <= 64:
                    out[u(step - len(base)), x] += weight * popcount(front(met))
                elif occupied(met):
                    out[u(step - len(base)), x] += weight * ones(met)
                continue
            # An x with nobody left near it leaves the loop for good.
            was = load(near, i * LANES)
            left = both(was, inside)
            store(near, kept * LANES, left)
            if removing:
                once = either(both(load(alone, i * LANES), inside), without(was, inside))
                store(alone, kept * LANES, once)
                left = either(left, once)
            live[u(kept)] = x
            kept += occupied(left)
        if step < len(base):
            count = kept


@kernel
def _prefixes(codes: Array, a: int, ys: Array, slots: int, rank: Array, prefix: Array) -> None:
    """Make vector `rank[c]` of `prefix` the ys whose code is below c. Vector 0 holds the missing ones."""
    for c in range(slots):
        rank[c] = 0
    for y in ys:
        rank[u(codes[u(a), u(y)] + 1)] = 1
    rank[0] = seen = 0
    for c in range(slots):
        seen += rank[c]
        rank[c] = seen
    for r in range(seen + 1):
        store(prefix, r * LANES, spread(NONE))
    for j in range(len(ys)):
        prefix[u(rank[u(codes[u(a), u(ys[j])] + 1)] * LANES + (j >> 6))] |= ONE << u(j & 63)
    running = spread(NONE)
    for r in range(seen + 1):
        running = either(running, load(prefix, r * LANES))
        store(prefix, r * LANES, running)
