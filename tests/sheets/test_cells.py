import pytest

from calc_tools.model.table import Status, table_of
from calc_tools.sheets.corrections import Corrections
from calc_tools.sheets.editing import with_typed_cells
from calc_tools.sheets.reading import read_paste
from tests.sheets.looking import columns, told, values


def test_each_value_has_its_status(paste):
    reading = paste("Pb\n0.03\n<0.01\n\n>5\nN.D.\n欠測\n#N/A\nabc\n0.02\n〃")
    column = reading.tables[0].columns[0]
    assert [Status(x).name[0] for x in column.status] == list("PBMABMETPP")
    assert (column.bounds[1], column.bounds[3], column.typed[7], values(column)[-1]) == (0.01, 5, "abc", 0.02)
    assert "A9 “abc”" in told(reading)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,250|980|1,300", [1250, 980, 1300]),
        ("12,345|12,35|12,3", [12.345, 12.35, 12.3]),
        ("1.250|980,5|1.300,5", [1250, 980.5, 1300.5]),
        ("10.123|10,124|10.125", [10.123, 10.124, 10.125]),
        ("10.1|10,2|10.3", [10.1, 10.2, 10.3]),
        ("1.250|1.300", [1.25, 1.3]),
        ("0,125|1,250", [0.125, 1.25]),
        ("1mm|500μm|2 mm", [1, 0.5, 2]),
        ("0012.5|+0013.0", [12.5, 13]),
    ],
)
def test_the_column_decides_what_a_comma_means(cells, expected, paste):
    assert columns(paste("x\n" + cells.replace("|", "\n"))) == {"x": expected}


def test_an_undecided_comma_is_asked_about(paste):
    reading = paste("load\n1,250\n1,300")
    assert columns(reading) == {"load": [None, None]}
    answers = [Corrections(**choice.changes) for choice in reading.notes[0].choices]
    assert [columns(paste("load\n1,250\n1,300", x))["load"] for x in answers] == [[1250, 1300], [1.25, 1.3]]
    assert columns(paste("荷重\n1,250\n1,300")) == {"荷重": [1250, 1300]}


def test_the_column_decides_the_order_of_a_date(paste):
    assert columns(paste("day|x\n01/02/2025|1\n13/02/2025|2"))["day"] == ["2025-02-01", "2025-02-13"]
    unsure = paste("day|x\n01/02/2025|1\n01/03/2025|2")
    assert columns(unsure)["day"] == [None, None]
    assert [x.changes["date_order"] for x in unsure.notes[0].choices] == ["dmy", "mdy"]
    assert columns(paste("day|x\n01/02/2025|1", Corrections(date_order="mdy")))["day"] == ["2025-01-02"]


@pytest.mark.parametrize("day", ["20240401", "45383", "24/04/01", "4月1日"])
def test_dates_that_need_their_setting(day, paste):
    assert columns(paste(f"記録 2024年4月\n\n日付|x\n{day}|1.5\n{day}|2.5"))["日付"] == ["2024-04-01"] * 2


def test_a_year_or_month_is_not_taken_on_trust(paste):
    assert columns(paste("記録 2025年1月\n\n日付|x\n12/28|1.5\n1/5|2.5"))["日付"] == ["2024-12-28", "2025-01-05"]
    assert columns(paste("作成日|2025-04-01\n\n日|x\n30|1.5\n31|2.5"))["日"] == [30, 31]


def test_identifiers_keep_their_spelling(saved):
    codes = ["00123", "1E5", "124", "1.10", "12345678901234567890"]
    assert columns(saved("ID,x\n" + "".join(f"{code},1.5\n" for code in codes)))["ID"] == codes


def test_cells_without_words_are_named_in_the_users_language():
    assert read_paste({"text/plain": b"1,250\n1,300"}, language="ja").tables[0].name == "シート"


def test_one_unit_in_two_spellings(paste):
    assert columns(paste("cost (USD)|time (s)\n$2.50|3秒\n$3|4 sec")) == {"cost": [2.5, 3], "time": [3, 4]}


def test_roles(paste):
    (table,) = paste("No.|ロット|群|score|判定|備考\n1|2401|1|90|○|\n2|2402|1|70|NG|再測").tables
    assert [(x.kind, x.role) for x in table.columns] == [
        ("number", "identifier"), ("number", "lot"), ("number", "subgroup"), ("number", "value"), ("mark", "value"),
        ("text", "remark"),
    ]  # fmt: skip


def test_slips_and_instrument_codes_are_flagged_and_kept(paste):
    typed = [10.01, 10.02, 9.99, 100.1, 10.0, 99.999, 10.03, 9.98, 10.01, 10.0]
    reading = paste("x\n" + "\n".join(map(str, typed)))
    assert columns(reading) == {"x": typed}
    assert {note.cell for note in reading.notes} == {"A5", "A7"}
    assert "error code: A7" in told(reading)


def test_a_wide_spread_is_not_suspicious(paste):
    assert not paste("cost\n720\n1080\n9000\n320\n45\n560\n99").notes


def test_typing_into_cells():
    table = table_of("t", {"x": [1.0, 2.0, 3.0], "who": ["a", "b", "a"]})
    edited = with_typed_cells(table, {(0, "x"): "▲１．２５", (1, "x"): "<0.5", (2, "x"): "abc", (2, "who"): "c"})
    column = edited.column("x")
    assert (values(column), column.decimals, column.bounds[1]) == ([-1.25, None, None], 2, 0.5)
    assert (column.typed, values(edited.column("who"))) == ({1: "<0.5", 2: "abc"}, ["a", "b", "c"])
    assert with_typed_cells(edited, {(2, "x"): "4"}).column("x").typed == {1: "<0.5"}
    assert values(table.column("x")) == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "kind", "value"), [("1.5", "number", 1.5), ("2025/3/1", "date", "2025-03-01"), ("A", "text", "A")]
)
def test_an_empty_column_takes_the_kind_of_what_is_typed(text, kind, value):
    column = with_typed_cells(table_of("t", {"x": [None, None]}), {(1, "x"): text}).column("x")
    assert (column.kind, values(column)) == (kind, [None, value])
