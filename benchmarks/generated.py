"""Generated tables. Each depends on its size and its seed alone."""

import numpy as np
import pandas as pd

PLANTED_REDUCTS = 3**4


def planted(rows, seed=0):
    """30 attributes of 4 values with PLANTED_REDUCTS reducts, at any size from some 10,000 rows.

    The decision is the sum of six digits, modulo 4. Four of them can also be had in two more ways: from a key
    and its sum with that key. Eight attributes are noise. Rows come in pairs that differ in one digit, and in
    as little else as possible, so that chance makes no further reduct.
    """
    random, half = np.random.default_rng(seed), rows // 2
    digits, keys, noise = (np.tile(random.integers(4, size=(n, half), dtype=np.int8), 2) for n in (6, 8, 8))
    changed = random.integers(6, size=half) == np.arange(6)[:, None]
    digits[:, half:] += changed
    keys[:, half:] -= changed[np.arange(8) // 2] & (random.random((8, half)) < 0.5)
    shown = [column % 4 for column in (*digits, *keys, *(digits[np.arange(8) // 2] + keys), *noise)]
    return pd.DataFrame({f"a{k + 1}": column for k, column in enumerate(shown)} | {"d": digits.sum(axis=0) % 4})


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
