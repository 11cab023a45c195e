import json

import pytest

import tests.sheets.everyday_forms  # noqa: F401  (adds its forms, and those that it imports, to FORMS)
from calc_tools.sheets.describe import reading_json
from calc_tools.sheets.reading import read_file
from tests.sheets.forms import FORMS
from tests.sheets.looking import columns, limits, say, told, values


def found(reading, name):
    alike = [column for table in reading.tables for column in table.columns if name in column.name]
    return [([x for x in values(column) if x is not None], limits(column)) for column in alike]


@pytest.mark.parametrize("name", FORMS)
def test_a_form_gives_its_series_as_a_file_and_as_a_paste(name, workbook, paste):
    text, series = FORMS[name]()
    sheets = text if isinstance(text, tuple) else (text,)
    for reading in (workbook(*sheets), paste("\n\n".join(sheets))):
        for each in series:
            assert (each.values, (each.lower, each.upper)) in found(reading, each.name)
        assert "but the readings give" not in told(reading)


@pytest.mark.parametrize("name", FORMS)
def test_stamps_above_and_remarks_below_change_nothing(name, paste):
    text, series = FORMS[name]()
    text = "\n\n".join(text) if isinstance(text, tuple) else text.strip("\n")
    reading = paste(
        f"||||Approved|Checked\nDoc No.|QF-12|Rev|3\n\n{text}\n\nRemarks|none\nInspector|Kim|Date|2025-03-05"
    )
    for each in series:
        assert (each.values, (each.lower, each.upper)) in found(reading, each.name)


def test_the_reference_forms(shared):
    for case in json.loads((shared / "sheets" / "expected.json").read_text(encoding="utf-8")):
        reading = read_file(shared / "sheets" / case["file"])
        for each in case["series"]:
            assert (each["values"], (each.get("lower"), each.get("upper"))) in found(reading, each["name"] or ""), case[
                "file"
            ]


def test_a_subgroup_sheet_becomes_one_column_and_its_subgroups(workbook):
    (table,) = workbook("品質特性|外径\n\n日付|x1|x2|x3|平均\n2025-03-01|1.1|1.2|1.3|1.2\n|1.2||1.4|1.3").tables
    assert [x.name for x in table.characteristics] == ["外径"]
    assert values(table.column("外径")) == [1.1, 1.2, 1.3, 1.2, None, 1.4]
    assert [values(x) for x in table.columns if x.role == "subgroup"] == [[1, 1, 1, 2, 2, 2]]
    assert values(table.column("日付")) == ["2025-03-01"] * 6
    assert table.column("外径").cell(5) == "D5"


def test_readings_on_a_sunday_are_kept(workbook):
    reading = workbook("点検表 2025年3月\n項目|1|2|3\n^|土|日|月\n温度|20|21|22\n圧力|0.5|0.6|0.5")
    assert columns(reading) == {
        "日付": ["2025-03-01", "2025-03-02", "2025-03-03"],
        "温度": [20, 21, 22],
        "圧力": [0.5, 0.6, 0.5],
    }


@pytest.mark.parametrize(
    "text",
    [
        "x|y\n1|2\n2|4\n3|6\n4|8",
        "x1|x2|x3|y\n1|-1|1|45\n-1|1|1|48\n1|1|-1|52",
        "寸法1|寸法2|寸法3\n10.1|10.2|10.1\n10.2|10.1|10.3",
        "a|b|c\n1|2|3\n4|5|6\n7|8|9",
        "name|score\nAda|90\nBen|70\nMax|40",
        "level|yield\nLow|12.1\nMedium|14.2\nHigh|13.3",
        "side|gap\nL|0.3\nR|0.5\nL|0.4\nR|0.2",
        "level|grade|y\nLow|B|1\nHigh|A|5\nLow|A|2\nStandard|S|2\nHigh|B|3",
        "machine|target|actual\nM1|50|48\nM2|60|61\nM1|50|52",
        "item|count\nscratch|5\nstain|3\ndent|1\nother|9",
        "Zone: top|Zone: bottom\n1.5|2.5\n1.6|2.4",
        "count\n1\n2\n3\n6",
        "名前|国語|数学|英語\n佐藤|80|70|60\n鈴木|55|90|75",
        "不良項目|不良数\nキズ|5\n汚れ|3\nその他|8",
        "line|OK|NG\nA|98|2\nB|95|5",
        "before|after\n10|10\n12|12\n11|11",
        "mean|range\n10.1|0.2\n10.2|0.3",
        "No. of defects|lot size\n3|100\n4|120",
    ],
)
def test_a_plain_table_stays_as_it_is(text, workbook):
    header, *rows = (row.split("|") for row in text.split("\n"))
    reading = workbook(text)
    expected = {
        name: [x if x[0].isalpha() else float(x) for x in cells] for name, *cells in zip(header, *rows, strict=True)
    }
    assert columns(reading) == expected
    assert all(column.role == "value" for column in reading.tables[0].columns)


