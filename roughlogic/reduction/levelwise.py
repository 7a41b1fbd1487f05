"""Reducts of a condition that is not monotone, by trying the subsets level by level."""

from collections.abc import Iterator

import numpy as np

from roughlogic.discernment.problem import TableProblem
from roughlogic.discernment.sampling import positions
from roughlogic.logic.sets import family
from roughlogic.runtime.budget import report, spend
from roughlogic.runtime.errors import LimitError
from roughlogic.runtime.jit import Array

MAX_ATTRIBUTES = 24


def levelwise(problem: TableProblem) -> Iterator[tuple[int, Array]]:
    """Yield (size, sets) by ascending size: the sets that preserve, and have no subset that does.

    Every size gets at least one batch, if only an empty one, as its turn begins.
    """
    width = len(problem.names)
    if width > MAX_ATTRIBUTES:
        raise LimitError(
            f"For α < 1 exact reducts need a search of the subsets, for up to {MAX_ATTRIBUTES} attributes; this "
            f"table has {width}. Ignore some, preserve 'pairwise', use α = 1, or use the greedy heuristic."
        )
    sizes = np.bitwise_count(np.arange(1 << width, dtype=np.uint32))
    covered = np.zeros(1 << width, bool)
    for size in range(width + 1):
        yield size, family([], width)
        level = np.flatnonzero((sizes == size) & ~covered)
        for done, chosen in enumerate(level.tolist()):
            spend(100_000)
            report(f"Trying the sets of {size} attributes", done / len(level))
            if problem.keeps(positions(chosen))[0]:
                covered[chosen] = True
                yield size, family([chosen], width)
        spent = np.flatnonzero((sizes == size) & covered)
        for attribute in range(width):
            covered[spent | 1 << attribute] = True
