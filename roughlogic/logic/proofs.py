"""Unsatisfiability, with a DRAT proof that another program can check."""

from pysat.card import CardEnc, EncType
from pysat.solvers import Solver

from roughlogic.logic.dimacs import line
from roughlogic.logic.solver import Interruptible


def at_most(width: int, bound: int) -> list[list[int]]:
    """Clauses that allow at most `bound` of the variables 1 … width: Sinz's sequential counter (2005)."""
    if bound < 0:
        return [[]]
    if bound >= width:
        return []
    return list(CardEnc.atmost(list(range(1, width + 1)), bound, width, encoding=EncType.seqcounter).clauses)


def refutation(clauses: list[list[int]], width: int) -> tuple[str, str] | None:
    """The formula in DIMACS and its proof, or None if it has a model.

    Both keep to what every checker reads: no comments, no deletions, and no empty clause in the formula.
    """
    top = max([width, *(abs(literal) for clause in clauses for literal in clause)])
    if not all(clauses):
        top += 1
        clauses = [*filter(None, clauses), [top], [-top]]
    with Solver(name="glucose4", with_proof=True) as solver:  # It can be interrupted, as CaDiCaL cannot.
        solver.append_formula(clauses)
        if Interruptible(solver).solve():
            return None
        steps = [step for step in solver.get_proof() if step.strip() not in ("", "0") and step[0] != "d"]
    return "\n".join([f"p cnf {top} {len(clauses)}", *map(line, clauses), ""]), "\n".join([*steps, "0", ""])
