"""LEM2's kernels. A condition is a slot, and `fails` counts for each row the conditions that it does not meet."""

import numpy as np

from roughlogic.runtime.jit import Array, kernel


@kernel
def grow(
    firsts: Array,
    owners: Array,
    blocks: Array,
    caps: Array,
    by_row: Array,
    weights: Array,
    order: Array,
    ends: Array,
    path: Array,
    tallies: Array,
    barred: Array,
    fails: Array,
) -> int:
    """Add conditions until no barred row matches: the one that most goal rows meet, then the rarest, then the first.

    Return how many of `path` that takes, or -1 if `tallies` needs more depths. The path ends with -1.
    """
    u = np.uint64
    width = by_row.shape[1]
    used = np.zeros(width, np.bool_)
    for j in range(len(fails)):
        fails[j] = 0
    depth, matching = 0, len(fails)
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
        matching = _shift(barred[owners[best]], best, firsts[owners[best]], fails, 1)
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
    u = np.uint64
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
    kept, tally = 0, tallies[depth + 1]
    for i in range(ends[depth]):
        row = u(order[i])
        if weights[row] and (by_row[row, attribute] == slot or by_row[row, attribute] == firsts[attribute]):
            order[i], order[kept] = order[kept], order[i]
            kept += 1
            for a in range(width):
                tally[u(by_row[row, a])] += weights[row]
    path[depth], ends[depth + 1] = slot, kept


@kernel
def _shift(cells: Array, slot: int, gap: int, fails: Array, step: int) -> int:
    """Add `step` for each cell that fails the condition. Return how many rows then fail nothing."""
    mine, wild, change, clear = np.int32(slot), np.int32(gap), np.int32(step), np.int32(0)
    for j in range(len(cells)):
        failed = np.int32(fails[j] + (change if (cells[j] != mine) & (cells[j] != wild) else np.int32(0)))
        fails[j] = failed
        clear = np.int32(clear + (failed == 0))
    return int(clear)


@kernel
def prune(firsts: Array, owners: Array, barred: Array, fails: Array, rule: Array) -> int:
    """Drop each condition in turn if the others still keep the barred rows out."""
    kept = 0
    for k in range(len(rule)):
        slot, a = rule[k], owners[rule[k]]
        if _shift(barred[a], slot, firsts[a], fails, -1):
            _shift(barred[a], slot, firsts[a], fails, 1)
            rule[kept] = slot
            kept += 1
    return kept


@kernel
def failures(firsts: Array, owners: Array, cells: Array, rule: Array, fails: Array) -> None:
    for j in range(len(fails)):
        fails[j] = 0
    for slot in rule:
        _shift(cells[owners[slot]], slot, firsts[owners[slot]], fails, 1)


@kernel
def retire(
    firsts: Array,
    owners: Array,
    by_row: Array,
    weights: Array,
    path: Array,
    tallies: Array,
    fails: Array,
    covers: Array,
) -> int:
    """Count a new rule's rows as covered, and take their weight out of the tallies. Return how many were not yet."""
    new = 0
    for row in range(len(fails)):
        if fails[row]:
            continue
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


@kernel
def needed(fails: Array, covers: Array) -> bool:
    """Whether a rule alone covers some row. If not, it no longer counts in `covers`."""
    alone = 0
    for j in range(len(fails)):
        alone += (fails[j] == 0) & (covers[j] == 1)
    for j in range(0 if alone else len(fails)):
        covers[j] -= fails[j] == 0
    return alone > 0
