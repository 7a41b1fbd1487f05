"""Numbers as people write them: decimal commas, thousands separators, typographic signs."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache

Number = int | float

_SIGNS = {0x2212: "-", 0x2013: "-", **{code + 0xFEE0: chr(code) for code in b"+,-.0123456789"}}
_PLAIN, _START = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?"), re.compile(r"\W*\d|[-+]?[iI][nN][fF]")
_INFINITY = re.compile("[-+]?inf(inity)?", re.I)


@cache
def _pattern(mark: str) -> re.Pattern[str]:
    groups = "." if mark == "," else ","
    whole = rf"\d{{1,300}}|[1-9]\d{{0,2}}(?P<group>[{groups} '’])\d{{3}}(?:(?P=group)\d{{3}}){{0,9}}"
    return re.compile(
        rf"(?P<sign>[-+]?)(?=[{mark}]?\d)(?P<whole>{whole})?(?P<part>[{mark}]\d*)?(?P<power>[eE][-+]?\d{{1,3}})?",
        re.A,
    )


def number(text: str, mark: str = ".", *, grouped: bool = False) -> Number | None:
    """The number that a text spells with this decimal mark. `grouped` allows thousands separators."""
    found = _pattern(mark).fullmatch(text if text.isascii() else text.translate(_SIGNS))
    if not found:
        return None
    sign, whole, group, part, power = found.groups("")
    if group and not grouped:
        return None
    whole = sign + (whole.replace(group, "") or "0")
    if not power and (not part or (len(whole) > 15 and not part[1:].strip("0"))):
        return int(whole)
    value = float(f"{whole}.{part[1:]}{power}")
    # Past the range of floats, distinct numbers would merge.
    return None if math.isinf(value) or (value == 0 and (whole + part[1:]).strip("+-0")) else value


def column(texts: Sequence[str], mark: str, *, grouped: bool) -> list[Number] | None:
    """The texts as numbers, infinities included, or None unless they all are."""
    values: list[Number] = []
    for text in texts:
        value = number(text, mark, grouped=grouped)
        if value is None and not _INFINITY.fullmatch(text):
            return None
        values.append(float(text) if value is None else value)
    return values


def is_numeral(text: str) -> bool:
    """Whether the text is a number under either decimal mark."""
    if _PLAIN.fullmatch(text):
        return True
    return bool(_START.match(text)) and any(column([text], mark, grouped=True) for mark in ".,")


def is_gap(text: str) -> bool:
    """Whether the text is a missing cell in an otherwise numeric column."""
    return text.lower() in ("na", "nan")


def has_leading_zero(texts: Iterable[str]) -> bool:
    return bool(re.search(r"\0[-+]?0\d", "\0" + "\0".join(texts)))


def decimal_mark(columns: Iterable[Sequence[str]]) -> str | None:
    """The mark that the numeric columns bear out, unless they bear out both or neither."""
    marks = set()
    for texts in columns:
        fitting = [mark for mark in ".," if column(texts, mark, grouped=True)]
        if len(fitting) == 1:
            marks.update(fitting)
    return marks.pop() if len(marks) == 1 else None
