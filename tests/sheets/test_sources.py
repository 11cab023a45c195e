import sqlite3
import zipfile
from contextlib import closing

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from calc_tools.model.problem import Cancelled, NeedsInput, Problem
from calc_tools.sheets.corrections import Corrections
from calc_tools.sheets.reading import read_file, read_paste
from calc_tools.sheets.sources import limits
from calc_tools.sheets.sources.builder import GridBuilder
from calc_tools.sheets.sources.fields import add_text_rows
from tests.sheets.forms import write_xlsx
from tests.sheets.looking import columns, told

EXCEL = 'application/x-qt-windows-mime;value="XML Spreadsheet"'
COPIED = """<?xml version="1.0"?>
<?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="s1"><NumberFormat ss:Format="Percent"/></Style></Styles>
<Worksheet ss:Name="Sheet1"><Table>
<Row><Cell><Data ss:Type="String">日付</Data></Cell><Cell><Data ss:Type="String">外径</Data></Cell>
<Cell><Data ss:Type="String">率</Data></Cell></Row>
<Row><Cell ss:MergeDown="1"><Data ss:Type="DateTime">2025-03-01T00:00:00.000</Data></Cell>
<Cell><Data ss:Type="Number">10.054</Data></Cell><Cell ss:StyleID="s1"><Data ss:Type="Number">0.125</Data></Cell></Row>
<Row><Cell ss:Index="2"><Data ss:Type="Number">9.9960000000000004</Data></Cell></Row>
</Table></Worksheet></Workbook>\r\n\0"""


def cells(rows):
    builder = GridBuilder()
    add_text_rows(builder, rows)
    return builder.grid("")


@given(st.lists(st.from_regex(r"-?(0|[1-9][0-9]{0,6})\.[0-9]{1,20}(e-[0-9])?", fullmatch=True), min_size=1))
def test_numbers_in_text_are_the_nearest_floats(texts):
    assert cells([[text] for text in texts]).numbers[:, 0].tolist() == list(map(float, texts))


@given(st.lists(st.lists(st.text("ab径1.-", max_size=40).map("x{}".format), min_size=1, max_size=4), min_size=1))
def test_ragged_text_keeps_its_places(rows):
    grid = cells(rows)
    assert [[grid.text(top, left) for left in range(len(row))] for top, row in enumerate(rows)] == rows


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_delimiters_and_line_ends(delimiter, ending, saved):
    text = 'Title, of a kind\n\nname_x\n"a_b"_1.5\n3" pipe_2\nc_2.5'.replace("_", delimiter).replace("\n", ending)
    assert columns(saved(text)) == {"name": [f"a{delimiter}b", '3" pipe', "c"], "x": [1.5, 2, 2.5]}


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp932", "外径寸法"),
        ("cp949", "측정값"),
        ("cp1252", "Länge Maß"),
        ("utf-8", "外径"),
        ("utf-8-sig", "外径"),
        ("utf-16", "외경"),
    ],
)
def test_long_files_with_little_other_text_than_digits(encoding, words, saved):
    digits = "a,10.25\n" * 40_000
    assert words in columns(saved(f"note,{words}\n{digits}".encode(encoding)))
    assert columns(saved(f"note,x\n{digits}{words},1\n".encode(encoding)))["note"][-1] == words


def test_a_long_file_is_the_same_across_its_pieces(saved):
    rows = [f"2025/03/01 00:{n // 60 % 60:02}:{n % 60:02},M{n % 3},{n}.5" for n in range(60_000)]
    rows[50_000] = '2025/03/01 00:00:00,"two\nlines",NG'
    (table,) = saved("time,machine,x\n" + "\n".join(rows)).tables
    assert [table.column(name).value(59_999) for name in ("machine", "x")] == ["M2", 59_999.5]
    assert (table.column("x").cell(59_999), table.column("x").typed) == ("C60001", {50_000: "NG"})
    assert table.column("time").value(61).isoformat() == "2025-03-01T00:01:01"


def test_an_open_quote_swallows_no_rows(saved):
    with pytest.raises(Problem, match="line 3"):
        saved('a,b\nx,1\n"y,2\nz,3\n')
    assert columns(saved('a,b\nx,1\n",2\n'))["a"] == ["x", "x"]


