"""Seven patients and the flu, from approximations to certain and possible rules. Patients are numbered from 1."""

from fractions import Fraction
from pathlib import Path

import pandas as pd

import roughlogic as rl

# A set that temperature cannot define, among six other patients.
ward = pd.DataFrame({"temperature": ["normal"] * 3 + ["high"] * 2 + ["very high"]}, index=list("abcdef"))
regions = rl.approximate(rl.Table(ward, decision=None), ["b", "c", "f"])
print(f"{{b, c, f}} by temperature: lower {sorted(regions.lower)}, upper {sorted(regions.upper)}")
assert regions.lower == set("f") and regions.upper == set("abcf")

table = rl.read_table(Path(__file__).with_name("flu.csv"))
table = table.replace(objects=table.objects + 1)
print("\nClasses by all symptoms:", [sorted(block) for block in rl.partition(table)])
print("Decision classes:", [sorted(block) for block in rl.partition(table, ["flu"])])
print("Dependency:", rl.dependency(table))
assert rl.dependency(table) == 1

significances = rl.significances(table)
for attribute, significance in significances.items():
    print(f"Significance of {attribute}: {significance}")
assert list(significances.values()) == [Fraction(2, 7), 0, Fraction(5, 7)]
assert list(rl.reducts(table)) == [("headache", "temperature")]

# Without muscle pain, patients 2 and 7 are one row.
reduced = rl.reduced_table(table)
print(f"\n{reduced}")
assert {2, 7} in rl.partition(table, reduced.attributes)
assert reduced.to_frame()["count"].to_dict() == {1: 1, 2: 2, 3: 1, 4: 1, 5: 1, 6: 1}

print(f"\n{rl.rules(table)}")
print(f"\n{rl.rules(table, method='cover')}")

# Temperature alone leaves a boundary, whose rules are only possible.
by_temperature = rl.rules(table, ["temperature"])
print(f"\n{by_temperature}")
assert [rule.certainty for rule in by_temperature.filter(kind="possible")] == [Fraction(2, 3), Fraction(1, 3)]
