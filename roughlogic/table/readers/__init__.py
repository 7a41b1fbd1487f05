"""Reading tables from files."""

from roughlogic.table.readers.document import Numbered
from roughlogic.table.readers.reading import read_table

__all__ = ["Numbered", "read_table"]
