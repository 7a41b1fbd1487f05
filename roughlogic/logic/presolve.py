"""Narrowing a CNF before it is searched: components, twins, dominated variables, and a packing."""

import numpy as np

from roughlogic.logic.absorption import absorb
from roughlogic.logic.clauses import Clauses
from roughlogic.logic.sets import mask_of, meets, members, pack, sizes, union, unpack
from roughlogic.runtime.budget import spend
from roughlogic.runtime.jit import Array


def components(clauses: Clauses) -> list[Clauses]:
    """The parts that share no variable, fewest variables first. The core's unit clauses are left out."""
    parts, rest = [], clauses.sets[sizes(clauses.sets) > 1]
    while len(rest):
        reached, grown = 0, union(rest[:1])
        while grown != reached:
            spend(rest.size)
            inside = meets(rest, grown)
            reached, grown = grown, union(rest[inside])
        parts.append(Clauses(rest[inside], clauses.width))
        rest = rest[~inside]
    return sorted(parts, key=lambda part: part.variables.bit_count())


def twins(clauses: Clauses) -> list[list[int]]:
    """The variables that occur, grouped by the clauses that they occur in."""
    groups: dict[bytes, list[int]] = {}
    columns = transposed(clauses)
    for variable in members(clauses.variables):
        groups.setdefault(columns[variable].tobytes(), []).append(variable)
    return list(groups.values())


def undominated(clauses: Clauses, costs: list[int]) -> Clauses:
    """A smaller CNF with the same least cost, whose hitting sets all hit this one.

    A variable goes when another, of no greater cost, is in all of its clauses.
    """
    while True:
        variables = members(clauses.variables)
        levels = sorted({costs[variable] for variable in variables})
        level = {cost: rank for rank, cost in enumerate(levels)}
        ranks = np.array([level[costs[variable]] for variable in variables])
        # With the cost in unary, b dominates a just when b's row is a subset of a's.
        rows = np.hstack([~transposed(clauses)[variables], pack(ranks[:, None] > np.arange(len(levels) - 1))])
        first = {row.tobytes(): variable for variable, row in reversed(list(zip(variables, rows)))}
        kept = mask_of(first[row.tobytes()] for row in absorb(rows))
        if kept == clauses.variables:
            return clauses
        clauses = clauses.without(clauses.variables & ~kept)


def packing(clauses: Array) -> list[int]:
    """Pairwise disjoint clauses, taken greedily in order. A hitting set needs a variable from each."""
    taken = []
    while len(clauses):
        taken.append(union(clauses[:1]))
        clauses = clauses[1:][~meets(clauses[1:], taken[-1])]
    return taken


def transposed(clauses: Clauses) -> Array:
    """For each variable, the set of the clauses that hold it."""
    step = 64 * max(1, 2**16 // max(clauses.width, 1))
    starts = range(0, max(len(clauses), 1), step)
    return np.hstack([pack(unpack(clauses.sets[k : k + step], clauses.width).T) for k in starts])
