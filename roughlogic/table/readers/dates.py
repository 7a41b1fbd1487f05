"""Telling when two texts spell one date. Dates stay text: only their equality matters."""

import re
from collections.abc import Hashable, Sequence
from datetime import date, timedelta

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_PART = rf"(\d{{1,4}}|(?:{'|'.join(_MONTHS)})[a-z]{{0,6}})"
_BREAK = r"(?:st|nd|rd|th)?(?:[-/.,年月] ?| )"
_DAY = rf"{_PART}{_BREAK}{_PART}{_BREAK}(\d{{1,4}})日?"
_TIME = r"(?:[t ,] ?(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?(z|[-+]\d\d:?\d\d)?)?"
_SHAPES = str.maketrans("123456789", "0" * 9)
_SERIAL_ZERO = date(1899, 12, 30)


def is_date(text: str) -> bool:
    return _moment(text.lower(), True) is not None


def keys(texts: Sequence[str]) -> list[list[Hashable]]:
    """What each text stands for if days come first, and if months do. Empty where no two can be one date."""
    joined = "\0".join(texts).lower()
    shapes = set(joined.translate(_SHAPES).split("\0"))
    dated = [shape for shape in shapes if re.fullmatch(_DAY + _TIME, shape)]
    if not dated or (len(shapes) == 1 and dated[0].startswith("0000")):
        return []
    return [
        [_moment(_as_date(text), day_first) or text for text in joined.split("\0")]
        for day_first in (True, False)
    ]


def _as_date(text: str) -> str:
    """Among dates, a bare number is a spreadsheet's count of days, or a date without separators."""
    if re.fullmatch("[2-6][0-9]{4}", text):
        return str(_SERIAL_ZERO + timedelta(int(text)))
    return f"{text[:4]}-{text[4:6]}-{text[6:]}" if re.fullmatch("[0-9]{8}", text) else text


def _moment(text: str, day_first: bool) -> Hashable:
    if not (found := re.fullmatch(_DAY + _TIME, text)):
        return None
    first, second, third, hours, minutes, seconds, half, zone = found.groups("")
    if first.isdecimal() and len(first) == 4:
        year, pairs = first, [(second, third)]
    elif len(third) in (2, 4):
        year, pairs = third, [(second, first), (first, second)][:: 1 if day_first else -1]
    else:
        return None
    hour = int(hours or 0) % (12 if half else 24) + 12 * (half == "pm")
    for month, day in pairs:
        try:
            when = date(
                int(year) + (0 if len(year) == 4 else 2000 if int(year) < 69 else 1900),
                int(month) if month.isdecimal() else _MONTHS.index(month[:3]) + 1,
                int(day),
            )
        except ValueError:
            continue
        return when, hour, int(minutes or 0), float(seconds or 0), zone.replace(":", "").strip("z+0")
    return None
