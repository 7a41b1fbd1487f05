"""Variable-precision dominance, read straight from its definitions, and random ordered tables."""

from fractions import Fraction

import pandas as pd
from hypothesis import strategies as st

import roughlogic as rl

alphas = st.sampled_from([0.51, 0.6, Fraction(2, 3), 2 / 3, 0.666666666666666, 0.7, 0.75, 0.8, 0.9])


class Ordered:
    """Rows of gain criteria, in which None is missing, with classes and frequencies."""

    def __init__(self, rows, classes, weights):
        self.rows, self.classes, self.weights = rows, classes, weights
        self.width, self.total = len(rows[0]), sum(weights)
        self.cuts = sorted(set(classes))[1:]

    def __repr__(self):
        return f"Ordered({self.rows}, {self.classes}, {self.weights})"

    @property
    def table(self):
        frame = pd.DataFrame(self.rows, dtype=float).assign(d=self.classes, n=self.weights)
        return rl.Table(frame, "d", "n")

    def cone(self, x, chosen, sense):
        def related(y):
            pairs = [(self.rows[x][a], self.rows[y][a]) for a in chosen]
            return all(None in pair or sense * pair[1] >= sense * pair[0] for pair in pairs)

        return list(filter(related, range(len(self.rows))))

    def weigh(self, objects):
        return sum(self.weights[x] for x in objects)

    def ratio(self, x, t, chosen, sense):
        """up(x, t), or with `sense=-1` down(x, t)."""
        cone = self.cone(x, chosen, sense)
        return Fraction(self.weigh(y for y in cone if (self.classes[y] >= t) == (sense == 1)), self.weigh(cone))

    def boundaries(self, chosen, alpha):
        return [
            {x for x, own in enumerate(self.classes) if self.ratio(x, t, chosen, 1 if own >= t else -1) < alpha}
            for t in self.cuts
        ]

    def quality(self, chosen, alpha):
        return 1 - Fraction(self.weigh(set().union(*self.boundaries(chosen, alpha))), self.total)

    def modified_granularity(self, chosen, alpha):
        """IGK, but for a constant factor."""
        cones = sum(weight * self.weigh(self.cone(x, chosen, 1)) for x, weight in enumerate(self.weights))
        return cones * sum(map(self.weigh, self.boundaries(chosen, alpha)))


@st.composite
def ordered(draw, widest=4, longest=10):
    width, length = draw(st.integers(1, widest)), draw(st.integers(1, longest))
    cells = st.sampled_from([0, 1, 2, 3] + [None] * draw(st.booleans()))
    counts = draw(st.sampled_from([[1], [1], [1, 2, 5], [1, 3000], [1, 99_999_989, 100_000_007]]))
    column = lambda items: draw(st.lists(items, min_size=length, max_size=length))  # noqa: E731
    rows = column(st.lists(cells, min_size=width, max_size=width))
    return Ordered(rows, column(st.integers(0, 3)), column(st.sampled_from(counts)))
