"""Whether each attribute is in all, some or no reducts, and in how many."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from roughlogic.discernment.definition import Definition
from roughlogic.logic.occurrence import occurrence_counts
from roughlogic.logic.search import Search
from roughlogic.reduction.exact import reducts
from roughlogic.reduction.functions import problem_of, subject_of
from roughlogic.reduction.results import WHY, Reduct
from roughlogic.reduction.strategy import Strategy
from roughlogic.relations import Relation
from roughlogic.runtime.budget import Budget, Reason
from roughlogic.runtime.display import Shown, braces, quoted
from roughlogic.runtime.errors import one_of
from roughlogic.table import Name

_SHOWN = 60


@dataclass(frozen=True, eq=False, repr=False)
class Roles(Shown, Mapping[Name, str]):
    """Maps each attribute to "all", "some" or "none"; or to "undecided", if the job was stopped first.

    `counts` says in how many of the `total` reducts each is. Both are None unless counting was asked for
    and finished.
    """

    _roles: Mapping[Name, str]
    counts: Mapping[Name, int] | None
    total: int | None
    definition: Definition
    stopped: Reason | None

    def __getitem__(self, name: Name) -> str:
        return self._roles[name]

    def __iter__(self) -> Iterator[Name]:
        return iter(self._roles)

    def __len__(self) -> int:
        return len(self._roles)

    @property
    def complete(self) -> bool:
        return self.stopped is None

    def having(self, role: str) -> Reduct:
        """The attributes with this role. Those in "all" reducts are the core."""
        roles = ("all", "some", "none", "undecided")
        return tuple(name for name in self if self[name] == one_of("role", role, roles))

    def summary(self, shown: int | None = _SHOWN) -> list[str]:
        titles = {"all": "In every reduct", "some": "In some", "none": "In none"}
        lines = [] if self.having("undecided") else [f"{titles[r]}: {braces(self.having(r))}" for r in titles]
        if self.stopped:
            lines.append(f"{'NOT COUNTED' if lines else 'UNDECIDED'}: {WHY[self.stopped]}")
        if self.counts is not None:
            rows = [f"  {quoted(name)}: {count:,}" for name, count in self.counts.items() if count]
            lines += [f"Reducts: {self.total:,} in all, and with each attribute:", *rows[:shown]]
            lines += [f"  … and {len(rows[shown:]):,} more"] * bool(shown and rows[shown:])
        return lines

    def to_frame(self) -> pd.DataFrame:
        counted = {} if self.counts is None else {"reducts": list(self.counts.values())}
        return pd.DataFrame({"attribute": list(self), "role": list(self.values()), **counted})

    def to_dict(self) -> dict[str, Any]:
        rows = [{"attribute": n, "role": self[n], "reducts": self.counts and self.counts[n]} for n in self]
        facts = {"roles": rows, "count": self.total, "complete": self.complete, "stopped": self.stopped}
        return facts | self.definition.to_dict()

    def __str__(self) -> str:
        return "\n".join([*self.summary(), str(self.definition)])


def roles(
    table: Any,
    count: bool = False,
    *,
    relation: Relation | None = None,
    preserve: str | None = None,
    slack: Any = 0,
    timeout: float | None = None,
    jobs: int | None = None,
) -> Roles:
    """Whether each attribute is in all, some or none of the reducts; with `count`, in how many.

    The roles are read off the absorbed clauses: an attribute that is a clause by itself is in every reduct, and
    one that occurs at all is in some. Counts multiply over independent parts and twin attributes, and are exact.
    For α < 1 there are no clauses, and the reducts are listed.
    """
    subject = subject_of(table)
    problem = problem_of(subject, relation, preserve, slack)
    names, definition = problem.names, problem.outline
    found, counts, total = dict.fromkeys(names, "undecided"), None, None
    if not problem.monotone:
        listed = reducts(subject, relation=relation, preserve=preserve, timeout=timeout)
        if listed.complete:
            occurring = listed.occurrences()
            found = {name: _role(n == len(listed), n > 0) for name, n in occurring.items()}
            counts, total = (occurring, len(listed)) if count else (None, None)
        return Roles(found, counts, total, listed.definition, listed.stopped)
    with Budget(timeout, jobs=jobs) as budget:
        definition, builder = problem.definition, Strategy(problem)
        builder.begin()
        clauses = builder.whole()
        found = {name: _role(clauses.core >> a & 1, clauses.variables >> a & 1) for a, name in enumerate(names)}
        if count:
            total, each = occurrence_counts(clauses, Search())
            counts = dict(zip(names, each))
    return Roles(found, counts, total, definition, budget.stopped)


def _role(always: int, ever: int) -> str:
    return "all" if always else "some" if ever else "none"
