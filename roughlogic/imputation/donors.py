"""The step that both methods share: a cell is proposed the value on which its best donors agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from roughlogic.imputation.tolerant import tolerant
from roughlogic.runtime.jit import Array, kernel


@dataclass(frozen=True)
class Proposals:
    """Codes for cells. The donors of proposal i are the next `counts[i]` entries of `donors`."""

    rows: Array
    columns: Array
    codes: Array
    counts: Array
    donors: Array

    @classmethod
    def joined(cls, parts: Sequence["Proposals"]) -> "Proposals":
        fields = zip([np.empty(0, np.int32)] * 5, *(vars(part).values() for part in parts))
        return cls(*map(np.concatenate, fields))

    @classmethod
    def without_donors(cls, rows: Array, columns: Array, codes: Array) -> "Proposals":
        return cls(rows, columns, codes, np.zeros(len(rows), np.int32), np.empty(0, np.int32))

    def where(self, kept: Array) -> "Proposals":
        donors = self.donors[np.repeat(kept, self.counts)]
        return Proposals(self.rows[kept], self.columns[kept], self.codes[kept], self.counts[kept], donors)


def vagueness(conditions: Array, sizes: Sequence[int]) -> Array:
    """For each row, the product of |V_a| over its missing cells, as a Python integer.

    Where R(x, y) is not 0 it is 1 / (vagueness(x) · vagueness(y)). So the objects most similar to any x
    are the least vague of those that tolerate it, and ties are decided in integers.
    """
    products = np.ones(len(conditions), object)
    missing = conditions < 0
    for column in np.flatnonzero(missing.any(axis=0)).tolist():
        products[missing[:, column]] *= sizes[column]
    return products


def ranked(products: Array) -> Array:
    return pd.factorize(products, sort=True)[0]


def propose(queries: Array, wanted: Array, rows: Array, ranks: Array, compared: int) -> Proposals:
    """Fill the `wanted` cells of `queries` from `rows`, which are compared on the first `compared` columns.

    A cell's donors are the tolerant rows of least rank among those that know the cell.
    """
    parts = []
    for asked, ends, found in tolerant(queries[:, :compared], rows[:, :compared]):
        query, columns = map(np.ascontiguousarray, np.nonzero(wanted[asked]))
        starts, stops = ends[query], ends[query + 1]
        codes, counts = np.empty((2, len(query)), np.int32)
        best = np.empty(len(query), np.int64)
        _agree(rows, ranks, found, starts, stops, columns, codes, best, counts)
        kept = np.flatnonzero(counts)
        donors = np.empty(counts.sum(), np.int32)
        _collect(rows, ranks, found, starts[kept], stops[kept], columns[kept], best[kept], donors)
        parts.append(Proposals(asked[query[kept]], columns[kept], codes[kept], counts[kept], donors))
    return Proposals.joined(parts)


@kernel
def _agree(
    rows: Array,
    ranks: Array,
    found: Array,
    starts: Array,
    stops: Array,
    columns: Array,
    codes: Array,
    best: Array,
    counts: Array,
) -> None:
    """For each cell: its donors' code, rank and number. The number is 0 if they disagree."""
    for cell in range(len(columns)):
        least, code, count = 1 << 62, -1, 0
        for place in range(starts[cell], stops[cell]):
            rank, shown = ranks[found[place]], rows[found[place], columns[cell]]
            if shown < 0 or rank > least:
                continue
            if rank < least:
                least, code, count = rank, shown, 1
            elif count and shown == code:
                count += 1
            else:
                count = 0
                if least == 0:
                    break
        codes[cell], best[cell], counts[cell] = code, least, count


@kernel
def _collect(
    rows: Array,
    ranks: Array,
    found: Array,
    starts: Array,
    stops: Array,
    columns: Array,
    best: Array,
    donors: Array,
) -> None:
    size = 0
    for cell in range(len(columns)):
        for place in range(starts[cell], stops[cell]):
            if ranks[found[place]] == best[cell] and rows[found[place], columns[cell]] >= 0:
                donors[size] = found[place]
                size += 1
