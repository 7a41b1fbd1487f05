"""Both methods against a naive reading of their definitions."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import roughlogic as rl
from roughlogic.imputation import tolerant
from tests.imputation import naive
from tests.imputation.tables import methods, parse, rows_of, table_of, tables, words


@settings(max_examples=max(300, settings().max_examples))
@given(tables(), methods, st.booleans())
def test_fills_rounds_donors_and_conflicts(table, method, fallback):
    rows, m = table
    expected, record = naive.complete(rows, m, method, fallback)
    result = rl.impute(table_of(rows, m), method, fallback=fallback)
    assert rows_of(result.table.to_frame()) == expected
    assert [(f.object, f.attribute, f.value, f.round, f.donors) for f in result.fills] == [
        (x, a, expected[x][a], *record[x, a]) for x, a in sorted(record)
    ]
    assert sum(c.pairs for c in result.conflicts_before) == naive.conflicting_pairs(rows, m)
    assert sum(c.pairs for c in result.conflicts) == naive.conflicting_pairs(expected, m)
    for conflict in result.conflicts:
        assert conflict.pairs == naive.conflicting_pairs([expected[x] for x in conflict.objects], m) > 0
    assert result.unfilled == sum(row.count(None) for row in expected)


@given(tables(), methods, st.sampled_from([None, 2]), st.randoms(use_true_random=False))
def test_shuffling_rows_changes_no_fill(table, method, bins, chance):
    table = table_of(*table)
    order = np.array(chance.sample(range(len(table)), len(table)))
    plain, shuffled = rl.impute(table, method, bins=bins), rl.impute(table.take(order), method, bins=bins)
    pd.testing.assert_frame_equal(shuffled.table.to_frame().sort_index(), plain.table.to_frame())
    assert {(f.object, f.attribute, f.round, frozenset(f.donors)) for f in plain.fills} == {
        (f.object, f.attribute, f.round, frozenset(f.donors)) for f in shuffled.fills
    }


@given(tables(), methods, st.sampled_from([None, 2]), st.randoms(use_true_random=False))
def test_a_frequency_is_that_many_copies(table, method, bins, chance):
    rows, m = table
    counts = [chance.choice([0, 1, 1, 2, 5]) for _ in rows[1:]] + [1]
    copies = np.repeat(np.arange(len(rows)), counts)
    counted = rl.impute(table_of(rows, m, counts), method, bins=bins)
    copied = rl.impute(table_of(rows, m).take(copies), method, bins=bins)
    assert rows_of(counted.table.to_frame().iloc[copies, :-1]) == rows_of(copied.table.to_frame())
    assert counted.fallback_share == copied.fallback_share
    assert [c.pairs for c in counted.conflicts] == [c.pairs for c in copied.conflicts]
    assert all(counts[donor] for fill in counted.fills for donor in fill.donors)


@given(tables(decisions=[1]))
def test_the_rounds_of_similarity_create_no_conflict(table):
    result = rl.impute(table_of(*table), fallback=False)
    assert result.conflicts == result.conflicts_before


@given(tables())
def test_inspection(table):
    rows, m = table
    rows = rows[:12] + [row for row in rows[12:] if None not in row or len(rows) < 20][:4]
    if any(set(column) == {None} for column in zip(*rows)):
        return
    seen = rl.similarity(table_of(rows, m))
    sizes = [len(set(column) - {None}) for column in zip(*rows)][:m]
    matrix = [[naive.similarity(x, y, sizes) for y in rows] for x in rows]
    assert seen.to_frame().to_numpy().tolist() == matrix
    assert [seen.value(0, y) for y in range(len(rows))] == matrix[0]
    assert seen.missing == {
        x: tuple(a for a, cell in enumerate(row) if cell is None) for x, row in enumerate(rows) if None in row
    }
    for x, row in enumerate(rows):
        others = [y for y in range(len(rows)) if y != x]
        assert seen.tolerant(x) == tuple(y for y in others if not naive.differ(row, rows[y]))
        best = max(matrix[x][y] for y in others)
        assert seen.most_similar(x) == tuple(y for y in others if 0 < matrix[x][y] == best)


def test_the_most_similar_for_a_cell_are_its_donors():
    frame = parse("u?p uvp ?wp uwq ?v?")
    seen, fills = rl.similarity(frame), rl.impute(frame).fills
    assert seen.most_similar(0) == (1, 2, 3, 4)  # a has one value, so a gap in it costs nothing.
    assert seen.most_similar(0, "b") == (1, 2)
    assert seen.most_similar(4, "c") == (1,) == next(f.donors for f in fills if f.attribute == "c")
    with pytest.raises(rl.InputError, match="Unknown object 9"):
        seen.value(0, 9)


@pytest.mark.parametrize("values", [2, 5, 400])
def test_the_search_in_many_batches_finds_what_all_pairs_do(values, monkeypatch):
    monkeypatch.setattr(tolerant, "PAIRS", 50)
    chance = np.random.default_rng(values)
    rows = np.where(chance.random((3000, 6)) < 0.3, -1, chance.integers(0, values, (3000, 6))).astype(np.int32)
    queries = rows[:1500]
    expected = ((queries[:, None] == rows) | (queries[:, None] < 0) | (rows < 0)).all(axis=2)
    met = np.zeros(expected.shape, int)
    for asked, ends, found in tolerant.tolerant(queries, rows):
        np.add.at(met, (np.repeat(asked, np.diff(ends)), found), 1)
    assert (met == expected).all()


def test_roustida_creates_a_conflict_and_similarity_does_not():
    frame = parse("u?p uvq wvq wwp")
    plain, improved = rl.impute(frame, "roustida"), rl.impute(frame)
    assert (words(plain), [c.objects for c in plain.conflicts]) == ("uvp uvq wvq wwp", [(0, 1)])
    assert (words(improved), improved.conflicts) == ("uwp uvq wvq wwp", ())


def test_a_conflict_that_no_value_avoids_is_reported():
    result = rl.impute(parse("u?p uvq uwq"))
    assert (words(result), result.conflicts_before, len(result.conflicts)) == ("uvp uvq uwq", (), 1)


def test_a_tie_in_similarity_is_exact():
    # In floats 1/7 · 1/11 is not 1/77, and the donor that seemed nearer would give its value.
    filler = [[f"a{i % 7}", f"b{i % 11}", f"c{i}", "other", "p"] for i in range(77)]
    rows = [
        ["a0", "b0", "c0", "mine", None],
        [None, None, "c0", "mine", "p"],
        ["a0", "b0", None, "mine", "q"],
    ]
    assert rl.similarity(rows + filler).most_similar(0) == (1, 2)
    assert rl.impute(rows + filler, fallback=False).table.to_frame().iloc[0].isna().iloc[-1]


def test_similarities_too_small_for_a_float_are_still_ordered():
    width = 1200
    rows = [
        [0] * width + [None],
        [None] * width + ["p"],
        [0] + [None] * (width - 1) + ["q"],
        [1] * width + ["p"],
    ]
    assert rl.similarity(rows).value(0, 2) == Fraction(1, 2 ** (width - 1))
    assert rl.impute(rows).fills[0].donors == (2,)


@pytest.mark.parametrize("method", ["similarity", "roustida"])
def test_a_joint_decision_is_filled_as_one(method):
    frame = parse("apx bpy cqz dqz erx frw grv h?? ip?")
    assert words(rl.impute(rl.Table(frame, ["b", "c"]), method)).split()[-2:] == ["hqz", "ipx"]


def test_real_tables_match_the_naive_reading(data):
    frame = pd.read_csv(data / "tables" / "vote.csv", na_values="?").head(120)
    for method in ["similarity", "roustida"]:
        assert rows_of(rl.impute(frame, method).table.to_frame()) == naive.complete(rows_of(frame), 16, method)[0]
