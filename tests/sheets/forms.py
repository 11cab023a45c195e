"""Made-up forms from other industries than machining, each with the series that it must give.

A form is written as text: | parts the cells, < joins a cell to its left neighbour and ^ to the one above.
"""

import random
import re
from dataclasses import dataclass
from datetime import datetime
from statistics import mean, stdev

import xlsxwriter

FORMS = {}


@dataclass
class Series:
    name: str
    values: list
    lower: float | None = None
    upper: float | None = None


def form(build):
    FORMS[build.__name__] = build
    return build


def readings(count, centre, sd, places):
    draw = random.Random(f"{count} {centre} {sd}")
    return [round(draw.gauss(centre, sd), places) for _ in range(count)]


def spread(values):
    return round(max(values) - min(values), 6)


def line(*cells):
    flat = [x for cell in cells for x in (cell if isinstance(cell, list | tuple | range) else [cell])]
    return "|".join(map(str, flat))


def lines(*columns):
    return "\n".join(line(*cells) for cells in zip(*columns, strict=True))


def in_rows(values, size):
    return [values[start : start + size] for start in range(0, len(values), size)]


def days(count, month="2025-03"):
    return [f"{month}-{day + 1:02}" for day in range(count)]


def cells_of(text):
    return [[cell.strip().replace("\\n", "\n") for cell in row.split("|")] for row in text.strip("\n").split("\n")]


def write_xlsx(path, *sheets):
    """Numbers and ISO dates are stored as such. A formula is written `=SUM(A1:A2)→3`, with its saved value."""
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy/m/d"}) as book:
        for text in sheets:
            sheet, rows = book.add_worksheet(), cells_of(text)
            for top, row in enumerate(rows):
                for left, cell in enumerate(row):
                    if cell not in ("<", "^"):
                        _write_cell(sheet, rows, top, left)
    return path


def _write_cell(sheet, rows, top, left):
    cell, bottom, right = rows[top][left], top, left
    while rows[top][right + 1 : right + 2] == ["<"]:
        right += 1
    while bottom + 1 < len(rows) and rows[bottom + 1][left : left + 1] == ["^"]:
        bottom += 1
    if (bottom, right) != (top, left):
        sheet.merge_range(top, left, bottom, right, "")
    if cell.startswith("=") and "→" in cell:
        formula, value = cell.split("→")
        sheet.write_formula(top, left, formula, None, float(value))
    elif re.fullmatch(r"[+-]?(0|[1-9]\d*)(\.\d+)?(e-\d+)?", cell):
        sheet.write_number(top, left, float(cell))
    elif re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
        sheet.write_datetime(top, left, datetime.fromisoformat(cell))
    elif cell:
        sheet.write_string(top, left, cell)


def as_text(text, delimiter="\t"):
    """The form as a paste or a CSV file gives it: no merges and no formulas."""

    def field(cell):
        cell = "" if cell in ("<", "^") else cell.split("→")[-1] if cell.startswith("=") else cell
        return '"' + cell.replace('"', '""') + '"' if re.search(f'[{delimiter}\n"]', cell) else cell

    return "".join(delimiter.join(map(field, row)) + "\r\n" for row in cells_of(text))


@form
def tablet_weights():
    weights = readings(60, 250, 2, 1)
    rows = in_rows(weights, 6)
    text = f"""
In-Process Control Record|<|<|<|<|<|<|<|<
Product:|Paracetamol 200||Batch No.:|B25031
Parameter:|Tablet weight (mg)||Limits:|237.5 - 262.5

Time|Tablet 1|Tablet 2|Tablet 3|Tablet 4|Tablet 5|Tablet 6|Avg|Initials
{lines([f"{8 + n}:30" for n in range(10)], rows, [round(mean(x), 1) for x in rows], ["KT"] * 10)}

Reviewed by:||||Date:|2025-03-04
"""
    return text, [Series("Tablet weight", weights, 237.5, 262.5)]


@form
def paint_certificate():
    viscosity, solids, gloss = readings(4, 95, 2, 0), readings(4, 52, 0.4, 1), readings(4, 88, 1, 0)
    text = f"""
CERTIFICATE OF ANALYSIS
Customer|Example Coatings||Product|Enamel white

Property|Method|Unit|Min|Max|250301|250308|250315|250322
{line("Viscosity", "D562", "KU", 90, 100, viscosity)}
{line("Solids", "D2369", "%", 50, 54, solids)}
{line("Gloss 60°", "D523", "GU", 85, "-", gloss)}
Appearance|Visual|-|-|-|Pass|Pass|Pass|Pass

This certificate was produced electronically.
"""
    return text, [Series("Viscosity", viscosity, 90, 100), Series("Solids", solids, 50, 54), Series("Gloss", gloss, 85)]


@form
def bakery_two_lines():
    first, second, heat = readings(12, 82, 1, 1), readings(9, 121, 1, 1), readings(9, 205, 2, 0)
    left = [line(n + 1, x) for n, x in enumerate(first)]
    right = [line(n + 1, x, y) for n, (x, y) in enumerate(zip(second, heat, strict=True))] + [""] * 3
    text = f"""
焼成ライン 重量記録

【あんパン】|||【食パン】
No|生地重量(g)||No|分割重量(g)|窯温度(℃)
{lines(left, [""] * 12, right)}
平均|{mean(first)}
"""
    return text, [Series("生地重量", first), Series("分割重量", second), Series("窯温度", heat)]


