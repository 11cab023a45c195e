from statistics import mean, pstdev, stdev

import pytest

from tests.sheets.forms import lines
from tests.sheets.looking import columns, told

X = [10.02, 9.97, 10.05, 9.99, 10.08, 10.01]
TABLE = f"No|x\nSpec|10±0.1\n{lines(range(1, 7), X)}\n"  # the readings are in B3:B8


def cpk(values, sd=stdev):
    return (10.1 - mean(values)) / (3 * sd(values))


@pytest.mark.parametrize(
    "row",
    [f"Mean|{mean(X)}", "Mean|10.02", f"σ|{stdev(X):.3f}", "Range|0.11", "n|6", f"Cpk|{cpk(X):.2f}", "Judgement|OK"],
)
def test_right_figures_agree(row, workbook):
    assert [note.level for note in workbook(TABLE + row).notes] == ["good"]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (f"Mean|=AVERAGE(B3:B7)→{mean(X[:5])}", "stops short of B8"),
        (f"Mean|=AVERAGE(B4:B8)→{mean(X[2:])}", "starts after B4"),
        (f"σ|{pstdev(X)}", "STDEV.P"),
        (f"Cpk|{cpk(X, pstdev)}", "STDEV.P"),
        ("Max|=MAX(D3:D8)→10.5", "=MAX(D3:D8)"),
        ("Mean|10.2", "gives 10.2000 as the mean, but the readings give 10.0200"),
        ("Judgement|NG", "within spec"),
    ],
)
def test_a_wrong_figure_is_named_with_its_cause(row, words, workbook):
    reading = workbook(TABLE + row)
    assert [note.cell for note in reading.notes] == ["B9"]
    assert words in told(reading)
    assert columns(reading)["x"] == X


def test_a_number_typed_over_a_formula(workbook):
    reading = workbook("群|x1|x2|平均\n1|1|2|=AVERAGE(B2:C2)→1.5\n2|2|4|2.5\n3|3|3|=AVERAGE(B4:C4)→3")
    assert [note.cell for note in reading.notes] == ["D3"]
    assert "typed over" in told(reading)


def test_excel_passes_over_numbers_stored_as_text(workbook):
    assert "such as B3" in told(workbook("No|x\n1|1.5\n2|２．９\n3|1.7\n平均|=AVERAGE(B2:B4)→1.6"))


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("項目|規格|1|2|3|判定\n外径|10.1±0.2|10.3|10.1|10|合\n全長|50±0.1|50|50.2|50|合", "F3"),
        ("No|外径|判定\n規格|10.1±0.2\n1|10.3|○\n2|10.31|○", "C4"),
        ("規格|10±0.1\n\n群|x1|x2|x3|判定\n1|10|10.1|10|○\n2|10|10.2|10|○", "E5"),
    ],
)
def test_a_pass_beside_a_reading_out_of_spec(text, cell, workbook):
    assert [(note.cell, note.level) for note in workbook(text).notes] == [(cell, "bad")]


def test_the_cpk_of_a_subgroup_sheet_is_checked_by_either_sigma(workbook):
    rows = [X[:3], X[3:]]
    within = (10.1 - mean(X)) / (3 * mean(max(x) - min(x) for x in rows) / 1.693)
    for given, level in ((cpk(X), "good"), (within, "good"), (1.9, "warning")):
        text = f"Spec|10±0.1\n\nSubgroup|x1|x2|x3\n{lines([1, 2], rows)}\n\nCpk|{given:.2f}"
        assert [note.level for note in workbook(text).notes] == [level]


def test_a_total_row_may_give_a_rate(workbook):
    assert [note.level for note in workbook("line|made|rate\nA|100|2\nB|300|4\n合計|400|3.5").notes] == ["good"]
