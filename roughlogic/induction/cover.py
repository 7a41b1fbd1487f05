"""A smallest set of minimal rules that covers the positive region, as a minimum hitting set."""

import numpy as np

from roughlogic.induction.body import Body, joined
from roughlogic.induction.lem2 import lem2
from roughlogic.induction.matching import Matcher
from roughlogic.induction.setting import Setting
from roughlogic.induction.values import Local
from roughlogic.logic.absorption import absorb
from roughlogic.logic.clauses import Clauses
from roughlogic.logic.minimum import Minimum
from roughlogic.logic.search import Search
from roughlogic.logic.sets import members, pack, unpack
from roughlogic.runtime.budget import report
from roughlogic.runtime.errors import LimitError
from roughlogic.runtime.intrinsics import BLOCK, LANES
from roughlogic.runtime.jit import Array


class Cover:
    """Each class is a problem of its own. LEM2 gives the first cover, so there is one whenever `solve` is stopped."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._first = [body for body in lem2(setting, local=True) if len(body)]
        self._exact: dict[int, tuple[Body, Minimum]] = {}

    def solve(self) -> bool:
        """Return False if a class has too many minimal rules to choose from, and so keeps its first cover."""
        setting, whole = self._setting, True
        inside = setting.leaders[setting.positive[setting.leaders]]
        for k, first in enumerate(self._first):
            if len(first) > 1:
                rows = inside[setting.classes[inside] == first.decisions[0]]
                local = Local(setting, rows)
                try:
                    local.minimal(None, None)
                except LimitError:
                    whole = False
                    continue
                candidates, covered = _maximal(local.draft(), setting.places, rows)
                starts = range(0, len(covered), 4096)
                columns = np.hstack([pack(unpack(covered[at : at + 4096], len(rows)).T) for at in starts])
                clauses = Clauses.absorbing(columns, len(candidates))
                self._exact[k] = candidates, Minimum(clauses, clauses, [1] * len(candidates), [])
        report("Looking for the fewest rules")
        # The small problems go first, as a time limit may leave no turn for the last.
        for _, minimum in sorted(self._exact.values(), key=lambda pair: len(pair[0])):
            minimum.solve("maxsat", Search())
        return whole

    @property
    def lower_bound(self) -> int:
        return sum(self._exact[k][1].lower if k in self._exact else 1 for k in range(len(self._first)))

    def draft(self) -> Body:
        parts = list(self._first)
        for k, (candidates, minimum) in self._exact.items():
            if minimum.best.bit_count() <= len(parts[k]):
                parts[k] = candidates.take(np.array(members(minimum.best)))
        return joined(self._setting.language, parts)


def _maximal(body: Body, places: Array, rows: Array) -> tuple[Body, Array]:
    """The rules whose rows no other rule's rows hold, the shortest of equals; and those rows as bits."""
    words = -(-len(rows) // BLOCK) * LANES
    order, step = np.argsort(body.sizes, kind="stable"), max(1, 2**21 // words)
    kept, missed = order[:0], np.zeros((0, words), np.uint64)
    for start in range(0, len(order), step):
        report("Comparing the minimal rules", start / len(order))
        some = order[start : start + step]
        covered = np.zeros((len(some), words), np.uint64)
        for k, (_, fired, bits) in enumerate(Matcher(body.take(some), places).blocks(rows)):
            covered[fired, k * LANES : (k + 1) * LANES] = bits
        numbers, pool = np.concatenate([kept, some]), np.concatenate([missed, ~covered])
        first = {row.tobytes(): k for k, row in reversed(list(enumerate(pool)))}
        best = sorted(first[row.tobytes()] for row in absorb(pool[list(first.values())]))
        kept, missed = numbers[best], pool[best]
    return body.take(kept), ~missed
