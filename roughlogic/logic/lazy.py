"""Enumeration over a source that gives its clauses on demand ("dualize and advance").

A minimal hitting set of some of the clauses that satisfies the whole function is a minimal hitting set
of all of them. When every one does, the known clauses are the whole absorbed CNF. See Gunopulos et al.,
"Discovering all most specific sentences", 2003, and Birnick et al., "Hitting set enumeration with
partial information for unique column combination discovery", 2020.
"""

from collections.abc import Iterator

import numpy as np

from roughlogic.logic.absorption import Absorber, hitting
from roughlogic.logic.clauses import Clauses, Source
from roughlogic.logic.engine import Engine
from roughlogic.logic.sets import canonical, family, masks_of
from roughlogic.runtime.budget import report, spend
from roughlogic.runtime.jit import Array

_BUCKET_BITS = 20


class Seen:
    """A set of sets, behind a hash filter that lets most strangers pass without a look-up."""

    def __init__(self) -> None:
        self._masks: set[int] = set()
        self._buckets = np.zeros(2**_BUCKET_BITS, bool)

    def __len__(self) -> int:
        return len(self._masks)

    def add(self, sets: Array) -> None:
        self._masks.update(masks_of(sets))
        self._buckets[self._hash(sets)] = True

    def new(self, sets: Array) -> Array:
        if not self._masks:
            return sets
        seen = self._buckets[self._hash(sets)]
        seen[seen] = [mask in self._masks for mask in masks_of(sets[seen])]
        return sets[~seen]

    @staticmethod
    def _hash(sets: Array) -> Array:
        mixed = np.bitwise_xor.reduce(sets, axis=1) * np.uint64(0x9E3779B97F4A7C15)
        return (mixed >> np.uint64(64 - _BUCKET_BITS)).view(np.int64)


class Sample:
    """The clauses of a source that are known so far. It keeps them when a budget stops its work."""

    def __init__(self, source: Source, clauses: Array | None = None) -> None:
        self.source = source
        self._known = Absorber(family([], source.width) if clauses is None else clauses)

    def clauses(self) -> Clauses:
        return Clauses(canonical(self._known.clauses()), self.source.width)

    def test(self, candidates: Array) -> tuple[Array, Array]:
        accepted, missed = self.source.test(candidates)
        if len(missed):
            self._known.add(missed.copy())
        return accepted, missed

    @property
    def width(self) -> int:
        return self.source.width

    def transversals(self, engine: Engine, exclude: int, bound: int, seen: Seen) -> Iterator[Array]:
        """Yield the source's minimal hitting sets that are not in `seen`, and add them to it."""
        step, settled = 1, False
        while not settled:
            clauses = self.clauses().without(exclude)
            learnt, patience = family([], self.width), 2
            for batch in engine.transversals(clauses, 0, bound):
                batch = seen.new(hitting(learnt, batch))
                while len(batch):
                    tested, batch = batch[:step], batch[step:]
                    accepted, missed = self.test(tested)
                    seen.add(accepted)
                    yield accepted
                    step = min(4 * step, 4096) if len(accepted) == len(tested) else max(1, step // 2)
                    if len(missed):
                        learnt = np.concatenate([learnt, missed])
                        batch = hitting(missed, batch)
                    spend(50_000)
                    report(f"Checking candidates: {len(seen):,} found")
                # Go on with stale clauses for as long as it would take to get back here with fresh ones.
                patience += -1 if len(learnt) else 1
                if patience == 0:
                    break
            settled = not len(learnt)
