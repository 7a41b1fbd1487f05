"""Value reduction: a minimal certain rule is a local reduct of an object in the positive region."""

from collections.abc import Iterator
from math import comb

import numpy as np

from roughlogic.discernment.matrix import Matrix
from roughlogic.induction.body import Body
from roughlogic.induction.setting import Setting
from roughlogic.logic.absorption import absorb, hitting
from roughlogic.logic.clauses import Clauses
from roughlogic.logic.minimum import Minimum
from roughlogic.logic.search import Search
from roughlogic.logic.sets import canonical, family, members, unpack, words_for
from roughlogic.measures.pairs import Pairs
from roughlogic.relations.intervals import Intervals
from roughlogic.runtime.budget import report, spend
from roughlogic.runtime.errors import LimitError
from roughlogic.runtime.jit import Array

MAX_RULES = 10_000_000
_FEW_SETS = 2**20  # Where no more sets than this are small enough, listing them beats minimising.


class Local:
    """The local reducts of the objects `wanted`, which are in the positive region. Results pile up in `found`."""

    def __init__(self, setting: Setting, wanted: Array) -> None:
        self._setting, self._width = setting, len(setting.codes)
        self._wanted = np.unique(setting.cells[wanted])
        self._search = Search()
        self._found: list[tuple[int, Array]] = []

    def _by_class(self, doing: str) -> Iterator[tuple[Array, int, "_Entries"]]:
        """Each class's wanted objects, a position among them, and the entries against the other classes."""
        setting, done = self._setting, 0
        for group in Pairs.differing(setting.classes[self._wanted]).groups if len(self._wanted) else ():
            ours = self._wanted[group]
            others = setting.leaders[setting.classes[setting.leaders] != setting.classes[ours[0]]]
            apart = _Entries(setting.compared, others)
            for k in range(len(ours)):
                report(doing, done / len(self._wanted))
                done += 1
                yield ours, k, apart

    def minimal(self, max_size: int | None, limit: int | None) -> bool:
        """Find every minimal rule, each once. Return whether there are more than `limit`."""
        count, bound = 0, self._width if max_size is None else max_size
        for ours, k, apart in self._by_class("Listing each object's minimal rules"):
            if k == 0:
                unlike = _Entries(self._setting.codes + 1, ours)
            earlier = None
            for found in self._search.transversals(apart.clauses(ours[k]), 0, bound):
                if len(found):
                    # An earlier object with the same cells on these attributes has given the rule already.
                    earlier = absorb(unlike.of(ours[k], k)) if earlier is None else earlier
                    new = hitting(earlier, found)
                    self._found.append((ours[k], new if limit is None else new[: limit - count]))
                    count += len(new)
                if limit is not None and count > limit:
                    return True
                if count > MAX_RULES:
                    raise LimitError(
                        f"There are more than {MAX_RULES:,} minimal rules. Use fewer attributes, or the method "
                        "shortest or lem2; or list only some, with max_size, limit or objects."
                    )
        return False

    def shortest(self) -> None:
        """Find a shortest rule for each object. One that is known already serves, once nothing shorter exists."""
        for ours, k, apart in self._by_class("Finding each object's shortest rule"):
            if k == 0:
                cells, known = self._setting.codes.take(ours, axis=1), np.full(len(ours), self._width + 1)
            if known[k] > 1 and (best := self._below(apart.clauses(ours[k]), known.item(k))) is not None:
                self._found.append((ours[k], family([best], self._width)))
                chosen = cells[members(best)]
                same = (chosen == chosen[:, k : k + 1]).all(axis=0)
                known[same] = np.minimum(known[same], best.bit_count())

    def _below(self, clauses: Clauses, size: int) -> int | None:
        """A smallest hitting set, if it has fewer than `size` variables."""
        free, core = clauses.variables.bit_count(), clauses.core.bit_count()
        if size <= core:
            return None
        if comb(free - core, min(size - 1 - core, (free - core) // 2)) <= _FEW_SETS:
            found = np.concatenate([clauses.sets[:0], *self._search.transversals(clauses, 0, size - 1)])
            return int.from_bytes(canonical(found)[0].tobytes(), "little") if len(found) else None
        minimum = Minimum(clauses, clauses, [1] * self._width, [])
        if minimum.lower < size:
            minimum.solve("auto", self._search)
        return minimum.best if minimum.best.bit_count() < size else None

    def draft(self) -> Body:
        """The rules found so far."""
        setting, none = self._setting, np.zeros(0, np.int32)
        sets = np.concatenate([np.zeros((0, words_for(self._width)), np.uint64), *(s for _, s in self._found)])
        rows = np.repeat(np.array([x for x, _ in self._found], np.int64), [len(s) for _, s in self._found])
        step, attributes, codes = max(1, 2**22 // max(self._width, 1)), [none], [none]
        for start in range(0, len(sets), step):
            rule, attribute = np.nonzero(unpack(sets[start : start + step], self._width))
            attributes.append(attribute.astype(np.int32))
            codes.append(setting.codes[attribute, rows[start + rule]])
        sizes = np.bitwise_count(sets).sum(axis=1)
        return setting.draft(sizes, np.concatenate(attributes), np.concatenate(codes), setting.classes[rows])


class _Entries:
    """The discernibility matrix's entries between any object and some fixed ones."""

    def __init__(self, codes: Array, others: Array) -> None:
        self._matrix, self._others = Matrix(Intervals.equal(codes), Pairs.every(codes.shape[1])), others
        self._width = len(codes)

    def of(self, x: int, count: int | None = None) -> Array:
        spend(len(self._others) * self._width)
        return self._matrix.entries(np.array([x]), self._others[:count])

    def clauses(self, x: int) -> Clauses:
        return Clauses.absorbing(self.of(x), self._width)
