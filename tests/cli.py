"""Running the command line in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from roughlogic.cli import app


class Ran(NamedTuple):
    status: int
    stdout: str
    stderr: str

    def json(self):
        return json.loads(self.stdout)


def run(*args):
    """Run `roughlogic ARGS`. An error that the command line does not handle is raised."""
    streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", newline="", write_through=True) for _ in range(2)]
    with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
        status = app.run([str(arg) for arg in args])
    return Ran(status, *(stream.buffer.getvalue().decode() for stream in streams))
