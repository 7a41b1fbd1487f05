"""The three passes over a file's bytes: find the cells, read the plain numbers, and match equal texts.

The bytes end with a line end and hold no NUL. Cell i lies between `ends[i - 1]` and `ends[i]`, exclusive,
with its padding and quotes. Offsets are unsigned in the loops, which spares a check on every index.
`words[k]` is the eight bytes from offset k as one integer, the first lowest. Working on those avoids
a loop whose length the processor cannot predict, which would cost more than all the rest.
"""

from typing import Any

import numpy as np

from roughlogic.runtime.jit import Array, kernel

TAB, LF, CR, SPACE, QUOTE, PLUS, MINUS, ZERO, BACKSLASH = b'\t\n\r "+-0\\'
DONE, BAD_QUOTE, TOO_WIDE = range(3)
UNREAD, POINTED = 1, 2  # What a column holds: a cell that is no plain number; a number with a fraction.
POWERS = 10.0 ** np.arange(23)  # The powers of ten that a float holds exactly.
u: Any = np.uint64
i: Any = np.int64
ONE, EIGHT, EACH, HIGH = u(1), u(8), u(0x0101010101010101), u(0x8080808080808080)
_GATHER = u(0x0002040810204081)  # Multiplying by it moves the eight high bits to the top byte.
_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
_PLACES, _COUNTS = np.argsort(-_BITS, kind="stable").astype(np.int32), _BITS.sum(axis=1).astype(np.uint8)
_HALVES = 2.0**27 + 1
_TILE = 128
_MIX = u(0x9E3779B97F4A7C15)


def views(data: bytes) -> tuple[Array, Array]:
    """The data as bytes and as words. Fewer than nine bytes would give the words another array type."""
    return np.frombuffer(data, np.uint8), np.ndarray(len(data) - 7, np.uint64, data, strides=(1,))


@kernel
def _equal(word: Any, byte: Any) -> Any:
    """A word with the high bit set in each byte that equals `byte`."""
    word ^= EACH * byte
    return ~((word & ~HIGH) + ~HIGH | word) & HIGH


@kernel
def split(
    data: Array,
    words: Array,
    start: int,
    stop: int,
    delimiter: int,
    quote: int,
    escape: int,
    ends: Array,
    firsts: Array,
    widths: Array,
) -> tuple[int, int, int, int]:
    """Find the cells of the rows that begin before `stop`. Return (status, offset, cells, rows).

    A space as `delimiter` means any run of blanks. `quote` is a second quote mark, and `escape` hides the
    next byte inside quotes; 0 means none. A row of empty cells is left out of `firsts` and `widths`.
    """
    at, size, count, rows = u(start), u(len(data)), u(0), 0
    last, blanks = u(len(words) - 1), delimiter == SPACE
    other = TAB if blanks else delimiter
    while at < u(stop):
        first, filled, width = count, False, 0
        # Cells before the first quote or line end need no care, so take them eight bytes at a time.
        ahead = at
        while not blanks and ahead <= last and count + EIGHT <= u(len(ends)):
            word = words[ahead]
            if _equal(word, u(LF)) | _equal(word, u(CR)) | _equal(word, u(QUOTE)) | _equal(word, u(quote)):
                break
            found = _equal(word, u(delimiter))
            filled |= (word + EACH * u(0x7F - SPACE) | word) & HIGH & ~found != 0
            bits = found * _GATHER >> u(56)
            for place in range(8):
                ends[count + u(place)] = i(ahead) + _PLACES[bits, place]
            count += u(_COUNTS[bits])
            ahead += EIGHT
        if count > first:
            at, width = u(ends[count - ONE] + 1), i(count - first)
        while True:
            byte = data[at]
            while byte == SPACE or (byte == TAB and delimiter != TAB):
                at += ONE
                byte = data[at]
            begin = at
            if (byte == QUOTE) | (byte == quote):
                mark, swallowed = byte, False
                at += ONE
                while at < size and (data[at] != mark or data[at + ONE] == mark):
                    byte = data[at]
                    swallowed |= (byte == delimiter) | (byte == LF) | (byte == CR)
                    at += ONE + u((byte == mark) | (byte == escape))
                if at >= size:
                    return BAD_QUOTE, i(begin), 0, 0
                filled |= at > begin + ONE
                at += ONE
                byte = data[at]
                while not blanks and (byte == SPACE or (byte == TAB and delimiter != TAB)):
                    at += ONE
                    byte = data[at]
                closed = (byte == delimiter) | (byte == other) | (byte == LF) | (byte == CR)
                if swallowed and not closed:
                    return BAD_QUOTE, i(begin), 0, 0
                body = at
            else:
                body = begin
            while (byte != delimiter) & (byte != other) & (byte != LF) & (byte != CR):
                at += ONE
                byte = data[at]
            filled |= at > body
            width += (at > begin) | (not blanks)
            if count == u(len(ends)):
                return TOO_WIDE, i(begin), 0, 0
            ends[count] = at
            count += ONE
            at += ONE
            if (byte == LF) | (byte == CR):
                break
        if filled:
            firsts[rows], widths[rows] = first, width
            rows += 1
    return DONE, i(at), i(count), rows


