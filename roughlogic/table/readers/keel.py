"""KEEL: ARFF with ranges, @inputs and @outputs, and a marker of its own for a missing cell."""

from dataclasses import replace

from roughlogic.table.readers import arff
from roughlogic.table.readers.document import Document, Options


def read(data: bytes, options: Options) -> Document:
    return replace(arff.read(data, options), missing=("<null>",))
