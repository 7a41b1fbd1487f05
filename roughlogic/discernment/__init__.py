"""From a table, a relation and what to preserve, to the pairs that must stay apart and their clauses."""
