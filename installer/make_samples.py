"""Write the sample workbooks again: `python installer/make_samples.py`. They are seeded, and alike in each language."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import numpy as np
import xlsxwriter

from calc_tools.model.message import LANGUAGES
from calc_tools.samples import SAMPLES

Say = Callable[[str], Any]  # picks one language from "日本語|English|한국어"


@dataclass(frozen=True)
class Sheet:
    title: str
    facts: list[str]
    heads: list[list[Any]]
    rows: list[list[Any]]
    decimals: dict[int, int]  # by column


def _days(count: int) -> list[date]:
    days: list[date] = np.busday_offset([date(2026, 10, 1)], np.arange(count)).tolist()
    return days


def inspection(say: Say, random: np.random.Generator) -> Sheet:
    rows = []
    for lot, day in enumerate(_days(25)):
        for piece in range(4):
            second = piece % 2
            outer = 10 + 0.012 * second + random.normal(0, 0.014) + (0.035 if lot == 24 else 0)
            readings = [
                round(outer, 3),
                round(random.normal(6.01, 0.008), 3),
                round(random.normal(50.02, 0.03), 2),
                round(random.lognormal(0.35, 0.22), 2),
                round(25.4 + 4 * (outer - 10) + random.normal(0, 0.06), 2),
            ]
            machine = say("1号機|M1|1호기") if not second else say("2号機|M2|2호기")
            remark = say("刃具交換|Tool changed|공구 교체") if (lot, piece) == (12, 0) else None
            rows.append([day, f"L{lot + 101}", machine, *readings, remark])
    names = (
        "日付|Date|날짜,ロット|Lot|로트,設備|Machine|설비,外径(mm)|Outer diameter (mm)|외경(mm),"
        "内径(mm)|Bore (mm)|내경(mm),全長(mm)|Length (mm)|전장(mm),表面粗さ(μm)|Roughness (μm)|표면 거칠기(μm),"
        "重量(g)|Weight (g)|중량(g),備考|Remarks|비고"
    )
    specs = [
        say("規格|Spec|규격"),
        None,
        None,
        "10±0.05",
        "5.96～6.06",
        "50±0.2",
        say("3.2以下|3.2 max|3.2 이하"),
        "25.4±0.4",
        None,
    ]
    facts = [say("品名|Part|품명"), say("シャフト|Shaft|샤프트"), say("品番|Part No.|품번"), "SH-1050"]
    heads = [[say(name) for name in names.split(",")], specs]
    return Sheet(say("検査成績書|Inspection report|검사 성적서"), facts, heads, rows, {3: 3, 4: 3, 5: 2, 6: 2, 7: 2})


def subgroups(say: Say, random: np.random.Generator) -> Sheet:
    rows = []
    for group, day in enumerate(_days(25)):
        readings = random.normal(3.0 + (0.022 if group >= 20 else 0), 0.012, 5).round(3)
        rows.append([group + 1, day, *readings.tolist(), round(readings.mean(), 4), round(np.ptp(readings), 3)])
    heads = [
        [
            say("群番号|Subgroup|군 번호"),
            say("日付|Date|날짜"),
            "x1",
            "x2",
            "x3",
            "x4",
            "x5",
            say("平均|Mean|평균"),
            "R",
        ]
    ]
    facts = [
        say("品質特性|Characteristic|품질 특성"),
        say("板厚(mm)|Thickness (mm)|두께(mm)"),
        say("規格|Spec|규격"),
        "3.00±0.06",
    ]
    title = say("X̄-R管理図データシート|X̄-R data sheet|X̄-R 관리도 데이터 시트")
    return Sheet(title, facts, heads, rows, dict.fromkeys(range(2, 9), 3) | {7: 4})


def defects(say: Say, random: np.random.Generator) -> Sheet:
    kinds = [
        "キズ|Scratch|스크래치",
        "バリ|Burr|버",
        "汚れ|Stain|오염",
        "寸法不良|Out of size|치수 불량",
        "その他|Other|기타",
    ]
    rows = []
    for day in _days(40):
        for line in "AB":
            kind, inspected = random.choice(5, p=[0.42, 0.24, 0.14, 0.08, 0.12]), int(random.integers(45, 65)) * 10
            count = int(random.binomial(inspected, 0.012 if line == "A" else 0.018))
            rows.append([day, line, say(kinds[kind]), count, inspected, count * (120, 80, 40, 900, 100)[kind]])
    names = (
        "日付|Date|날짜,ライン|Line|라인,不良項目|Defect type|불량 유형,"
        "不良数|Defectives|불량 수,検査数|Inspected|검사 수,損失金額|Cost|손실 금액"
    )
    return Sheet(say("不良記録|Defect log|불량 기록"), [], [[say(name) for name in names.split(",")]], rows, {})


def gauge(say: Say, random: np.random.Generator) -> Sheet:
    parts = random.normal(10, 0.02, 10)
    rows = [
        [part + 1, operator, trial, round(size + bias + random.normal(0, 0.002), 3)]
        for operator, bias in zip("ABC", (0, 0.002, -0.001), strict=True)
        for trial in (1, 2, 3)
        for part, size in enumerate(parts.tolist())
    ]
    names = "部品|Part|부품,測定者|Operator|측정자,回|Trial|회차,外径(mm)|Outer diameter (mm)|외경(mm)"
    heads = [[say(name) for name in names.split(",")], [say("規格|Spec|규격"), None, None, "10±0.05"]]
    return Sheet(say("ゲージR&R|Gauge R&R study|게이지 R&R"), [], heads, rows, {3: 3})


def write(sheet: Sheet, path: str) -> None:
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy/mm/dd"}) as book:
        book.set_properties({"created": datetime(2027, 1, 1)})  # so that the same sheet gives the same bytes
        page = book.add_worksheet(sheet.title)
        page.set_column(0, len(sheet.heads[0]), 16)
        for column, decimals in sheet.decimals.items():
            page.set_column(column, column, 16, book.add_format({"num_format": "0." + "0" * decimals}))
        page.write(0, 0, sheet.title, book.add_format({"bold": True, "font_size": 14}))
        page.write_row(1, 0, sheet.facts)
        head = book.add_format({"bold": True, "bg_color": "#DDE6F0", "border": 1, "align": "center"})
        for index, row in enumerate([*sheet.heads, *sheet.rows]):
            page.write_row(3 + index, 0, row, head if index < len(sheet.heads) else None)


def main() -> None:
    makers = {maker.__name__: maker for maker in (inspection, subgroups, defects, gauge)}
    for index, language in enumerate(LANGUAGES):

        def say(words: str, index: int = index) -> str:
            return words.split("|")[index]

        for sample in SAMPLES:
            sample.path(language).parent.mkdir(exist_ok=True)
            write(makers[sample.name](say, np.random.default_rng(7)), str(sample.path(language)))


if __name__ == "__main__":
    main()
