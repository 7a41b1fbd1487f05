"""Orange's .tab: three lines that give names, types and flags, then rows."""

import re
from itertools import zip_longest

from roughlogic.table.readers.body import rectangular
from roughlogic.table.readers.document import Document, Field, Options, cut_short, malformed
from roughlogic.table.readers.grid import Row, split
from roughlogic.table.readers.sniffing import sniff

_TYPES = ("c", "continuous", "d", "discrete", "s", "string", "text", "t", "time", "")
_FLAG = r"c|class|m|meta|i|ignore|w|weight|\S+=.*"


def recognizes(data: bytes) -> bool:
    """Whether lines 2 and 3 are types and flags. Rows of data such as c, d and c, m must not pass."""
    head = re.match(rb"\s*[^\r\n]+\s+([^\r\n]+)\s+[^\r\n]*", data)
    if not head or not re.search(rb'(^|[\t,;"])(continuous|discrete|string|c|d)([\t,;"]|$)', head[1]):
        return False
    grid = split(data, sniff(data, 0, "\t" if b"\t" in head[1] else None), 0, head.end() - 1)
    if len(rows := grid.head(3)) < 2:
        return False
    types, flags = rows[1].cells, _flags(rows)
    if flags is None or not all(kind in _TYPES or " " in kind for kind in types):
        return False
    if {"continuous", "discrete", "string"}.intersection(types):
        return True
    return any(flags) and not all(flags) and ("class" in flags or grid.dialect.delimiter == "\t")


def read(data: bytes, options: Options) -> Document:
    grid = split(data, sniff(data, 0, options.delimiter or ("\t" if b"\t" in data[:10_000] else None)))
    if len(rows := grid.head(3)) < 2 or (flags := _flags(rows)) is None:
        raise cut_short("of types with a line of flags below it")
    names, types = rows[0].cells, rows[1].cells
    while names and not names[-1]:
        names.pop()
    if not names or not all(names) or any(types[len(names) :]) or any(flags[len(names) :]):
        raise malformed(grid.line(rows[0]), grid.raw(rows[0]), "one name for each type and flag")
    body = rectangular(grid.at(rows[2 if flags else 1].stop), len(names), "the header has")
    fields = [_field(*cells) for cells in zip_longest(names, types, flags, fillvalue="") if cells[0]]
    return Document(fields, body, ("~",))


def _flags(rows: list[Row]) -> list[str] | None:
    """The third line. It is no row of the grid where no column has a flag."""
    if len(rows) < 3:
        return []
    cells = rows[2].cells
    flagged = all(re.fullmatch(_FLAG, word) for flag in cells for word in _words(flag))
    apart = rows[2].start > rows[1].stop
    return cells if flagged and not (apart and all(cells)) else [] if apart else None


def _words(text: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", text) if word]


def _field(name: str, kind: str, flag: str) -> Field:
    field, flags = Field(name), set(_words(flag))
    if kind in ("c", "continuous"):
        field.kind = "numeric"
    elif kind not in ("", "t", "time"):
        field.kind, field.values = "nominal", _words(kind) if " " in kind else None
    if flags & {"c", "class"}:
        field.role = "decision"
    elif flags & {"w", "weight"}:
        field.role = "frequency"
    elif flags & {"m", "meta", "i", "ignore"} or kind in ("s", "string", "text"):
        field.role = "ignored"
    return field
