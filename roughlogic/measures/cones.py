"""The space of a dominance relation: cones, unions of classes and their α-approximations.

After Tao, Hu and Wang. The lower approximations and the roughness ρ are reconstructed.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from roughlogic.measures.neighbors import NO_TOGGLES, Neighbors
from roughlogic.measures.pairs import Pairs
from roughlogic.relations import Dominance
from roughlogic.relations.intervals import Intervals
from roughlogic.runtime.errors import LimitError
from roughlogic.runtime.jit import Array
from roughlogic.table import Table

MAX_COUNTS = 50_000_000


@dataclass(frozen=True)
class Support:
    """For each cut between neighbouring classes, how far each object's cone stays on its side of the cut.

    Cut t lies between the classes t and t + 1. Above it the ratio is up(x), below it down(x).
    Each array is cuts by variants by objects.
    """

    agreeing: Array
    sizes: Array
    dominating: Array  # |D⁺(x)|, variants by objects.


class Cones(Neighbors):
    relation: Dominance

    def __init__(self, table: Table, relation: Dominance) -> None:
        super().__init__(table, relation)
        self.classes, self.labels = relation.classes(table)
        self.alpha = relation.threshold
        self.depth = len(self.labels)

    @cached_property
    def mirror(self) -> Intervals:
        return self.relation.comparer(self.table, -1)

    @cached_property
    def conflicts(self) -> Pairs:
        return Pairs.descending(self.classes)

    def reversed(self) -> Neighbors:
        """The space of the dominated sets."""
        space = Neighbors(self.table, self.relation)
        space.comparer = self.mirror
        return space

    def by_class(self, attributes: Array, sense: int, toggles: Array = NO_TOGGLES) -> Array:
        """|D⁺(x) ∩ Cl|, or with `sense=-1` |D⁻(x) ∩ Cl|, as classes by variants by objects."""
        if len(self.labels) * len(self.table) > MAX_COUNTS:
            raise LimitError(
                f"The decision has {len(self.labels):,} classes. Under dominance, classes × rows may be up to "
                f"{MAX_COUNTS:,}. Group the decision into fewer classes."
            )
        out = np.zeros((len(self.labels), 1 + len(toggles), len(self.table)), np.int64)
        comparer, everyone = self.comparer if sense == 1 else self.mirror, np.arange(len(self.table))
        for members, counts in zip(self.conflicts.groups, out):
            self.add(comparer, everyone, members, attributes, toggles, counts)
        return out

    def support(self, attributes: Array, toggles: Array = NO_TOGGLES) -> Support:
        up, down = (self.by_class(attributes, sense, toggles) for sense in (1, -1))
        for cut in range(1, len(up)):
            up[cut] += up[cut - 1]
            down[cut] += down[cut - 1]
        above = (self.classes > np.arange(len(up) - 1)[:, None])[:, None, :]
        return Support(np.where(above, up[-1] - up[:-1], down[:-1]), np.where(above, up[-1], down[-1]), up[-1])

    def boundaries(self, support: Support) -> Array:
        """Who is in neither lower approximation of each cut."""
        return ~at_least(support.agreeing, support.sizes, self.alpha)

    def positives(self, attributes: Array, toggles: Array = NO_TOGGLES) -> Array:
        return np.asarray(~self.boundaries(self.support(attributes, toggles)).any(axis=0))

    def modified(self, support: Support) -> list[int]:
        """IGK for each variant, times `modified_scale`."""
        rough = self.boundaries(support).sum(axis=0) @ self.weights
        return [a * b for a, b in zip(rough.tolist(), (support.dominating @ self.weights).tolist())]

    @property
    def modified_scale(self) -> int:
        return max(len(self.labels) - 1, 1) * self.total**3

    def modified_granularity(self, attributes: Array) -> Fraction:
        return Fraction(self.modified(self.support(attributes))[0], self.modified_scale)


def at_least(parts: Array, wholes: Array, ratio: Fraction) -> Array:
    """Whether part / whole ≥ ratio, exactly."""
    if ratio.denominator >= 2**31:  # The products would not fit 64 bits.
        sizes, place = np.unique(wholes, return_inverse=True)
        least = np.array([-(-size * ratio.numerator // ratio.denominator) for size in sizes.tolist()], np.int64)
        return np.asarray(parts >= least[place].reshape(wholes.shape))
    return np.asarray(parts * ratio.denominator >= wholes * ratio.numerator)
