"""The definition that a result names."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from roughlogic.relations import Relation
from roughlogic.table import Name


@dataclass(frozen=True)
class Definition:
    """What a result's sets are minimal for. A bare Boolean function has no relation, rows or dependency."""

    preserve: str
    meaning: str
    relation: Relation | None = None
    slack: Fraction = Fraction(0)
    decisions: tuple[Name, ...] = ()
    rows: int = 0
    left_out: int = 0  # Rows with a missing decision.
    dependency: Fraction | None = None  # γ(C). None with no decision, or if a time limit came first.
    notes: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        slack = f", but for a slack of {float(self.slack):.15g}" if self.slack else ""
        lines = [f"Definition: {self.preserve} (keeps {self.meaning}{slack})"]
        if self.relation:
            lines.append(f"Relation: {self.relation}; a missing condition cell {self.relation.missing}")
        if self.dependency is not None:
            lines.append(f"Dependency of the full table: {ratio(self.dependency)}")
        return lines + [f"Note: {note}" for note in self.notes]

    def __str__(self) -> str:
        left_out = [f"Left out: {self.left_out:,} of the rows, for a missing decision"] * (self.left_out > 0)
        return "\n".join(self.lines() + left_out)

    def to_dict(self) -> dict[str, Any]:
        known = self.dependency is not None
        return {
            "preserve": self.preserve,
            "relation": self.relation.parameters() if self.relation else None,
            "slack": float(self.slack),
            "dependency": float(self.dependency or 0) if known else None,
            "dependency_exact": str(self.dependency) if known else None,
            "rows_left_out": self.left_out,
            "notes": list(self.notes),
        }


def ratio(value: Fraction | float) -> str:
    """A measure, exactly and in decimals."""
    if isinstance(value, Fraction):
        return str(value) if value.denominator == 1 else f"{value} ≈ {float(value):.6g}"
    return f"{value:.6g}"
