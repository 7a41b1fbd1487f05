"""The three passes over a file's bytes: find the cells, read the plain numbers, and match equal texts.

The bytes end with a line end and hold no NUL. Cell i lies between `ends[i - 1]` and `ends[i]`, exclusive,
with its padding and quotes. Offsets are unsigned in the loops, which spares a check on every index.
"""

from typing import Any

import numpy as np

from roughlogic.runtime.jit import Array, kernel

TAB, LF, CR, SPACE, QUOTE, PLUS, MINUS, ZERO, BACKSLASH = b'\t\n\r "+-0\\'
DONE, BAD_QUOTE, TOO_WIDE = range(3)
UNREAD, POINTED = 1, 2  # What a column holds: a cell that is no plain number; a number with a fraction.
POWERS = 10.0 ** np.arange(23)  # The powers of ten that a float holds exactly.
ONE: Any = np.uint64(1)
u: Any = np.uint64
i: Any = np.int64


@kernel
def split(
    data: Array,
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
    blanks = delimiter == SPACE
    other = TAB if blanks else delimiter
    while at < u(stop):
        first, filled, width = count, False, 0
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
def numbers(data: Array, ends: Array, firsts: Array, mark: int, values: Array, kinds: Array) -> None:
    """Read `values[column, row]` from the cell `firsts[row] + column`. NaN leaves a cell to Python.

    That is any text, and any number that has leading zeros or that this could not read exactly.
    """
    for row in range(len(firsts)):
        for column in range(len(values)):
            cell = u(firsts[row] + column)
            at, end = u(ends[cell - ONE] + 1), u(ends[cell])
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
            if digits > 2**53:  # Round to 15 digits here. A tie depends on the nearest float.
                extra = 1 + (digits >= 10**16) + (digits >= 10**17)
                unit = i(POWERS[extra])
                good = good and digits % unit != unit // 2
                digits, power = (digits + unit // 2) // unit, power + extra
            if good and at == end and whole <= 15 and -22 <= power <= 22:
                value = digits / POWERS[-power] if power < 0 else digits * POWERS[power]
                values[column, row] = 0.0 - value if negative else value
                kinds[column] |= POINTED * pointed
            else:
                values[column, row] = np.nan
                kinds[column] |= UNREAD


@kernel
def intern(
    data: Array, ends: Array, cells: Array, slots: Array, starts: Array, texts: Array, index: Array
) -> int:
    """Number the cells' distinct texts in `index`, and write each once to `texts`, with a NUL after it.

    `slots` is a hash table of zeros, a power of two long. Return the length written, or -1 if full.
    """
    mask, count, used = u(len(slots) - 1), 0, u(0)
    starts[0] = 0
    for place in range(len(cells)):
        cell = u(cells[place])
        at, end = u(ends[cell - ONE] + 1), u(ends[cell])
        while at < end and data[at] <= SPACE:
            at += ONE
        while at < end and data[end - ONE] <= SPACE:
            end -= ONE
        length, code = end - at, u(0)
        for offset in range(at, end):
            code = (code + u(data[offset])) * u(0x9E3779B97F4A7C15)
        slot = (code >> u(32)) & mask
        while slots[slot]:
            known = u(starts[slots[slot] - 1])
            if u(starts[slots[slot]]) - known == length + ONE:
                same = u(0)
                while same < length and texts[known + same] == data[at + same]:
                    same += ONE
                if same == length:
                    break
            slot = (slot + ONE) & mask
        if not slots[slot]:
            if 2 * count >= len(slots) or used + length >= u(len(texts)):
                return -1
            for offset in range(length):
                texts[used + offset] = data[at + offset]
            texts[used + length] = 0
            used += length + ONE
            count += 1
            slots[slot], starts[count] = count, used
        index[place] = slots[slot] - 1
    return i(used)
