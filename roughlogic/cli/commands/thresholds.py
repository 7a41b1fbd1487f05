"""`roughlogic thresholds`."""

from functools import partial
from typing import Annotated

import typer

from roughlogic.cli.groups import Group
from roughlogic.cli.model import Attributes, choose_relation, columns
from roughlogic.cli.reading import Json, TableArgument, Timeout
from roughlogic.cli.results import document, whole_or_nothing
from roughlogic.cli.terminal import show, show_json, show_table, table_heading
from roughlogic.discernment.definition import ratio
from roughlogic.reduction.sensitivity import thresholds
from roughlogic.relations import Relation

_LISTED = 50  # So few intervals are listed unasked.


def command(
    table: TableArgument,
    relation: Annotated[Relation, Group(partial(choose_relation, relation="dominance"))],
    attributes: Attributes = None,
    every: Annotated[bool, typer.Option("--all", help="List the intervals, however many.")] = False,
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Show the intervals of alpha in which no dominance approximation or rule changes."""
    with whole_or_nothing(timeout):
        found = thresholds(table, None if attributes is None else columns(table, attributes), relation)
    if as_json:
        return show_json(document("thresholds", table, found.to_dict()))
    show("\n".join([*table_heading(table), *found.lines(), "", *found.summary(), ""]))
    show_table(["union", "greatest discernible α"], found.unions())
    show()
    if len(found.intervals) > _LISTED and not every:
        return show(f"Add --all to list the {len(found.intervals):,} intervals.")
    return show_table(["α above", "up to", "quality"], [list(map(ratio, interval)) for interval in found.intervals])