@form
def waste_water():
    ph, cod, solids = readings(20, 7.2, 0.2, 1), readings(20, 14, 2, 1), readings(20, 22, 4, 0)
    text = f"""
폐수 수질 측정일지 (2025년 3월)

일자|방류수|<|<|비고
^|pH|COD\\n(mg/L)|SS\\n(mg/L)|^
배출기준|5.8~8.6|40 이하|60 이하
{lines([f"{n + 1}일" for n in range(20)], ph, cod, solids)}
월평균|{mean(ph):.2f}|{mean(cod):.1f}|{mean(solids):.1f}
최고|{max(ph)}|{max(cod)}|{max(solids)}
"""
    return text, [
        Series("pH", ph, 5.8, 8.6),
        Series("COD", cod, None, 40),
        Series("SS", solids, None, 60),
        Series("일자", days(20)),
    ]


@form
def image_gauge_export():
    width, pitch, angle = readings(15, 4.5, 0.01, 3), readings(15, 1.27, 0.004, 3), readings(15, 90, 0.2, 2)
    text = f"""
プログラム名|コネクタ端子
測定機|IM-X

測定日時|シリアル|判定|[1]端子幅|[2]ピッチ|[3]曲げ角度
設計値|||4.5|1.27|90
上限公差|||0.05|0.02|1
下限公差|||-0.05|-0.02|-1
単位|||mm|mm|°
{lines([f"2025/03/04 09:{n:02}:10|{n:04}|OK" for n in range(15)], width, pitch, angle)}
"""
    return text, [
        Series("端子幅", width, 4.45, 4.55),
        Series("ピッチ", pitch, 1.25, 1.29),
        Series("曲げ角度", angle, 89, 91),
    ]


@form
def yarn_folded():
    strength = readings(30, 412, 9, 0)
    first, second, third = in_rows(strength, 10)
    text = f"""
糸強力 試験成績
品種|綿 40番手|規格|380以上

No.|強力(cN)|No.|強力(cN)|No.|強力(cN)
{lines(range(1, 11), first, range(11, 21), second, range(21, 31), third)}

平均|{mean(strength):.1f}|標準偏差|{stdev(strength):.2f}
"""
    return text, [Series("強力", strength, 380)]


@form
def boiler_shifts():
    steam, level = readings(14, 0.78, 0.02, 2), readings(14, 55, 3, 0)
    text = f"""
ボイラー運転日誌　令和7年3月

点検項目|管理基準|直|1|2|3|4|5|6|7
蒸気圧力(MPa)|0.70～0.85|昼|{line(steam[::2])}
^|^|夜|{line(steam[1::2])}
水位(%)|40～70|昼|{line(level[::2])}
^|^|夜|{line(level[1::2])}
燃焼状態|異常なきこと|昼|○|○|○|○|○|○|○
^|^|夜|○|○|△|○|○|○|○
"""
    return text, [Series("蒸気圧力", steam, 0.7, 0.85), Series("水位", level, 40, 70)]


@form
def concrete_cylinders():
    strength, slump = readings(24, 33, 1.2, 1), readings(8, 18, 0.8, 1)
    rows = in_rows(strength, 3)
    text = f"""
圧縮強度試験 管理表

打設日|スランプ\\n(cm)|圧縮強度(N/mm2)|<|<|<|判定
^|^|1|2|3|平均|^
{lines(days(8), slump, rows, [round(mean(x), 1) for x in rows], ["合格"] * 8)}
"""
    return text, [Series("圧縮強度", strength), Series("スランプ", slump)]


@form
def battery_cells():
    voltage, resistance = readings(10, 3.65, 0.004, 3), readings(10, 18, 0.5, 1)
    rows = [
        line(f"C{n + 1:03}", name, value, low, high, unit, "PASS")
        for n in range(10)
        for name, value, low, high, unit in (("OCV", voltage[n], 3.6, 3.7, "V"), ("ACIR", resistance[n], "", 22, "mΩ"))
    ]
    text = "Cell ID|Test Name|Measured|Low Limit|High Limit|Units|Status\n" + "\n".join(rows)
    return text, [Series("OCV", voltage, 3.6, 3.7), Series("ACIR", resistance, None, 22)]


@form
def paper_mill():
    weight, moisture = readings(16, 80, 0.6, 1), readings(16, 6.5, 0.3, 1)
    text = f"""
Reel quality log||||Machine: PM2

Property|Target|Lower|Upper
Basis weight|80|78|82
Moisture|6.5|5.5|7.5

Reel|Shift|Basis weight (g/m2)|Moisture (%)
{lines([f"R-{410 + n}" for n in range(16)], ["A", "", "", "", "B", "", "", ""] * 2, weight, moisture)}
Moy.||{mean(weight)}|{mean(moisture)}
"""
    return text, [Series("Basis weight", weight, 78, 82), Series("Moisture", moisture, 5.5, 7.5)]
