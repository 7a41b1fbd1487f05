"""The definitions, read literally. A row is a list, None is missing, and the first m cells are conditions."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import prod


def differ(x, y):
    return any(a is not None and b is not None and a != b for a, b in zip(x, y))


def similarity(x, y, sizes):
    return prod(
        Fraction(int(a == b)) if None not in (a, b) else Fraction(1, size ** [a, b].count(None))
        for a, b, size in zip(x, y, sizes)
    )


def content(row):
    return [(cell is not None, cell) for cell in row]


def conflicting_pairs(rows, m):
    complete = [row for row in rows if None not in row]
    return sum(x[:m] == y[:m] and x[m:] != y[m:] for x, y in combinations(complete, 2))


def by_frequency(values):
    counts = Counter(values)
    return sorted(counts, key=lambda value: (-counts[value], value))


def candidates(values):
    """The usual value of a condition, and then the seen ones."""
    if isinstance(values[0], str):
        return by_frequency(values)
    mean = sum(Fraction(str(value)) for value in values) / len(values)
    usual = round(mean) if all(value % 1 == 0 for value in values) else float(f"{float(mean):.15g}")
    return [usual, *sorted(set(values), key=lambda value: (abs(Fraction(str(value)) - mean), value))]


def complete(given, m, method, fallback=True):
    """The completed rows, and {(row, column): (round, donors)}. Every column has a known cell."""
    rows, width, record = [list(row) for row in given], len(given[0]), {}
    seen = [[row[a] for row in given if row[a] is not None] for a in range(width)]
    sizes = [len(set(values)) for values in seen[:m]]
    conditions, decision = [slice(a, a + 1) for a in range(m)], slice(m, width)

    def conflicts(x, part, value):
        row = list(rows[x])
        row[part] = value
        others = [y for y in rows if None not in y and y[:m] == row[:m] and y[m:] != row[m:]]
        return method == "similarity" and None not in row and bool(others)

    def write(x, part, value, number, donors):
        record.update({(x, a): (number, donors) for a in range(width)[part] if rows[x][a] is None})
        rows[x][part] = value

    def donors_of(x, part):
        found = [y for y, row in enumerate(rows) if y != x and None not in row[part]]
        if method == "roustida":
            return [y for y in found if not differ(rows[x], rows[y])]
        if part == decision:
            found = [y for y in found if not differ(rows[x][m:], rows[y][m:])]
        else:
            found = [y for y in found if None not in rows[x][m:] and rows[x][m:] == rows[y][m:]]
        scores = {y: similarity(rows[x], rows[y], sizes) for y in found}
        return [y for y in found if 0 < scores[y] == max(scores.values())]

    def in_order():
        return sorted(range(len(rows)), key=lambda x: content(rows[x]))

    def step(parts, number):
        proposals = []
        for x in in_order():
            for part in parts:
                donors = donors_of(x, part) if None in rows[x][part] else []
                if len({tuple(rows[y][part]) for y in donors}) == 1:
                    proposals.append((x, part, rows[donors[0]][part], tuple(donors)))
        for x, part, value, donors in proposals:
            if not conflicts(x, part, value):
                write(x, part, value, number, donors)

    number, before = 0, None
    while len(record) != before:
        number, before = number + 1, len(record)
        for parts in [[*conditions, decision]] if method == "roustida" else [[decision], conditions]:
            step(parts, number)

    classes = by_frequency(tuple(row[m:]) for row in given if None not in row[m:])
    for x in in_order() if fallback else []:
        for part in [*conditions, decision]:
            if None not in rows[x][part]:
                continue
            if part == decision:
                modes = [by_frequency(seen[a])[0] if rows[x][a] is None else rows[x][a] for a in range(m, width)]
                options = [list(option) for option in classes if not differ(option, rows[x][m:])] or [modes]
            else:
                options = [[value] for value in candidates(seen[part.start])]
            write(x, part, next((o for o in options if not conflicts(x, part, o)), options[0]), None, ())
    return rows, record


def transform(fitted, row, method):
    """One new row, filled from the fitted rows as they were given."""
    seen = [[y[a] for y in fitted if y[a] is not None] for a in range(len(row))]
    sizes = [len(set(values)) for values in seen]
    row, before = list(row), None
    while row != before:
        before = list(row)
        for a in [a for a, cell in enumerate(before) if cell is None]:
            donors = [y for y in fitted if y[a] is not None and not differ(before, y)]
            if method == "similarity":
                best = max((similarity(before, y, sizes) for y in donors), default=0)
                donors = [y for y in donors if similarity(before, y, sizes) == best]
            if len({y[a] for y in donors}) == 1:
                row[a] = donors[0][a]
    return [candidates(seen[a])[0] if cell is None else cell for a, cell in enumerate(row)]