@pytest.mark.parametrize("text", ["absent", "#N/A", "-"])
@pytest.mark.parametrize(("place", "named"), [(0, True), *((n, named) for n in range(1, 5) for named in (True, False))])
def test_text_among_numbers_neither_ends_the_table_nor_heads_one(place, text, named, paste):
    cells = [text if n == place else n + 0.5 for n in range(5)]
    rows = [f"{name}|{cell}" if named else str(cell) for name, cell in zip("abcde", cells, strict=True)]
    reading = paste("\n".join(["who|score" if named else "score", *rows]))
    assert columns(reading)["score"] == [None if cell == text else cell for cell in cells]


def test_the_title_block_gives_facts(workbook):
    (table,) = workbook("品名：軸　　品番：A-1\nロット|240401|検査日|令和6年4月1日\n\nNo|外径\n1|9.9\n2|10").tables
    assert table.facts == {"part": "軸", "part_number": "A-1", "lot": "240401", "date": "2024-04-01"}


def test_in_house_limits_are_not_the_spec(workbook):
    column = (
        workbook("No|外径\n規格|10±0.1\n管理上限|10.05\n管理下限|9.95\nUCL|10.03\n1|10\n2|10.01")
        .tables[0]
        .column("外径")
    )
    assert (limits(column), float(column.house_limits.upper), values(column)) == ((9.9, 10.1), 10.05, [10, 10.01])


def test_a_fit_is_asked_for(workbook):
    reading = workbook("項目|規格|1|2|3\n穴径|φ10H7|10.01|10|10.01\n全長|(50)|50|50.1|50")
    assert [(note.cell, note.level) for note in reading.notes] == [("B2", "warning")]
    assert not any(column.spec for column in reading.tables[0].columns)


def test_limits_that_change_on_the_way_down_are_not_taken(workbook):
    reading = workbook("日付|測定値|上限\n2025-03-01|5|6\n2025-03-02|6.5|7")
    assert reading.tables[0].column("測定値").spec is None
    assert "change at C3" in told(reading)


def test_tolerances_without_their_nominal_are_no_limits(workbook):
    reading = workbook("項目|上公差|下公差|1|2|3\n外径|0.2|0.1|20.01|20.02|19.98\n内径|+0.1|-0.1|8.01|8.02|7.98")
    assert not any(column.spec for column in reading.tables[0].columns)
    assert [note.cell for note in reading.notes] == ["B2", "B3"]


def test_limits_named_after_their_column(workbook):
    header = "外径|外径上限|外径下限|Temp|Temp High"
    (table,) = workbook(f"{header}\n10.01|10.1|9.9|20.5|22\n10.02|10.1|9.9|20.1|22\n9.98|10.1|9.9|19.7|22").tables
    assert {x.name: limits(x) for x in table.columns if x.spec} == {"外径": (9.9, 10.1)}


def test_a_loose_spec_goes_to_the_column_that_it_names(workbook):
    (table,) = workbook("두께 규격: 2.30±0.08\n\n순번|두께|폭\n1|2.31|2.33\n2|2.29|2.32\n3|2.3|2.3").tables
    assert {x.name: limits(x) for x in table.columns if x.spec} == {"두께": (2.22, 2.38)}


def test_days_without_a_year_run_on_into_the_next(workbook):
    reading = workbook("記録 2024年12月\n\n日付|温度\n12/30|20.1\n12/31|20.4\n1/4|20.2")
    assert columns(reading)["日付"] == ["2024-12-30", "2024-12-31", "2025-01-04"]


def test_trials_under_each_appraiser_are_one_characteristic(workbook):
    head = "部品|測定者A|<|測定者B|<\n^|1回目|2回目|1回目|2回目"
    read = columns(workbook(f"{head}\n1|1.1|1.2|1.3|1.4\n2|2.1|2.2|2.3|2.4\n3|3.1|3.2|3.3|3.4"))
    assert list(zip(*read.values(), strict=True))[1:5] == [
        (1, "測定者A", 1.2), (1, "測定者B", 1.3), (1, "測定者B", 1.4), (2, "測定者A", 2.1),
    ]  # fmt: skip


def test_json(workbook):
    described = reading_json(workbook("日付|外径(mm)\n規格|10±0.1\n2025-03-01|10\n2025-03-02|abc\n2025-03-03|9.9"), say)
    column = described["tables"][0]["columns"][1]
    assert (column["name"], column["unit"], column["values"], column["cells"]) == (
        "外径",
        "mm",
        [10, None, 9.9],
        ["B3", "B4", "B5"],
    )
    assert (column["spec"]["lower"], described["notes"][0]["cell"]) == (9.9, "B4")
