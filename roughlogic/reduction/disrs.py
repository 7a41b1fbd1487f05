"""DISRS: backward elimination on the discernibility of pairs (Feng et al.). Its stopping step is reconstructed."""

from typing import Any

import numpy as np

from roughlogic.discernment.problem import TableProblem
from roughlogic.measures.neighbors import Neighbors
from roughlogic.measures.pairs import Pairs
from roughlogic.reduction.trace import GreedyReduct, Scores, Step
from roughlogic.relations import Neighborhood, Relation
from roughlogic.runtime.budget import report
from roughlogic.runtime.errors import InputError
from roughlogic.runtime.exact import exact

THETA = 0.005


def disrs(table: Any, epsilon: Any = None, theta: Any = THETA, *, relation: Relation | None = None) -> GreedyReduct:
    """Remove attributes while at most the share `theta` of the discerned pairs is lost.

    N(B) counts the pairs with different decisions that B discerns. Each step removes the attribute that leaves
    N greatest, the first column on a tie. The result is a pairwise reduct with slack `theta`; the steps' scores
    are N. The relation is `Neighborhood(epsilon)`, with ε = 0.15 by default, unless another is given.
    """
    if relation is not None and epsilon is not None:
        raise InputError("Give epsilon or a relation, not both: a Neighborhood has its own epsilon.")
    if not 0 <= exact(theta, "theta") <= 1:
        raise InputError(f"theta is a share, from 0 to 1, not {theta}.")
    relation = relation or Neighborhood(0.15 if epsilon is None else epsilon)
    problem = TableProblem(table, relation, "pairwise", theta)
    space, names = problem.space, problem.names
    counter = space if isinstance(space, Neighbors) else Neighbors(space.table, space.relation)
    pairs = Pairs.descending(space.classes)

    kept, chosen, steps = space.everything, problem.everything, list[Step]()
    while len(kept) or not steps:
        report(f"Removing attributes: {len(kept):,} left")
        counts = (counter.related(pairs, kept, some) for some in counter.batches(kept, kept))
        parts = [space.differing - np.einsum("vx,x", related, space.weights) for related in counts]
        if not steps:
            steps.append(Step("start", None, parts[0].item(0), {}, names, chosen))
            least = steps[0].score - int(problem.slack * parts[0].item(0))
        discerned = np.concatenate([part[1:] for part in parts]) if parts[1:] else parts[0][1:]
        if not len(kept) or discerned.item(best := int(discerned.argmax())) < least:
            break
        gone, scores = kept.item(best), Scores(names, kept, discerned, int)
        kept, chosen = kept[kept != gone], chosen ^ 1 << gone
        steps.append(Step("remove", names[gone], discerned.item(best), scores, names, chosen))

    kind = "an approximate reduct, with slack θ" if problem.slack else "a reduct"
    guarantee = f"It is {kind}, but not proven to be a smallest one."
    return GreedyReduct(
        steps[-1].attributes, tuple(steps), "DISRS", "discerned pairs", problem.definition, True, guarantee
    )
