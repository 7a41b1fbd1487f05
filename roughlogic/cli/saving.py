"""Streaming reducts to a file, which takes its name only once it is whole."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from roughlogic.cli.listing import FIRST_LINE, write_array, write_lines
from roughlogic.cli.results import document, heading
from roughlogic.cli.terminal import as_json, one_line
from roughlogic.logic.engine import Tally, tally
from roughlogic.logic.sets import canonical
from roughlogic.reduction.exact import ReductStream
from roughlogic.reduction.results import ReductCount
from roughlogic.runtime.budget import deferred_interrupt
from roughlogic.runtime.jit import Array
from roughlogic.runtime.output import atomic
from roughlogic.table import Table

SORTED_UP_TO = 1_000_000


def save(table: Table, stream: ReductStream, path: Path, json_wanted: bool) -> ReductCount:
    """Write the stream, and then what is known of it: only at its end is it known to be complete."""
    counted: Tally = Counter()
    with atomic(path) as file:
        file.write(b'{"reducts": ' if json_wanted else f"{FIRST_LINE}\n".encode())
        write = write_array if json_wanted else write_lines
        # Ctrl-C ends the stream between two batches, so the file is whole, and marked.
        with deferred_interrupt():
            write(stream.names, _ordered(_until_interrupted(stream), counted), file)
        result = ReductCount(by_size=dict(sorted(counted.items())), **stream.facts())
        if json_wanted:
            file.write((",\n" + as_json(document("reducts", table, result.to_dict()))[1:] + "\n").encode())
        else:
            lines = [*heading(table, result.definition), *result.summary()]
            file.write("".join(f"# {one_line(line)}\n" for line in lines).encode())
    return result


def _until_interrupted(stream: ReductStream) -> Iterator[Array]:
    try:
        yield from stream.batches
    except KeyboardInterrupt:
        stream.budget.stopped = "interrupt"


def _ordered(batches: Iterator[Array], counted: Tally) -> Iterator[Array]:
    """A short list is put in canonical order. A longer one goes out in the search's order, in flat memory."""
    held: list[Array] | None = []
    for found in batches:
        counted.update(tally(found))
        if held is None:
            yield found
            continue
        held.append(found)
        if counted.total() > SORTED_UP_TO:
            yield from held
            held = None
    if held:
        yield canonical(np.concatenate(held))
