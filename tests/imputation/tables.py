"""Random incomplete tables, and the means to compare them with lists of rows."""

import random

import pandas as pd
from hypothesis import strategies as st

import roughlogic as rl

POOLS = [["u"], ["u", "v"], ["u", "v", "w"], list("uvwxyz"), [0, 1], [1, 2, 4, 7], [0.1, 0.2, 0.3, 2.5]]
methods = st.sampled_from(["similarity", "roustida"])


@st.composite
def tables(draw, decisions=(0, 1, 1, 1, 2)):
    """Rows, and the number of conditions. Every column has a known cell."""
    chance = random.Random(draw(st.integers(0, 2**32)))
    m, count = chance.randint(1, 5), chance.choice([2, 5, 9, 16, 40])
    pools = chance.choices(POOLS, k=m) + chance.choices([["p", "q"], [1, 2, 9]], k=chance.choice(decisions))
    share = chance.choice([0.1, 0.25, 0.5])
    rows = [[None if chance.random() < share else chance.choice(pool) for pool in pools] for _ in range(count)]
    for column, pool in enumerate(pools):
        chance.choice(rows)[column] = chance.choice(pool)
    return rows, m


def table_of(rows, m, counts=None):
    frame = pd.DataFrame(rows)
    decision = list(frame.columns[m:])
    return rl.Table(frame, decision) if counts is None else rl.Table(frame.assign(n=counts), decision, "n")


def parse(text):
    """A table typed as words of one character a cell, with ? for a missing one."""
    return pd.DataFrame([[None if cell == "?" else cell for cell in word] for word in text.split()]).rename(
        columns=dict(enumerate("abcdefgh"))
    )


def rows_of(frame):
    return [[None if pd.isna(cell) else cell for cell in row] for row in frame.to_numpy(object).tolist()]


def words(result):
    return " ".join("".join(cell or "?" for cell in row) for row in rows_of(result.table.to_frame()))
