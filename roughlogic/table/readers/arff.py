"""Weka's ARFF, dense and sparse, and KEEL's dialect of it, which names its inputs and outputs."""

import re

from roughlogic.runtime.errors import InputError, unknown
from roughlogic.table.readers import source
from roughlogic.table.readers.document import (
    Document,
    Field,
    Options,
    body,
    cut_short,
    lines,
    listing,
    malformed,
    unquoted,
    without_comments,
)

_QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""


def read(data: bytes, options: Options) -> Document:
    data = _without_remarks(without_comments(data, 0, b"%"))
    fields: list[Field] = []
    roles: dict[str, list[str]] = {}
    for number, text, end in lines(data, "%"):
        found = re.fullmatch(r"(?is)@(relation|attribute|input|output|data)s?\b\s*(.*)", text)
        if not found:
            raise malformed(number, text, "@relation, @attribute or @data")
        keyword = found[1].lower()
        if keyword == "attribute":
            fields.append(_attribute(number, text, found[2]))
        elif keyword in ("input", "output"):
            roles[keyword] = listing(found[2], backslashes=True)
        elif keyword == "data":
            if not fields:
                raise cut_short("@attribute")
            _assign(fields, roles)
            if data.find(b"{", end) >= 0:
                data = data[:end] + _dense(data[end:].decode(), number, fields).encode()
            return Document(fields, body(data, end, len(fields), options, quoting=True))
    raise cut_short("@data")


def _without_remarks(data: bytes) -> bytes:
    """Drop a comment that follows something on its line. Only after a blank, as KEEL has values like 50%."""
    if not re.search(rb"[ \t]%", data):
        return data
    return re.sub(rf"((?<![^\s,{{])(?:{_QUOTED}))|[ \t]%.*".encode(), rb"\1", data)


def _attribute(number: int, text: str, declaration: str) -> Field:
    found = re.fullmatch(rf"({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|(?<=[\s'\"])([A-Za-z]+)\b.*)", declaration)
    if found and found[2] is not None:
        return Field(unquoted(found[1], backslashes=True), "nominal", values=listing(found[2], backslashes=True))
    kind = found[3].lower() if found else ""
    if not found or kind not in ("numeric", "real", "integer", "string", "date"):
        raise malformed(number, text, "a name and one of numeric, real, integer, string, date or {values}")
    return Field(unquoted(found[1], backslashes=True), "nominal" if kind in ("string", "date") else "numeric")


def _assign(fields: list[Field], roles: dict[str, list[str]]) -> None:
    named = {field.name: field for field in fields}
    inputs, outputs = roles.get("input", []), roles.get("output", [])
    for name in inputs + outputs:
        if name not in named:
            raise unknown("attribute in @inputs or @outputs", name, named)
    for name in outputs:
        named[name].role = "decision"
    for name in named.keys() - inputs - set(outputs) if inputs and outputs else ():
        named[name].role = "ignored"


def _dense(rows: str, number: int, fields: list[Field]) -> str:
    """Write sparse rows out. A cell left out is 0, or as in Weka the attribute's first value."""
    texts = rows.split("\n")
    source.check_size(sum(map(bool, texts)), len(fields))
    zeros = [_quoted(field.values[0]) if field.values else "0" for field in fields]
    unseen = {at for at, field in enumerate(fields) if field.kind == "nominal" and field.values is None}
    pair = re.compile(rf"\s*(\d{{1,9}})\s+({_QUOTED}|[^,]*[^,\s])\s*(?:,|$)")
    size = 0
    for row, text in enumerate(map(str.strip, texts)):
        if re.search(r",\s*\{[\d.]+\}$", text):
            raise InputError(
                f"Line {number + row + 1} gives its row a weight. "
                "Put the weights in a column, and name it with --frequency (frequency=)."
            )
        if text.startswith("{"):
            cells, at = zeros.copy(), 1
            while text[at:-1].strip() or text[-1] != "}":
                found = pair.match(text, at, len(text) - 1)
                if not found or text[-1] != "}" or int(found[1]) >= len(fields):
                    expected = f"{{index value, ...}} with indexes below {len(fields)}"
                    raise malformed(number + row + 1, text, expected)
                cells[int(found[1])], at = found[2], found.end()
            texts[row] = ",".join(cells)
            source.check_bytes(size := size + len(texts[row]))
        if unseen and text:
            cells = re.findall(rf"\s*({_QUOTED}|[^,]*?)\s*(?:,|$)", texts[row])
            for at in [at for at in unseen if at < len(cells) and cells[at] not in ("?", zeros[at])]:
                zeros[at] = cells[at]
                unseen.remove(at)
    return "\n".join(texts)


def _quoted(value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
    return value if value.isalnum() else f"'{escaped}'"
