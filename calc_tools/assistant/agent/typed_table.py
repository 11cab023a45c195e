"""Numbers that were typed into a question, as a table, so that a model need not retype them."""

import re
from dataclasses import replace

from calc_tools.assistant.answer import Context
from calc_tools.assistant.interpreter.scene import Scene, Unclear
from calc_tools.assistant.interpreter.text import normalise
from calc_tools.assistant.interpreter.typed import as_table, typed_list
from calc_tools.assistant.interpreter.understanding import mentions_in
from calc_tools.model.message import Translator
from calc_tools.model.table import Table, table_of

_FEWEST = 3  # two numbers are more often limits, or the terms of a sum
_DATE = re.compile(r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]|[0-9]/[0-9]|[0-9] ?[年月년월]")


def typed_table(question: str, context: Context) -> Table | None:
    try:
        scene, mentions = mentions_in(Scene(normalise(question), table_of("", {}), replace(context, previous=())))
        typed = typed_list(scene.text, mentions)
    except Unclear:
        return None
    if typed is None or len(typed.values) < _FEWEST:
        return None
    # Beside a sheet, a run of numbers may be a period, or conditions on its columns.
    folded = scene.text.casefold()
    names_column = any(column.name.casefold() in folded for table in context.tables for column in table.characteristics)
    if context.tables and (_DATE.search(scene.text) or (names_column and len(typed.values) < 2 * _FEWEST)):
        return None
    return as_table(typed, "", [table.name for table in context.tables], Translator(context.language), False)
