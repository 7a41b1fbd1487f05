"""Put a heuristic of your own to the test: verify one answer, audit it, and find where it breaks.

Run: python examples/verify_heuristic.py
"""

from pathlib import Path

import roughlogic as rl


def quick_reduct(table):
    """Add the attribute that raises the dependency most, and stop when none raises it."""
    chosen = []
    while rest := [a for a in table.attributes if a not in chosen]:
        best = max(rest, key=lambda a: rl.dependency(table, [*chosen, a]))
        if rl.dependency(table, [*chosen, best]) == rl.dependency(table, chosen):
            break
        chosen.append(best)
    return chosen


if __name__ == "__main__":
    tables = {name: rl.read_table(Path(__file__).with_name(f"{name}.csv")) for name in ("weather", "flu")}
    print(rl.verify(tables["weather"], quick_reduct(tables["weather"]), gap=True), end="\n\n")
    print(rl.audit(tables, [quick_reduct, "dependency", "johnson"]), end="\n\n")
    # It is right on those tables, and wrong in general.
    print(rl.counterexample(quick_reduct, consistent=True))
