"""Type or paste a block of cells, as in a spreadsheet: the table grows to hold it."""

from collections.abc import Sequence
from dataclasses import dataclass

from calc_tools.model.message import msg
from calc_tools.model.numbers import read_number
from calc_tools.model.problem import Problem
from calc_tools.model.table import Table
from calc_tools.workspace.changes import cell_text
from calc_tools.workspace.edits import edit_cells, own_table
from calc_tools.workspace.reshaping import add_column, add_rows
from calc_tools.workspace.state import Workspace

MOST_CELLS = 200_000


@dataclass(frozen=True)
class Place:
    """Rows and columns that are there, and after them the positions of ones that lie past the table's end."""

    row_ids: Sequence[int]
    columns: Sequence[str]
    new_rows: Sequence[int] = ()
    new_columns: Sequence[int] = ()


def check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        text = msg("At most {limit} cells can be changed at once. Paste more as a new table, or delete whole rows.")
        raise Problem(text.fill(limit=MOST_CELLS))


def write_block(workspace: Workspace, name: str, place: Place, block: Sequence[Sequence[str]]) -> Workspace:
    """A block that is smaller than its place is repeated to fill it."""
    if any(text.strip() for line in block for text in line):
        if (missing := max(place.new_rows, default=-1) + 1 - len(own_table(workspace, name))) > 0:
            workspace = add_rows(workspace, name, missing)
        for _ in range(max(place.new_columns, default=-1) + 1 - len(own_table(workspace, name).columns)):
            workspace = add_column(workspace, name)
    table = own_table(workspace, name)
    row_ids = [*place.row_ids, *(int(table.row_ids[at]) for at in place.new_rows if at < len(table))]
    columns = [*place.columns, *(table.columns[at].name for at in place.new_columns if at < len(table.columns))]
    if len(table.positions_of(row_ids)) < len(set(row_ids)):
        raise Problem(msg("These rows are no longer in the table."))
    cells = {
        (row_id, column): block[down % len(block)][across % len(block[0])]
        for down, row_id in enumerate(row_ids)
        for across, column in enumerate(columns)
    }
    return edit_cells(workspace, name, cells) if cells else workspace


def has_typed_heading(workspace: Workspace, name: str) -> bool:
    """Whether a table that was typed in has a name in its first row over numbers, which makes those count as text."""
    typed = (table for table in workspace.tables if table.name == name and not table.sources)
    return any(
        len(column.labels) > 1 and all(read_number(label) is not None for label in column.labels[1:4])
        for table in typed
        for column in table.columns
        if column.labels and column.value(0) == column.labels[0] and read_number(column.labels[0]) is None
    )


def as_pasted(table: Table) -> dict[str, bytes]:
    """The cells as a paste, to be read afresh."""
    lines = ("\t".join(cell_text(table, column, at) for column in table.columns) for at in range(len(table)))
    return {"text/plain": "\n".join(lines).encode()}
