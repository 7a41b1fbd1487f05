"""The definitions, read literally, on lists of rows. And small random cases to try them on."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import pandas as pd
from hypothesis import strategies as st

import roughlogic as rl

KINDS = ["equivalence", "tolerance", "chebyshev", "euclidean", "dominance", "variable"]


def subsets(items):
    return [part for size in range(len(items) + 1) for part in combinations(items, size)]


@dataclass
class Example:
    rows: list  # Conditions, decision, frequency. None is missing.
    kind: str
    preserve: str
    slack: Fraction = Fraction(0)
    alpha: Fraction = Fraction(1)
    epsilon = Fraction(1, 2)

    @property
    def names(self):
        return tuple("abcdefgh"[: len(self.rows[0]) - 2])

    @property
    def ordered(self):
        return self.kind in ("dominance", "variable")

    @property
    def monotone(self):
        return self.alpha == 1 or self.preserve in ("pairwise", "relation")

    @property
    def table(self):
        frame = pd.DataFrame(self.rows, columns=[*self.names, "class", "n"], dtype=float)
        return rl.Table(frame, "class", "n")

    @property
    def options(self):
        if self.ordered:
            relation = rl.Dominance(self.alpha)
        elif self.kind in ("chebyshev", "euclidean"):
            relation = rl.Neighborhood(self.epsilon, metric=self.kind)
        else:
            relation = rl.Tolerance() if self.kind == "tolerance" else rl.Equivalence()
        return {"relation": relation, "preserve": self.preserve, "slack": self.slack}

    @cached_property
    def objects(self):
        """Row numbers, each as often as it counts."""
        return [x for x, row in enumerate(self.rows) if row[-2] is not None for _ in range(row[-1])]

    def related(self, chosen, x, y):
        squares = 0
        for a in map(self.names.index, chosen):
            mine, theirs = self.rows[x][a], self.rows[y][a]
            if mine == theirs or (None in (mine, theirs) and self.kind != "equivalence"):
                continue
            if self.kind in ("equivalence", "tolerance") or (self.ordered and theirs < mine):
                return False
            if not self.ordered:
                seen = [self.rows[z][a] for z in self.objects if self.rows[z][a] is not None]
                square = (Fraction(mine - theirs) / (max(seen) - min(seen)) / self.epsilon) ** 2
                squares = squares + square if self.kind == "euclidean" else max(squares, square)
        return squares <= 1

    def kept(self, chosen):
        everyone, d = self.objects, [row[-2] for row in self.rows]
        near = {x: [y for y in everyone if self.related(chosen, x, y)] for x in set(everyone)}
        if self.preserve in ("relation", "pairwise"):
            wanted = (lambda x, y: d[y] < d[x]) if self.ordered else (lambda x, y: d[y] != d[x])
            apart = [(x, y) for x in everyone for y in everyone if y not in near[x]]
            return [pair for pair in apart if self.preserve == "relation" or wanted(*pair)]
        if self.ordered:
            return self._kept_in_order(near, d)
        if self.preserve == "positive-region":
            return [x for x in everyone if all(d[y] == d[x] for y in near[x])]
        if self.preserve == "generalized-decision":
            return [{d[y] for y in near[x]} for x in everyone]
        return [[Fraction(sum(d[y] == v for y in near[x]), len(near[x])) for v in d] for x in everyone]

    def _kept_in_order(self, near, d):
        everyone, boundaries = self.objects, []
        for t in sorted({d[x] for x in everyone})[1:]:
            cones = {x: near[x] if d[x] >= t else [y for y in everyone if x in near[y]] for x in near}
            agree = {x: sum((d[y] >= t) == (d[x] >= t) for y in cones[x]) for x in near}
            boundaries.append([x for x in everyone if Fraction(agree[x], len(cones[x])) < self.alpha])
        if self.preserve == "generalized-decision":
            return boundaries
        if self.preserve == "positive-region":
            return [1 for x in everyone if not any(x in boundary for boundary in boundaries)]
        return sum(map(len, boundaries)) * sum(len(near[x]) for x in everyone)

    @cached_property
    def sufficient(self):
        full = self.kept(self.names)
        if self.slack:
            return [s for s in subsets(self.names) if len(self.kept(s)) >= (1 - self.slack) * len(full)]
        return [s for s in subsets(self.names) if self.kept(s) == full]

    @cached_property
    def reducts(self):
        return [s for s in self.sufficient if not any(set(t) < set(s) for t in self.sufficient)]

    def definitions(self):
        extra = ["distribution"] * (self.kind == "equivalence") + ["modified-granularity"] * self.ordered
        return ["positive-region", "generalized-decision", "pairwise", "relation", *extra]


@st.composite
def examples(draw, kind, widest=4):
    random = draw(st.randoms(use_true_random=True))
    width, cells = random.randint(1, widest), random.choice([[0, 1], [0, 1, 2], [0, 1, 2, 3, 4, None]])
    classes, counts = random.choice([[0, 1], [0, 1, 2, 3, None]]), random.choice([[1], [0, 1, 1, 2, 3]])
    rows = [
        [*random.choices(cells, k=width), random.choice(classes), random.choice(counts)]
        for _ in range(random.randint(1, 9))
    ]
    rows[0][-2:] = [1, 1]
    alpha = random.choice([Fraction(51, 100), Fraction(2, 3), Fraction(7, 10)]) if kind == "variable" else 1
    example = Example(rows, kind, "", alpha=Fraction(alpha))
    example.preserve = random.choice(example.definitions())
    if example.monotone and example.preserve in ("positive-region", "pairwise", "relation"):
        example.slack = random.choice([Fraction(0), Fraction(0), Fraction(1, 4)])
    return example
