"""Cuts of equal width and of equal frequency, from scikit-learn's KBinsDiscretizer."""

import math
import warnings
from bisect import bisect_left
from typing import Any

import numpy as np

from roughlogic.discretization.intervals import Points, midpoint, tidy
from roughlogic.runtime.budget import spend
from roughlogic.runtime.errors import require
from roughlogic.runtime.jit import Array
from roughlogic.table import MISSING, Column
from roughlogic.table.ranking import plain

_BATCH_CELLS = 2**20


def equal_width(columns: list[Column], weights: Array, bins: int) -> list[Points]:
    ends = np.array([column.labels[[0, -1]] for column in columns], float).T
    cuts = []
    for column, edges in zip(columns, _edges(ends, None, bins, strategy="uniform")):
        # An edge is as precise as the ends that it came from: what should be 0 must not stay 5e-17.
        places = 14 - math.floor(math.log10(max(abs(edges[0]), abs(edges[-1]))))
        cuts.append(_placed(column, [round(edge, places) for edge in edges[1:-1]], edges[1] - edges[0]))
    return cuts


def equal_frequency(columns: list[Column], weights: Array, bins: int) -> list[Points]:
    """The quantiles are taken of ranks, as scikit-learn would merge edges that differ by less than 1e-8."""
    ranks = {column: np.arange(len(column.labels) - 1) + 0.5 for column in columns if len(column.labels) <= bins}
    rest = [column for column in columns if column not in ranks]
    whole = [column for column in rest if column.codes.min() != MISSING]
    step = max(1, _BATCH_CELLS // len(weights))
    batches = [whole[start : start + step] for start in range(0, len(whole), step)]
    for batch in batches + [[column] for column in rest if column.codes.min() == MISSING]:
        known = batch[0].codes != MISSING
        codes = np.array([column.codes[known] for column in batch], float).T
        counts = weights[known] if weights.max() > 1 else None
        edges = _edges(codes, counts, bins, strategy="quantile", quantile_method="averaged_inverted_cdf")
        ranks |= {column: np.array(found[1:-1]) for column, found in zip(batch, edges)}
        spend(20 * codes.size)
    return [
        _placed(c, [midpoint(c, int(rank)) if rank % 1 else c.labels.item(int(rank)) for rank in ranks[c].tolist()])
        for c in columns
    ]


def _edges(values: Array, weights: Array | None, bins: int, **how: Any) -> list[list[float]]:
    binner = require("sklearn.preprocessing", "sklearn").KBinsDiscretizer(bins, encode="ordinal", subsample=None, **how)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Bins whose width are too small")  # Ties: the result shows fewer cuts.
        return [edges.tolist() for edges in binner.fit(values, sample_weight=weights).bin_edges_]


def _placed(column: Column, edges: list[float], width: float = math.inf) -> Points:
    """Tidy cuts that part the column's values just as these edges do."""
    cuts = set()
    for edge in map(plain, map(float, edges)):
        above = bisect_left(column.labels, edge, key=plain)
        if 0 < above < len(column.labels):
            low, high = (plain(float(column.labels[rank])) for rank in (above - 1, above))
            cuts.add(tidy(edge, low, high, width))
    return tuple(sorted(cuts))
