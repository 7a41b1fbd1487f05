"""Everything that commands print: results on standard output, messages and progress on standard error."""

import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import Any, TextIO

import numpy as np
import pandas as pd

from roughlogic.runtime.budget import progress
from roughlogic.runtime.display import plural
from roughlogic.runtime.jit import clock
from roughlogic.table import MISSING, Table

QUIET_SECONDS = 0.5  # Work that ends sooner shows no progress.
LINE_SECONDS = 5.0  # Between lines of progress, where there is no terminal to draw a bar on.
WIDEST_PADDING = 60  # One long cell sticks out; it does not push every other row apart.

# What a terminal would obey: control codes but the line feed, and the marks that reorder text.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FIGURE = re.compile(r"[-+]?[\d.,/]+(e[-+]?\d+)?%?|")


def show(text: object = "") -> None:
    """Print a line, or several, of the result."""
    _write(sys.stdout, _inert(str(text)))


def message(text: object) -> None:
    """Print something that is no part of the result."""
    _write(sys.stderr, _inert(str(text)))


def show_table(headers: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, figures to the right. Nothing is cut off, and None is an empty cell."""
    columns = []
    for cells in zip(headers, *rows, strict=True):
        texts = ["" if cell is None else str(cell) for cell in cells]
        shown = {text: one_line(text) for text in texts}
        widths = {text: _width(line) for text, line in shown.items()}
        width = max(widths[texts[0]], min(max(widths.values()), WIDEST_PADDING))
        right = all(map(_FIGURE.fullmatch, set(texts[1:])))
        for text, line in shown.items():
            padding = " " * (width - widths[text])
            shown[text] = padding + line if right else line + padding
        columns.append([shown[texts[0]], "-" * width, *map(shown.__getitem__, texts[1:])])
    _write(sys.stdout, "\n".join("  ".join(line).rstrip() for line in zip(*columns)))


def show_json(result: object) -> None:
    _write(sys.stdout, as_json(result))


def as_json(result: object) -> str:
    """Strict JSON. A fraction becomes a number, NaN null, and an infinity the text "inf"."""
    try:
        return json.dumps(result, allow_nan=False, default=_plain)
    except (ValueError, TypeError):  # Only a NaN, an infinity or an unusual key needs the slow walk.
        return json.dumps(_plain(result), allow_nan=False)


def table_summary(table: Table) -> dict[str, Any]:
    """What was read, for JSON."""
    spellings: Counter[str] = Counter()
    for column in (*table.conditions, *map(table.column, table.decisions)):
        if len(rows := np.flatnonzero(column.codes == MISSING)):
            spellings.update(column.take(rows).texts().tolist())
    return {
        "file": table.origin.name,
        "rows": len(table),
        "columns": len(table.columns),
        "attributes": len(table.attributes),
        "decision": list(table.decisions),
        "frequency": table.frequency,
        "objects": int(table.weights.sum()),
        "ignored": list(table.ignored),
        "rows_without_decision": int(np.count_nonzero(table.classes.codes == MISSING)),
        "missing_cells": spellings.total(),
        "missing_spellings": sorted(spellings),
        "notes": list(table.origin.notes),
    }


def table_heading(table: Table) -> list[str]:
    """What was read, as the lines that head a result."""
    read = table_summary(table)
    lines = [
        f"Table: {read['file']}, {plural(read['rows'], 'row')}, {plural(read['columns'], 'column')} "
        f"({plural(read['attributes'], 'condition attribute')})",
        f"Decision: {', '.join(map(str, table.decisions)) or 'none'}",
    ]
    if table.frequency is not None:
        lines.append(f"Frequency: {table.frequency} ({plural(read['objects'], 'object')} in all)")
    if table.ignored:
        lines.append(f"Ignored: {', '.join(map(str, table.ignored))}")
    if read["rows_without_decision"]:
        lines.append(f"Left out: {plural(read['rows_without_decision'], 'row')} with a missing decision")
    found = read["missing_spellings"]
    spelled = " or ".join(repr(text) if text else "empty" for text in found or table.origin.missing)
    lines.append(
        f"Missing cells: {read['missing_cells']:,} ({spelled})"
        if found
        else f"Missing cells: none (no cell is {spelled})"
    )
    return [one_line(line) for line in (*lines, *(f"Note: {note}" for note in table.origin.notes))]


class _Display:
    """Progress on standard error: a bar on a terminal, elsewhere a line now and then."""

    def __init__(self) -> None:
        self._due = 0.0
        self._bar: Any = None

    def __call__(self, doing: str, share: float | None) -> None:
        if clock() < self._due:
            return
        if sys.stderr.isatty():
            self._draw(one_line(doing), share)
            self._due = clock() + 0.1
        else:
            message(doing if share is None else f"{doing}: {share:.0%}")
            self._due = clock() + LINE_SECONDS

    def _draw(self, doing: str, share: float | None) -> None:
        if self._bar is None:
            from rich import progress as bars
            from rich.console import Console

            self._bar = bars.Progress(
                bars.TextColumn("{task.description}", markup=False),
                bars.BarColumn(),
                bars.TaskProgressColumn(),
                bars.TimeElapsedColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._bar.add_task(doing, total=None)
            self._bar.start()
        task = self._bar.tasks[0]
        task.description, task.completed = doing, share or 0
        task.total = None if share is None else 1

    def clear(self) -> None:
        """Take the bar away, and stay quiet for a moment."""
        if self._bar is not None:
            self._bar.stop()
            self._bar = None
        self._due = clock() + QUIET_SECONDS


_display = _Display()


@contextmanager
def showing_progress() -> Iterator[None]:
    _display.clear()
    try:
        with progress(_display):
            yield
    finally:
        _display.clear()


def _write(stream: TextIO, text: str) -> None:
    _display.clear()
    if not text.isascii() and stream.encoding:
        text = text.encode(stream.encoding, "backslashreplace").decode(stream.encoding)
    stream.write(text + "\n")


def _inert(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return text if text.isprintable() else _inert(text).replace("\n", "\\n")


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _plain(value: Any) -> Any:
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, str | int):
        return value
    if isinstance(value, float | np.floating | Fraction | Decimal):
        number = float(value)
        return number if math.isfinite(number) else None if math.isnan(number) else str(number)
    if isinstance(value, np.integer | np.bool_):
        return value.item()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [_plain(item) for item in (sorted(value, key=str) if isinstance(value, Set) else value)]
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
