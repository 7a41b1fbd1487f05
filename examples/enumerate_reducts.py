"""Count a table's reducts, list the smallest, and show how often each attribute occurs.

python examples/enumerate_reducts.py [TABLE]
"""

import sys
from pathlib import Path

import roughlogic as rl

SECONDS = 60


def main(path):
    table = rl.read_table(path)

    # Counting keeps nothing in memory, so it is the safe first question on a new table.
    counted = rl.count_reducts(table, timeout=SECONDS)
    print(counted, end="\n\n")

    smallest = rl.minimum_reducts(table, timeout=SECONDS)
    print(*smallest.summary(), smallest.to_frame().head(10), sep="\n", end="\n\n")

    if counted.complete and counted.count <= 10_000_000:
        for name, times in rl.reducts(table).occurrences().items():
            print(f"{name} is in {times:,} of {counted.count:,} reducts")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else Path(__file__).with_name("weather.csv"))
