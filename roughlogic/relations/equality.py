"""The relations that compare values for equality."""

from dataclasses import dataclass

from roughlogic.relations.intervals import Intervals
from roughlogic.relations.relation import Relation
from roughlogic.table import Table


@dataclass(frozen=True)
class Equivalence(Relation):
    """Pawlak's indiscernibility: equal values. A missing cell is one more value."""

    name = "equivalence"
    missing = "is one more value"

    def comparer(self, table: Table) -> Intervals:
        return Intervals.equal(table.codes + 1)


@dataclass(frozen=True)
class Tolerance(Relation):
    """Kryszkiewicz's tolerance for incomplete tables: equal values, or either one missing."""

    name = "tolerance"
    missing = "matches anything"

    def comparer(self, table: Table) -> Intervals:
        return Intervals.equal(table.codes)
