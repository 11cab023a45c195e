"""Made-up forms, each with one thing that could mislead the search for its table."""

from statistics import mean, stdev

from tests.sheets.forms import Series, days, form, in_rows, line, lines, readings, spread

A, B, C = readings(10, 10, 0.02, 2), readings(10, 50, 0.05, 2), readings(10, 0.012, 0.003, 3)
MANY = readings(50, 12.5, 0.03, 2)


@form
def limits_in_the_header():
    text = f"No|外径\\nφ10±0.1|全長(50 +0.3/-0.2)|振れ 0.03以下\n{lines(range(1, 11), A, B, C)}"
    return text, [Series("外径", A, 9.9, 10.1), Series("全長", B, 49.8, 50.3), Series("振れ", C, None, 0.03)]


@form
def limits_under_the_readings():
    text = f"""
Piece|OD|Length
{lines(range(1, 11), A, B)}

Mean|{mean(A)}|{mean(B)}
USL|10.1|50.2
LSL|9.9|49.8
"""
    return text, [Series("OD", A, 9.9, 10.1), Series("Length", B, 49.8, 50.2)]


@form
def limits_above_the_header():
    text = f"規格上限|10.1|50.2\n規格下限|9.9|49.8\n日付|外径|全長\n{lines(days(10), A, B)}"
    return text, [Series("外径", A, 9.9, 10.1), Series("全長", B, 49.8, 50.2)]


@form
def summaries_on_top():
    text = f"""
項目|<|外径|全長
規格|上限|10.1|50.2
^|下限|9.9|49.8
結果|平均|{mean(A)}|{mean(B)}
^|最大|{max(A)}|{max(B)}
^|最小|{min(A)}|{min(B)}
{lines(["測定値"] + ["^"] * 9, range(1, 11), A, B)}
"""
    return text, [Series("外径", A, 9.9, 10.1), Series("全長", B, 49.8, 50.2)]


@form
def spec_in_three_cells():
    text = f"""
検査項目|規格|<|<|n1|n2|n3|n4|n5|MAX|MIN|判定
{line("外径", 9.9, "～", 10.1, A[:5], max(A[:5]), min(A[:5]), "OK")}
{line("全長", 50, "±", 0.2, B[:5], max(B[:5]), min(B[:5]), "OK")}
{line("振れ", "", "～", 0.03, C[:5], max(C[:5]), min(C[:5]), "OK")}
"""
    return text, [
        Series("外径", A[:5], 9.9, 10.1),
        Series("全長", B[:5], 49.8, 50.2),
        Series("振れ", C[:5], None, 0.03),
    ]


@form
def first_article_report():
    text = f"""
First Article Inspection
Part Number|AX-100|Serial|0007

Char No.|Description|Nominal|+Tol|-Tol|Results|<|<|Tooling
^|^|^|^|^|S/N 1|S/N 2|S/N 3|^
{line(1, "Bore", 10, 0.1, 0.1, A[:3], "Plug")}
{line(2, "Length", 50, 0.3, 0.2, B[:3], "Caliper")}
"""
    return text, [Series("Bore", A[:3], 9.9, 10.1), Series("Length", B[:3], 49.8, 50.3)]


@form
def sections_within_a_report():
    text = f"""
No|項目|規格値|初品|中間|終品|判定
【寸法】|<|<|<|<|<|<
{line(1, "外径", "10±0.1", A[:3], "○")}
{line(2, "全長", "50±0.2", B[:3], "○")}
【外観】|<|<|<|<|<|<
3|色調|限度見本による|白|白|白|○
【幾何】|<|<|<|<|<|<
{line(4, "振れ", "MAX 0.03", C[:3], "○")}
検査員|||山田|佐藤|山田
"""
    return text, [
        Series("外径", A[:3], 9.9, 10.1),
        Series("全長", B[:3], 49.8, 50.2),
        Series("振れ", C[:3], None, 0.03),
    ]


@form
def month_in_two_halves():
    pressure, heat = readings(30, 0.5, 0.01, 2), readings(30, 42, 2, 0)
    text = "コンプレッサー点検表 2025年4月\n" + "\n".join(
        f"\n項目|基準|{line(range(a + 1, b + 1))}\n吐出圧|0.4～0.6|{line(pressure[a:b])}\n油温|60以下|{line(heat[a:b])}"
        for a, b in ((0, 15), (15, 30))
    )
    return text, [
        Series("吐出圧", pressure, 0.4, 0.6),
        Series("油温", heat, None, 60),
        Series("日付", days(30, "2025-04")),
    ]


@form
def dates_across_without_limits():
    text = f"Parameter|{line(days(10))}\nBath temp|{line(B)}\npH|{line(A)}\nOperator|{line(['Kim', 'Lee'] * 5)}"
    return text, [Series("Bath temp", B), Series("pH", A), Series("Date", days(10))]


