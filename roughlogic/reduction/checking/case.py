"""What is to be checked: a table or a function, its definition, and the judge of it."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from roughlogic.discernment.definition import Definition
from roughlogic.logic.sets import mask_of
from roughlogic.reduction.checking.counts import Compared, Grouped
from roughlogic.reduction.checking.judge import ClauseJudge, FunctionJudge, Judge, TableJudge
from roughlogic.reduction.checking.ordered import OrderedJudge
from roughlogic.reduction.checking.subsets import MAX_ATTRIBUTES, minimal_subsets
from roughlogic.reduction.functions import CNF, Monotone, problem_of, subject_of
from roughlogic.relations import Dominance, Equivalence, Relation
from roughlogic.runtime.errors import InputError, unknown
from roughlogic.table import Table, listed


class Case:
    def __init__(self, subject: Any, relation: Relation | None, preserve: str | None, slack: Any) -> None:
        self.subject = subject_of(subject)
        self.options: dict[str, Any] = {"relation": relation, "preserve": preserve, "slack": slack}
        # The arguments are refused, defaulted and worded as in every other job. Nothing is computed there.
        self.outline = problem_of(self.subject, relation, preserve, slack).outline
        self.judge = _judge(self.subject, self.outline)
        self._place = {name: k for k, name in enumerate(self.judge.names)}

    @cached_property
    def definition(self) -> Definition:
        if not isinstance(self.judge, TableJudge):
            return self.outline
        dependency, notes = self.judge.dependency(), self.outline.notes
        if dependency == 0 and self.outline.preserve == "positive-region" and self.judge.holds(0):
            notes += ("The positive region is empty, so the one reduct is the empty set. Try 'pairwise'.",)
        return replace(self.outline, dependency=dependency, notes=notes)

    def mask(self, attributes: Any) -> int:
        """A set given as names, or as a result that has `attributes`."""
        if attributes is None or isinstance(attributes, Table):
            raise InputError("Give the attributes as a list of names; the empty set is [].")
        names = listed(getattr(attributes, "attributes", attributes))
        if {bool, np.bool_} & set(map(type, names)) and bool not in map(type, self._place):  # True equals 1.
            raise InputError("These are flags, not names. Give the names of the attributes that they select.")
        with suppress(KeyError, TypeError):
            return mask_of([self._place[name] for name in names])
        if isinstance(self.subject, Table):
            return mask_of(self.subject.positions(names))
        raise unknown("name", next(name for name in names if name not in self.judge.names), self._place)

    @cached_property
    def rivals(self) -> dict[str, Judge]:
        return self.judge.rivals()

    def reduct_elsewhere(self, chosen: int) -> tuple[str, ...]:
        """The other definitions under which a set is a reduct."""
        found, doubtful = [], chosen
        for name, judge in self.rivals.items():
            if judge is self.judge or not judge.holds(chosen):
                continue
            # Each definition asks more than the one before: what one needs, the next needs too.
            chained = judge.monotone and name != "modified-granularity"
            spare = mask_of(judge.spare(chosen, doubtful if chained else chosen))
            doubtful = spare if chained else doubtful
            if not spare and (judge.monotone or _minimal(judge, chosen)):
                found.append(name)
        return tuple(found)


def _minimal(judge: Any, chosen: int) -> bool:
    return chosen.bit_count() <= MAX_ATTRIBUTES and minimal_subsets(judge, chosen) == [chosen]


def _judge(subject: Any, definition: Definition) -> Judge:
    if isinstance(subject, CNF):
        return ClauseJudge(subject.names, subject.packed.sets)
    if isinstance(subject, Monotone):
        return FunctionJudge(tuple(subject.names), subject.predicate)
    relation, asked = definition.relation, (definition.preserve, definition.slack)
    assert relation is not None
    table = relation.prepare(subject)
    if isinstance(relation, Equivalence):
        return TableJudge(Grouped(table), *asked)
    if isinstance(relation, Dominance):
        classes = relation.classes(table)[0]
        up, down = (Compared(table, relation.comparer(table, sense), classes) for sense in (1, -1))
        return OrderedJudge(up, down, relation.threshold, *asked)
    return TableJudge(Compared(table, relation.comparer(table), table.classes.codes), *asked)
