"""Reducts of a condition that is not monotone: the sets that preserve, and have no subset that does.

The small sets are tried level by level. Once that would cost more than a share of judging every subset at once,
the rest come from sums over supersets (the zeta transform), which give an object's cone for all subsets together.
"""

from collections.abc import Iterator

import numpy as np

from roughlogic.discernment.matrix import Matrix
from roughlogic.discernment.problem import TableProblem
from roughlogic.logic.sets import canonical, family, positions, sizes
from roughlogic.measures.cones import Cones
from roughlogic.runtime.budget import report, spend
from roughlogic.runtime.errors import LimitError
from roughlogic.runtime.jit import Array, kernel

MAX_ATTRIBUTES = 24
_TRIAL_SHARE = 0.15
_SLICE = 2**20  # Subsets in one call of a kernel.
_RUN_BITS = 6
_RUN = 1 << _RUN_BITS  # Shorter runs of additions gain nothing from vector instructions.


def levelwise(problem: TableProblem) -> Iterator[tuple[int, Array]]:
    """Yield (size, sets) by ascending size: the sets that preserve, and have no subset that does.

    Every size gets at least one batch, if only an empty one, as its turn begins.
    """
    width, space = len(problem.names), problem.space
    assert isinstance(space, Cones)
    if width > MAX_ATTRIBUTES:
        raise LimitError(
            f"For α < 1 exact reducts need a search of the subsets, for up to {MAX_ATTRIBUTES} attributes; this "
            f"table has {width}. Ignore some, preserve 'pairwise', use α = 1, or use the greedy heuristic."
        )
    rows, classes = len(space.table), len(space.labels)
    trial = 50_000 * classes + rows * (rows // 128 + 10 * classes) * width  # The work of one call of `keeps`.
    allowance = _TRIAL_SHARE * rows * (classes * ((1 << width) // 2 + 2 * rows + 10_000) + rows * width // 4)
    yield 0, family([], width)
    found = [0] if problem.keeps(positions(0))[0] else []
    yield 0, family(found, width)
    failing, rest = [] if found else [0], None
    for size in range(1, width + 1):
        yield size, family([], width)
        allowance -= trial * len(failing)
        if failing and allowance < 0:
            failing, rest = [], _minimal(_preserving(problem, space))
        if rest is not None:
            yield size, rest[sizes(rest) == size]
        bases, failing, smaller = failing, [], np.array(found, np.int64)
        for done, base in enumerate(bases):
            spend(50_000 * classes)
            report(f"Trying the sets of {size} attributes", done / len(bases))
            toggles = np.arange(base.bit_length(), width)
            toggles = toggles[(smaller & ~(base | 1 << toggles)[:, None]).all(axis=1)]
            for some in space.batches(toggles) if len(toggles) else ():
                sets, keeps = base | 1 << some, np.array(problem.keeps(positions(base), some)[1:])
                failing += sets[~keeps].tolist()
                found += sets[keeps].tolist()
                if keeps.any():
                    yield size, family(sets[keeps].tolist(), width)


def _preserving(problem: TableProblem, space: Cones) -> Array:
    """For every subset, whether it preserves what all attributes give."""
    count, cuts, weights = 1 << len(problem.names), len(space.labels) - 1, space.weights
    modified, lowers = problem.preserve == "modified-granularity", problem.preserve == "generalized-decision"
    # No cone is larger than the table, so a fraction with a small denominator can stand for α. An object is in a
    # lower approximation when the votes of its cone, for and against, add up to `least`.
    alpha = space.alpha.limit_denominator(space.total)
    least, largest = int(alpha < space.alpha), max(alpha.denominator, cuts) * space.total
    kind = np.int16 if largest < 2**15 else np.int32 if largest < 2**31 else np.int64
    sums, rough, faults = np.empty(max(count, _RUN), kind), np.zeros(count, kind), np.zeros(count, bool)
    dominating = np.zeros(len(sums) * modified, np.int64)
    for x, cones in enumerate(_agreements(space)):
        report("Judging all larger sets at once", x / len(weights))
        for cut in range(cuts):
            above = space.classes.item(x) > cut
            sums.fill(0)
            votes = weights * (((space.classes > cut) == above) * alpha.denominator - alpha.numerator)
            _deal(cones[above], votes, sums)
            _sum_supersets(sums)
            weight = weights.item(x) if modified or cut == cuts - 1 else 0
            _charge(sums, least, lowers and sums.item(count - 1) < least, faults, weight, rough)
            spend(count // 2 + 2 * len(weights))
        if modified:
            _deal(cones[True], weights * weights[x], dominating)
    if not modified:
        return np.asarray(rough == rough[-1])
    _sum_supersets(dominating)
    goal, dominating = rough.item(-1) * dominating.item(count - 1), dominating[:count]
    equal = rough.astype(np.uint64) * dominating.view(np.uint64) == np.uint64(goal % 2**64)
    if cuts * space.total**3 >= 2**64:  # The products may have wrapped around.
        for start in range(0, count, _SLICE):
            some = start + np.flatnonzero(equal[start : start + _SLICE])
            equal[some] = rough[some].astype(object) * dominating[some].astype(object) == goal
            spend(100 * len(some))
    return np.asarray(equal)


def _agreements(space: Cones) -> Iterator[tuple[Array, Array]]:
    """For each x: the attributes on which each y is in x's dominated set, and those for its dominating set."""
    everyone, everything = np.arange(len(space.table)), (1 << len(space.everything)) - 1
    matrices = [Matrix(form, space.conflicts) for form in (space.mirror, space.relation.comparer(space.table))]
    for xs in np.array_split(everyone, min(len(everyone), 1 + len(everyone) ** 2 // 2**18)):
        down, up = (everything - matrix.entries(xs, everyone).view(np.int64) for matrix in matrices)
        yield from zip(down.reshape(len(xs), -1), up.reshape(len(xs), -1))


def _minimal(preserving: Array) -> Array:
    covered = preserving.copy()
    for start in range(0, len(covered), _SLICE):
        _cover(preserving, covered, start, min(start + _SLICE, len(covered)))
        spend(5 * min(_SLICE, len(covered)))
    return canonical(np.flatnonzero(preserving).astype(np.uint64)[:, None])


@kernel
def _deal(sets: Array, values: Array, sums: Array) -> None:
    for k in range(len(sets)):
        sums[np.uint64(sets[k])] += values[k]


@kernel
def _sum_supersets(sums: Array) -> None:
    """Add to each set's entry those of its supersets. At first nearly every run is all zeros, and is skipped."""
    u, runs = np.uint64, len(sums) // _RUN
    filled = np.zeros(runs, np.bool_)
    for run in range(runs):
        first, seen = u(run * _RUN), False
        for k in range(_RUN):
            seen |= sums[first + u(k)] != 0
        filled[run] = seen
        for bit in range(_RUN_BITS * seen):
            for pair in range(_RUN // 2):
                lower = first + u(pair + (pair >> bit << bit))
                sums[lower] += sums[lower + u(1 << bit)]
    half = 1
    while half < runs:
        for start in range(0, runs, 2 * half):
            for run in range(start, start + half):
                if filled[run + half]:
                    filled[run] = True
                    lower, upper = u(run * _RUN), u((run + half) * _RUN)
                    for k in range(_RUN):
                        sums[lower + u(k)] += sums[upper + u(k)]
        half *= 2


@kernel
def _charge(sums: Array, least: int, expected: bool, faults: Array, weight: int, rough: Array) -> None:
    """Flag the sets that put the object in the boundary, or out of it if `expected`. A weight settles the flags."""
    for k in range(len(faults)):
        faults[k] |= (sums[k] < least) != expected
    for k in range(len(faults) if weight else 0):
        rough[k] += weight if faults[k] else 0
        faults[k] = False


@kernel
def _cover(preserving: Array, covered: Array, start: int, end: int) -> None:
    """Strike out the sets that have a preserving subset. `covered` keeps them."""
    for chosen in range(start, end):
        rest = chosen
        while rest and not covered[chosen ^ (rest & -rest)]:
            rest &= rest - 1
        if rest:
            preserving[chosen], covered[chosen] = False, True
