"""Join open tables of one form, such as a sheet for each month, into one more table."""

from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.table import Table
from calc_tools.sheets.stacking import same_form, stack
from calc_tools.workspace.cards import add_overview
from calc_tools.workspace.edits import own_table
from calc_tools.workspace.reshaping import add_table
from calc_tools.workspace.results import with_limits
from calc_tools.workspace.state import Workspace


def tables_alike(workspace: Workspace, name: str) -> list[Table]:
    """Those that were read from sheets. A table that is itself joined would bring its rows twice."""
    model = own_table(workspace, name)
    return [table for table in workspace.tables if workspace.file_of(table.name) and same_form(model, table)]


def combine(workspace: Workspace, name: str) -> Workspace:
    tables = tables_alike(workspace, name)
    if len(tables) < 2:
        raise Problem(msg("No other open table has the same columns as {table}.", table=name))
    workspace = add_table(workspace, stack([with_limits(table, workspace.limits) for table in tables]))
    return add_overview(workspace, workspace.tables[-1].name)