@form
def rows_without_a_header():
    return f"外径|{line(A)}\n全長|{line(B)}", [Series("外径", A), Series("全長", B)]


@form
def block_of_readings():
    text = f"""
工程能力調査
品質特性|溝幅|規格下限|12.4|規格上限|12.6

測定データ|<|<|<|<|<|<|<|<|<
{lines(in_rows(MANY, 10))}

平均|{mean(MANY)}|σ|{stdev(MANY)}
"""
    return text, [Series("溝幅", MANY, 12.4, 12.6)]


@form
def two_characteristics_in_subgroups():
    first, second = readings(18, 10, 0.02, 2), readings(18, 50, 0.05, 2)
    rows = [
        line(a, round(mean(a), 3), b, round(mean(b), 3))
        for a, b in zip(in_rows(first, 3), in_rows(second, 3), strict=True)
    ]
    text = f"""
LOT|외경 (10±0.1)|<|<|<|전장 (50±0.2)|<|<|<
^|X1|X2|X3|평균|X1|X2|X3|평균
{lines([f"K{n}" for n in range(6)], rows)}
"""
    return text, [Series("외경", first, 9.9, 10.1), Series("전장", second, 49.8, 50.2)]


@form
def figures_beside_the_table():
    side = ["規格上限|10.1", "規格下限|9.9", f"平均|{mean(A)}", f"σ|{stdev(A)}", "Cpk|2.41", *[""] * 6]
    return lines(["No", *range(1, 11)], ["外径", *A], [""] * 11, side), [Series("外径", A, 9.9, 10.1)]


@form
def lots_one_under_another():
    text = "\n".join(
        f"ロット：{lot}\nNo|外径\n{lines(range(1, 6), x)}\n平均|{mean(x)}\n"
        for lot, x in (("A1", A[:5]), ("A2", A[5:]))
    )
    return text, [Series("外径", A[:5]), Series("外径", A[5:])]


@form
def logger_with_settings():
    text = f"""
File name|WAVE0001.CSV|V 1.20
Title comment|Oven
Trigger Time|'25-03-04 10:00:00
CH|CH-1|CH-2
Mode|Tc|Voltage
Range|500 C|10V
Comment||
Scaling|Off|Off
Ratio|1.00000E+00|1.00000E+00
Offset|0.00000E+00|0.00000E+00
Time|CH-1[C]|CH-2[V]|Event
{lines([f"{n:.9E}" for n in range(10)], [f"{x:.5E}" for x in B], [f"{x:.5E}" for x in A], [0] * 10)}
"""
    return text, [Series("CH-1", B), Series("CH-2", A)]


@form
def unfilled_rows():
    rows = [f"{n + 1}|{A[n]}|{B[n]}" if n < 6 else f"{n + 1}" for n in range(20)]
    text = "No|外径|全長\n基準値|10|50\n公差|±0.1|+0.3/-0.2\n" + "\n".join(rows) + f"\nAve.|{mean(A[:6])}|{mean(B[:6])}"
    return text, [Series("外径", A[:6], 9.9, 10.1), Series("全長", B[:6], 49.8, 50.3)]


@form
def unlabelled_totals():
    made, scrapped = readings(10, 900, 50, 0), readings(10, 9, 2, 0)
    text = f"Date|Made|Scrapped\n{lines(days(10), made, scrapped)}\n|{sum(made)}|{sum(scrapped)}"
    return text, [Series("Made", made), Series("Scrapped", scrapped)]


@form
def defects_by_day():
    scratch, dent = [3, 0, 2, 1, 4, 2], [1, 2, 3, 0, 1, 1]
    total = [a + b for a, b in zip(scratch, dent, strict=True)]
    text = f"""
不良項目|{line(days(6))}|合計
キズ|{line(scratch, sum(scratch))}
打痕|{line(dent, sum(dent))}
合計|{line(total, sum(total))}
"""
    return text, [Series("キズ", scratch), Series("打痕", dent)]


@form
def limits_on_every_row():
    text = f"日付|測定値|下限|上限|判定\n{lines(days(10), A, [9.9] * 10, [10.1] * 10, ['OK'] * 10)}"
    return text, [Series("測定値", A, 9.9, 10.1)]


@form
def items_again_each_day():
    first, second = readings(12, 10, 0.02, 2), readings(12, 50, 0.05, 2)
    rows = [
        f"{day}|外径|10±0.1|{line(a)}\n^|全長|50±0.2|{line(b)}"
        for day, a, b in zip(days(4), in_rows(first, 3), in_rows(second, 3), strict=True)
    ]
    return "検査日|検査項目|規格|1|2|3\n" + "\n".join(rows), [
        Series("外径", first, 9.9, 10.1),
        Series("全長", second, 49.8, 50.2),
    ]


