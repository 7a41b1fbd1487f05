"""Writing reducts as text or JSON, millions a second."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from roughlogic.cli.results import document, heading
from roughlogic.cli.terminal import as_json, one_line, show, show_table
from roughlogic.logic.sets import canonical, sizes
from roughlogic.reduction.results import Reducts
from roughlogic.runtime.display import quoted
from roughlogic.runtime.intrinsics import LANES, ONE, load, lowest, store
from roughlogic.runtime.jit import Array, kernel
from roughlogic.table import Table

FIRST_LINE = "# roughlogic reducts, format version 1"
PRINTED_WHEN_STOPPED = 100_000  # Printing all that a stopped search has found could take minutes more.
_CHUNK_BYTES = 2**21
_PAD = 8 * LANES


class Speller:
    """Spells each set as `opening`, its names with `separator` between them, and `closing`."""

    def __init__(
        self, names: Sequence[str], opening: str, separator: str, closing: str, encoding: str = "utf-8"
    ) -> None:
        pieces = [
            text.encode(encoding, "backslashreplace") for text in (*(n + separator for n in names), opening, closing)
        ]
        self._starts = np.cumsum([0, *map(len, pieces)])
        self._text = np.frombuffer(bytearray().join([*pieces, bytes(_PAD)]), np.uint8)
        self._separator, self._longest = len(separator), max(map(len, pieces))

    def write(self, sets: Array, file: BinaryIO, skip: int = 0) -> None:
        """`skip` bytes of the first opening are left out."""
        line = self._longest * (int(sizes(sets).max(initial=0)) + 2)
        step = max(1, _CHUNK_BYTES // line)
        out = np.empty(min(step, len(sets)) * line + _PAD, np.uint8)
        for start in range(0, len(sets), step):
            some = np.require(sets[start : start + step], requirements=["C", "W"])
            end = _spell(some, self._text, self._starts, self._separator, out)
            file.write(out[skip * (start == 0) : end].data)


@kernel
def _spell(sets: Array, text: Array, starts: Array, separator: int, out: Array) -> int:
    opening, end = len(starts) - 3, 0
    for k in range(len(sets)):
        first = end = _append(text, starts, opening, out, end)
        for w in range(sets.shape[1]):
            word = sets[k, w]
            while word:
                end = _append(text, starts, 64 * w + lowest(word), out, end)
                word &= word - ONE
        end = _append(text, starts, opening + 1, out, max(first, end - separator))
    return end


@kernel
def _append(text: Array, starts: Array, piece: int, out: Array, end: int) -> int:
    # Whole vectors are copied; what overshoots is overwritten by the next piece.
    start, length, done = starts[piece], starts[piece + 1] - starts[piece], 0
    while done < length:
        store(out, end + done, load(text, start + done))
        done += _PAD
    return end + length


def write_lines(names: Sequence[object], batches: Iterable[Array], file: BinaryIO, encoding: str = "utf-8") -> None:
    """One reduct a line, in braces. They keep the empty reduct visible, and no line can be read as a formula."""
    speller = Speller([one_line(quoted(name)) for name in names], "{", ", ", "}\n", encoding)
    for sets in batches:
        speller.write(sets, file)


def write_array(names: Sequence[object], batches: Iterable[Array], file: BinaryIO) -> None:
    """The reducts as a JSON array of arrays."""
    speller, begun = Speller([as_json(name) for name in names], ",\n[", ", ", "]"), False
    file.write(b"[")
    for sets in batches:
        speller.write(sets, file, skip=not begun)
        begun |= len(sets) > 0
    file.write(b"\n]")


def show_sizes(by_size: dict[int, int]) -> None:
    if by_size:
        show()
        show_table(["size", "reducts"], [(size, f"{count:,}") for size, count in by_size.items()])


def show_reducts(table: Table, found: Reducts, json_wanted: bool) -> None:
    found = abridged(found)
    facts = found.to_dict()
    if json_wanted:
        show(as_json(document("reducts", table, facts))[:-1] + ', "reducts":')
        sys.stdout.flush()
        write_array(found.names, [found.packed], sys.stdout.buffer)
        sys.stdout.buffer.write(b"}\n")
        return
    show("\n".join([*heading(table, found.definition), "", *found.summary()]))
    show_sizes(facts["by_size"])
    show()
    sys.stdout.flush()
    write_lines(found.names, [found.packed], sys.stdout.buffer, sys.stdout.encoding)


def abridged(found: Reducts) -> Reducts:
    if found.stopped in (None, "limit") or len(found) <= PRINTED_WHEN_STOPPED:
        return found
    note = (
        f"{len(found):,} reducts were found before the stop, and {PRINTED_WHEN_STOPPED:,} of them are printed. "
        "The option --output writes all that are found."
    )
    definition = replace(found.definition, notes=(*found.definition.notes, note))
    return replace(found, packed=canonical(found.packed[:PRINTED_WHEN_STOPPED]), definition=definition)
