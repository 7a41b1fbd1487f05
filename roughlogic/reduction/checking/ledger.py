"""Judging many sets. Each failure leaves a clause, which settles later questions without the table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from roughlogic.logic.sets import mask_of, members
from roughlogic.logic.solver import NAME, Interruptible, literals
from roughlogic.reduction.checking.judge import Judge
from roughlogic.reduction.checking.ordered import OrderedJudge
from roughlogic.reduction.checking.subsets import minimal_subsets
from roughlogic.runtime.budget import report, spend


@dataclass(frozen=True)
class Scope:
    """The reducts that a list is meant to hold."""

    max_size: int | None = None
    include: int = 0
    exclude: int = 0

    def __contains__(self, chosen: int) -> bool:
        fits = self.max_size is None or chosen.bit_count() <= self.max_size
        return fits and not self.include & ~chosen and not self.exclude & chosen


class Ledger:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.clauses: list[int] = []
        self._holding = [0] * len(judge.names)  # For each attribute, the clauses that have it, as bits.

    def is_reduct(self, chosen: int) -> bool:
        """Sufficiency is always asked of the table. An attribute is needed if it is alone in some clause."""
        attributes, once, twice = members(chosen), 0, 0
        for a in attributes:
            twice |= once & self._holding[a]
            once |= self._holding[a]
        spend(2_000)
        if once.bit_count() < len(self.clauses):
            return False
        if not self.judge.holds(chosen):
            return False
        once ^= twice
        for a in attributes:
            if not self._holding[a] & once:
                if self.judge.holds(chosen ^ 1 << a):
                    return False
                self._learn(chosen ^ 1 << a)
        return True

    def missing(self, listed: Iterable[int], scope: Scope) -> int | None:
        """A reduct in scope that is not among the listed reducts, or None if there is provably none.

        The solver proposes a set that holds no listed reduct. Either it is sufficient, and a new reduct is
        inside it, or it fails, and gives a clause against it.
        """
        from pysat.solvers import Solver

        judge, width = self.judge, len(self.judge.names)
        with Solver(name=NAME) as raw:
            solver = Interruptible(raw)
            for clause in self.formula(listed, scope):
                spend(3_000)
                raw.add_clause(clause)
            raw.set_phases(list(range(1, width + 1)))  # Large sets fail on short clauses.
            while solver.solve():
                report(f"Looking for a missing reduct: {len(self.clauses):,} clauses")
                chosen = judge.everything ^ mask_of(-v - 1 for v in raw.get_model()[:width] if v < 0)
                if not judge.holds(chosen):
                    raw.add_clause(literals(self._learn(chosen)))
                elif (found := judge.reduct_within(chosen, chosen)) in scope:
                    return found
                else:
                    raw.add_clause([-v for v in literals(found)])
        return None

    def formula(self, listed: Iterable[int], scope: Scope) -> list[list[int]]:
        """The known clauses; then "holds no listed set"; then "is in scope"."""
        from roughlogic.logic.proofs import at_most

        clauses = [literals(clause) for clause in self.clauses]
        clauses += [[-v for v in literals(chosen)] for chosen in listed]
        clauses += [[v] for v in literals(scope.include)] + [[-v] for v in literals(scope.exclude)]
        return clauses if scope.max_size is None else clauses + at_most(len(self.judge.names), scope.max_size)

    def _learn(self, failing: int) -> int:
        clause = self.judge.clause(failing)
        for a in members(clause):
            self._holding[a] |= 1 << len(self.clauses)
        self.clauses.append(clause)
        return clause


class Exhaustive(Ledger):
    """With no monotony there are no clauses, so every subset is tried."""

    judge: OrderedJudge

    @cached_property
    def _reducts(self) -> dict[int, None]:
        return dict.fromkeys(minimal_subsets(self.judge, self.judge.everything))

    def is_reduct(self, chosen: int) -> bool:
        if not self.judge.holds(chosen):
            return False
        if "_reducts" in vars(self):
            return chosen in self._reducts
        spare = next(self.judge.spare(chosen, chosen), None)
        return spare is None and minimal_subsets(self.judge, chosen) == [chosen]

    def missing(self, listed: Iterable[int], scope: Scope) -> int | None:
        known = set(listed)
        return next((found for found in self._reducts if found not in known and found in scope), None)


def ledger_of(judge: Judge) -> Ledger:
    return Ledger(judge) if judge.monotone else Exhaustive(judge)
