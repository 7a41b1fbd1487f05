"""The command line: parse, call, show."""

import sys


def main() -> None:
    from roughlogic.cli.app import run

    sys.exit(run(sys.argv[1:]))
