"""Clause sources that check a set of attributes against the table, with no pass over all pairs."""

from functools import cached_property

import numpy as np

from roughlogic.discernment.matrix import Matrix
from roughlogic.logic.absorption import Absorber, absorb, hitting
from roughlogic.logic.sets import family, intersection, mask_of, masks_of, meets, positions, words_for
from roughlogic.measures.neighbors import Neighbors
from roughlogic.measures.packed import PackedRows
from roughlogic.measures.pairs import Pairs
from roughlogic.relations.intervals import Intervals
from roughlogic.runtime.intrinsics import ONE
from roughlogic.runtime.jit import Array, kernel

_WITNESSES = 2048  # Pairs that one failure turns into clauses. More of them give shorter clauses.
_WITNESS_ROWS = 8


class Labelled:
    """Accepts a set of attributes on which no two granules with different labels agree."""

    def __init__(self, packed: PackedRows, granules: Array, labels: Array) -> None:
        self.width = len(packed.word)
        self._packed, self._granules, self._labels = packed, granules, labels
        self.core = 0  # Set by whoever finds it.
        self._open: Array | None = None

    def essential(self, chosen: int) -> int:
        """The attributes that cannot go from a sufficient set."""
        return mask_of(a for a, _ in self._packed.without_each(self._granules, self._labels, positions(chosen)))

    def holds(self, chosen: int) -> bool:
        return not len(self._clashes(self._rows(chosen), chosen)[0])

    def test(self, candidates: Array) -> tuple[Array, Array]:
        accepted, missed = np.zeros(len(candidates), bool), [candidates[:0]]
        # Neighbours in the search's order share attributes, and what those resolve is resolved for all.
        work = [(0, len(candidates), -1, self._rows(intersection(candidates)))] if len(candidates) else []
        while work:
            start, end, done, rows = work.pop()
            common = intersection(candidates[start:end])
            if end - start == 1 or (common != done and common):
                rows, firsts = self._clashes(rows, common)
            if not len(rows):
                accepted[start:end] = True
            elif end - start == 1:
                missed.append(self._clauses(rows, firsts))
            else:
                middle = (start + end) // 2
                work += [(middle, end, common, rows), (start, middle, common, rows)]
        return candidates[accepted], absorb(np.concatenate(missed))

    def _rows(self, chosen: int) -> Array:
        """The granules to check for a set. Those that the core resolves are set aside, once."""
        if not self.core or self.core & ~chosen:
            return self._granules
        if self._open is None:
            self._open = self._clashes(self._granules, self.core)[0]
        return self._open

    def _clashes(self, rows: Array, chosen: int) -> tuple[Array, Array]:
        return self._packed.mixed(rows, self._labels, positions(chosen))

    def _clauses(self, rows: Array, firsts: Array) -> Array:
        apart = np.flatnonzero(self._labels[rows] != self._labels[firsts])
        apart = apart[:: 1 + len(apart) // _WITNESSES]
        clauses = np.zeros((len(apart), words_for(self.width)), np.uint64)
        _differences(self._packed.rows, rows[apart], firsts[apart], self._packed.word, self._packed.field, clauses)
        return clauses


@kernel
def _differences(rows: Array, xs: Array, ys: Array, word: Array, field: Array, out: Array) -> None:
    for k in range(len(xs)):
        for a in range(len(word)):
            differ = (rows[xs[k], word[a]] ^ rows[ys[k], word[a]]) & field[a] != 0
            out[k, a >> 6] |= (ONE << np.uint64(a & 63)) * np.uint64(differ)


class Counted:
    """Accepts a set of attributes that relates no more of the pairs than all attributes do."""

    def __init__(self, space: Neighbors, pairs: Pairs) -> None:
        self.width = len(space.everything)
        self._space, self._pairs = space, pairs

    @cached_property
    def _least(self) -> Array:
        return np.asarray(self._space.related(self._pairs, self._space.everything)[0])

    def holds(self, chosen: int) -> bool:
        return not self._failing(chosen).any()

    def essential(self, chosen: int) -> int:
        """The attributes that cannot go from a sufficient set."""
        base, needed = positions(chosen), []
        for toggles in self._space.batches(base, base):
            counts = self._space.related(self._pairs, base, toggles)
            self._least = counts[0].copy()
            needed += toggles[(counts[1:] > counts[0]).any(axis=1)].tolist()
        return mask_of(needed)

    def test(self, candidates: Array) -> tuple[Array, Array]:
        accepted, missed = [], Absorber(candidates[:0])
        for chosen in masks_of(candidates):
            if not len(hitting(missed.clauses(), family([chosen], self.width))):
                continue
            failing = np.flatnonzero(self._failing(chosen))
            if not len(failing):
                accepted.append(chosen)
                continue
            flags = np.zeros(len(self._least), bool)
            flags[failing[:: 1 + len(failing) // _WITNESS_ROWS]] = True
            assert isinstance(self._space.comparer, Intervals)
            matrix = Matrix(self._space.comparer, self._pairs.starting(flags))
            for clauses in map(matrix.clauses, matrix.portions()):
                missed.add(clauses[~meets(clauses, chosen)])
        return family(accepted, self.width), missed.clauses()

    def _failing(self, chosen: int) -> Array:
        return np.asarray(self._space.related(self._pairs, positions(chosen))[0] > self._least)
