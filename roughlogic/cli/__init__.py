"""The command line: parse, call, show."""

import gc
import sys


def main() -> None:
    from roughlogic.cli.app import run

    # The libraries' objects live until the end. Without this, every full collection and the exit walk them.
    gc.freeze()
    sys.exit(run(sys.argv[1:]))
