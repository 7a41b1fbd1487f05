"""Published figures, degenerate tables, and tables too large for brute force."""

import csv
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import roughlogic as rl
from tests.tables import digits, noise, of_clauses


def test_weather(examples):
    table = rl.read_table(examples / "weather.csv")
    found = rl.reducts(table)
    assert list(found) == [("outlook", "temperature", "wind"), ("outlook", "humidity", "wind")]
    assert found.core == ("outlook", "wind")
    assert {x + 1 for x in rl.positive_region(table, ["temperature", "humidity", "wind"])} == {2, 5, 9, 10, 11, 13}


def test_flu():
    table = digits("1100 1111 1121 0100 0010 0121 1011")
    assert rl.dependency(table) == 1
    assert list(rl.significances(table).values()) == [Fraction(2, 7), 0, Fraction(5, 7)]
    assert list(rl.reducts(table)) == [("a", "c")]


def test_six_patients():
    frame = pd.DataFrame({"temperature": ["normal"] * 3 + ["high"] * 2 + ["very high"]}, index=list("abcdef"))
    found = rl.approximate(rl.Table(frame, None), {"b", "c", "f"})
    assert (found.lower, found.upper) == ({"f"}, {"a", "b", "c", "f"})


def test_the_definitions_differ():
    table = digits("0000p 1000p 1000q 1100p 1100r 1110p 1110r 1110r 1111p 1111r 1111r")
    definitions = ["positive-region", "generalized-decision", "distribution", "pairwise"]
    assert [list(rl.reducts(table, preserve=p)) for p in definitions] == [[tuple("abce"[:k])] for k in (1, 2, 3, 4)]


def test_modified_granularity_is_not_monotone():
    table, relation = digits("001 010 100 100"), rl.Dominance(0.7)
    values = [rl.modified_granularity(table, names, relation=relation) for names in ("a", ["a", "b"])]
    assert values == [Fraction(3, 8), Fraction(9, 16)]


def test_seven_tenths_meets_alpha():
    table = digits("01 " * 7 + "00 " * 3)
    assert len(rl.approximations(table, relation=rl.Dominance(0.7))[">=", 1].lower) == 7
    assert len(rl.approximations(table, relation=rl.Dominance(0.700000000000001))[">=", 1].lower) == 0


@pytest.mark.parametrize("engine", ["search", "sat", "sympy"])
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("010", [()]),  # One row.
        ("010 100 110", [()]),  # One class.
        ("000 011", [("b",)]),  # A constant column.
        ("000 111", [("a",), ("b",)]),  # Twins, and one clause.
        ("000 001 110 111", [()]),  # All in conflict.
    ],
)
def test_degenerate_tables(engine, rows, expected):
    assert list(rl.reducts(digits(rows), engine)) == expected
    assert list(rl.minimum_reducts(digits(rows))) == expected
    assert rl.greedy_reduct(digits(rows)).attributes in expected


@pytest.mark.parametrize("relation", [None, rl.Tolerance(), rl.Neighborhood(), rl.Dominance(), rl.Dominance(0.8)])
def test_a_table_of_a_decision_alone(relation):
    table = rl.Table(pd.DataFrame({"d": [0, 1]}))
    assert list(rl.reducts(table, relation=relation)) == [()]
    assert rl.minimum_reduct(table, relation=relation).attributes == ()
    assert rl.greedy_reduct(table, relation=relation).attributes == ()
    assert rl.disrs(table, relation=relation).attributes == ()


def test_notes():
    assert "'pairwise'" in str(rl.reducts(digits("000 001 110 111")))
    assert "reduct by itself: a." in str(rl.reducts(digits("000 101 210 311")))
    assert rl.reducts(digits("000 100 210")).definition.notes == ()


@pytest.mark.parametrize("measure", ["dependency", "granularity", "entropy", "johnson"])
def test_greedy_crosses_a_plateau(measure):
    bits = np.arange(16)[:, None] >> np.arange(4) & 1
    table = rl.Table(np.column_stack([bits[:, :3], bits, bits[:, :3].sum(axis=1) % 2]))  # Parity, with no core.
    assert rl.greedy_reduct(table, measure).attributes == ("a1", "a2", "a3")


def test_a_joint_decision_and_none():
    frame = noise(30, 7)
    joint = frame.assign(d=frame.d * 3 + frame.c6).drop(columns="c6")
    assert list(rl.reducts(rl.Table(frame, ["d", "c6"]))) == list(rl.reducts(joint))
    assert list(rl.reducts(rl.Table(frame, None, ignore="d"))) == list(rl.reducts(frame, preserve="relation"))


def test_more_than_64_attributes():
    table = of_clauses([{0, 70}, {70, 199}, {130}], 200)
    for strategy in ("pairs", "sample"):
        assert list(rl.reducts(table, strategy=strategy)) == [("c70", "c130"), ("c0", "c130", "c199")]


