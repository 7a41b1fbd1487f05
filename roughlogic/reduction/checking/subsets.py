"""For α < 1, which is not monotone: every subset of a set, judged at once.

y is in x's cone on S when S lies inside the attributes on which y is related to x. So one sum over
supersets (Yates's transform) gives an object's ratio on all subsets, in time k · 2ᵏ and memory 2ᵏ.
"""

from collections.abc import Iterator

import numpy as np

from roughlogic.logic.sets import mask_of, members
from roughlogic.reduction.checking.counts import Compared
from roughlogic.reduction.checking.ordered import HALF, LOW, OrderedJudge
from roughlogic.runtime.budget import report, spend
from roughlogic.runtime.errors import LimitError
from roughlogic.runtime.jit import Array, kernel

MAX_ATTRIBUTES = 24


def minimal_subsets(judge: OrderedJudge, chosen: int) -> list[int]:
    """The subsets of `chosen` that hold and have no subset that does, smallest first."""
    attributes = members(chosen)
    if len(attributes) > MAX_ATTRIBUTES:
        raise LimitError(
            f"For α < 1, minimality means trying every subset, which is done for up to {MAX_ATTRIBUTES} "
            f"attributes; here are {len(attributes)}. Ignore some, use α = 1, or preserve 'pairwise'."
        )
    holds = _holding(judge, attributes)
    above = np.zeros_like(holds)  # Has a proper subset that holds.
    for k in range(len(attributes)):
        halves, own = above.reshape(-1, 2, 1 << k), holds.reshape(-1, 2, 1 << k)
        halves[:, 1] |= halves[:, 0] | own[:, 0]
    found = sorted(map(members, np.flatnonzero(holds & ~above).tolist()), key=lambda ks: (len(ks), ks))
    return [mask_of(attributes[k] for k in ks) for ks in found]


def _holding(judge: OrderedJudge, attributes: list[int]) -> Array:
    weights, size = judge.table.weights, 1 << len(attributes)
    holds, sums = np.ones(size, bool), np.empty(size, np.int64)
    rough, related = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for x in range(len(weights)):
        report("Trying every subset", x / len(weights))
        cones = [_agreements(side, attributes, x) for side in (judge.counts, judge.mirror)]
        doubts = _doubts(judge, x, cones, sums)
        if judge.preserve == "generalized-decision":
            for doubtful, rank, upward in doubts:
                holds &= doubtful == (rank < (judge.full[x] >> HALF if upward else judge.full[x] & LOW))
        elif judge.preserve == "positive-region":
            outside = np.zeros(size, bool)
            for doubtful, _, _ in doubts:
                outside |= doubtful
            _add_where(rough, outside, weights[x])
        else:
            np.add.at(related, cones[0], weights * weights[x])
            for doubtful, _, _ in doubts:
                _add_where(rough, doubtful, weights[x])
    if judge.preserve == "positive-region":
        return np.asarray(rough == weights @ judge.full)
    if judge.preserve == "modified-granularity":
        _sum_supersets(related)
        wanted = int(weights @ (judge.full >> HALF)) * int(weights @ (judge.full & LOW))
        # The product may not fit 64 bits: floats find the candidates, and integers decide.
        holds = np.isclose(rough.astype(float) * related, float(wanted), rtol=1e-9, atol=0)
        holds[holds] = rough[holds].astype(object) * related[holds].astype(object) == wanted
    return holds


def _agreements(cones: Compared, attributes: list[int], x: int) -> Array:
    """For each y, the places in `attributes` on which it is related to x."""
    related = cones.comparer.related(np.array(attributes, np.int64)[:, None], x, np.arange(len(cones.table)))
    return np.asarray((1 << np.arange(len(attributes))) @ related)


def _doubts(judge: OrderedJudge, x: int, cones: list[Array], sums: Array) -> Iterator[tuple[Array, int, bool]]:
    """For each union that holds x, narrowest first: the subsets on which x is outside its lower approximation."""
    classes, own = judge.classes, int(judge.classes[x])
    for upward, cuts in ((True, range(own, 0, -1)), (False, range(own + 1, judge.cuts + 1))):
        for rank, cut in enumerate(cuts[:1] if judge.preserve == "positive-region" else cuts):
            votes = ((classes >= cut) == upward) * judge.ratio.denominator - judge.ratio.numerator
            sums[:] = 0
            np.add.at(sums, cones[not upward], votes * judge.table.weights)
            _sum_supersets(sums)
            spend(10 * len(sums))
            yield sums < judge.margin, rank, upward


@kernel
def _sum_supersets(sums: Array) -> None:
    step = 1
    while step < len(sums):
        for start in range(0, len(sums), 2 * step):
            for k in range(np.uint64(start), np.uint64(start + step)):
                sums[k] += sums[k + np.uint64(step)]
        step *= 2


@kernel
def _add_where(sums: Array, flags: Array, weight: int) -> None:
    for k in range(len(sums)):
        sums[k] += weight * flags[k]
