"""Writing files safely."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from roughlogic.runtime.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def atomic(path: PathLike) -> Iterator[BinaryIO]:
    """Write under a temporary name, and take the final name only when the block ends well."""
    final = Path(os.path.realpath(path))
    draft = final.with_name(f".{final.name}.{secrets.token_hex(4)}.partial")
    try:
        if Path(path).exists() and not Path(path).is_file():  # A pipe or device must not be replaced.
            with open(path, "wb") as file:
                yield file
            return
        try:
            with open(draft, "xb") as file:
                if final.exists():
                    shutil.copymode(final, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {os.fspath(path)}: {error.strerror}. Name a file in a writable folder that exists."
        ) from error