def test_the_first_bytes_choose_the_reader(saved, tmp_path):
    page = "<table><tr><th>a<th>b<br>(mm)<tr><td rowspan=2>L&amp;1<td>1.5<tr><td>2.5</table>"
    assert columns(saved(page, name="page.xls")) == {"a": ["L&1", "L&1"], "b": [1.5, 2.5]}
    assert columns(saved(COPIED, name="xml.xls"))["外径"] == [10.054, 9.996]
    assert columns(saved(write_xlsx(tmp_path / "a.xlsx", "x\n1.5").read_bytes(), name="new.xls")) == {"x": [1.5]}


def test_a_paste_from_excel_has_every_digit():
    reading = read_paste({"text/plain": "外径\n10.05\n10.00".encode(), EXCEL: COPIED.encode()})
    assert columns(reading) == {"日付": ["2025-03-01"] * 2, "外径": [10.054, 9.996], "率": [12.5, None]}


def test_a_paste_falls_back_to_its_text_and_says_so():
    reading = read_paste({"text/plain": b"x\r\n10.05\r\n", EXCEL: b"<Workbook"})
    assert (columns(reading), "rounded" in told(reading)) == ({"x": [10.05]}, True)


@pytest.mark.parametrize("text", [b"90\t70\t40", b"90, 70, 40", b"90 70 40", b"90,70,40"])
def test_a_pasted_row_of_numbers_is_one_column(text):
    assert list(columns(read_paste({"text/plain": text})).values()) == [[90, 70, 40]]


@pytest.mark.parametrize("formats", [{}, {"text/plain": b" \r\n"}, {"image/png": b"\x89PNG"}])
def test_an_empty_clipboard(formats):
    with pytest.raises(Problem, match="clipboard"):
        read_paste(formats)


