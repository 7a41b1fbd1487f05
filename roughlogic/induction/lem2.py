"""LEM2 (Grzymała-Busse, "LERS: a system for learning from examples based on rough sets", 1992)."""

from collections.abc import Iterator

import numpy as np

from roughlogic.induction.body import Body
from roughlogic.induction.setting import Setting
from roughlogic.runtime.budget import report, spend
from roughlogic.runtime.jit import Array, kernel


def lem2(setting: Setting, possible: bool = True) -> Iterator[Body]:
    """For each class, certain rules that cover its lower approximation, and possible rules for its other objects.

    A possible rule matches nothing outside the class's upper approximation.
    """
    learner, rows = _Learner(setting), setting.leaders
    positive, classes = setting.positive[rows], setting.classes[rows]
    for label in range(len(setting.language.class_sizes)):
        report("Inducing rules by LEM2", label / len(setting.language.class_sizes))
        members = classes == label
        found = learner.cover(rows[members & positive], rows[~members])
        yield learner.draft(found, label)
        if possible and len(left := learner.uncovered(found, rows[members & ~positive])):
            upper = setting.space.within(setting.choice.positions, setting.classes == label)[rows] > 0
            yield learner.draft(learner.cover(left, rows[~upper]), label)


class _Learner:
    """A condition is a slot: `firsts[a]` stands for a's cells that match anything, and the next for its codes."""

    def __init__(self, setting: Setting) -> None:
        self._setting, codes = setting, setting.compared
        widths = codes.max(axis=1, initial=-1).astype(np.int64) + 2
        self._firsts = np.concatenate([[0], np.cumsum(widths)])
        self._owners = np.repeat(np.arange(len(codes)), widths)
        self._slots = (codes + 1 + self._firsts[:-1, None]).astype(np.int32)
        self._weights = np.bincount(setting.cells, setting.space.weights).astype(np.int64)
        self._blocks = self._counted(setting.leaders)

    def _counted(self, rows: Array) -> Array:
        weights = np.tile(self._weights[rows], len(self._slots))
        return np.bincount(self._slots[:, rows].ravel(), weights, len(self._owners)).astype(np.int64)

    def cover(self, goal: Array, barred: Array) -> list[Array]:
        """Rules, as arrays of slots, that match all of `goal` and none of `barred`. No rule or condition is spare."""
        ours, theirs = self._slots.take(goal, axis=1), self._slots.take(barred, axis=1)
        by_row, weights, counts = np.ascontiguousarray(ours.T), self._weights[goal], self._counted(goal)
        left, live, remaining = np.arange(len(goal)), np.empty(len(goal), np.int64), len(goal)
        fails, mine = np.empty(len(barred), np.int32), np.empty(len(goal), np.int32)
        scratch, rule = np.zeros(len(counts), np.int64), np.empty(len(ours), np.int64)
        covers, found = np.zeros(len(goal), np.int32), []
        form = (self._firsts, self._owners)
        while remaining:
            live[:remaining] = left[:remaining]
            size = _grow(*form, self._blocks, by_row, weights, counts, scratch, live[:remaining], theirs, fails, rule)
            found.append(rule[: _prune(*form, theirs, fails, rule[:size])].copy())
            _failures(*form, ours, found[-1], mine)
            remaining = _retire(by_row, weights, mine, covers, counts, left[:remaining])
            spend(size * (len(barred) + remaining * len(ours)))
        kept = []
        for slots in found:
            _failures(*form, ours, slots, mine)
            if _needed(mine, covers):
                kept.append(slots)
            spend(len(slots) * len(goal))
        return kept

    def uncovered(self, rules: list[Array], rows: Array) -> Array:
        if not self._setting.language.wild:  # A certain rule then matches nothing in the boundary.
            return rows
        cells, fails, left = self._slots.take(rows, axis=1), np.empty(len(rows), np.int32), np.ones(len(rows), bool)
        for slots in rules:
            _failures(self._firsts, self._owners, cells, slots, fails)
            left &= fails > 0
        return np.asarray(rows[left])

    def draft(self, rules: list[Array], label: int) -> Body:
        slots = np.concatenate([np.zeros(0, np.int64), *map(np.sort, rules)])
        attributes = self._owners[slots]
        codes = slots - self._firsts[attributes] - 1 - (not self._setting.language.wild)
        return self._setting.draft(np.array(list(map(len, rules))), attributes, codes, np.full(len(rules), label))


@kernel
def _grow(
    firsts: Array,
    owners: Array,
    blocks: Array,
    by_row: Array,
    weights: Array,
    counts: Array,
    scratch: Array,
    live: Array,
    barred: Array,
    fails: Array,
    rule: Array,
) -> int:
    """Add conditions until no barred row matches: the one that most live rows meet, then the rarest, then the first.

    `counts` holds the live rows' weight in each slot. `scratch` is all zeros, before and after.
    """
    u = np.uint64
    width = by_row.shape[1]
    used = np.zeros(width, np.bool_)
    for j in range(len(fails)):
        fails[j] = 0
    size, count, matching = 0, len(live), len(fails)
    while matching:
        tally = scratch if size else counts
        for i in range(count if size else 0):
            for a in range(width):
                scratch[u(by_row[u(live[i]), a])] += weights[u(live[i])]
        best, most, least = -1, 0, 0
        for a in range(width):
            gap, slots = firsts[a], firsts[a + 1] - firsts[a]
            for k in range(min(slots, count)):  # Whichever is fewer: the slots, or the rows that name them.
                slot = gap + k if slots <= count else by_row[u(live[k]), a]
                if tally[slot] and slot != gap and not used[a]:
                    met, block = tally[slot] + tally[gap], blocks[slot] + blocks[gap]
                    if met > most or (met == most and (block < least or (block == least and slot < best))):
                        best, most, least = slot, met, block
            for k in range(min(slots, count) if size else 0):
                scratch[gap + k if slots <= count else by_row[u(live[k]), a]] = 0
        a, kept = owners[best], 0
        used[a], rule[size] = True, best
        size += 1
        for i in range(count):
            live[u(kept)] = live[i]
            slot = by_row[u(live[i]), a]
            kept += (slot == best) | (slot == firsts[a])
        count = kept
        matching = _shift(barred[a], best, firsts[a], fails, 1)
    return size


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
def _prune(firsts: Array, owners: Array, barred: Array, fails: Array, rule: Array) -> int:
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
def _failures(firsts: Array, owners: Array, cells: Array, rule: Array, fails: Array) -> None:
    for j in range(len(fails)):
        fails[j] = 0
    for slot in rule:
        _shift(cells[owners[slot]], slot, firsts[owners[slot]], fails, 1)


@kernel
def _retire(by_row: Array, weights: Array, fails: Array, covers: Array, counts: Array, left: Array) -> int:
    """Count a new rule's rows as covered, and take them out of `left` and `counts`."""
    for j in range(len(fails)):
        covers[j] += fails[j] == 0
    kept = 0
    for row in left:
        if fails[row]:
            left[kept] = row
            kept += 1
        else:
            for a in range(by_row.shape[1]):
                counts[by_row[row, a]] -= weights[row]
    return kept


@kernel
def _needed(fails: Array, covers: Array) -> bool:
    """Whether a rule alone covers some row. If not, it no longer counts in `covers`."""
    alone = 0
    for j in range(len(fails)):
        alone += (fails[j] == 0) & (covers[j] == 1)
    for j in range(0 if alone else len(fails)):
        covers[j] -= fails[j] == 0
    return alone > 0
