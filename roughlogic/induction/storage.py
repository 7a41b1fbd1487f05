"""Rules as versioned JSON. Labels keep their types."""

import datetime as dt
import json
import math
import os
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from roughlogic.induction.body import Body, Language
from roughlogic.induction.rule import SENSES
from roughlogic.induction.ruleset import METHODS, SELECTIONS, RuleSet
from roughlogic.induction.scale import Scale, labels_of
from roughlogic.reduction.results import WHY
from roughlogic.runtime.errors import InputError
from roughlogic.runtime.output import PathLike, atomic
from roughlogic.table.table import MAX_OBJECTS

FORMAT, VERSION = "roughlogic-rules", 1
_FACTS = ("method", "selection", "preserve", "definition", "stopped", "optimal", "lower_bound", "filters")
_DIRECTIONS = {0: "none", 1: "gain", -1: "cost"}
_READERS: dict[str, Callable[[Any], Any]] = {
    "float": float,
    "tuple": lambda items: tuple(map(_value, items)),
    "interval": lambda parts: pd.Interval(_value(parts[0]), _value(parts[1]), parts[2]),
    "timestamp": pd.Timestamp,
    "timedelta": pd.Timedelta,
    "period": lambda parts: pd.Period(*parts),
    "date": dt.date.fromisoformat,
    "time": dt.time.fromisoformat,
    "bytes": bytes.fromhex,
}


def save(rules: RuleSet, path: PathLike) -> None:
    body, language = rules.body, rules.body.language
    head = {
        "format": FORMAT,
        "version": VERSION,
        **{key: getattr(rules, key) for key in _FACTS},
        "missing_matches_anything": language.wild,
        "alpha": None if language.alpha is None else str(language.alpha),
        "attributes": list(map(_described, language.scales)),
        "decision": _described(language.target),
        "class_sizes": language.class_sizes.tolist(),
    }
    with atomic(os.path.expanduser(path)) as file:
        lines = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
        file.write(f'{{\n{lines}"rules": ['.encode())
        for start in range(0, len(body), 2**16):
            part = body.take(np.arange(start, min(start + 2**16, len(body))))
            attributes, codes = part.attributes.tolist(), part.codes.tolist()
            figures = (array.tolist() for array in (part.senses, part.decisions, part.support, part.matches))
            rows = (
                f'\n{{"attributes": {attributes[a:b]}, "values": {codes[a:b]}, "sense": "{SENSES[sense]}", '
                f'"class": {label}, "support": {support}, "matches": {matches}}}'
                for (a, b), sense, label, support, matches in zip(pairwise(part.starts.tolist()), *figures)
            )
            file.write(("," * (start > 0) + ",".join(rows)).encode())
        file.write(b"\n]\n}\n")


def load_rules(path: PathLike) -> RuleSet:
    """Read the rules that `RuleSet.save` wrote. The file is only data: nothing in it is run."""
    name, cure = os.fspath(path), "Name a file written by RuleSet.save() or roughlogic rules --output."
    try:
        saved = json.loads(Path(os.path.expanduser(path)).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}. {cure}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not whole JSON ({error}). {cure}") from error
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError(f"{name} holds no saved rules. {cure}")
    if saved.get("version") != VERSION:
        raise InputError(
            f"{name} has format version {saved.get('version')!r}, and this roughlogic reads version {VERSION}. "
            "Upgrade roughlogic, or induce the rules again."
        )
    try:
        facts = {key: saved[key] for key in _FACTS}
        facts |= {key: tuple(map(str, saved[key])) for key in ("definition", "filters")}
        known = facts["method"] in METHODS and facts["selection"] in SELECTIONS and facts["stopped"] in (None, *WHY)
        _check(known, "an unknown method, selection or status")
        return RuleSet(_body(saved), **facts)
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError, RecursionError) as error:
        cause = f"{error} is lacking or unknown" if isinstance(error, KeyError) else error
        raise InputError(f"The saved rules in {name} are damaged: {cause}. Induce and save them again.") from error


def _body(saved: dict[str, Any]) -> Body:
    scales, target, rules = tuple(map(_scale, saved["attributes"])), _scale(saved["decision"]), saved["rules"]
    alpha = None if saved["alpha"] is None else Fraction(*map(int, saved["alpha"].split("/")))
    sizes = _integers(saved["class_sizes"], 1, MAX_OBJECTS, "class size")
    _check(0 < len(sizes) == len(target.labels), "the classes and their sizes differ in number")
    _check(all(len(rule["attributes"]) == len(rule["values"]) for rule in rules), "a condition has no value")
    _check(
        all(len(set(rule["attributes"])) == len(rule["values"]) for rule in rules), "a rule names an attribute twice"
    )
    attributes = _integers([a for rule in rules for a in rule["attributes"]], 0, len(scales) - 1, "attribute")
    wild, last = bool(saved["missing_matches_anything"]), np.array([len(s.labels) - 1 for s in scales], np.int64)
    senses = {name: code for code, name in SENSES.items() if (code == 0) == (alpha is None)}
    matches = _integers([rule["matches"] for rule in rules], 1, sizes.sum(), "count of matches")
    body = Body(
        Language(scales, target, sizes, wild, alpha),
        np.array([len(rule["values"]) for rule in rules]),
        attributes,
        _integers([code for rule in rules for code in rule["values"]], wild - 1, last[attributes], "value"),
        _integers([rule["class"] for rule in rules], 0, len(sizes) - 1, "class"),
        np.array([senses[rule["sense"]] for rule in rules]),
        _integers([rule["support"] for rule in rules], 1, matches, "support"),
        matches,
    )
    _check(bool((body.support <= body.class_sizes).all()), "a support exceeds its class")
    return body


def _check(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _integers(items: list[Any], least: int, most: Any, what: str) -> Any:
    _check(set(map(type, items)) <= {int}, f"some {what} is not a whole number")
    array = np.array(items, np.int64)
    _check(bool(((least <= array) & (array <= most)).all()), f"some {what} is out of range")
    return array


def _described(scale: Scale) -> dict[str, Any]:
    values = list(map(_tagged, scale.labels.tolist()))
    return {"name": _tagged(scale.name), "preference": _DIRECTIONS[scale.direction], "values": values}


def _scale(described: dict[str, Any]) -> Scale:
    direction = {word: code for code, word in _DIRECTIONS.items()}[described["preference"]]
    return Scale(_value(described["name"]), labels_of(list(map(_value, described["values"]))), direction)


def _tagged(value: Any) -> Any:
    """A value as JSON. What JSON lacks becomes an object whose one key names the type."""
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple):
        return {"tuple": list(map(_tagged, value))}
    if isinstance(value, pd.Interval):
        return {"interval": [_tagged(value.left), _tagged(value.right), value.closed]}
    if isinstance(value, pd.Period):
        return {"period": [str(value), value.freqstr]}
    if isinstance(value, dt.timedelta):
        return {"timedelta": pd.Timedelta(value).isoformat()}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    for tag, kind in (("timestamp", dt.datetime), ("date", dt.date), ("time", dt.time)):
        if isinstance(value, kind):
            return {tag: value.isoformat()}
    raise InputError(f"The label {value!r}, a {type(value).__name__}, cannot be saved. Make it a number or text.")


def _value(tagged: Any) -> Any:
    if not isinstance(tagged, dict | list):
        return tagged
    ((tag, content),) = dict(tagged).items()
    return _READERS[tag](content)
