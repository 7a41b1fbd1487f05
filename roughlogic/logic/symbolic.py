"""The `sympy` engine: multiply the CNF out, one clause at a time, and absorb (Berge's method).

SymPy's own `simplify_logic` goes through truth tables, and is of no use beyond a dozen variables.
"""

from collections.abc import Iterator

from sympy import And, Or, Symbol, true
from sympy.logic.boolalg import distribute_or_over_and

from roughlogic.logic.clauses import Clauses
from roughlogic.logic.engine import Engine
from roughlogic.logic.sets import family, masks_of, members
from roughlogic.runtime.budget import report, spend
from roughlogic.runtime.errors import LimitError
from roughlogic.runtime.jit import Array

MAX_CLAUSES = 1_000
MAX_TERMS = 5_000


class Symbolic(Engine):
    name = "sympy"

    def transversals(self, clauses: Clauses, include: int, bound: int) -> Iterator[Array]:
        if len(clauses) > MAX_CLAUSES:
            raise _too_large(f"{MAX_CLAUSES:,} clauses, and this function has {len(clauses):,}")
        symbols = {variable: Symbol(f"x{variable}") for variable in members(clauses.variables)}
        bits = {symbol: 1 << variable for variable, symbol in symbols.items()}
        factors = [Or(*(symbols[v] for v in members(mask))) for mask in masks_of(clauses.sets)]
        implicants, fresh = [true], [true]
        for done in range(len(factors) + 1):
            # A term that implies all the factors to come is already a prime implicant of the whole.
            rest = [factor.free_symbols for factor in factors[done:]]
            masks = []
            for term in fresh:
                spend(20_000)
                atoms = term.free_symbols
                if all(atoms & factor for factor in rest):
                    masks.append(sum(bits[symbol] for symbol in atoms))
            yield family([mask for mask in masks if mask & include == include], clauses.width)
            if rest:
                report("Multiplying out", done / len(factors))
                implicants, fresh = _multiply(implicants, factors[done], bound)


def _multiply(implicants: list[And], factor: Or, bound: int) -> tuple[list[And], list[And]]:
    """The prime implicants of (the disjunction of `implicants`) & `factor`, and the new ones among them."""
    sum_ = factor.free_symbols
    atoms = {term: term.free_symbols for term in implicants}
    kept = [term for term in implicants if atoms[term] & sum_]
    # Only a kept term with exactly one symbol of the factor can absorb a product with that symbol.
    absorbers = {s: [atoms[term] - sum_ for term in kept if atoms[term] & sum_ == {s}] for s in sum_}
    fresh = []
    for term in implicants:
        if not atoms[term] & sum_ and len(atoms[term]) < bound:
            spend(500_000)
            useful = [
                s for s in Or.make_args(factor) if s in sum_ and not any(map(atoms[term].issuperset, absorbers[s]))
            ]
            if useful:
                fresh += Or.make_args(distribute_or_over_and(And(term, Or(*useful))))
            if len(kept) + len(fresh) > MAX_TERMS:
                raise _too_large(f"{MAX_TERMS:,} terms, and this function needs more")
    return kept + fresh, fresh


def _too_large(limit: str) -> LimitError:
    return LimitError(f"The sympy engine handles up to {limit}. Use the search or the sat engine.")
