"""Whether a set of attributes preserves what all of them give, read straight from the definitions.

Nothing here comes from the clause builder or the engines, so that it can check them. A set is an int.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from roughlogic.logic.sets import mask_of, members
from roughlogic.reduction.checking.counts import Compared
from roughlogic.reduction.checking.witness import Witness
from roughlogic.runtime.budget import spend
from roughlogic.runtime.display import braces
from roughlogic.runtime.jit import Array
from roughlogic.table import Name

_CELLS = 2**19  # Variants × objects that are held at once.


class Judge(ABC):
    names: tuple[Name, ...]
    monotone = True

    @property
    def everything(self) -> int:
        return (1 << len(self.names)) - 1

    def named(self, chosen: int) -> tuple[Name, ...]:
        return tuple(self.names[a] for a in members(chosen))

    @abstractmethod
    def holds(self, chosen: int) -> bool: ...

    @abstractmethod
    def witness(self, chosen: int) -> Witness:
        """Why a set that does not hold fails."""

    def focus(self, chosen: int) -> None:  # noqa: B027
        """A hint that the next questions are about supersets of `chosen`."""

    def spare(self, chosen: int, among: int) -> Iterator[int]:
        """The attributes of `among` without which, one at a time, `chosen` holds."""
        return (a for a in members(among) if self.holds(chosen ^ 1 << a))

    def clause(self, failing: int) -> int:
        """A minimal set of attributes outside a failing set, of which every sufficient set has one."""
        outside = self.missed(failing)
        self.focus(self.everything ^ outside)
        return _least(lambda clause: not self.holds(self.everything ^ clause), outside, outside)

    def missed(self, failing: int) -> int:
        """Like `clause`, but not always a minimal one."""
        return self.everything ^ failing

    def reduct_within(self, chosen: int, among: int) -> int:
        """A reduct inside a sufficient set. Only attributes of `among` can go."""
        return _least(self.holds, chosen, among, self.focus)

    def rivals(self) -> dict[str, "Judge"]:
        """The definitions that the same table and relation allow, with no slack."""
        return {}


class FunctionJudge(Judge):
    """A bare monotone function."""

    def __init__(self, names: tuple[Name, ...], predicate: Callable[[tuple[Name, ...]], object]) -> None:
        self.names, self._predicate = names, predicate

    def holds(self, chosen: int) -> bool:
        spend(20_000)
        return bool(self._predicate(self.named(chosen)))

    def witness(self, chosen: int) -> Witness:
        clause = self.named(self.clause(chosen))
        return Witness(clause, f"The function needs one of {braces(clause)}, and the set has none.")


class ClauseJudge(FunctionJudge):
    """A bare CNF, as a family of clauses."""

    def __init__(self, names: tuple[Name, ...], clauses: Array) -> None:
        self.names, self._clauses = names, clauses

    def holds(self, chosen: int) -> bool:
        return bool(self._met(chosen).all())

    def clause(self, failing: int) -> int:
        return int.from_bytes(self._clauses[self._met(failing).argmin()].tobytes(), "little")

    def _met(self, chosen: int) -> Array:
        spend(5_000 + self._clauses.size)
        words = np.frombuffer(chosen.to_bytes(8 * self._clauses.shape[1], "little"), np.uint64)
        return np.asarray((self._clauses & words).any(axis=1))


class TableJudge(Judge):
    """Each definition asks that one figure of every object is the same under B as under C.

    As R_B(x) holds R_C(x), equal sizes mean equal sets, so that a count can stand for a set.
    """

    def __init__(self, counts: Compared, preserve: str, slack: Fraction = Fraction(0)) -> None:
        self.counts, self.preserve, self.slack = counts, preserve, slack
        self.table, self.classes, self.names = counts.table, counts.classes, counts.table.attributes

    def figures(self, chosen: list[int], drop: list[int]) -> Array:
        counts: Any = self.counts
        if self.preserve == "distribution":  # If each decision keeps its share, they all do.
            return np.asarray(counts.shares(chosen, drop))
        by_definition = {
            "positive-region": counts.mixed,
            "generalized-decision": counts.decisions,
            "pairwise": counts.opposed,
            "relation": counts.sizes,
        }
        return np.asarray(by_definition[self.preserve](chosen, drop))

    @cached_property
    def full(self) -> Array:
        return np.asarray(self.figures(members(self.everything), [])[0])

    def accepts(self, figures: Array) -> bool:
        if self.slack:
            return self._kept(figures) >= (1 - self.slack) * self._kept(self.full)
        return bool((figures == self.full).all())

    def holds(self, chosen: int) -> bool:
        return self.accepts(self.figures(members(chosen), [])[0])

    def spare(self, chosen: int, among: int) -> Iterator[int]:
        base, each, step = members(chosen), members(among), max(8, _CELLS // len(self.table))
        for start in range(0, len(each), step):
            drop = each[start : start + step]
            yield from (a for a, figures in zip(drop, self.figures(base, drop)[1:]) if self.accepts(figures))

    def dependency(self) -> Fraction | None:
        if not self.table.decisions:
            return None
        outside = (self if self.preserve == "positive-region" else self.rival("positive-region")).full
        return Fraction(int(self.table.weights @ ~outside), int(self.table.weights.sum()))

    def rival(self, preserve: str) -> "TableJudge":
        return type(self)(self.counts, preserve)

    def definitions(self) -> list[str]:
        """From the weakest to the strongest."""
        return ["positive-region", "generalized-decision", "pairwise", "relation"]

    def rivals(self) -> dict[str, Judge]:
        allowed = self.definitions() if self.table.decisions else ["relation"]
        return {name: self if name == self.preserve and not self.slack else self.rival(name) for name in allowed}

    def missed(self, failing: int) -> int:
        if self.slack or not self.counts.attributewise:
            return super().missed(failing)
        x, ys = self.breach(failing)
        apart = self.counts.apart(x, ys[:256])
        return mask_of(np.flatnonzero(apart[:, apart.sum(axis=0).argmin()]))

    def breach(self, chosen: int) -> tuple[int, Array]:
        """An object x whose figure has changed, and the objects that change it by entering R(x)."""
        attributes, classes = members(chosen), self.classes
        x = int((self.figures(attributes, [])[0] != self.full).argmax())
        before = self.counts.near(members(self.everything), x)
        entered = self.counts.near(attributes, x) & ~before
        if self.preserve == "generalized-decision":
            entered &= ~np.isin(classes, classes[before])
        elif self.preserve == "distribution":
            entered &= self._other_shares(before)
        elif self.preserve != "relation":
            entered &= classes != classes[x]
        return x, np.flatnonzero(entered)

    def witness(self, chosen: int) -> Witness:
        x, ys = self.breach(chosen)
        first, second = (self.table.objects[row] for row in (x, ys[0]))
        harm = {
            "positive-region": f"Their decisions differ, so {first} leaves the positive region.",
            "generalized-decision": f"So {first} gains a possible decision.",
            "distribution": "Their shares of the decisions differ, and are now mixed.",
            "pairwise": "Their decisions differ.",
        }.get(self.preserve, "")
        reason = f"All attributes tell objects {first} and {second} apart, and these do not. {harm}"
        return Witness.of(self.table, [x, int(ys[0])], chosen, self.shortfall(chosen) + reason.strip())

    def shortfall(self, chosen: int) -> str:
        if not self.slack:
            return ""
        kept, full = self._kept(self.figures(members(chosen), [])[0]), self._kept(self.full)
        what = "positive region" if self.preserve == "positive-region" else "discerned pairs"
        return (
            f"It keeps {Fraction(kept, full)} of the {what}, and the slack allows no less than "
            f"{1 - self.slack}. One of the losses: "
        )

    def _kept(self, figures: Array) -> int:
        """|POS|, or the number of ordered pairs that are discerned."""
        return int(self.table.weights @ (self._worst - figures))

    @cached_property
    def _worst(self) -> Any:
        return 1 if self.preserve == "positive-region" else self.figures([], [])[0]

    def _other_shares(self, group: Array) -> Array:
        """Flags the objects whose own decision has another share in their group than in this one."""
        here = np.bincount(self.classes[group], self.counts.weights[group], self.classes.max() + 1)
        theirs = here.astype(np.int64)[self.classes]
        return np.asarray(theirs * (self.full & 2**32 - 1) != (self.full >> 32) * int(here.sum()))


def _least(test: Callable[[int], bool], chosen: int, among: int, focus: Callable[[int], None] | None = None) -> int:
    """Drop members of `among`, the last first, while a monotone test holds. Long runs are tried whole."""
    runs = [members(among)]
    while runs:
        run = runs.pop()
        if len(run) in range(2, 9):
            if focus:
                focus(chosen & ~mask_of(run))
            runs += [[a] for a in run]
        elif run and test(chosen & ~mask_of(run)):
            chosen &= ~mask_of(run)
        elif len(run) > 1:
            runs += [run[: len(run) // 2], run[len(run) // 2 :]]
    return chosen
