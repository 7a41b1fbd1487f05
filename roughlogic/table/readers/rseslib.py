r"""Rseslib's own format: one line an attribute between \beginheader and \endheader."""

import re

from roughlogic.table.readers.dialect import BLANKS
from roughlogic.table.readers.document import (
    Document,
    Field,
    Options,
    body,
    cut_short,
    lines,
    listing,
    malformed,
    without_comments,
)

_KEYWORDS = ("conditional", "decision", "text", "skip", "numeric", "nominal")


def read(data: bytes, options: Options) -> Document:
    fields: list[Field] = []
    missing: list[str] = []
    for number, text, end in lines(data, "#"):
        if text.startswith("\\e") and fields:
            rows = body(without_comments(data, end, b"#"), end, len(fields), options, BLANKS + ",")
            return Document(fields, rows, tuple(missing))
        if text.startswith("\\"):
            continue
        declaration, _, values = text.partition("{")
        name, *words = re.split(r"[\s,]+", declaration.rstrip(" \t,"))
        if name.lower() == "missing_value":
            missing += words
            continue
        # A keyword may be cut short.
        matches = [[key for key in _KEYWORDS if key.startswith(word.lower())] for word in words]
        if not name or not matches or any(len(keys) != 1 for keys in matches):
            raise malformed(number, text, f"a name and some of {', '.join(_KEYWORDS)}")
        said = {keys[0] for keys in matches}
        fields.append(
            Field(
                name,
                "numeric" if "numeric" in said else "nominal",
                "ignored" if said & {"text", "skip"} else "decision" if "decision" in said else None,
                listing(values.rstrip("}"), "," if re.search(r'"\s*,\s*"', values) else BLANKS) or None,
            )
        )
    raise cut_short("\\endheader, or no attribute above it")
