"""When one object is related to another, attribute by attribute."""

from roughlogic.relations.dominance import Dominance
from roughlogic.relations.equality import Equivalence, Tolerance
from roughlogic.relations.neighborhood import Neighborhood
from roughlogic.relations.relation import Relation, as_relation

__all__ = ["Dominance", "Equivalence", "Neighborhood", "Relation", "Tolerance", "as_relation"]
