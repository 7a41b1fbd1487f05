"""The one entry to every way of inducing rules."""

from typing import Any

import numpy as np

from roughlogic.induction.body import Body, joined
from roughlogic.induction.classes import class_rules
from roughlogic.induction.cover import Cover
from roughlogic.induction.dominance import dominance_rules
from roughlogic.induction.lem2 import lem2
from roughlogic.induction.ruleset import METHODS, RuleSet, share
from roughlogic.induction.setting import Setting
from roughlogic.induction.values import Local
from roughlogic.measures.cones import Cones
from roughlogic.relations import Relation
from roughlogic.relations.relation import some
from roughlogic.runtime.budget import Budget
from roughlogic.runtime.errors import InputError, UnsupportedError, one_of, unknown, whole
from roughlogic.runtime.jit import Array
from roughlogic.table import Names, listed

_EXACT = ("minimal", "shortest", "cover")


def rules(
    table: Any,
    attributes: Names | None = None,
    *,
    method: str = "classes",
    relation: Relation | None = None,
    preserve: str | None = None,
    objects: Any = None,
    max_size: int | None = None,
    limit: int | None = None,
    timeout: float | None = None,
    inconsistent: bool = False,
    min_coverage: Any = None,
    implied: bool = True,
) -> RuleSet:
    """Decision rules, each with its exact support, certainty and coverage.

    - "classes": a certain or possible rule for each distinct row of the reduced table and its decision (Pawlak).
      Under dominance, each row's "at least" and "at most" rule that reaches α (Tao, Hu and Wang), and with
      `inconsistent` also the rules of the boundary objects.
    - "minimal": each object's certain rules from which no condition can go. It takes `objects` and `limit`.
    - "shortest": a provably shortest certain rule for each object of the positive region, or of `objects`.
    - "cover": provably fewest minimal rules that cover the positive region, by MaxSAT.
    - "lem2": a quick cover by certain and possible rules (Grzymała-Busse), not always a smallest one.

    Without `attributes`, "classes" works on a reduct that keeps `preserve`: a minimum one if that is proven
    within a fixed amount of work, else a greedy one. The other methods use all attributes, or such a reduct if
    `preserve` is given. `timeout` and Ctrl-C end "minimal", "shortest" and "cover" with what they have, marked.
    `min_coverage` and `max_size` drop weak and long rules, and then `implied=False` those that another implies.
    """
    one_of("method", method, METHODS)
    for name, given, owners in [
        ("objects", objects, _EXACT[:2]),
        ("limit", whole("limit", limit), _EXACT[:1]),
    ]:
        if given is not None and method not in owners:
            raise InputError(f"{name} applies to the method {' or '.join(owners)}, not {method}. Leave it out.")
    whole("max_size", max_size)
    if min_coverage is not None:
        share("min_coverage", min_coverage)
    setting = Setting(table, relation)
    ordered = isinstance(setting.space, Cones)
    if ordered and method != "classes":
        raise UnsupportedError(
            f"The method {method} is not defined under dominance. Leave the method out; to keep only the most "
            "general rules, drop the implied ones (implied=False, or --no-implied)."
        )
    if inconsistent and not ordered:
        raise InputError("Inconsistent rules exist under dominance only. Here the possible rules play their part.")
    facts: dict[str, Any] = {}
    budget, parts = Budget(timeout, interruptible=False), []
    with budget:
        setting.choose(attributes, preserve, method == "classes")
        if method == "classes":
            parts.append(dominance_rules(setting, inconsistent) if ordered else class_rules(setting))
        elif method == "lem2":
            parts.extend(lem2(setting))
    if not hasattr(setting, "choice"):  # The time ran out in the search for a reduct.
        setting.choose(None, None, False)
    choice, body = setting.choice, joined(setting.language, parts) if len(parts) != 1 else parts[0]
    if method in _EXACT:
        body, facts = _exact(setting, method, budget, objects, max_size, limit)
    facts = {"stopped": budget.stopped, "definition": choice.definition} | facts
    body = body if method == "classes" else setting.finished(body)
    found = RuleSet(body, method, choice.selection, choice.preserve, **facts)
    found = found.filter(min_coverage=min_coverage, max_size=max_size)
    return found if implied else found.without_implied()


def _exact(
    setting: Setting, method: str, limits: Budget, objects: Any, max_size: int | None, limit: int | None
) -> tuple[Body, dict[str, Any]]:
    wanted = np.arange(len(setting.table)) if objects is None else _rows(setting, objects)
    notes, inside = list(setting.choice.definition), setting.positive[wanted]
    if outside := setting.table.objects[wanted[~inside]].tolist():
        notes.append(f"Note: outside the positive region, and so with no certain rule of their own: {some(outside)}.")
    facts: dict[str, Any] = {"definition": tuple(notes)}
    job = Cover(setting) if method == "cover" else Local(setting, wanted[inside])
    with Budget() as pressed, limits:
        if isinstance(job, Cover):
            facts |= {} if job.solve() else {"stopped": "work"}
        elif method == "shortest":
            job.shortest()
        elif job.minimal(max_size, limit):
            facts["stopped"] = "limit"
    body = job.draft()
    facts = {"stopped": pressed.stopped or limits.stopped} | facts
    if isinstance(job, Cover):
        facts |= {"lower_bound": job.lower_bound, "optimal": job.lower_bound == len(body)}
        facts |= {"stopped": None} if facts["optimal"] and not pressed.stopped else {}
    asked = [f"of the objects {some(listed(objects))}"] * (objects is not None)
    return body, facts | {"filters": tuple(asked)}


def _rows(setting: Setting, objects: Any) -> Array:
    names, index = listed(objects), setting.table.objects
    for name in names:
        if name not in index:
            if name in setting.source.objects:
                raise InputError(f"Object {name!r} has no decision, or a frequency of 0, so no rule. Leave it out.")
            raise unknown("object", name, index)
    return np.flatnonzero(index.isin(names))