@pytest.mark.parametrize(
    "preserve", ["positive-region", "generalized-decision", "distribution", "pairwise", "relation"]
)
def test_sampling_equals_all_pairs_on_a_tall_inconsistent_table(preserve):
    frame = noise(4000, 6, values=4, classes=3)
    frame = frame.assign(e=(frame.c0 + frame.c1) % 4, f=(frame.c1 + frame.c2 + frame.c3) % 4, g=frame.c4 // 2)
    table = rl.Table(frame, "d")
    answers = [rl.discernibility(table, preserve=preserve, strategy=s).clauses for s in ("auto", "pairs", "sample")]
    assert answers[0] == answers[1] == answers[2] != []


def test_the_strategies_take_turns_without_losing_or_repeating_a_reduct():
    table = rl.Table(noise(2500, 22, values=4))
    by_pairs = rl.reducts(table, strategy="pairs")
    assert len(by_pairs) > 20_000
    assert np.array_equal(rl.reducts(table).packed, by_pairs.packed)
    assert rl.count_reducts(table, include="c3").count == by_pairs.occurrences()["c3"]
    assert list(rl.minimum_reducts(table)) == by_pairs[: next(iter(by_pairs.by_size.values()))]


@pytest.mark.parametrize("relation", [rl.Tolerance(), rl.Neighborhood(0.1), rl.Dominance()])
def test_more_rows_than_one_vector_holds(relation):
    frame = noise(1300, 5, values=9).astype(float)
    frame.iloc[::7, 2] = np.nan
    values, labels = frame.to_numpy()[:, :-1], frame.d.to_numpy()
    gaps = np.nan_to_num(values[None] - values[:, None])
    related = (gaps >= 0 if isinstance(relation, rl.Dominance) else abs(gaps) <= 0.8).all(axis=2)
    assert rl.granularity(frame, relation=relation) == Fraction(int(related.sum()), 1300**2)
    opposed = labels < labels[:, None] if isinstance(relation, rl.Dominance) else labels != labels[:, None]
    assert rl.granularity(frame, relative=True, relation=relation) == Fraction(int((related & opposed).sum()), 1300**2)
    assert list(rl.reducts(frame, relation=relation, strategy="sample")) == list(
        rl.reducts(frame, relation=relation, strategy="pairs")
    )


def test_results_are_frozen_and_usable(examples):
    table = rl.read_table(examples / "weather.csv")
    found = rl.reducts(table)
    assert {"wind", "humidity", "outlook"} in found
    assert ("wind",) not in found
    assert found[-1] == ("outlook", "humidity", "wind")
    assert (
        found.grid().sum().to_dict()
        == found.occurrences()
        == {"outlook": 2, "temperature": 1, "humidity": 1, "wind": 2}
    )
    for result in (found, rl.count_reducts(table), rl.minimum_reduct(table), rl.greedy_reduct(table)):
        assert "positive-region" in str(pickle.loads(pickle.dumps(result)))
        assert len(result.to_frame())
        with pytest.raises(AttributeError):
            result.definition = None
    assert "<script>" not in rl.reducts(digits("00 11", ["<script>", "d"]))._repr_html_()


def test_expected_figures(data):
    with open(data / "expected.tsv") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    for name, *figures in rows:
        table = rl.read_table(data / "tables" / f"{name}.csv")
        counted, smallest = rl.count_reducts(table), rl.minimum_reducts(table)
        found = [len(rl.discernibility(table)), len(rl.core(table)), counted.count, len(smallest[0]), len(smallest)]
        assert (name, found) == (name, list(map(int, figures)))
        assert next(iter(counted.by_size.items())) == (len(smallest[0]), len(smallest))


def test_published_dermatology(data):
    frame = rl.read_table(data / "tables" / "dermatology.csv").to_frame().dropna()
    found = rl.reducts(frame)
    assert (len(found), found.by_size[6]) == (112_708, 137)
    assert list(rl.minimum_reducts(frame, engine="search")) == found[:137]


@pytest.mark.parametrize("name", ["zoo", "vote", "mushroom"])
def test_all_engines_on_real_tables(data, name):
    table = rl.read_table(data / "tables" / f"{name}.csv")
    assert list(rl.reducts(table, "sympy")) == list(rl.reducts(table, "sat")) == list(rl.reducts(table))
    assert list(rl.minimum_reducts(table, engine="maxsat")) == list(rl.minimum_reducts(table, engine="search"))


def test_windsor(data):
    table = rl.read_table(data / "tables" / "windsor.csv")
    sizes = rl.approximations(table, relation=rl.Dominance()).to_frame()
    assert sizes["size"].tolist() == [137, 275, 411, 409, 271, 135]
    assert sizes["lower"].tolist() == [46, 179, 337, 294, 200, 90]
    assert sizes["upper"].tolist() == [252, 346, 456, 500, 367, 209]
    assert rl.dependency(table, relation=rl.Dominance()) == Fraction(190, 546)
    assert rl.dependency(table, relation=rl.Dominance(0.7)) == Fraction(520, 546)
    assert rl.dependency(table, "lot_size", relation=rl.Dominance(0.7)) == Fraction(217, 546)


def test_rows_that_differ_in_a_few_high_bits_are_told_apart():
    # Columns of two bits each fill the packed words, and a weak hash cancels these differences under any seed.
    places = [15, 31, 47, 63]
    rows = np.zeros((2 ** len(places), 64), int) + 1
    rows[:, places] = 1 + 2 * (np.arange(len(rows))[:, None] >> np.arange(len(places)) & 1)
    rows = np.vstack([rows, np.full((1, 64), 1), np.full((1, 64), 2), np.full((1, 64), 3)])
    assert len(rl.partition(rl.Table(rows, None))) == len(rows) - 1
