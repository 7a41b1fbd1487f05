"""Finding the commands, running one, and turning its end into an exit status."""

import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from roughlogic.cli import commands
from roughlogic.cli.groups import expand
from roughlogic.cli.terminal import message, show, showing_progress
from roughlogic.runtime.errors import RoughLogicError

BAD_INPUT, INTERRUPTED = 2, 130


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        show(f"roughlogic {version('roughlogic')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Exact rough-set reasoning on a table.

    Exit status: 0 done, 1 a verification said no, 2 bad input, 3 stopped by the time limit, 130 Ctrl-C.
    """


def build(wanted: str | None = None) -> typer.Typer:
    """The application. Where `wanted` names a command, the others are not even imported."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [wanted] if wanted in names else names:
        if command := getattr(import_module(f"{commands.__name__}.{name}"), "command", None):
            app.command(name)(expand(command))
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        try:
            with showing_progress():
                app = build(arguments[0] if arguments else None)
                typer.main.get_command(app).main(list(arguments), prog_name="roughlogic")
        finally:
            sys.stdout.flush()
    except SystemExit as end:
        if not isinstance(end.__context__, BrokenPipeError):  # Typer would give 1, a verification's "no".
            return int(end.code or 0)
        _discard_output()
    except BrokenPipeError:
        _discard_output()
    except KeyboardInterrupt:
        return INTERRUPTED
    except RoughLogicError as error:
        message(f"Error: {error}")
        return BAD_INPUT
    except MemoryError:
        message("Error: out of memory. Ask for less (a count, a limit, fewer columns), or free some memory.")
        return BAD_INPUT
    except OSError as error:
        message(f"Error: {error.filename or 'input or output failed'}: {error.strerror or error}.")
        _discard_output()
        return BAD_INPUT
    return 0


def _discard_output() -> None:
    """Keep Python from trying again, as it exits, to write what the output would not take."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
