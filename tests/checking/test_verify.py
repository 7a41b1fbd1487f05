from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import roughlogic as rl
from tests.checking.naive import KINDS, examples, subsets


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_every_subset_gets_the_verdict_of_the_definition(kind, data):
    example = data.draw(examples(kind))
    table = example.table
    others = {name: replace(example, preserve=name, slack=Fraction(0)).reducts for name in example.definitions()}
    for chosen in subsets(example.names):
        result = rl.verify(table, chosen, **example.options)
        assert result.is_sufficient is (chosen in example.sufficient)
        assert result.is_reduct is (chosen in example.reducts)
        assert (result.witness is None) is result.is_sufficient
        if not result.is_reduct:
            assert set(result.reduct_under) == {name for name in others if chosen in others[name]}
        if result.verdict == "superset":
            without = {a: tuple(b for b in chosen if b != a) for a in chosen}
            assert result.redundant == tuple(a for a in chosen if without[a] in example.sufficient)
            assert result.smaller in example.reducts and set(result.smaller) < set(chosen)
        if result.verdict == "insufficient" and example.monotone:
            x, y = result.witness
            assert example.related(chosen, x, y) and not example.related(example.names, x, y)
            # The pair is a proof: no sufficient set relates it.
            assert example.slack or not any(example.related(s, x, y) for s in example.sufficient)
        assert str(result)
