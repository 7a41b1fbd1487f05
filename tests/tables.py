"""Generated tables."""

import numpy as np
import pandas as pd

import roughlogic as rl


def digits(text, names=None):
    """A table from rows such as "0100 1011", one character a cell, the decision last."""
    rows = [[int(cell) if cell.isdigit() else cell for cell in row] for row in text.split()]
    return rl.Table(pd.DataFrame(rows, columns=names or [*"abcefgh"[: len(rows[0]) - 1], "d"]))


def noise(rows, columns, values=3, classes=2, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(values, size=(rows, columns)), columns=[f"c{k}" for k in range(columns)])
    return frame.assign(d=random.integers(classes, size=rows))


def of_clauses(clauses, width):
    """A table whose discernibility function is these clauses over the columns 0 … width - 1."""
    rows = [[0] * (width + 1)] + [[int(k in clause) for k in range(width)] + [1] for clause in clauses]
    return rl.Table(pd.DataFrame(rows, columns=[*(f"c{k}" for k in range(width)), "d"]))