@kernel
def _digits(word: Any) -> int:
    """The number whose eight decimal digits are the word's bytes."""
    word = (word * u(10) + (word >> EIGHT)) & u(0x00FF00FF00FF00FF)
    word = (word * u(100) + (word >> u(16))) & u(0x0000FFFF0000FFFF)
    return i((word * u(10_000) + (word >> u(32))) & u(0xFFFFFFFF))


@kernel
def _short_number(word: Any, length: Any, mark: Any) -> tuple[float, bool]:
    """The first `length` bytes as digits with at most one decimal mark, else NaN; and whether it has one."""
    lead = word & u(0xFF)
    word = (word ^ EACH * u(ZERO)) << (EIGHT - length) * EIGHT
    point = ((word + EACH * u(0x76) | word) & HIGH) >> u(7)  # A one in each byte that is no digit.
    if not point:
        return float(_digits(word)) if (lead != u(ZERO)) | (length == ONE) else np.nan, False
    decimals = point * u(0x0706050403020100) >> u(56) & u(7)
    good = (point & (point - ONE) == u(0)) & (word & point * u(0xFF) == point * (mark ^ u(ZERO)))
    good &= (length > ONE) & ((lead != u(ZERO)) | (length - decimals == u(2)))
    word = (word & point - ONE) << EIGHT | word & ~(point - ONE | point * u(0xFF))
    return _digits(word) / POWERS[decimals] if good else np.nan, True


@kernel
def _quotient(digits: int, scale: float) -> float:
    """The float nearest to a quotient whose dividend no float holds. Dekker's product gives the remainder."""
    rough = digits / scale
    a, b = rough * _HALVES - (rough * _HALVES - rough), scale * _HALVES - (scale * _HALVES - scale)
    error = a * b - rough * scale + a * (scale - b) + (rough - a) * b + (rough - a) * (scale - b)
    return rough + (digits - i(rough * scale) - error) / scale


@kernel
def _long_number(data: Array, at: Any, end: Any, mark: int) -> tuple[float, bool]:
    """As `_short_number`, for a cell of any length, with padding, quotes, a minus or an exponent."""
    while at < end and data[at] <= SPACE:
        at += ONE
    while at < end and data[end - ONE] <= SPACE:
        end -= ONE
    if data[at] == QUOTE and at + ONE < end and data[end - ONE] == QUOTE:
        at, end = at + ONE, end - ONE
    negative = data[at] == MINUS
    at += u(negative)
    begin, point, digits, lost, power = at, end, 0, 0, 0
    while at < end:
        digit = data[at] - ZERO
        if 0 <= digit <= 9:
            if digits < 10**17:
                digits = digits * 10 + digit
            else:
                lost += 1
        elif data[at] == mark and point == end:
            point = at
        else:
            break
        at += ONE
    pointed = point < end
    whole = i((point if pointed else at) - begin)
    decimals = i(at - point) - 1 if pointed else 0
    good = whole + decimals > 0 and (whole < 2 or data[begin] != ZERO)
    if at + ONE < end and data[at] | 32 == 101:  # e or E
        sign = data[at + ONE]
        at += ONE + u((sign == MINUS) | (sign == PLUS))
        good, pointed = good and at < end, True
        while at < end and 0 <= data[at] - ZERO <= 9 and power < 1000:
            power = power * 10 + data[at] - ZERO
            at += ONE
        power = -power if sign == MINUS else power
    power += lost - decimals
    if not (good and at == end and whole <= 15 and -22 <= power <= 22):
        return np.nan, False
    if digits <= 2**53:
        value = digits / POWERS[-power] if power < 0 else digits * POWERS[power]
    else:
        value = _quotient(digits, POWERS[abs(power)])
        if power > 0 or (lost and value != _quotient(digits + 1, POWERS[-power])):
            return np.nan, False
    return 0.0 - value if negative else value, pointed


