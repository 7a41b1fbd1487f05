"""What a reduct may be asked to preserve, each as a set of pairs that must stay apart."""

from functools import cache
from math import gcd

import numpy as np

from roughlogic.measures.cones import Cones
from roughlogic.measures.pairs import Pairs
from roughlogic.measures.partitions import Partitions
from roughlogic.measures.space import Space
from roughlogic.runtime.errors import InputError, UnsupportedError, one_of
from roughlogic.runtime.jit import Array

PRESERVED = {
    "positive-region": "the positive region",
    "generalized-decision": "each object's set of possible decisions",
    "distribution": "each object's distribution of decisions",
    "pairwise": "every discerned pair with different decisions",
    "relation": "the relation itself",
    "modified-granularity": "the modified knowledge granularity",
}
PRESERVED_UNDER_DOMINANCE = PRESERVED | {
    "positive-region": "the quality of classification",
    "generalized-decision": "every lower approximation",
    "pairwise": "every pair in which the worse object does not dominate the better",
}


def checked(space: Space, preserve: str | None) -> str:
    """The definition's name, with the default filled in. Refuses one that the space does not define."""
    if preserve is None:
        return "positive-region" if space.table.decisions else "relation"
    one_of("definition (preserve)", preserve, PRESERVED)
    if preserve != "relation" and not space.table.decisions:
        raise InputError(f"{preserve!r} needs a decision, and the table has none. Name one, or preserve 'relation'.")
    if preserve == "distribution" and not isinstance(space, Partitions):
        raise UnsupportedError(
            "Distribution reducts, and entropy's guarantee, are defined under equivalence only: elsewhere "
            "the shares are not monotone. Preserve 'generalized-decision' or 'pairwise'."
        )
    if preserve == "modified-granularity" and not isinstance(space, Cones):
        raise UnsupportedError("Modified granularity is defined under dominance only. Use that relation.")
    return preserve


def monotone(space: Space, preserve: str) -> bool:
    return not isinstance(space, Cones) or space.alpha == 1 or preserve in ("pairwise", "relation")


def pairs_of(space: Space, preserve: str, once: bool = False) -> Pairs:
    """The ordered pairs (x, y) in which y must stay outside R(x), if it is outside R_C(x).

    With `once`, (y, x) may be left out where (x, y) is there and has the same clause.
    """
    classes, count = space.classes, len(space.table)
    if isinstance(space, Cones):
        return _dominance_pairs(space, preserve)
    if preserve == "relation":
        return Pairs.descending(np.arange(count)) if once else Pairs.every(count)
    if preserve == "pairwise":
        return Pairs.descending(classes) if once else Pairs.differing(classes)
    if preserve == "positive-region":
        inside = space.full_positive
        if once:
            return Pairs(
                2 * classes + inside,
                lambda y: inside & (classes > classes[y] if inside[y] else classes != classes[y]),
            )
        return Pairs.differing(classes).starting(inside)
    if isinstance(space, Partitions) and preserve == "distribution":
        return Pairs.differing(labels_of(space, preserve))
    lacking = cache(lambda label: space.within(space.everything, classes == label) == 0)
    return Pairs(classes, lambda y: lacking(classes.item(y)))


def _dominance_pairs(space: Cones, preserve: str) -> Pairs:
    classes = space.classes
    if preserve == "modified-granularity":
        preserve = "pairwise" if space.full_positive.all() else "relation"
    if preserve == "relation":
        return Pairs.every(len(classes))
    if preserve == "pairwise":
        return space.conflicts
    if preserve == "positive-region":
        inside = space.full_positive
        return Pairs(2 * classes + inside, lambda y: (classes > classes[y]) & (inside | inside[y]))
    worst = (space.by_class(space.everything, 1)[:, 0] > 0).argmax(axis=0)
    best = len(space.labels) - 1 - (space.by_class(space.everything, -1)[::-1, 0] > 0).argmax(axis=0)
    return Pairs(classes * len(space.labels) + best, lambda y: (classes[y] < worst) | (classes > best[y]))


def labels_of(space: Partitions, preserve: str) -> Array:
    """Under equivalence each definition labels the granules: a set suffices if it keeps labels apart."""
    if preserve == "relation":
        return space.granules
    pure, count = space.full_positive, len(space.table.classes.labels)
    if pure.all():
        return space.classes
    if preserve in ("positive-region", "pairwise"):
        return np.where(pure, space.classes, count + space.granules * (preserve == "pairwise"))
    cells, labels = space.cells, space.classes.copy()
    mixed = ~pure[cells.granules]
    granules, starts = np.unique(cells.granules[mixed], return_index=True)
    classes, weights = cells.classes[mixed].tolist(), cells.weights[mixed].tolist()
    profiles: dict[tuple[int, ...], int] = {}
    for granule, start, end in zip(granules.tolist(), starts.tolist(), [*starts[1:].tolist(), len(classes)]):
        profile = classes[start:end]
        if preserve == "distribution":
            common = gcd(*weights[start:end])
            profile += [weight // common for weight in weights[start:end]]
        labels[granule] = count + profiles.setdefault(tuple(profile), len(profiles))
    return np.asarray(labels[space.granules])
