"""The command line: parse, call, show."""

import gc
import sys


def main() -> None:
    from roughlogic.cli.app import run

    # The libraries' objects live until the end. Without this, every full collection and the exit walk them.
    gc.freeze()
    sys.set_int_max_str_digits(0)  # A count of reducts can have thousands of digits.
    sys.exit(run(sys.argv[1:]))
