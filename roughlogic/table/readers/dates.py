"""Telling when two texts spell one date. Dates stay text: only their equality matters."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_PART = rf"(\d{{1,4}}|(?:{'|'.join(_MONTHS)})[a-z]{{0,6}})"
_BREAK = r"(?:st|nd|rd|th)?(?:[-/.,年月] ?| )"
_DAY = rf"{_PART}{_BREAK}{_PART}{_BREAK}(\d{{1,4}})日?"
_TIME = r"(?:[t ,] ?(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?(z|[-+]\d\d:?\d\d)?)?"
_MOMENT = re.compile(_DAY + _TIME)
_SHAPES = str.maketrans("123456789", "0" * 9)
_SERIAL_ZERO = date(1899, 12, 30)


def is_date(text: str) -> bool:
    return isinstance(_readings(text.lower())[0], tuple)


def keys(texts: Sequence[str]) -> list[Sequence[Hashable]]:
    """What each text stands for if days come first, and if months do. Empty where no two can be one date."""
    joined = "\0" + "\0".join(texts).lower()
    shapes = set(joined.translate(_SHAPES).split("\0")[1:])
    if not any(map(_MOMENT.fullmatch, shapes)):
        return []
    # Dates of one shape can agree only if some have the day first and some the month.
    if len(shapes) == 1 and not all(re.search(rf"\0{before}(1[3-9]|[23]\d)\D", joined) for before in ("", r"\d\d\D")):
        return []
    return list(zip(*(_readings(_as_date(text)) for text in joined.split("\0")[1:])))


def _as_date(text: str) -> str:
    """Among dates, a bare number is a spreadsheet's count of days, or a date without separators."""
    if text.isdecimal() and len(text) == 5:
        return str(_SERIAL_ZERO + timedelta(int(text)))
    return f"{text[:4]}-{text[4:6]}-{text[6:]}" if text.isdecimal() and len(text) == 8 else text


def _readings(text: str) -> tuple[Hashable, Hashable]:
    found = _MOMENT.fullmatch(text)
    if not found or not (days := _days(*found.group(1, 2, 3))):
        return text, text
    hours, minutes, seconds, half, zone = found.groups("")[3:]
    hour = int(hours or 0) % (12 if half else 24) + 12 * (half == "pm")
    time = hour, int(minutes or 0), float(seconds or 0), zone.replace(":", "").strip("z+0")
    return (days[0], time), (days[-1], time)


@lru_cache(1 << 14)
def _days(first: str, second: str, third: str) -> list[date]:
    """The dates that three parts may spell, the one with the day first at the front."""
    if first.isdecimal() and len(first) == 4:
        year, pairs = first, [(second, third)]
    else:
        year, pairs = third, [(second, first), (first, second)] if len(third) in (2, 4) else []
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    days = []
    for month, day in pairs:
        with suppress(ValueError):
            number = int(month) if month.isdecimal() else _MONTHS.index(month[:3]) + 1
            days.append(date(century + int(year), number, int(day)))
    return days
