"""Is this set of attributes a reduct?"""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from roughlogic.discernment.definition import Definition
from roughlogic.logic.sets import mask_of
from roughlogic.reduction.checking.case import Case
from roughlogic.reduction.checking.ordered import OrderedJudge
from roughlogic.reduction.checking.subsets import MAX_ATTRIBUTES, minimal_subsets
from roughlogic.reduction.checking.witness import Witness
from roughlogic.reduction.minimum import minimum_reduct
from roughlogic.reduction.results import WHY, MinimumReduct, Reduct, Reducts
from roughlogic.relations import Relation
from roughlogic.runtime.budget import Budget, Reason
from roughlogic.runtime.display import Shown, braces
from roughlogic.runtime.errors import InputError, LimitError
from roughlogic.runtime.jit import clock


@dataclass(frozen=True, eq=False, repr=False)
class Verification(Shown):
    """The verdict on one set. It is true only for a reduct. What a time limit left undecided is None.

    `redundant` holds the attributes that can go, each by itself, and `smaller` is a reduct inside a set that
    is too large. `reduct_under` names the other definitions under which a failing set is a reduct.
    """

    attributes: Reduct
    definition: Definition
    is_reduct: bool | None = None
    is_sufficient: bool | None = None
    redundant: Reduct = ()
    smaller: Reduct | None = None
    witness: Witness | None = None
    reduct_under: tuple[str, ...] = ()
    minimum: MinimumReduct | None = None
    stopped: Reason | None = None

    def __bool__(self) -> bool:
        return bool(self.is_reduct)

    @property
    def verdict(self) -> str:
        """One of "reduct", "superset", "insufficient" and "undecided"."""
        if self.is_reduct is None:
            return "undecided"
        return "reduct" if self.is_reduct else "superset" if self.is_sufficient else "insufficient"

    @property
    def gap(self) -> int | None:
        """How many attributes more a sufficient set has than a minimum reduct, if that was asked and proven."""
        proven = self.is_sufficient and self.minimum and self.minimum.optimal
        return len(self.attributes) - self.minimum.size if proven and self.minimum else None

    def summary(self) -> list[str]:
        words = {
            "reduct": "is a reduct",
            "superset": "is NOT a reduct: it is sufficient, but not minimal",
            "insufficient": "is NOT a reduct: it is not sufficient",
            "undecided": f"is UNDECIDED: {WHY[self.stopped or 'timeout']}",
        }
        lines = [f"{braces(self.attributes)} {words[self.verdict]}."]
        if self.redundant:
            lines.append(f"Any one of these can go: {braces(self.redundant)}")
        elif self.smaller is not None:
            lines.append("No single attribute can go, but several can together, as α < 1 is not monotone.")
        if self.smaller is not None:
            lines.append(f"A reduct inside it: {braces(self.smaller)}")
        if self.witness is not None:
            lines += self.witness.lines()
        if self.reduct_under:
            exactly = " with no slack" if self.definition.slack else ""
            lines.append(f"It is a reduct under another definition{exactly}: {', '.join(self.reduct_under)}.")
        return lines + self._gap_lines()

    def _gap_lines(self) -> list[str]:
        if (best := self.minimum) is None:
            return [f"Not finished: {WHY[self.stopped]}."] if self.stopped and self.is_reduct is not None else []
        if not best.optimal:
            return [f"The minimum size is NOT PROVEN: it is from {best.lower_bound} to {best.size}."]
        gap = "" if self.gap is None else f"; the gap is {self.gap}"
        return [f"The minimum size is {best.size}, as in {braces(best.attributes)}{gap}."]

    def facts(self) -> dict[str, Any]:
        keys = ("attributes", "verdict", "is_reduct", "is_sufficient", "redundant", "smaller", "reduct_under")
        witness = None if self.witness is None else self.witness.to_dict()
        return {key: getattr(self, key) for key in keys} | {"witness": witness}

    def to_dict(self) -> dict[str, Any]:
        keys = ("attributes", "size", "lower_bound", "optimal")
        best = self.minimum and {key: getattr(self.minimum, key) for key in keys}
        more = {"gap": self.gap, "minimum": best, "stopped": self.stopped}
        return self.facts() | more | self.definition.to_dict()

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([self.facts() | {"witness": self.witness, "gap": self.gap}])

    def __str__(self) -> str:
        return "\n".join([*self.summary(), str(self.definition)])


def verify(
    table: Any,
    attributes: Any,
    *,
    relation: Relation | None = None,
    preserve: str | None = None,
    slack: Any = 0,
    gap: bool = False,
    timeout: float | None = None,
) -> Verification:
    """Whether `attributes` is a reduct: it preserves what all attributes give, and no subset of it does.

    The verdict is computed from the definitions, by code that the engines do not use, in memory linear in
    the rows. Under dominance with α < 1 every subset is tried, for sets of up to 24 attributes. `gap` adds
    the distance to the minimum size, which comes from `minimum_reduct`. After `timeout` seconds, what is
    not yet known is None. `table` may also be a `CNF` or a `Monotone`.
    """
    case, started = Case(table, relation, preserve, slack), clock()
    if isinstance(attributes, Reducts):
        raise InputError("verify() checks one set. For a list, use verify_reducts().")
    chosen = case.mask(attributes)
    result = Verification(case.judge.named(chosen), case.outline)
    with Budget(timeout, interruptible=False) as budget:
        result = explained(case, chosen)
    if budget.stopped or not gap:
        return replace(result, stopped=budget.stopped)
    left = None if timeout is None else max(0.0, timeout - (clock() - started))
    try:
        best = minimum_reduct(case.subject, timeout=left, **case.options)
    except LimitError as error:  # The verdict stands without the gap.
        notes = (*result.definition.notes, f"The minimum size is NOT KNOWN. {error}")
        late = timeout is not None and clock() - started >= timeout
        return replace(result, definition=replace(result.definition, notes=notes), stopped="timeout" if late else None)
    return replace(result, minimum=best, stopped=best.stopped)


def explained(case: Case, chosen: int) -> Verification:
    """The verdict, and for a set that fails the other definitions under which it would not."""
    result = judged(case, chosen)
    if result.is_reduct:
        return result
    return replace(result, reduct_under=case.reduct_elsewhere(chosen, case.mask(result.redundant)))


def judged(case: Case, chosen: int) -> Verification:
    """The verdict under the case's own definition."""
    judge = case.judge
    result = Verification(judge.named(chosen), case.definition, False, judge.holds(chosen))
    if not result.is_sufficient:
        return replace(result, witness=judge.witness(chosen))
    spare = mask_of(judge.spare(chosen, chosen))
    if judge.monotone:
        inside = judge.reduct_within(chosen, spare)
    else:
        assert isinstance(judge, OrderedJudge)
        inside, more = chosen, spare
        while more:  # Single steps first: each halves the subsets that are left to try.
            inside ^= 1 << more.bit_length() - 1
            more = mask_of(judge.spare(inside, inside))
        if spare and inside.bit_count() > MAX_ATTRIBUTES:
            return replace(result, redundant=judge.named(spare))
        inside = minimal_subsets(judge, inside)[0]
    if inside == chosen:
        return replace(result, is_reduct=True)
    return replace(result, redundant=judge.named(spare), smaller=judge.named(inside))
