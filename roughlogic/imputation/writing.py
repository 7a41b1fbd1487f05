"""A completed table as delimited text, in the dialect of the file that it came from."""

import csv
import io
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

from roughlogic.runtime.errors import InputError
from roughlogic.table import Table

TEXT_NAMES = (".csv", ".tsv", ".txt", ".data", "")


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    delimiter: str = ","
    newline: str = "\n"
    encoding: str = "utf-8"

    def write(self, table: Table) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline)
        writer.writerows([self.header] if self.header else [])
        writer.writerows(cells(table))
        return text.getvalue().encode(self.encoding)


def cells(table: Table) -> list[tuple[str, ...]]:
    """The rows as they were typed. Another format's mark for a missing cell would be a value in CSV."""
    columns = [column.texts() for column in table.columns]
    if table.origin.format != "csv":
        for texts, column in zip(columns, table.columns):
            texts[column.codes < 0] = "?"
    return list(zip(*(texts.tolist() for texts in columns)))


def layout_for(table: Table, source: Path, output: Path | None) -> Layout:
    """How to write the table that was read from `source`. It refuses an output that would do harm."""
    layout = _layout_of(table, source)
    if output is None:
        return layout
    suffix = output.suffix.lower()
    cure = f"Name a new CSV file, such as {output.stem}-filled.csv."
    if output.is_file() and output.samefile(source):
        if not _holds_only(table, source):
            raise InputError(
                f"Writing CSV over {output} would lose what it holds besides the table's cells, "
                f"such as its format, declarations or title. {cure}"
            )
        return layout
    if suffix not in TEXT_NAMES:
        raise InputError(f"The completed table is written as CSV, which {output} would misname. {cure}")
    if suffix == ".tsv":
        return replace(layout, delimiter="\t")
    if suffix == ".csv" != source.suffix.lower() and layout.delimiter.isspace():
        return replace(layout, delimiter=";" if table.origin.decimal == "," else ",")
    return layout


def _layout_of(table: Table, source: Path) -> Layout:
    origin, names = table.origin, [str(column.name) for column in table.columns]
    if origin.format != "csv":
        return Layout(names if origin.header else None, ";" if origin.decimal == "," else ",")
    # A first column with no name holds the objects' names, and with one it would be read as an attribute.
    if any("first column has no name" in note for note in origin.notes):
        names[0] = ""
    newline = "\n"
    if source.is_file():
        with _opened(table, source) as file:
            newline = "\r\n" if file.readline().endswith("\r\n") else "\n"
    return Layout(names if origin.header else None, origin.delimiter, newline, origin.encoding)


def _opened(table: Table, source: Path) -> TextIO:
    return open(source, encoding=table.origin.encoding, errors="replace", newline="")


def _holds_only(table: Table, source: Path) -> bool:
    """Whether the file is the table's own cells as delimited text, so that replacing it loses nothing."""
    if table.origin.format != "csv":
        return False
    with _opened(table, source) as file:
        found = csv.reader(file, delimiter=table.origin.delimiter, skipinitialspace=True)
        try:
            rows = [words for row in found if (words := _words(row))]
        except csv.Error:
            return False
    return rows[table.origin.header :] == [w for row in cells(table) if (w := _words(row))]


def _words(row: list[str] | tuple[str, ...]) -> list[str]:
    return " ".join(row).split()
