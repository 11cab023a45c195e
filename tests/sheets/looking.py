"""A reading as plain lists and text, for comparing."""

from calc_tools.model.message import Translator

say = Translator()


def values(column):
    found = map(column.value, range(len(column.values)))
    return [say(value) if value and column.kind == "date" else value for value in found]


def columns(reading):
    (table,) = reading.tables
    return {column.name: values(column) for column in table.columns}


def limits(column):
    sides = (column.spec.lower, column.spec.upper) if column.spec else (None, None)
    return tuple(None if side is None else float(side) for side in sides)


def told(reading):
    return "\n".join(say(note.text) for note in reading.notes)
