import pytest

from calc_tools.model.problem import Problem
from calc_tools.sheets.corrections import ColumnFix, Corrections, LayoutFix
from calc_tools.sheets.zones import Zone, area_of, zones_of
from tests.sheets.looking import columns, limits


def fixed(reading, **fix):
    return Corrections(layouts={reading.sheets[0].form: LayoutFix(**fix)})


def form(rows, part="A-1"):
    return f"品番|{part}\n\nNo|x|y\n" + "".join(f"{n + 1}|{n}.5|{n}.25\n" for n in range(rows)) + "99|7|7"


def test_a_form_is_known_whatever_its_rows(workbook, paste):
    assert workbook(form(3)).form == workbook(form(30)).form == paste(form(5)).form
    assert workbook(form(3)).form != workbook(form(3, part="B-2")).form
    assert paste("1.5\n2.5").form == ""


def test_a_range_holds_when_the_sheet_has_grown(workbook):
    first = workbook(form(3))
    fixes = fixed(first, area=area_of(first.sheets[0].grid, (2, 0, 5, 1)))
    longer = workbook(form(5), fixes=Corrections.model_validate_json(fixes.model_dump_json()))
    assert columns(longer) == {"No": [1, 2, 3, 4, 5], "x": [0.5, 1.5, 2.5, 3.5, 4.5]}
    assert longer.form == first.form


def test_header_row(paste):
    text = "10|20\n1.5|2.5\n1.6|2.4"
    assert columns(paste(text, fixed(paste(text), header_row=0))) == {"10": [1.5, 1.6], "20": [2.5, 2.4]}
    text = "a|b\nc|1\nd|2"
    assert columns(paste(text, fixed(paste(text), header_row=-1)))["A"] == ["a", "c", "d"]


def test_direction(paste):
    text = "name|p|q\nwidth|1.5|1.6\nheight|2.5|2.4"
    assert columns(paste(text, fixed(paste(text), direction="across"))) == {
        "name": ["p", "q"],
        "width": [1.5, 1.6],
        "height": [2.5, 2.4],
    }
    text = "項目|1|2|3\n幅|1.5|1.6|1.5\n高さ|25|24|25"
    assert columns(paste(text, fixed(paste(text), direction="down", subgroups=False)))["2"] == [1.6, 24]


def test_subgroups(paste):
    text = "p|q\n1.5|1.6\n1.4|1.7"
    assert columns(paste(text, fixed(paste(text), subgroups=True)))["Value"] == [1.5, 1.6, 1.4, 1.7]


def test_kind_unit_and_spec(paste):
    fixes = Corrections(columns={"x": ColumnFix(unit="mm", spec="1～2"), "code": ColumnFix(kind="text")})
    reading = paste("code|x\n5|1.5\n6|1.6", fixes)
    column = reading.tables[0].column("x")
    assert (column.unit, limits(column), columns(reading)["code"]) == ("mm", (1, 2), ["5", "6"])
    with pytest.raises(Problem, match="cannot be read as a spec"):
        paste("x\n1.5", Corrections(columns={"x": ColumnFix(spec="H7")}))


def test_a_corrected_encoding_keeps_the_form(saved):
    data = "측정값,x\n1.5,2\n".encode("cp949")
    other = saved(data, Corrections(encoding="cp1252"))
    assert (other.encoding, "측정값" in columns(other), other.form) == ("cp1252", False, saved(data).form)


def test_zones(workbook):
    zones = zones_of(workbook("title\nNo|x\n規格|1～2\n1|1.5\n2|1.6\n平均|1.55").sheets[0])
    assert zones[:, 1].tolist() == [Zone.IGNORED, Zone.HEADER, Zone.SPEC, Zone.READING, Zone.READING, Zone.IGNORED]


def test_a_report_has_its_header_again_on_the_next_page(paste):
    header = "項目|規格|1|2|3|4|5\n"
    zones = zones_of(paste(f"{header}幅|1～2|1.5|1.6|1.5|1.4|1.5\n\n{header}高さ|2～3|2.5|2.6|2.5|2.4|2.5").sheets[0])
    assert zones[:, 6].tolist() == [Zone.HEADER, Zone.READING, Zone.IGNORED, Zone.HEADER, Zone.READING]
