"""Numbers as people write them: decimal commas, thousands separators, typographic signs."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from roughlogic.runtime.jit import Array

Number = int | float

_SIGNS = {0x2212: "-", 0x2013: "-", **{code + 0xFEE0: chr(code) for code in b"+,-.0123456789"}}
_PLAIN, _START = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?"), re.compile(r"\W*\d|[-+]?[iI][nN][fF]")
_INFINITY = re.compile("[-+]?inf(inity)?", re.I)
# From 3.1 on, pandas always reads the nearest float, and the option that asked for it is deprecated.
_NEAREST: Any = {"float_precision": "round_trip"} if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}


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


def floats(cells: Array, mark: str, markers: Iterable[str]) -> tuple[Array, Array]:
    """pandas' reading of a block of byte strings, and which of the block's rows have a fraction or an exponent.

    NaN leaves a cell to the caller: a word, a marker, or a number whose leading zeros or size a float may lose.
    A cell that only begins like a number raises ValueError.
    """
    text = cells.astype(f"S{cells.itemsize + 2}")
    letters = text.view(np.uint8).reshape(*text.shape, -1)
    first, second, third = (letters[..., at].copy() for at in range(3))
    signed = (first == ord("-")) | (first == ord("+"))
    first, second = np.where(signed, second, first), np.where(signed, third, second)
    unread = ~_is_digit(first) | ((first == ord("0")) & _is_digit(second))
    unread &= (first != ord(mark)) | ~_is_digit(second)
    for marker in filter(re.compile(r"[-+.,]*\d").match, markers):
        unread |= text == marker.encode()
    text[unread] = b"0"
    letters[..., -1] = ord("\n")
    lines = text.tobytes().translate(None, b"\0")
    plain: Any = {"sep": "\1", "quoting": csv.QUOTE_NONE, "na_filter": False, "skip_blank_lines": False}
    parsed = pd.read_csv(io.BytesIO(lines), header=None, decimal=mark, low_memory=False, **plain, **_NEAREST).to_numpy()
    if parsed.dtype.kind not in "iuf":
        raise ValueError("A cell is no number.")
    values = parsed.astype(float).reshape(text.shape)
    unread |= np.abs(values) >= 1e15
    if b"e" in lines or b"E" in lines:
        unread |= values == 0
    values[unread] = np.nan
    return values, np.array([any(sign in row for sign in b".,eE") for row in map(np.ndarray.tobytes, text)])


def _is_digit(letters: Array) -> Array:
    return (letters >= ord("0")) & (letters <= ord("9"))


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
