"""The manual's table of what works with what is true, cell by cell."""

import pytest

import roughlogic as rl
from roughlogic.report import report
from roughlogic.sklearn import ReductSelector
from tests.conftest import ROOT
from tests.tables import noise

RELATIONS = [
    rl.Equivalence(),
    rl.Tolerance(),
    rl.Neighborhood(0.25),
    rl.Neighborhood(0.25, metric="euclidean"),
    rl.Dominance(),
    rl.Dominance(0.8),
]


def select(table, relation):
    return ReductSelector(relation=relation).fit(table.drop(columns="d"), table["d"])


JOBS = {
    "approximations": [rl.approximations, rl.dependency, rl.granularity, rl.entropy, rl.significances],
    "`reducts`": [rl.reducts, rl.count_reducts, rl.minimum_reduct, rl.minimum_reducts, rl.core, rl.roles],
    "`sat`": [
        lambda t, **r: rl.reducts(t, "sat", **r),
        lambda t, **r: rl.reducts(t, "sympy", **r),
        lambda t, **r: rl.minimum_reduct(t, engine="maxsat", **r),
    ],
    "clauses": [lambda t, **r: rl.discernibility(t, **r).to_dimacs(), rl.certify_complete, rl.certify_minimum],
    "the matrix": [lambda t, **r: rl.discernibility(t, **r).matrix()],
    "cluster": [lambda t, **r: rl.reducts(t, checkpoint="run.checkpoint", **r)],
    "`slack`": [lambda t, **r: rl.reducts(t, slack=0.2, **r)],
    "`preserve": [lambda t, **r: rl.reducts(t, preserve="distribution", **r)],
    "greedy": [rl.greedy_reduct, rl.disrs, rl.audit, select],
    "`verify`": [lambda t, **r: rl.verify(t, ["c0"], **r), lambda t, **r: rl.verify_reducts(t, [["c0"]], **r), report],
    "rules": [rl.rules],
}


def cells():
    page = (ROOT / "docs" / "definitions.md").read_text("utf-8").partition("## What works with what")[2]
    for line in [line for line in page.splitlines() if line.startswith("|")][2:]:
        job, *answers = (cell.strip() for cell in line.strip("|").split("|"))
        key = next(key for key in JOBS if job.startswith(key))
        for relation, answer in zip(RELATIONS, answers, strict=True):
            yield pytest.param(key, relation, not answer.startswith("no"), id=f"{key}-{relation}")


@pytest.mark.parametrize(("key", "relation", "works"), list(cells()))
def test_the_table(key, relation, works, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for job in JOBS[key]:
        try:
            job(noise(14, 4, values=5), relation=relation)
            refused = False
        except rl.UnsupportedError:
            refused = True
        assert refused != works