@form
def wall_chart_with_plain_numbers():
    values = readings(48, 31, 0.4, 1)
    groups = in_rows(values, 4)
    text = f"""
硬度 X-R管理図
규격|28~34

군번호|{line(range(1, 13))}
{lines(range(1, 5), list(zip(*groups, strict=True)))}
평균|{line([mean(x) for x in groups])}
범위|{line([spread(x) for x in groups])}
"""
    return text, [Series("硬度", values, 28, 34)]


@form
def specs_on_another_sheet():
    specs = "特性|規格|測定器\n外径|10±0.1|マイクロ\n全長|49.8～50.2|ノギス"
    return (f"日付|外径|全長\n{lines(days(10), A, B)}", specs), [
        Series("外径", A, 9.9, 10.1),
        Series("全長", B, 49.8, 50.2),
    ]


@form
def header_in_two_languages():
    text = f"""
番号|外径|全長
No.|Diameter|Length
|(mm)|(mm)
規格 Spec|10±0.1|50±0.2
{lines(range(1, 11), A, B)}
平均 Average|{mean(A):.3f}|{mean(B):.3f}
"""
    return text, [Series("外径", A, 9.9, 10.1), Series("全長", B, 49.8, 50.2)]


@form
def actual_and_verdict_pairs():
    text = f"""
日付|外径|<|全長|<
^|実測値|判定|実測値|判定
規格|10±0.1||50±0.2
{lines(days(10), A, ["○"] * 10, B, ["○"] * 10)}
"""
    return text, [Series("外径", A, 9.9, 10.1), Series("全長", B, 49.8, 50.2)]


@form
def times_across():
    values = readings(24, 4.2, 0.5, 1)
    text = f"""
冷蔵庫温度 記録表
管理項目：庫内温度　　基準：10℃以下

日付|9:00|12:00|15:00|18:00|確認者
{lines(days(6), in_rows(values, 4), ["森"] * 6)}
"""
    return text, [Series("庫内温度", values, None, 10)]


@form
def samples_on_two_rows():
    text = f"""
検査項目|規格|測定値|<|<|<|<|判定
外径|10±0.1|{line(A[:5])}|合
^|^|{line(A[5:])}|^
全長|50±0.2|{line(B[:5])}|合
^|^|{line(B[5:])}|^
"""
    return text, [Series("外径", A, 9.9, 10.1), Series("全長", B, 49.8, 50.2)]


@form
def deviations_from_nominal():
    first, second = [round(x - 10, 2) for x in A[:5]], [round(x - 50, 2) for x in B[:5]]
    text = f"項目|基準値|公差|1|2|3|4|5\n外径|10|±0.1|{line(first)}\n全長|50|±0.2|{line(second)}"
    return text, [Series("外径", first, -0.1, 0.1), Series("全長", second, -0.2, 0.2)]


@form
def microns_under_millimetres():
    text = f"No|真円度(μm)|外径(mm)\n規格|0.02mm以下|10±100μm\n{lines(range(1, 11), [x * 1000 for x in C], A)}"
    return text, [Series("真円度", [x * 1000 for x in C], None, 20), Series("外径", A, 9.9, 10.1)]


@form
def facts_over_their_values():
    text = f"""
品名|品番|ロット|数量|検査日
ピン|P-1|2503|500|2025-03-04

No|外径|全長
{lines(range(1, 11), A, B)}
"""
    return text, [Series("外径", A), Series("全長", B)]


@form
def one_part_from_a_measuring_machine():
    text = """
Element|Actual|Nominal|Upper Tol|Lower Tol|Deviation
Circle1_D|10.02|10|0.1|-0.1|0.02
Plane1_Flat|0.01|0|0.05|0|0.01
Dist1|50.1|50|999|-0.2|0.1
"""
    return text, [
        Series("Circle1_D", [10.02], 9.9, 10.1),
        Series("Plane1_Flat", [0.01], 0, 0.05),
        Series("Dist1", [50.1], 49.8),
    ]


@form
def nominal_and_tolerance_in_the_title_block():
    groups = in_rows(MANY, 5)
    text = f"""
Xbar-R Chart
Characteristic|Slot width|Nominal|12.5|Tolerance|±0.1

Subgroup|A|B|C|D|E|Xbar|R
{lines(range(1, 11), groups, [mean(x) for x in groups], [spread(x) for x in groups])}
"""
    return text, [Series("Slot width", MANY, 12.4, 12.6)]


@form
def group_means_between_the_rows():
    rows = [
        f"{lines([name, *'^^^^'], range(1, 6), x, y)}\n^|平均|{mean(x)}|{mean(y)}\n^|R|{spread(x)}|{spread(y)}"
        for name, x, y in (("1号機", A[:5], B[:5]), ("2号機", A[5:], B[5:]))
    ]
    return "設備|No|外径|全長\n" + "\n".join(rows), [Series("外径", A), Series("全長", B)]
