"""The record of how a table was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from roughlogic.table.column import Name


@dataclass(frozen=True)
class Origin:
    """Where a table came from, and what its file declared."""

    name: str = "table"
    missing: tuple[str, ...] = ("NaN", "None")  # The spellings that were read as missing.
    preferences: Mapping[Name, str] = field(default_factory=dict)  # "gain", "cost" or "none".
    notes: tuple[str, ...] = ()  # What the reader decided that the user should know.
    delimiter: str = ","
    decimal: str = "."
    encoding: str = "utf-8"
    header: bool = True
    values: tuple[str, ...] = ()  # The spellings, such as NA, that the user confirmed to be real values.
    format: str | None = None  # The file's format, where there was a file.
    newline: str = "\n"  # How the file's first row ends.
    first_unnamed: bool = False  # Whether the header left the first column without a name.
    cells_only: bool = False  # Whether the file is plain CSV with nothing but the table: no title, and not packed.
