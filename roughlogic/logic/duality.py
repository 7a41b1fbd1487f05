"""From a monotone CNF to its DNF, and back: each is the family of minimal hitting sets of the other."""

import numpy as np

from roughlogic.logic.clauses import Clauses
from roughlogic.logic.search import Search
from roughlogic.logic.sets import canonical
from roughlogic.runtime.errors import LimitError
from roughlogic.runtime.jit import Array


def dual(clauses: Clauses, limit: int | None, refusal: str) -> Array:
    """All the minimal hitting sets, in canonical order, or an error: a part would be another function."""
    batches, count = [clauses.sets[:0]], 0
    for found in Search().transversals(clauses, 0, clauses.width):
        batches.append(found)
        count += len(found)
        if limit is not None and count > limit:
            raise LimitError(refusal)
    return canonical(np.concatenate(batches))
