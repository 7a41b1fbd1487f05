"""Choosing the columns to cut, and the cuts."""

from typing import Any

import numpy as np

from roughlogic.discretization.fewest import Fewest
from roughlogic.discretization.intervals import Points, midpoint
from roughlogic.discretization.result import Discretization
from roughlogic.discretization.separation import Separation
from roughlogic.discretization.unsupervised import equal_frequency, equal_width
from roughlogic.relations.relation import refuse_stray_word
from roughlogic.runtime.budget import Budget
from roughlogic.runtime.errors import InputError, LimitError, one_of, whole
from roughlogic.table import Name, Names, Table, as_table, listed

UNSUPERVISED = {"equal-width": equal_width, "equal-frequency": equal_frequency}
METHODS = ("greedy", "minimum", *UNSUPERVISED)
BINS = 5
MAX_BINS = 10_000


def discretize(
    table: Any,
    method: str = "greedy",
    *,
    bins: int | None = None,
    nominal: Names = (),
    timeout: float | None = None,
    work: float | None = None,
) -> Discretization:
    """Cut each numeric attribute into intervals. Text, the columns in `nominal` and missing cells pass through.

    "greedy" and "minimum" are Boolean reasoning (Nguyen and Skowron): every pair with different decisions that the
    table tells apart under equivalence stays apart, so the positive region is kept. "greedy" takes the cut that
    parts most of the pairs left, and in the end drops the needless ones. "minimum" finds the fewest cuts; after
    `timeout` seconds, `work` steps or Ctrl-C it gives the best so far, with a proven `lower_bound`.

    "equal-width" and "equal-frequency" make `bins` intervals (5 by default), and do not look at the decision.
    """
    table, method = as_table(table), one_of("method", method, METHODS)
    if bins is not None and method not in UNSUPERVISED:
        raise InputError(
            f"{method} finds its own number of cuts. Leave bins out, or use equal-width or equal-frequency."
        )
    if (timeout is not None or work is not None) and method != "minimum":
        raise InputError(f"Only the method minimum has a result to give when it is stopped. Give {method} no limit.")
    budget, numeric = Budget(timeout, work=work), _numeric(table, nominal)
    cuts: dict[Name, Points] = dict.fromkeys(numeric, ())
    if method in UNSUPERVISED:
        if (bins := whole("bins", bins, 2) or BINS) > MAX_BINS:
            raise LimitError(f"bins may be at most {MAX_BINS:,}, not {bins:,}.")
        counted = table if table.weights.all() else table.take(np.flatnonzero(table.weights))
        if columns := [column for column in map(counted.column, numeric) if len(column.labels) > 1]:
            cuts |= zip([column.name for column in columns], UNSUPERVISED[method](columns, counted.weights, bins))
        return Discretization(cuts, method, table)
    if not table.decisions:
        raise InputError(
            f"{method} cuts need a decision, and the table has none. Name one, or use equal-width or equal-frequency."
        )
    decided = table.decided
    separation = Separation(decided, table.positions(numeric))
    # There is no answer without these, so they are found whatever the clock says.
    fewest = Fewest(separation, separation.pruned(separation.completed([])))
    if method == "minimum":
        with budget:
            fewest.solve()
    for a, gap in fewest.best:
        cuts[numeric[a]] += (midpoint(decided.column(numeric[a]), gap),)
    if method == "greedy":
        return Discretization(cuts, method, table)
    proven = fewest.lower == len(fewest.best) and budget.stopped != "interrupt"
    return Discretization(cuts, method, table, fewest.lower, None if proven else budget.stopped)


def _numeric(table: Table, nominal: Names) -> list[Name]:
    declared, names = {table.column(name).name for name in listed(nominal)}, []
    for column in table.conditions:
        if column.nominal or column.name in declared:
            continue
        if not column.numeric:
            refuse_stray_word(table, column, "declare the column nominal")
            continue
        for code in (0, len(column.labels) - 1) if len(column.labels) else ():
            value = column.labels.item(code)
            if abs(value) >= (10**15 if isinstance(value, int) else 1e300):
                raise InputError(
                    f"Column {column.name!r} holds {value} in row {table.objects[(column.codes == code).argmax()]}, "
                    "too large to place a cut beside. Correct the cell, rescale the column, or declare it nominal."
                )
        names.append(column.name)
    return names