@kernel
def numbers(
    data: Array,
    words: Array,
    ends: Array,
    firsts: Array,
    mark: int,
    start: int,
    stop: int,
    values: Array,
    kinds: Array,
) -> None:
    """Read `values[column, row]` from the cell `firsts[row] + column`, for the rows from `start` to `stop`.

    NaN leaves a cell to Python: any text, and a number that has leading zeros or cannot be read exactly here.
    """
    # A tile of rows stays in the cache while each of its columns is read.
    for tile in range(start, stop, _TILE):
        for column in range(u(len(values))):
            kind, hard = 0, False
            for row in range(u(tile), u(min(tile + _TILE, stop))):
                cell = u(firsts[row]) + column
                at, end = u(ends[cell - ONE] + 1), u(ends[cell])
                value, pointed = np.nan, False
                if data[at] <= ZERO + 9:
                    minus = u(data[at] == MINUS)
                    if end - at - minus - ONE < EIGHT and at + minus < u(len(words)):
                        value, pointed = _short_number(words[at + minus], end - at - minus, u(mark))
                        value = 0.0 - value if minus else value
                    hard |= value != value
                else:
                    kind |= UNREAD
                values[column, row] = value
                kind |= POINTED * (pointed & (value == value))
            for row in range(u(tile), u(min(tile + _TILE, stop) if hard else tile)):
                if np.isnan(values[column, row]):
                    cell = u(firsts[row]) + column
                    value, pointed = _long_number(data, u(ends[cell - ONE] + 1), u(ends[cell]), mark)
                    values[column, row] = value
                    kind |= UNREAD if value != value else POINTED * pointed
            kinds[column] |= kind


@kernel
def intern(
    data: Array,
    words: Array,
    ends: Array,
    cells: Array,
    slots: Array,
    known: Array,
    texts: Array,
    index: Array,
) -> int:
    """Number the cells' distinct texts in `index`, and write each once to `texts`, with a NUL after it.

    `slots` is a hash table of zeros, a power of two long. `known` keeps each text's hash, start and length.
    Return the length written, or -1 if an array is full.
    """
    mask, last, count, used = u(len(slots) - 1), u(len(words) - 1), 0, u(0)
    for place in range(len(cells)):
        cell = u(cells[place])
        at, end = u(ends[cell - ONE] + 1), u(ends[cell])
        while at < end and data[at] <= SPACE:
            at += ONE
        while at < end and data[end - ONE] <= SPACE:
            end -= ONE
        length, code, rest = end - at, u(0), at
        while rest + EIGHT < end:
            code = (code ^ code >> u(29) ^ words[rest]) * _MIX
            rest += EIGHT
        tail = words[rest] if rest <= last else words[last] >> (rest - last) * EIGHT
        tail = tail << (EIGHT - (end - rest)) * EIGHT if length else u(0)
        # Each step can be undone, so the hash and the earlier words fix the last one.
        code = (code ^ tail ^ tail >> u(32)) * _MIX
        slot = (code >> u(32)) & mask
        while slots[slot]:
            entry = slots[slot]
            if known[entry, 0] == code and known[entry, 2] == length:
                same = u(0)
                while at + same < rest and words[at + same] == words[known[entry, 1] + same]:
                    same += EIGHT
                if at + same == rest:
                    break
            slot = (slot + ONE) & mask
        if not slots[slot]:
            if count + 1 >= len(known) or used + length >= u(len(texts)):
                return -1
            for offset in range(length):
                texts[used + offset] = data[at + offset]
            texts[used + length] = 0
            used += length + ONE
            count += 1
            slots[slot] = count
            known[count, 0], known[count, 1], known[count, 2] = code, at, length
        index[place] = slots[slot] - 1
    return i(used)
