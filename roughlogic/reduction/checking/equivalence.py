"""The definitions under equivalence, read only on the groups in which a set can make a difference."""

from collections.abc import Iterator
from fractions import Fraction

from roughlogic.logic.sets import mask_of, members
from roughlogic.reduction.checking.groups import Grouped
from roughlogic.reduction.checking.judge import TableJudge
from roughlogic.runtime.jit import Array

_RUNS = 3


class GroupedJudge(TableJudge):
    counts: Grouped

    def definitions(self) -> list[str]:
        return ["positive-region", "generalized-decision", "distribution", "pairwise", "relation"]

    def dependency(self) -> Fraction | None:
        weights = self.table.weights
        return Fraction(int(weights @ ~self.counts.outside), int(weights.sum())) if self.table.decisions else None

    def holds(self, chosen: int) -> bool:
        if not len(rows := self._unsettled(chosen)):
            return True
        if self.slack:
            return super().holds(chosen)
        # An object of POS_C that meets another decision is a loss under every definition.
        if self.preserve in ("pairwise", "relation") or not self.counts.outside[rows].all():
            return False
        return self._among(rows).holds(chosen)

    def focus(self, chosen: int) -> None:
        self._unsettled(chosen, anchor=True)

    def spare(self, chosen: int, among: int) -> Iterator[int]:
        # Without a whole run few groups are unsettled, and each of its attributes is tried on those alone.
        each = members(among)
        step = -(-len(each) // _RUNS)
        for start in range(0, len(each), step or 1):
            run = mask_of(each[start : start + step])
            if not len(self._unsettled(chosen & ~run, anchor=step > 1)):
                yield from members(run)
            elif step > 1:
                yield from self.spare(chosen, run)
            elif self.holds(chosen & ~run):
                yield each[start]

    def breach(self, chosen: int) -> tuple[int, Array]:
        rows = self._unsettled(chosen)
        x, ys = self._among(rows).breach(chosen)
        return int(rows[x]), rows[ys]

    def _unsettled(self, chosen: int, anchor: bool = False) -> Array:
        return self.counts.unsettled(chosen, self.preserve != "relation", anchor)

    def _among(self, rows: Array) -> TableJudge:
        return TableJudge(self.counts.part(rows), self.preserve)
