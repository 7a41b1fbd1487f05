"""LEM2's kernels. A condition is a slot."""

import numpy as np

from roughlogic.induction.rowsets import RowSets, narrow
from roughlogic.runtime.intrinsics import u
from roughlogic.runtime.jit import Array, kernel


@kernel
def grow(
    barred: RowSets,
    blocks: Array,
    caps: Array,
    by_row: Array,
    weights: Array,
    order: Array,
    ends: Array,
    path: Array,
    tallies: Array,
) -> int:
    """Add conditions until no barred row matches: the one that most goal rows meet, then the rarest, then the first.

    Return how many of `path` that takes, or -1 if `tallies` needs more depths. The path ends with -1.
    """
    width = by_row.shape[1]
    used = np.zeros(width, np.bool_)
    firsts, owners, left = barred.firsts, barred.owners, barred.everyone.copy()
    depth, matching = 0, barred.cells.shape[1] > 0
    while matching:
        if depth + 1 == len(tallies):
            return -1
        tally, count, best, most, least = tallies[depth], ends[depth], -1, 0, 0
        for a in range(width):
            gap, slots = firsts[a], firsts[a + 1] - firsts[a]
            if used[a] or caps[a] + tally[gap] < most:
                continue
            for k in range(min(slots, count)):  # Whichever is fewer: the slots, or the rows that name them.
                slot = gap + k if slots <= count else by_row[u(order[k]), a]
                if tally[slot] and slot != gap and blocks[slot]:
                    met, block = tally[slot] + tally[gap], blocks[slot] + blocks[gap]
                    if met > most or (met == most and (block < least or (block == least and slot < best))):
                        best, most, least = slot, met, block
        if best != path[depth]:
            _branch(firsts, owners[best], best, depth, by_row, weights, order, ends, path, tallies)
        used[owners[best]] = True
        matching = narrow(barred, best, left, left)
        depth += 1
    return depth


@kernel
def _branch(
    firsts: Array,
    attribute: int,
    slot: int,
    depth: int,
    by_row: Array,
    weights: Array,
    order: Array,
    ends: Array,
    path: Array,
    tallies: Array,
) -> None:
    """Let the path go on with another slot at this depth."""
    width, deeper = by_row.shape[1], depth
    while path[deeper] >= 0:
        path[deeper] = -1
        deeper += 1
        tally = tallies[deeper]
        if len(tally) < 8 * width * ends[deeper]:
            tally[:] = 0
        else:
            for i in range(ends[deeper]):
                for a in range(width):
                    tally[u(by_row[u(order[i]), a])] = 0
    kept, count, tally = 0, ends[depth], tallies[depth + 1]
    gap = firsts[attribute]
    for i in range(count):
        row = u(order[i])
        order[i], order[u(kept)] = order[u(kept)], row
        kept += (weights[row] > 0) & ((by_row[row, attribute] == slot) | (by_row[row, attribute] == gap))
    # The commonest condition keeps most rows, so it is often quicker to take out the others.
    start, end, sign = 0, kept, 1
    if len(tally) < width * (2 * kept - count):
        start, end, sign = kept, count, -1
        for k in range(len(tally)):
            tally[k] = tallies[depth, k]
    for i in range(start, end):
        row = u(order[i])
        for a in range(width if weights[row] else 0):
            tally[u(by_row[row, a])] += sign * weights[row]
    path[depth], ends[depth + 1] = slot, kept


@kernel
def retire(
    firsts: Array,
    owners: Array,
    by_row: Array,
    weights: Array,
    path: Array,
    tallies: Array,
    met: Array,
    covers: Array,
) -> int:
    """Count a new rule's rows as covered, and take their weight out of the tallies. Return how many were not yet."""
    new = 0
    for row in met:
        covers[row] += 1
        new += weights[row] > 0
        for depth in range(len(path) if weights[row] else 0):
            for a in range(by_row.shape[1]):
                tallies[depth, by_row[row, a]] -= weights[row]
            slot = path[depth]
            if slot < 0 or (by_row[row, owners[slot]] != slot and by_row[row, owners[slot]] != firsts[owners[slot]]):
                break
        weights[row] = 0
    return new