def test_files_that_cannot_be_read(saved, tmp_path):
    whole = write_xlsx(tmp_path / "a.xlsx", "x\n1.5").read_bytes()
    for data, words in (
        (whole[:2000], "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "damaged"),
        (b"%PDF-1.7\n", "damaged"),
        (b"", "No table"),
    ):
        with pytest.raises(Problem, match=words):
            saved(data)
    for path, words in ((tmp_path / "absent.csv", "no file"), (tmp_path, "could not be opened")):
        with pytest.raises(Problem, match=words):
            read_file(path)


def test_what_a_workbook_holds_unseen(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet("Data")
        sheet.write_row("C3", ["code", "rate", "x"])
        sheet.write_column("C4", [7, 8, 9], book.add_format({"num_format": "000"}))
        sheet.write_column("D4", [0.07, 0.125, 0.5], book.add_format({"num_format": "0.0%"}))
        sheet.write_column("E4", [1.5, 2.5])
        sheet.write_formula("E6", "=E5+1", None, "")
        sheet.set_row(4, options={"hidden": True})
        secret = book.add_worksheet("Secret")
        secret.write_column("A1", ["y", 4])
        secret.hide()
    reading = read_file(tmp_path / "a.xlsx")
    assert columns(reading) == {"code": ["007", "008", "009"], "rate": [7, 12.5, 50], "x": [1.5, 2.5, None]}
    assert reading.tables[0].column("rate").unit == "%"
    for words in (
        "Hidden sheets were not read: Secret",
        "Hidden rows are included: 5",
        "count as missing: E6",
        "first is in D4",
    ):
        assert words in told(reading)
    leave_out = Corrections(**reading.notes[0].choices[0].changes)
    assert columns(read_file(tmp_path / "a.xlsx", leave_out))["rate"] == [7, 50]
    assert columns(read_file(tmp_path / "a.xlsx", sheet="Secret")) == {"y": [4]}
    with pytest.raises(NeedsInput, match="Data, Secret"):
        read_file(tmp_path / "a.xlsx", sheet="Other")


@pytest.mark.parametrize("stray", ["Z1048576", "XFD1048576", "XFD500"])
def test_a_stray_cell_far_away_costs_nothing(stray, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("B200", ["x", 1.5, 2.5, 3.5])
        sheet.write(stray, "stray")
    reading = read_file(tmp_path / "a.xlsx")
    grid = reading.sheets[0].grid
    assert (columns(reading), reading.tables[0].columns[0].cell(2)) == ({"x": [1.5, 2.5, 3.5]}, "B203")
    assert (grid.codes.size < 10_000, grid.address(-1, -1)) == (True, stray)


def test_limits(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 10)
    monkeypatch.setattr(limits, "MOST_BYTES", 100_000)
    with pytest.raises(Problem, match="too large"):
        saved("1\n" * 2000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 200_000)
    with pytest.raises(Problem, match="the limit is"):
        read_file(tmp_path / "a.xlsx")


def test_a_long_read_reports_progress_and_stops(tmp_path):
    (tmp_path / "a.csv").write_text("x\n" + "1.25\n" * 600_000)
    shares = []

    def progress(done):
        shares.append(done)
        if len(shares) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_file(tmp_path / "a.csv", progress=progress)
    assert 0 < shares[0] < shares[1] < 0.8


def test_sqlite(tmp_path):
    path = tmp_path / "plant #1.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript('''CREATE TABLE "a ""b""" (day, x);
            INSERT INTO "a ""b""" VALUES ('2025-03-01', 1.5), ('2025-03-02', NULL);
            CREATE TABLE kinds (name, n); INSERT INTO kinds VALUES ('合計', 3);''')
    before = path.read_bytes()
    assert [table.name for table in read_file(path).tables] == ['a "b"', "kinds"]
    assert columns(read_file(path, sheet='a "b"')) == {"day": ["2025-03-01", "2025-03-02"], "x": [1.5, None]}
    assert columns(read_file(path, sheet="kinds")) == {"name": ["合計"], "n": [3]}
    assert path.read_bytes() == before


def test_merges_in_ods(tmp_path):
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    rows = [
        cell("x") + cell("who"),
        cell("1.5") + cell("A", 'table:number-rows-spanned="2"'),
        cell("2.5") + "<table:covered-table-cell/>",
    ]
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="S">{body}</table:table>'
            "</office:document-content>",
        )
    assert columns(read_file(tmp_path / "a.ods")) == {"x": [1.5, 2.5], "who": ["A", "A"]}


@pytest.mark.parametrize(
    ("name", "first_column"),
    [
        ("errors.xlsx", ["#DIV/0!", "#NAME?", "#VALUE!", "#NULL!", "#REF!", "#NUM!", "#N/A"]),
        ("date_1904.xlsx", ["2021-01-01", "2021-01-02", "255:10:10"]),
        ("date_1904.xls", ["2021-01-01", "2021-01-02", "255:10:10"]),
        ("date_iso.xlsx", ["2021-01-01", "2021-01-01 10:10:10", "10:10:10"]),
        ("date_quoted_format.xlsx", ["2021-01-01"] * 4),
        ("formula-date-format.xls", ["2017-02-27", "2017-02-28"]),
        ("rph.xlsx", ["課きく\u3000毛こ"]),
        ("merged_range.xlsx", ["A1", "", "A3", "A4"]),
        ("any_sheets.xlsb", ["1", "3", "5", ""]),
        ("any_sheets.ods", ["1", "3", "5", ""]),
        ("header-row.xlsx", [""] * 8 + ["Columns", "put data here"]),
        ("has_x000D_.xlsx", ["ABC\r\nDEF"]),
        ("strict_iso_paths.xlsx", ["Item", "150-031260-001_B"]),
        ("nonstandard-xml-ns-prefix.xlsx", ["a", "1", "2"]),
    ],
)
def test_public_workbooks(name, first_column, shared):
    grid = read_file(shared / "workbooks" / name).sheets[0].grid
    assert [grid.text(row, 0) for row in range(len(first_column))] == first_column


@pytest.mark.parametrize("name", ["pass_protected.xlsx", "password.xls"])
def test_passwords(name, shared):
    with pytest.raises(Problem, match="password"):
        read_file(shared / "workbooks" / name)
