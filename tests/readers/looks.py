"""A table as plain lists, for comparing."""


def names(table):
    return [column.name for column in table.columns]


def rows(table):
    return [[column.value(row) for column in table.columns] for row in range(len(table))]


def cells(table, name):
    return [table.column(name).value(row) for row in range(len(table))]
