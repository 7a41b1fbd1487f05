"""`roughlogic report`."""

from pathlib import Path
from typing import Annotated

import typer

from roughlogic.cli.model import Preserve, RelationOptions
from roughlogic.cli.reading import Json, TableArgument, Timeout, option, refuse_overwrite
from roughlogic.cli.results import document, finish
from roughlogic.cli.terminal import show, show_json, table_heading
from roughlogic.report import report
from roughlogic.runtime.output import atomic


def command(
    table: TableArgument,
    relation: RelationOptions,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write.")],
    preserve: Preserve = None,
    effort: Annotated[float, option("--effort", "FACTOR", "Allow each section this many times the usual work.")] = 1,
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Write one self-contained HTML page on the table, with plots."""
    refuse_overwrite(output, table.origin.name)
    with atomic(output) as file:  # Opened first, so that a path that cannot be written costs no work.
        page = report(table, relation=relation, preserve=preserve, timeout=timeout, effort=effort)
        file.write(page.html.encode())
    if as_json:
        show_json(document("report", table, {"output": str(output), **page.to_dict()}))
    else:
        show("\n".join([*table_heading(table), "", *page.summary(), f"Written to {output}"]))
    finish(page.stopped)
