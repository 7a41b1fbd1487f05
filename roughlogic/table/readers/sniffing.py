"""Which delimiter and quotes a CSV file uses, tried on its first rows."""

import re
from collections import Counter

from roughlogic.runtime.errors import InputError
from roughlogic.table.readers.dialect import BLANKS, Dialect
from roughlogic.table.readers.grid import Row, split

_SAMPLE = 1 << 14


def sniff(data: bytes, start: int, delimiter: str | None) -> Dialect:
    """The dialect under which most rows are equally wide."""
    stop = start
    for _ in range(12):  # Several rows, however long they are.
        stop = data.find(b"\n", stop) + 1 or len(data)
    sample = data[start : min(max(stop, start + _SAMPLE), start + 16 * _SAMPLE)]

    def dialect(mark: str) -> Dialect:
        edge = re.escape(mark).encode()
        quoted = b"'" in sample and re.search(rb"(?m)(^|%b) *'[^'\n\"]*' *(%b|\r|$)" % (edge, edge), sample)
        return Dialect(mark, apostrophes=bool(quoted))

    if delimiter:
        return dialect(delimiter)
    rows = re.sub(rb"(?m)^#.*", b"", sample) if b"#" in sample else sample
    marks = [mark for mark in "\t;|," if mark.encode() in rows]
    # Where cells are padded with tabs, or a comma cannot be a decimal comma, commas win a tie.
    separating = b"," in rows and len(marks) > 1 and re.search(rb",(?!\d)|(?<!\d),", rows)
    fallback = marks[-1] if marks else ","
    if marks == [","] and b" " in rows and re.search(rb",(?!\d)|(?<!\d),", rows[len(rows) // 3 :]):
        return dialect(",")
    if b" " in rows or b"\t" in rows:
        marks.append(BLANKS)
    if len(marks) == 1 and marks != [BLANKS]:
        return dialect(fallback)

    def fit(mark: str) -> tuple[float, int]:
        try:
            head = list(split(data, dialect(mark), start, start + len(sample) - 1))
        except InputError:
            return 0, 0
        width = usual_width(head)
        share = sum(len(row.cells) == width for row in head) / len(head) if width > 1 else 0
        if mark == BLANKS and (share <= 0.5 or _more_than_padding(rows)):
            return 0, 0
        padded = mark == "\t" and 2 * len(re.findall(rb"[,;] *\t|\t[,;]", rows)) > len(head)
        return 0 if padded else share, width if separating and mark != BLANKS else 0

    fits = {mark: fit(mark) for mark in marks}
    best = max(fits, key=fits.__getitem__, default=",")
    return dialect(best if fits and fits[best][0] else fallback)


def _more_than_padding(rows: bytes) -> bool:
    """Whether the rows hold a delimiter that splitting at blanks would leave inside the cells."""
    lines = rows.splitlines()
    return 2 * sum(bool(re.search(rb"[;|]|,(?!\d)|(?<!\d),", line)) for line in lines) > len(lines)


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells in the first rows. Titles and comments, with one cell, do not count."""
    widths = Counter(len(row.cells) for row in rows[:200] if len(row.cells) > 1)
    return max(widths, key=widths.__getitem__, default=1)
