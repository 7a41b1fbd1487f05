"""Quinlan's 14 days of weather, from equivalence classes to rules. Days are numbered from 1."""

from pathlib import Path

import roughlogic as rl

table = rl.read_table(Path(__file__).with_name("weather.csv"))


def days(objects):
    return sorted(row + 1 for row in objects)


print("Classes by outlook:", [days(block) for block in rl.partition(table, ["outlook"])])
print("Decision classes:", [days(block) for block in rl.partition(table, ["play"])])
for label, regions in rl.approximations(table, ["outlook"]).items():
    print(f"play = {label} by outlook: lower {days(regions.lower)}, upper {days(regions.upper)}")

# The lecture that this table is taken from leaves day 13 out of this region.
without_outlook = days(rl.positive_region(table, ["temperature", "humidity", "wind"]))
print("\nPositive region without outlook:", without_outlook)
assert without_outlook == [2, 5, 9, 10, 11, 13]

found = rl.reducts(table)
print(f"\n{found}")
assert list(found) == [("outlook", "temperature", "wind"), ("outlook", "humidity", "wind")]
assert found.core == ("outlook", "wind")

print(f"\n{rl.reduced_table(table, found[1])}")
print(f"\n{rl.rules(table, found[1])}")

# Value reduction drops the conditions that a rule does not need.
print(f"\n{rl.rules(table, method='minimal', objects=[0])}")
fewest = rl.rules(table, method="cover")
print(f"\n{fewest}")
assert len(fewest) == 5 and fewest.optimal
assert (fewest.predict(table) == table.to_frame()["play"]).all()

today = fewest.explain({"outlook": "sunny", "humidity": "high", "wind": "weak"}).iloc[0]
print(f"\nA sunny, humid, calm day: play = {today.prediction}, because")
for rule in fewest[today.rules]:
    print(" ", rule)
