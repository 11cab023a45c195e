import pytest

from calc_tools.model.problem import Problem
from calc_tools.sheets.stacking import stack
from tests.sheets.looking import limits, values


def lot(day, rows, spec="1～3"):
    return f"検査日|{day}\n\nNo|膜厚|外観\n規格|{spec}\n{rows}"


def test_sheets_of_one_form(workbook):
    table = stack(
        workbook(lot("2025-03-01", "1|1.5|○\n2|abc|○\n3|1.7|○"), lot("2025-03-02", "1|<1|×\n2|2.25|○")).tables
    )
    column = table.column("膜厚")
    assert (values(column), limits(column), column.decimals) == ([1.5, None, 1.7, None, 2.25], (1, 3), 2)
    assert (column.typed, column.bounds[3], column.cell(4)) == ({1: "abc", 3: "<1"}, 1, "B6")
    assert values(table.column("シート")) == ["Sheet1"] * 3 + ["Sheet2"] * 2
    assert values(table.column("日付"))[2:4] == ["2025-03-01", "2025-03-02"]
    assert values(table.column("外観")) == list("○○○×○")
    assert table.sources[table.source_of_row[4]].sheet == "Sheet2"


def test_subgroups_of_different_sheets_stay_apart(workbook):
    sheet = "群|x1|x2\n1|1.1|1.2\n2|1.2|1.1"
    assert values(stack(workbook(sheet, sheet).tables).column("群")) == [1, 1, 2, 2, 3, 3, 4, 4]


@pytest.mark.parametrize(
    ("other", "words"), [(lot("", "1|1.5|○", "1～4"), "different unit or spec"), ("y\n1", "different columns")]
)
def test_unlike_tables_are_refused(other, words, workbook):
    with pytest.raises(Problem, match=words):
        stack(workbook(lot("2025-03-01", "1|1.5|○"), other).tables)
