"""Generated tables. Each depends on its size and its seed alone."""

import numpy as np
import pandas as pd

PLANTED_REDUCTS = 3**4


def planted(rows, seed=0):
    """30 attributes of 4 values with PLANTED_REDUCTS reducts, at any size from some 10,000 rows.

    The decision is the sum of six hidden digits, modulo 4. Two are shown as they are. The other four are shown
    as two sums with an attribute each, and as they are: three ways each. Eight attributes are noise.
    """
    random = np.random.default_rng(seed)
    hidden = random.integers(4, size=(6, rows), dtype=np.int8)
    # Rows come in pairs that differ in one hidden digit alone, so that chance makes no further reduct.
    half = rows // 2
    free = np.tile(random.integers(4, size=(16, half), dtype=np.int8), 2)
    hidden[:, half:] = hidden[:, :half]
    hidden[random.integers(6, size=half), np.arange(half, rows)] += 1
    hidden %= 4
    keys = free[:8]
    shown = [*hidden, *keys, *((hidden[k // 2] + keys[k]) % 4 for k in range(8)), *free[8:]]
    return pd.DataFrame({f"a{k + 1}": column for k, column in enumerate(shown)} | {"d": hidden.sum(axis=0) % 4})


def ordered(rows, criteria=12, classes=4, seed=0):
    """Uniform criteria in hundredths; the class is a quantile of their noisy sum."""
    random = np.random.default_rng(seed)
    values = random.integers(101, size=(rows, criteria)) / 100
    score = values.sum(axis=1) + random.normal(0, 0.6, rows)
    frame = pd.DataFrame(values, columns=[f"g{k + 1}" for k in range(criteria)])
    return frame.assign(d=pd.qcut(score, classes, labels=False))


def random_digits(rows, columns, values=4, classes=2, seed=0):
    """Attributes and a decision with no structure at all, which makes for very many reducts."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(values, size=(rows, columns)), columns=[f"a{k + 1}" for k in range(columns)])
    return frame.assign(d=random.integers(classes, size=rows))
