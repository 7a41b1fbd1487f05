import pickle
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import roughlogic as rl
from roughlogic.reduction.sensitivity import alpha as analysis
from roughlogic.runtime.exact import exact
from tests.cli import run
from tests.sensitivity.naive import Ordered, alphas, ordered

HALF = Fraction(1, 2)
HAIR = Fraction(1, 10**20)  # Less than the distance between any two ratios.
STUDENTS = ["--order", "literature=bad,medium,good", "--cost", "absences"]


@given(ordered(), alphas | st.just(1), st.sets(st.integers(0, 3)))
def test_against_the_definitions(data, alpha, chosen):
    chosen = sorted(a for a in chosen if a < data.width)
    found = rl.thresholds(data.table, chosen, relation=rl.Dominance(alpha))
    ratios = {data.ratio(x, t, chosen, s) for x in range(len(data.rows)) for t in data.cuts for s in (1, -1)}
    ends = sorted({HALF, Fraction(1), *(ratio for ratio in ratios if ratio > HALF)})
    assert list(found.intervals) == [(low, high, data.quality(chosen, high)) for low, high in pairwise(ends)]
    assert found.stable.low < exact(alpha) <= found.stable.high
    for k, t in enumerate(data.cuts):
        greatest = max((end for end in ends[1:] if not data.boundaries(chosen, end)[k]), default=None)
        below = max(label for label in data.classes if label < t)
        assert found.discernible[">=", t] == found.discernible["<=", below] == greatest
    assert (found.kind == "relative") == (data.quality(chosen, HALF + HAIR) == 1)


@given(ordered())
def test_approximations_are_stable(data):
    def lowers(alpha):
        found = rl.approximations(data.table, relation=rl.Dominance(alpha))
        return {union: each.lower for union, each in found.items()}

    for low, high, _ in rl.thresholds(data.table).intervals:
        assert lowers(low + HAIR) == lowers(high)


def test_ratios_that_floats_cannot_tell_apart():
    n = 900_000_000
    data = Ordered([[0, 1], [0, 1], [1, 0], [1, 0]], [1, 0, 1, 0], [n, 1, n + 1, 1])
    assert n / (n + 1) == (n + 1) / (n + 2)
    highs = [interval.high for interval in rl.thresholds(data.table).intervals]
    assert highs == [Fraction(n, n + 1), Fraction(n + 1, n + 2), 1]


def test_seven_tenths_meets_alpha():
    found = rl.thresholds(Ordered([[0], [0]], [1, 0], [7, 3]).table, relation=rl.Dominance(0.7))
    assert found.stable == (HALF, Fraction(7, 10), Fraction(7, 10))
    assert found.intervals[-1] == found.intervals[1:][0] == (Fraction(7, 10), 1, 0)
    assert str(pickle.loads(pickle.dumps(found))) == str(found)
    assert found.to_frame().high.tolist() == [Fraction(7, 10), 1]


def test_a_cost_decision_mirrors_the_unions():
    data = Ordered([[0], [1], [2], [3], [4], [5]], [2, 2, 1, 2, 1, 0], [1] * 6)
    relation = rl.Dominance(cost="d")
    found = rl.thresholds(data.table, relation=relation)
    assert set(found.discernible) == set(rl.approximations(data.table, relation=relation))
    for union, alpha in found.discernible.items():
        assert not rl.approximations(data.table, relation=rl.Dominance(alpha, "d"))[union].boundary
    assert found.consistent_up_to == Fraction(3, 4)


def test_windsor(data):
    table = rl.read_table(data / "tables" / "windsor.csv")
    assert rl.thresholds(table).stable.quality == Fraction(190, 546)
    assert rl.thresholds(table, relation=rl.Dominance(0.7)).stable.quality == Fraction(520, 546)
    assert rl.thresholds(table, "lot_size", rl.Dominance(0.7)).stable.quality == Fraction(217, 546)


def test_refusals(monkeypatch):
    table = Ordered([[0], [1]], [0, 1], [1, 1]).table
    with pytest.raises(rl.UnsupportedError, match="Only dominance"):
        rl.thresholds(table, relation=rl.Tolerance())
    with pytest.raises(rl.InputError, match="needs a decision"):
        rl.thresholds(table.replace(decision=None))
    monkeypatch.setattr(analysis, "MAX_COUNTS", 3)
    with pytest.raises(rl.LimitError, match="2 classes"):
        rl.thresholds(table)


def test_command(examples):
    path = examples / "students.csv"
    found = run("thresholds", path, *STUDENTS, "--alpha", 0.8, "--json").json()
    assert [found["stable"][key] for key in ("low_exact", "high_exact", "quality_exact")] == ["3/4", "4/5", "8/9"]
    assert (found["kind"], found["version"], len(found["intervals"])) == ("absolute", 1, 15)
    shown = run("thresholds", path, "--attributes", "maths,physics")
    assert shown.status == 0
    assert "dominance (α = 1)" in shown.stdout and "Attributes: {maths, physics}" in shown.stdout
    for wrong in (["--alpha", 0.5], ["--relation", "tolerance"], ["--epsilon", 0.1], ["--attributes", "math"]):
        assert run("thresholds", path, *wrong).status == 2


@pytest.mark.parametrize("inconsistent", [False, True])
@given(ordered(), st.sets(st.integers(0, 3)))
def test_rules_are_the_same_within_an_interval_and_differ_just_outside(inconsistent, data, chosen):
    table, chosen = data.table, sorted(a for a in chosen if a < data.width)

    def rules(alpha):
        found = rl.rules(table, chosen, relation=rl.Dominance(alpha), inconsistent=inconsistent)
        return [(str(rule), rule.kind) for rule in found]

    for low, high, _ in rl.thresholds(table, chosen).intervals:
        assert rules(low + HAIR) == rules(high)
        assert low == HALF or rules(low) != rules(high)


def test_a_rule_can_change_where_no_approximation_does():
    # Row 0 is outside the union "at least 1", yet gives a rule for it up to α = 3/4.
    table = Ordered([[0], [1]], [0, 1], [1, 3]).table
    assert list(rl.thresholds(table).intervals) == [(HALF, Fraction(3, 4), 1), (Fraction(3, 4), 1, 1)]
    assert [len(rl.rules(table, [0], relation=rl.Dominance(alpha))) for alpha in (0.75, 0.76)] == [3, 2]
