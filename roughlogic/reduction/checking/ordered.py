"""The definitions under dominance, at any α, from the dominating and the dominated sets."""

from fractions import Fraction
from functools import cached_property

import numpy as np

from roughlogic.logic.sets import members
from roughlogic.reduction.checking.counts import Compared
from roughlogic.reduction.checking.judge import TableJudge
from roughlogic.reduction.checking.witness import Witness
from roughlogic.runtime.jit import Array

HALF = 32  # Two counts of an object share one figure, in its high and its low bits.
LOW = 2**HALF - 1


class OrderedJudge(TableJudge):
    """`counts` gives D⁺ and `mirror` gives D⁻. Cut t lies below class t; the classes ascend from 0."""

    def __init__(
        self, counts: Compared, mirror: Compared, alpha: Fraction, preserve: str, slack: Fraction = Fraction(0)
    ) -> None:
        super().__init__(counts, preserve, slack)
        self.mirror, self.alpha = mirror, alpha
        self.monotone = alpha == 1 or preserve in ("pairwise", "relation")
        self.cuts = int(self.classes.max())
        # No ratio lies between α and this fraction, whose terms are small enough for 64 bits.
        self.ratio = alpha.limit_denominator(int(self.table.weights.sum()))
        self.margin = int(self.ratio < alpha)

    def rival(self, preserve: str) -> TableJudge:
        return OrderedJudge(self.counts, self.mirror, self.alpha, preserve)

    def definitions(self) -> list[str]:
        return [*super().definitions(), "modified-granularity"]

    def figures(self, chosen: list[int], drop: list[int]) -> Array:
        if self.preserve == "relation":
            return self.counts.sizes(chosen, drop)
        if self.preserve == "pairwise":
            by_class = enumerate(self.counts.by_class(chosen, drop))
            return np.asarray(sum(counts * (self.classes > k) for k, counts in by_class))
        up, down = self._doubts(self.counts, chosen, drop), self._doubts(self.mirror, chosen, drop)
        if self.preserve == "positive-region":
            return np.asarray(up + down > 0)
        if self.preserve == "generalized-decision":
            return np.asarray(up << HALF | down)
        return np.asarray(up + down << HALF | self.counts.sizes(chosen, drop))

    def accepts(self, figures: Array) -> bool:
        if self.slack or self.preserve not in ("positive-region", "modified-granularity"):
            return super().accepts(figures)
        return self.measure(figures) == self.measure(self.full)

    def measure(self, figures: Array) -> Fraction:
        """The quality of classification, or the modified granularity."""
        weights, total = self.table.weights, int(self.table.weights.sum())
        if self.preserve == "positive-region":
            return Fraction(int(weights @ ~figures), total)
        rough, related = int(weights @ (figures >> HALF)), int(weights @ (figures & LOW))
        return Fraction(rough * related, max(self.cuts, 1) * total**3)

    def _doubts(self, cones: Compared, chosen: list[int], drop: list[int]) -> Array:
        """Of the upward unions that x is in, or with `mirror` the downward ones: how many lower
        approximations it is not in. They are always the narrowest unions, so the number tells which."""
        sizes = cones.sizes(chosen, drop)
        least = sizes * self.ratio.numerator + self.margin
        below, doubts = np.zeros_like(sizes), np.zeros_like(sizes)
        for cut, counts in zip(range(1, self.cuts + 1), cones.by_class(chosen, drop)):
            below += counts
            if cones is self.counts:
                doubts += (self.classes >= cut) & ((sizes - below) * self.ratio.denominator < least)
            else:
                doubts += (self.classes < cut) & (below * self.ratio.denominator < least)
        return doubts

    @cached_property
    def _plain(self) -> TableJudge:
        """At α = 1 modified granularity is 0 until an object enters a boundary, and then grows with any cone."""
        return self.rival("relation" if (self.full >> HALF).any() else "pairwise")

    def breach(self, chosen: int) -> tuple[int, Array]:
        if self.preserve == "modified-granularity":
            return self._plain.breach(chosen)
        attributes, every, classes = members(chosen), members(self.everything), self.classes
        x = int((self.figures(attributes, [])[0] != self.full).argmax())
        before = self.counts.near(every, x)
        entered = self.counts.near(attributes, x) & ~before
        if self.preserve != "relation":
            entered &= classes < (classes[x] if self.preserve == "pairwise" else classes[before].min())
        if entered.any():
            return x, np.flatnonzero(entered)
        # It is D⁻(x) that has gained a better object, so x has entered that object's D⁺.
        better = classes > classes[self.mirror.near(every, x)].max()
        return int((self.mirror.near(attributes, x) & better).argmax()), np.array([x])

    def witness(self, chosen: int) -> Witness:
        if not self.monotone:
            return self._changed(chosen)
        x, ys = self.breach(chosen)
        first, second = (self.table.objects[row] for row in (x, ys[0]))
        reason = f"Object {second} dominates {first} on these attributes, and not on all attributes."
        reason += " Its class is worse." * bool(self.classes[ys[0]] < self.classes[x])
        return Witness.of(self.table, [x, int(ys[0])], chosen, self.shortfall(chosen) + reason)

    def _changed(self, chosen: int) -> Witness:
        figures = self.figures(members(chosen), [])[0]
        x = int((figures != self.full).argmax())
        name = self.table.objects[x]
        if self.preserve == "generalized-decision":
            reason = f"Object {name} is not in the same lower approximations as with all attributes."
        elif self.preserve == "positive-region":
            reason = (
                f"The quality of classification is {self.measure(figures)}, not {self.measure(self.full)}. "
                f"Object {name}, for one, {'enters a' if figures[x] else 'leaves every'} boundary."
            )
        else:
            reason = (
                f"The modified granularity is {self.measure(figures)}, not {self.measure(self.full)}. "
                f"Object {name}, for one, has other boundaries or another dominating set."
            )
        return Witness.of(self.table, [x], chosen, reason)
