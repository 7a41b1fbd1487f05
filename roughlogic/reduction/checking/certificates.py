"""Claims of completeness and of minimum size, each as an unsatisfiable CNF with a DRAT proof."""

import json
import os
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from roughlogic.discernment.definition import Definition
from roughlogic.reduction.checking.case import Case
from roughlogic.reduction.checking.judge import TableJudge
from roughlogic.reduction.checking.ledger import Ledger, Scope
from roughlogic.reduction.checking.lists import ListCheck
from roughlogic.reduction.checking.verification import judged
from roughlogic.reduction.exact import iter_reducts
from roughlogic.reduction.minimum import minimum_reduct
from roughlogic.reduction.results import Reduct
from roughlogic.relations import Relation
from roughlogic.runtime.budget import Budget, report
from roughlogic.runtime.display import Shown, braces
from roughlogic.runtime.errors import LimitError, RoughLogicError, UnsupportedError
from roughlogic.runtime.output import PathLike, atomic
from roughlogic.table import Name

VERSION = 1
MAX_REDUCTS = 1_000_000


class RefutedError(RoughLogicError):
    """The claim is false, so it has no certificate. The message gives the counter-example."""


@dataclass(frozen=True, eq=False, repr=False)
class Certificate(Shown):
    """`proof` (DRAT) shows that `cnf` (DIMACS) has no model. Variable k is `names[k - 1]`.

    The formula starts with `clauses`, which every sufficient set meets; `pairs` gives for each the two objects
    that show this, if a pair can. The rest of it says that a set is a counter-example to the claim about `sets`.
    """

    claim: str
    cnf: str
    proof: str
    names: tuple[Name, ...]
    sets: tuple[Reduct, ...]
    clauses: tuple[Reduct, ...]
    pairs: tuple[tuple[Any, ...] | None, ...]
    definition: Definition

    def save(self, prefix: PathLike) -> tuple[Path, ...]:
        """Write PREFIX.cnf, PREFIX.drat, and PREFIX.json, which says what the formula means."""
        texts = (self.cnf, self.proof, json.dumps(self.to_dict(), default=str) + "\n")
        with ExitStack() as stack:
            for path, text in zip(paths(prefix), texts):
                stack.enter_context(atomic(path)).write(text.encode())
        return paths(prefix)

    def to_dict(self) -> dict[str, Any]:
        facts = {key: getattr(self, key) for key in ("claim", "names", "sets", "clauses", "pairs")}
        return {"format": "roughlogic-certificate", "version": VERSION, **facts, **self.definition.to_dict()}

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(list(zip(self.clauses, self.pairs)), columns=["clause", "objects"])

    def summary(self) -> list[str]:
        clauses, steps = self.cnf.count("\n") - 1, self.proof.count("\n")
        return [f"Certificate: {self.claim}", f"Clauses in the formula: {clauses:,}; steps in the proof: {steps:,}"]

    def __str__(self) -> str:
        return "\n".join([*self.summary(), str(self.definition)])


def paths(prefix: PathLike) -> tuple[Path, ...]:
    return tuple(Path(os.fspath(prefix) + suffix) for suffix in (".cnf", ".drat", ".json"))


def certify_complete(
    table: Any,
    reducts: Any = None,
    *,
    relation: Relation | None = None,
    preserve: str | None = None,
    slack: Any = 0,
    timeout: float | None = None,
) -> Certificate:
    """A checkable proof that every sufficient set holds one of `reducts`, so that there is no other reduct.

    `reducts` is anything that `verify_reducts` takes; by default they are computed. If one is wrong or missing,
    this raises RefutedError; after `timeout` seconds, LimitError.
    """
    case = _monotone(Case(table, relation, preserve, slack))
    with Budget(timeout, interruptible=False):
        if reducts is None:
            reducts = list(stream := iter_reducts(case.subject, limit=MAX_REDUCTS, **case.options))
            if not stream.complete:
                raise LimitError(f"There are more than {MAX_REDUCTS:,} reducts, the most that a certificate lists.")
        check = ListCheck(case, reducts, Scope())
        verdict = check.run(Budget(interruptible=False))
        if verdict.wrong or not verdict.complete:
            raise RefutedError("\n".join(["The claim is false, so it has no certificate.", *verdict.summary()]))
        sets = list(check.first)
        claim = f"the list of {len(sets):,} holds every reduct."
        return _certificate(claim, case, check.ledger, sets, check.ledger.formula(sets, Scope()))
    raise _late()


def certify_minimum(
    table: Any,
    attributes: Any = None,
    *,
    relation: Relation | None = None,
    preserve: str | None = None,
    slack: Any = 0,
    timeout: float | None = None,
) -> Certificate:
    """A checkable proof that no set with fewer attributes than the reduct `attributes` is sufficient.

    By default the reduct is `minimum_reduct`'s. If it is no reduct, or a smaller one exists, this raises
    RefutedError; after `timeout` seconds, LimitError.
    """
    case = _monotone(Case(table, relation, preserve, slack))
    with Budget(timeout, interruptible=False):
        if attributes is None:
            attributes = minimum_reduct(case.subject, **case.options)
            if attributes.stopped == "interrupt":
                raise KeyboardInterrupt
        chosen, ledger = case.mask(attributes), Ledger(case.judge)
        if not ledger.is_reduct(chosen):
            raise RefutedError("\n".join(judged(case, chosen).summary()))
        smaller = Scope(max_size=chosen.bit_count() - 1)
        if (found := ledger.missing([], smaller)) is not None:
            sets = [braces(case.judge.named(each)) for each in (chosen, found)]
            raise RefutedError(f"{sets[0]} is NOT a minimum reduct: {sets[1]} is a smaller one.")
        claim = f"no reduct is smaller than {braces(case.judge.named(chosen))}, of size {chosen.bit_count()}."
        return _certificate(claim, case, ledger, [chosen], ledger.formula([], smaller))
    raise _late()


def _certificate(claim: str, case: Case, ledger: Ledger, sets: list[int], formula: list[list[int]]) -> Certificate:
    from roughlogic.logic.proofs import refutation

    judge = case.judge
    report("Writing the proof")
    proven = refutation(formula, len(judge.names))
    assert proven, "Two SAT solvers disagree."
    pairs: list[tuple[Any, ...] | None] = [None] * len(ledger.clauses)
    if isinstance(judge, TableJudge) and not judge.slack:
        breaches = (judge.breach(judge.everything ^ clause) for clause in ledger.clauses)
        pairs = [tuple(judge.table.objects[[x, int(ys[0])]].tolist()) for x, ys in breaches]
    listed, clauses = (tuple(map(judge.named, masks)) for masks in (sets, ledger.clauses))
    return Certificate(claim, *proven, judge.names, listed, clauses, tuple(pairs), case.definition)


def _monotone(case: Case) -> Case:
    if not case.judge.monotone:
        raise UnsupportedError(
            "For α < 1 no CNF describes the reducts, so there is no certificate. Use α = 1, or preserve 'pairwise'."
        )
    return case


def _late() -> LimitError:
    return LimitError("The time limit was reached before the claim was proven or refuted. Allow more time.")
