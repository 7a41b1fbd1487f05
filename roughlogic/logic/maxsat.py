"""Cheapest hitting sets by MaxSAT: RC2 (Ignatiev, Morgado and Marques-Silva, 2019), with lazy clauses."""

from collections.abc import Callable, Iterator

from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from roughlogic.logic.clauses import prune
from roughlogic.logic.lazy import Sample
from roughlogic.logic.sets import family, mask_of, masks_of, members
from roughlogic.logic.solver import NAME, Interruptible, add_clauses, literals, true_variables


def cheapest_first(sample: Sample, costs: list[int], proved: Callable[[int], bool]) -> Iterator[int]:
    """Yield the minimal hitting sets by ascending cost.

    `proved` hears each lower bound on the cost of the sets still to come, and returns True to end the run.
    """
    formula = WCNF()
    for variable, cost in enumerate(costs):
        if cost:
            formula.append([-variable - 1], weight=cost)
    formula.nv = len(costs)
    with RC2(formula, solver=NAME, exhaust=True, minz=True) as rc2:
        rc2.oracle = Interruptible(rc2.oracle)
        add_clauses(rc2, masks_of(sample.clauses().sets))
        try:
            while (model := rc2.compute()) is not None and not proved(rc2.cost):
                chosen = mask_of(true_variables(model, len(costs)))
                accepted, missed = sample.test(family([chosen], len(costs)))
                add_clauses(rc2, masks_of(missed))
                if len(accepted):
                    # The solver may take a free variable that it does not need.
                    chosen = prune(sample.source, chosen, [v for v in members(chosen)[::-1] if not costs[v]])
                    yield chosen
                    if not chosen:
                        return
                    rc2.add_clause([-literal for literal in literals(chosen)])
        finally:
            proved(rc2.cost)
