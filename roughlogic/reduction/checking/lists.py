"""Is this list of reducts right, and is it complete?"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from roughlogic.discernment.definition import Definition
from roughlogic.reduction.checking.case import Case
from roughlogic.reduction.checking.ledger import Ledger, Scope, ledger_of
from roughlogic.reduction.checking.reading import Listing, parse
from roughlogic.reduction.checking.verification import Verification, judged
from roughlogic.reduction.functions import read_text
from roughlogic.reduction.results import WHY, Reduct, Reducts
from roughlogic.relations import Relation
from roughlogic.runtime.budget import Budget, Reason, report
from roughlogic.runtime.display import Shown, braces
from roughlogic.runtime.errors import InputError, LimitError, whole
from roughlogic.table import Names, listed

_SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ListVerification(Shown):
    """The verdict on a list. It is true only if the list holds every reduct, once, and nothing else.

    `entries` and `wrong` are keyed by place, from 1: a text file's line, or else the position in the list.
    `duplicates` maps a repeat's place to the first. `complete` says whether every reduct is listed, and is None
    if that is undecided; `missing` is one that is not. `complete_under` names the other definitions whose
    reducts are exactly the listed sets.
    """

    entries: Mapping[int, Reduct]
    unit: str
    definition: Definition
    filters: Mapping[str, Any]
    checked: int = 0
    wrong: Mapping[int, Verification] = field(default_factory=dict)
    duplicates: Mapping[int, int] = field(default_factory=dict)
    complete: bool | None = None
    missing: Reduct | None = None
    complete_under: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    stopped: Reason | None = None

    @property
    def verdict(self) -> str:
        """One of "correct", "wrong", "incomplete", "duplicates" and "undecided": the first that is known to fit."""
        faults = {"wrong": self.wrong, "incomplete": self.complete is False, "duplicates": self.duplicates}
        return next((name for name in faults if faults[name]), "correct" if self.complete else "undecided")

    def __bool__(self) -> bool:
        return self.verdict == "correct"

    def summary(self, shown: int | None = _SHOWN) -> list[str]:
        distinct = len(self.entries) - len(self.duplicates)
        counts = [f"{self.checked - len(self.wrong):,} right", f"{len(self.wrong):,} wrong"]
        counts += [f"{len(self.duplicates):,} repeated"] * bool(self.duplicates)
        counts += [f"{distinct - self.checked:,} NOT CHECKED"] * (self.checked < distinct)
        lines = [f"{len(self.entries):,} listed: {', '.join(counts)}."]
        faults = [(place, wrong.summary()) for place, wrong in list(self.wrong.items())[:shown]]
        for place, first in list(self.duplicates.items())[:shown]:
            faults.append((place, [f"{braces(self.entries[place])} repeats {self.unit} {first}."]))
        for place, (head, *rest) in sorted(faults):
            lines += [f"{self.unit.capitalize()} {place}: {head}", *(f"    {line}" for line in rest)]
        if more := len(self.wrong) + len(self.duplicates) - len(faults):
            lines.append(f"… and {more:,} more")
        asked = ", ".join(f"{key} {braces(v) if isinstance(v, tuple) else v}" for key, v in self.filters.items())
        reduct = f"reduct with {asked}" if asked else "reduct"
        if self.complete is None:
            lines.append(f"Completeness is UNDECIDED{f': {WHY[self.stopped]}' if self.stopped else ''}.")
        elif self.missing is None:
            lines.append(f"Complete: every {reduct} is listed.")
        else:
            lines.append(f"INCOMPLETE: a missing {reduct} is {braces(self.missing)}.")
        if self.complete_under:
            exactly = " with no slack" if self.definition.slack else ""
            others = ", ".join(self.complete_under)
            lines.append(f"The list is right and complete under another definition{exactly}: {others}.")
        return lines + [f"Note: {note}" for note in self.notes]

    def to_frame(self) -> pd.DataFrame:
        distinct = [place for place in self.entries if place not in self.duplicates]
        verdicts = dict.fromkeys(distinct[: self.checked], "reduct") | dict.fromkeys(self.duplicates, "duplicate")
        verdicts |= {place: wrong.verdict for place, wrong in self.wrong.items()}
        rows = [(place, entry, verdicts.get(place, "undecided")) for place, entry in self.entries.items()]
        return pd.DataFrame(rows, columns=[self.unit, "attributes", "verdict"])

    def to_dict(self) -> dict[str, Any]:
        keys = ("verdict", "checked", "complete", "missing", "complete_under", "stopped")
        return {
            "count": len(self.entries),
            **{key: getattr(self, key) for key in keys},
            "wrong": [{self.unit: place, **wrong.facts()} for place, wrong in self.wrong.items()],
            "duplicates": [{self.unit: place, "repeats": first} for place, first in self.duplicates.items()],
            "filters": dict(self.filters),
            **self.definition.to_dict(),
            "notes": [*self.definition.notes, *self.notes],
        }

    def __str__(self) -> str:
        return "\n".join([*self.summary(), str(self.definition)])


def verify_reducts(
    table: Any,
    reducts: Any,
    *,
    relation: Relation | None = None,
    preserve: str | None = None,
    slack: Any = 0,
    max_size: int | None = None,
    include: Names = (),
    exclude: Names = (),
    timeout: float | None = None,
) -> ListVerification:
    """Which of the listed sets are not reducts, and whether any reduct is missing.

    `reducts` is a `Reducts`, any sets of names, or the path of a file: roughlogic's text or JSON, or plain text
    with one set a line. Completeness is decided by a SAT solver, on clauses from the verifier's own witnesses;
    with `max_size`, `include` or `exclude`, only reducts that pass them count as missing. After `timeout` seconds
    or Ctrl-C, what is not yet known is reported as undecided.
    """
    case = Case(table, relation, preserve, slack)
    scope = Scope(whole("max_size", max_size), case.mask(listed(include)), case.mask(listed(exclude)))
    return ListCheck(case, reducts, scope).run(Budget(timeout))


class ListCheck:
    def __init__(self, case: Case, reducts: Any, scope: Scope) -> None:
        self.case, self.scope, self.ledger = case, scope, ledger_of(case.judge)
        self._listing = listing = _listing(case, reducts)
        self._masks = dict(zip(listing.places, map(case.mask, listing.sets)))
        self.first: dict[int, int] = {}  # Each distinct set's first place.
        for place, chosen in self._masks.items():
            self.first.setdefault(chosen, place)
        self._facts: dict[str, Any] = {"definition": case.outline, "checked": 0, "wrong": {}, "notes": ()}

    def run(self, budget: Budget) -> ListVerification:
        facts, named, scope = self._facts, self.case.judge.named, self.scope
        with budget:
            facts["definition"] = self.case.definition
            self._entries()
            self._completeness()
            if facts["wrong"] or facts.get("complete") is False:
                self._elsewhere()
        claims = [claim for claim in self._listing.claims if claim not in self.case.outline.lines()]
        if claims and (facts["wrong"] or facts.get("complete") is False):
            facts["notes"] += (f"The list says of itself: {'; '.join(claims)}. Check it with the same options.",)
        filters = {"max_size": scope.max_size, "include": named(scope.include), "exclude": named(scope.exclude)}
        return ListVerification(
            entries={place: named(chosen) for place, chosen in self._masks.items()},
            unit=self._listing.unit,
            filters={key: value for key, value in filters.items() if value not in (None, ())},
            duplicates={p: self.first[chosen] for p, chosen in self._masks.items() if self.first[chosen] != p},
            stopped=budget.stopped,
            **facts,
        )

    def _entries(self) -> None:
        for done, (chosen, place) in enumerate(self.first.items()):
            report("Checking each set", done / len(self.first))
            if not self.ledger.is_reduct(chosen):
                self._facts["wrong"][place] = judged(self.case, chosen)
            self._facts["checked"] += 1

    def _completeness(self) -> None:
        right = [chosen for chosen, place in self.first.items() if place not in self._facts["wrong"]]
        try:
            missing = self.ledger.missing(right, self.scope)
        except LimitError as error:
            self._facts["notes"] += (str(error),)
        else:
            self._facts |= {"complete": missing is None}
            self._facts |= {"missing": None if missing is None else self.case.judge.named(missing)}

    def _elsewhere(self) -> None:
        wrong = self._facts["wrong"]
        for name, judge in self.case.rivals.items():
            if judge is self.case.judge:
                continue
            report(f"Trying the definition {name}")
            rival = ledger_of(judge)
            with suppress(LimitError):
                passing = [place for place in wrong if rival.is_reduct(self._masks[place])]
                for place in passing:
                    wrong[place] = replace(wrong[place], reduct_under=(*wrong[place].reduct_under, name))
                if len(passing) == len(wrong) and self._exact(rival):
                    self._facts["complete_under"] = (*self._facts.get("complete_under", ()), name)

    def _exact(self, rival: Ledger) -> bool:
        # The set that is missing here is often a reduct there too, which saves going through the list.
        if (missing := self._facts.get("missing")) is not None and rival.is_reduct(self.case.mask(missing)):
            return False
        return all(map(rival.is_reduct, self.first)) and rival.missing(self.first, self.scope) is None


def _listing(case: Case, reducts: Any) -> Listing:
    if isinstance(reducts, str | os.PathLike):
        return read_text(reducts, lambda text: parse(text, case.judge.names, case.outline))
    sets = list(reducts) if isinstance(reducts, Iterable) else [reducts]
    if any(isinstance(s, str) or not (isinstance(s, Iterable) or hasattr(s, "attributes")) for s in sets):
        raise InputError("Expected a list of sets of names, as in [['a', 'b'], ['c']]. For one set, use verify().")
    listing = Listing(sets, list(range(1, len(sets) + 1)))
    if isinstance(reducts, Reducts):
        listing.claims = reducts.definition.lines()[: 1 + bool(reducts.definition.relation)]
        listing.claims += reducts.summary()[:1] * bool(reducts.filters or reducts.optimal is not None)
    return listing
