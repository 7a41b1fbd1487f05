"""Immutable, labelled tables, encoded once, and the readers of their files."""

from roughlogic.table.column import MISSING, Column, Name
from roughlogic.table.origin import Origin
from roughlogic.table.table import LAST, Names, Table, as_frame, as_table, listed

__all__ = ["LAST", "MISSING", "Column", "Name", "Names", "Origin", "Table", "as_frame", "as_table", "listed"]
