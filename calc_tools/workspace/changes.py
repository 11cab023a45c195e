"""Who changed what, and when."""

import getpass
from datetime import datetime

from calc_tools.model.change import Change, ChangeKind
from calc_tools.model.message import Translator
from calc_tools.model.spec import Spec
from calc_tools.model.spec_text import write_spec
from calc_tools.model.table import Column, Table


def change(kind: ChangeKind, table: str, **fields: str) -> Change:
    return Change(kind=kind, table=table, user=getpass.getuser(), time=datetime.now().replace(microsecond=0), **fields)


def cell_text(table: Table, column: Column, position: int) -> str:
    """What the cell holds, with all its digits."""
    value = column.value(position)
    return column.typed.get(int(table.row_ids[position]), "") if value is None else Translator()(value)


def place_of(table: Table, column: Column | None, position: int) -> str:
    return (column.cell(position) if column else None) or f"#{int(table.row_ids[position]) + 1}"


def spec_text(spec: Spec | None) -> str:
    return write_spec(spec) if spec else ""
