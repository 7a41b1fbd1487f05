"""The frame around every result: its heading, its JSON, and the exit status."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from roughlogic.cli.terminal import message, show, table_heading, table_summary
from roughlogic.discernment.definition import Definition
from roughlogic.reduction.results import WHY
from roughlogic.runtime.budget import Budget
from roughlogic.table import Table

VERSION = 1
_STATUS = {"timeout": 3, "work": 3, "interrupt": 130}


def heading(table: Table, definition: Definition) -> list[str]:
    return [*table_heading(table), *definition.lines()]


def show_heading(table: Table, definition: Definition) -> None:
    show("\n".join([*heading(table, definition), ""]))


def document(kind: str, table: Table, facts: dict[str, Any]) -> dict[str, Any]:
    """A result as JSON, with its format's name and version."""
    return {"format": f"roughlogic-{kind}", "version": VERSION, "table": table_summary(table), **facts}


def finish(stopped: str | None) -> None:
    """End with the status that says why a result is partial. A limit on the number of reducts is no failure."""
    if stopped in _STATUS:
        message(f"The result is partial: {WHY[stopped]}.")
        raise typer.Exit(_STATUS[stopped])


@contextmanager
def whole_or_nothing(timeout: float | None) -> Iterator[None]:
    """A time limit on a job that has no partial result."""
    with Budget(timeout, interruptible=False) as budget:
        yield
    if budget.stopped:
        message("Stopped by the time limit, before there was any result.")
        raise typer.Exit(_STATUS["timeout"])
