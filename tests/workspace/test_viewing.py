from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from calc_tools.model.problem import Problem
from calc_tools.model.spec import Spec
from calc_tools.model.table import table_of, text_column
from calc_tools.sheets.editing import with_typed_cells
from calc_tools.workspace.blocks import Place, write_block
from calc_tools.workspace.state import Workspace
from calc_tools.workspace.viewing import View, as_runs, positions_in_view

TABLE = table_of("t", {"name": ["b", None, "a", "c"], "x": [2.0, 3.0, None, 1.0]})


@pytest.mark.parametrize(
    ("column", "descending", "order"),
    [
        ("x", False, [3, 0, 1, 2]),
        ("x", True, [1, 0, 3, 2]),
        ("name", False, [2, 0, 3, 1]),
        ("name", True, [3, 0, 2, 1]),
    ],
)
def test_blanks_sort_last_either_way(column, descending, order):
    assert positions_in_view(TABLE, View(column, descending)).tolist() == order


def test_the_rows_out_of_spec_include_failed_marks_and_censored_readings():
    marks = replace(text_column("look", ["OK", "OK", "OK", "NG"]), kind="mark")
    table = TABLE.with_column(marks).with_column(replace(TABLE.column("x"), spec=Spec(upper=Decimal("2.5"))))
    table = with_typed_cells(table, {(2, "x"): ">100"})
    assert positions_in_view(table, View(out_of_spec_only=True)).tolist() == [1, 2, 3]
    assert positions_in_view(TABLE, View(out_of_spec_only=True)).tolist() == []


def test_row_ids_as_runs():
    assert as_runs(np.array([7, 1, 2, 3, 9, 8, 12])) == ((1, 3), (7, 9), (12, 12))


def test_blanks_typed_past_the_end_add_nothing_and_rows_that_are_gone_are_refused():
    workspace = Workspace((TABLE,))
    assert write_block(workspace, "t", Place([], ["x"], [9]), [[" "]]) is workspace
    with pytest.raises(Problem, match="no longer"):
        write_block(workspace, "t", Place([17], ["x"]), [["1"]])
