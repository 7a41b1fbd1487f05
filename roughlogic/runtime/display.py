"""How results look."""

from collections.abc import Iterable
from html import escape


class Shown:
    """A result that shows its `str` in a terminal and in Jupyter."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def braces(names: Iterable[object]) -> str:
    """A set of names. One that could be misread is quoted."""
    return "{" + ", ".join(map(quoted, names)) + "}"


def quoted(name: object) -> str:
    text = str(name)
    plain = text and text == text.strip() and text.isprintable() and not set(text) & set(',{}"')
    return text if plain else '"' + text.replace('"', '""') + '"'


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
