"""Bare monotone functions. Wherever a table is reduced exactly, one of these may stand instead."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from roughlogic.discernment.definition import Definition
from roughlogic.discernment.problem import Problem, TableProblem
from roughlogic.logic.clauses import Clauses
from roughlogic.logic.predicate import Predicate
from roughlogic.logic.sets import family, mask_of, masks_of, members
from roughlogic.relations import Relation
from roughlogic.runtime.errors import InputError, unknown
from roughlogic.table import Name, Table, as_table

_BARE = Definition("function", "the function true")


@dataclass(frozen=True, eq=False, init=False, repr=False)
class CNF:
    """A monotone CNF, absorbed. Its reducts are its prime implicants: the minimal hitting sets of its clauses.

    `clauses` holds lists of names. `names` fixes their order; by default it is the order of appearance.
    """

    names: tuple[Name, ...]
    packed: Clauses
    definition: Definition

    def __init__(self, clauses: Iterable[Iterable[Name]], names: Iterable[Name] | None = None) -> None:
        given = list(clauses)
        if any(isinstance(clause, str) or not isinstance(clause, Iterable) for clause in given):
            raise InputError("Each clause must be a list of names, as in CNF([['a', 'b'], ['c']]).")
        lists = [sorted(clause, key=str) if isinstance(clause, set | frozenset) else list(clause) for clause in given]
        used = dict.fromkeys(name for clause in lists for name in clause)
        names = _distinct(used if names is None else names)
        place = {name: k for k, name in enumerate(names)}
        for name in used.keys() - place.keys():
            raise unknown("name", name, names)
        sets = family((mask_of(place[name] for name in clause) for clause in lists), len(names))
        vars(self).update(names=names, packed=Clauses.absorbing(sets, len(names)), definition=_BARE)

    @cached_property
    def clauses(self) -> list[tuple[Name, ...]]:
        """The absorbed clauses, by size and then in the order of the names."""
        return [tuple(self.names[k] for k in members(mask)) for mask in masks_of(self.packed.sets)]

    @property
    def core(self) -> tuple[Name, ...]:
        return tuple(self.names[k] for k in members(self.packed.core))

    def __len__(self) -> int:
        return len(self.packed)


@dataclass(frozen=True)
class Monotone:
    """A condition given as a Python function of a tuple of names. Adding a name must never turn it false."""

    predicate: Callable[[tuple[Name, ...]], object]
    names: Iterable[Name]

    def __post_init__(self) -> None:
        if not callable(self.predicate):
            raise InputError("Monotone takes the function first, and then the names: Monotone(predicate, names).")
        object.__setattr__(self, "names", _distinct(self.names))


def subject_of(subject: Any) -> Table | CNF | Monotone:
    """What a job is given, as a table or a function."""
    return subject if isinstance(subject, CNF | Monotone) else as_table(subject)


def problem_of(subject: Any, relation: Relation | None, preserve: str | None, slack: Any = 0) -> Problem:
    if not isinstance(subject, CNF | Monotone):
        return TableProblem(subject, relation, preserve, slack)
    if relation is not None or preserve is not None or slack:
        raise InputError("relation, preserve and slack apply to a table, not to a function. Leave them out.")
    names = tuple(subject.names)
    if isinstance(subject, CNF):
        return Problem(names, subject.packed, subject.definition)
    source = Predicate(lambda mask: bool(subject.predicate(tuple(names[k] for k in members(mask)))), len(names))
    return Problem(names, source, _BARE)


def _distinct(names: Iterable[Name]) -> tuple[Name, ...]:
    names = tuple(names)
    if len(set(names)) < len(names):
        raise InputError("A name is given twice. Give each once.")
    return names
