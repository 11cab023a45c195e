"""Made-up forms in the usual shapes, with unusual words and small twists."""

from statistics import mean, stdev

from tests.sheets.awkward_forms import MANY, A, B, C
from tests.sheets.forms import Series, days, form, in_rows, line, lines, readings, spread

BOTH = [Series("外径", A, 9.9, 10.1), Series("全長", B, 49.8, 50.2)]
FIVE = [Series("外径", A[:5], 9.9, 10.1), Series("全長", B[:5], 49.8, 50.2)]


@form
def limits_in_an_unknown_language():
    text = f"""
Pièce|Diamètre|Longueur
Limite sup.|10.1|50.2
Limite inf.|9.9|49.8
{lines([f"P{n}" for n in range(10)], A, B)}
Moyenne|{mean(A):.3f}|{mean(B):.3f}
Écart-type|{stdev(A):.4f}|{stdev(B):.4f}
Indice|1.61|1.42
"""
    return text, [Series("Diamètre", A, 9.9, 10.1), Series("Longueur", B, 49.8, 50.2)]


@form
def max_and_min_at_both_ends():
    text = f"""
|外径|全長
MAX|10.1|50.2
MIN|9.9|49.8
{lines(range(1, 11), A, B)}
MAX|{max(A)}|{max(B)}
MIN|{min(A)}|{min(B)}
不良率|0%|0%
"""
    return text, BOTH


@form
def tolerances_in_brackets():
    text = f"""
測定箇所|外径|全長
図面寸法|φ10|50
公差(+)|0.1|0.2
公差(-)|0.1|0.2
測定器|マイクロ|ノギス
{lines([f"#{n}" for n in range(1, 11)], A, B)}
"""
    return text, BOTH


@form
def numbered_columns_over_their_names():
    text = f"""
測定No.|1|2|3
測定項目|外径|全長|振れ
規格上限値(USL)|10.1|50.2|0.03
規格下限値(LSL)|9.9|49.8|
{lines([f"n={n}" for n in range(1, 11)], A, B, C)}
"""
    return text, [*BOTH, Series("振れ", C, None, 0.03)]


@form
def report_with_extra_columns():
    text = f"""
区分|管理No|特性|ランク|下限|上限|n数|試料①|試料②|試料③|試料④|試料⑤|X̄|バラツキ幅|NG数|合否
寸法|101|外径|A|9.9|10.1|5|{line(A[:5], mean(A[:5]), spread(A[:5]))}|0|合
^|102|全長|B|49.8|50.2|5|{line(B[:5], mean(B[:5]), spread(B[:5]))}|0|合
"""
    return text, FIVE


@form
def report_of_one_characteristic():
    return f"検査項目|規格|1|2|3|4|5|判定\n外径|10±0.1|{line(A[:5])}|合", FIVE[:1]


@form
def report_with_lots_across():
    text = f"""
試験成績表
ロット番号||L2401|L2402|L2405|L2406|L2409
製造日||{line(days(5))}
試験項目|規格値
外径|9.9～10.1|{line(A[:5])}
全長|49.8～50.2|{line(B[:5])}
"""
    return text, FIVE


@form
def report_with_limits_on_two_rows():
    text = f"""
項目|規格|<|1|2|3|4|5
外径|上限|10.1|{line(A[:5])}
^|下限|9.9|^|^|^|^|^
全長|上限|50.2|{line(B[:5])}
^|下限|49.8|^|^|^|^|^
"""
    return text, FIVE


@form
def report_on_two_pages():
    head = "検査成績書|||||||{}/2\nNo|項目|規格|1|2|3|4|5\n"
    return f"{head.format(1)}1|外径|10±0.1|{line(A[:5])}\n様式12\n\n{head.format(2)}2|全長|50±0.2|{line(B[:5])}", FIVE


@form
def korean_subgroup_sheet():
    groups = in_rows(MANY, 5)
    text = f"""
X̄-R 관리도 자료표
제품명|핀|관리특성|두께|측정단위|0.01mm
규격한계|최대|12.6|시료크기|5
^|최소|12.4|측정자|김

일시|군번호|측정치|<|<|<|<|계|평균치|범위
^|^|1|2|3|4|5|^|^|^
{lines(days(10), range(1, 11), groups, [(round(sum(x), 2), mean(x), spread(x)) for x in groups])}
"""
    return text, [Series("두께", MANY, 12.4, 12.6)]


@form
def english_wall_chart():
    groups = in_rows(MANY, 5)
    text = f"""
Variables Control Chart
Part|Pin|Feature|Groove width|USL|12.6|LSL|12.4

Date|<|{line(days(10))}
Time|<|{line(["8:00", "14:00"] * 5)}
Operator|<|{line(["JS", "MK"] * 5)}
{lines(["Readings", *"^^^^"], range(1, 6), list(zip(*groups, strict=True)))}
Sum|<|{line([round(sum(x), 2) for x in groups])}
Average|<|{line([mean(x) for x in groups])}
Range|<|{line([spread(x) for x in groups])}
Notes|<|||tool change
"""
    return text, [Series("Groove width", MANY, 12.4, 12.6)]


@form
def check_sheet_with_weekdays_first():
    heat = readings(10, 4, 0.6, 1)
    text = f"""
Daily checks, March 2025
||{line(["Sat", "Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Mon"])}
Check|Standard|{line(range(1, 11))}
Guards in place|Visual|{line(["✓"] * 10)}
Chiller (°C)|2 to 6|{line(heat)}
Signed||{line(["AB"] * 10)}
"""
    return text, [Series("Chiller", heat, 2, 6)]


@form
def check_sheet_with_days_down():
    week = list("土日月火水木金土日月")
    cells = [line(a, b) if day not in "土日" else "休|休" for day, a, b in zip(week, A, B, strict=True)]
    text = f"""
日常点検 2025年3月
日|曜日|外径|全長|担当
基準||9.9～10.1|49.8～50.2
{lines(range(1, 11), week, cells, ["森"] * 10)}
"""
    kept = [index for index, day in enumerate(week) if day not in "土日"]
    return text, [Series("外径", [A[x] for x in kept], 9.9, 10.1), Series("全長", [B[x] for x in kept], 49.8, 50.2)]


@form
def axes_of_a_measuring_machine():
    rows = [
        f"{n + 1}|HOLE1|{axis}|{nominal}|{tol}|{tol}|{value}"
        for n in range(10)
        for axis, nominal, tol, value in (("X", 10, 0.1, A[n]), ("Y", 50, 0.2, B[n]))
    ]
    return "PART|DIMENSION|AXIS|NOMINAL|+TOL|-TOL|MEAS\n" + "\n".join(rows), [
        Series("HOLE1 X", A, 9.9, 10.1),
        Series("HOLE1 Y", B, 49.8, 50.2),
    ]


@form
def long_form_sorted_by_item():
    rows = [
        f"{name}|{n + 1}|{x}|{spec}|mm"
        for name, values, spec in (("外径", A, "10±0.1"), ("全長", B, "50±0.2"))
        for n, x in enumerate(values)
    ]
    return "名称|ワークNo|実測|規格|単位\n" + "\n".join(rows), BOTH


@form
def tables_without_a_gap():
    return f"No|外径\n{lines(range(1, 11), A)}\nNo|全長\n{lines(range(1, 11), B)}", [
        Series("外径", A),
        Series("全長", B),
    ]


@form
def pages_with_their_own_means():
    page = "工程記録\n\nNo|外径|全長\n規格|10±0.1|50±0.2\n{}\n頁平均|{:.3f}|{:.3f}\n承認：\n\n"
    return "".join(
        page.format(lines(range(n + 1, n + 6), A[n : n + 5], B[n : n + 5]), mean(A[n : n + 5]), mean(B[n : n + 5]))
        for n in (0, 5)
    ), BOTH


@form
def pages_without_row_numbers():
    page = "Oven log|||Page {}\nDate|Top|Bottom\n{}\n\n"
    text = "".join(page.format(n // 5 + 1, lines(days(10)[n : n + 5], A[n : n + 5], B[n : n + 5])) for n in (0, 5))
    return text, [Series("Top", A), Series("Bottom", B)]


@form
def subtotals_in_the_second_column():
    made, bad = readings(6, 900, 50, 0), readings(6, 9, 2, 0)
    parts = [
        f"{lines([name, '', ''], days(3), made[n : n + 3], bad[n : n + 3])}\n"
        f"|{name} 계|{sum(made[n : n + 3])}|{sum(bad[n : n + 3])}"
        for name, n in (("1라인", 0), ("2라인", 3))
    ]
    return "라인|일자|생산수|불량수\n" + "\n".join(parts) + f"\n총 합계||{sum(made)}|{sum(bad)}", [
        Series("생산수", made),
        Series("불량수", bad),
    ]


@form
def three_rows_of_header():
    text = f"""
No|上型|<|下型|<
^|温度|圧力|温度|圧力
^|[℃]|[MPa]|[℃]|[MPa]
{lines(range(1, 11), B, A, B[::-1], A[::-1])}
"""
    return text, [Series("上型 温度", B), Series("下型 圧力", A[::-1])]


@form
def a_column_under_a_title():
    return f"ピン外径 測定結果\n2025-03-04\n\n外径(mm)\n{lines(A)}\n\n=AVERAGE(A5:A14)→{mean(A)}", [Series("外径", A)]


@form
def gauge_study_by_operator():
    first, second = in_rows(A[:6], 2), in_rows(A[4:], 2)
    text = f"Part|Operator A|<|Operator B|<\n^|Trial 1|Trial 2|Trial 1|Trial 2\n{lines(range(1, 4), first, second)}"
    return text, [Series("Value", [x for a, b in zip(first, second, strict=True) for x in a + b])]


@form
def logger_with_a_footer():
    text = f"""
#BeginHeader|12
Model|NR-X
Sampling|100ms
Channels|2
Unit|V|V
#EndHeader
Date|Time|(1)HA-V01|(1)HA-V02
{lines(["2025/03/04"] * 10, [f"10:00:{n:02}" for n in range(10)], A, B)}
#BeginMark|3
Marks|0
#EndMark
"""
    return text, [Series("HA-V01", A), Series("HA-V02", B)]


@form
def first_and_last_pieces_by_name():
    return f"No|外径|全長\n規格|10±0.1|50±0.2\n{lines(['初品', *range(1, 9), '終品'], A, B)}", BOTH


@form
def spec_list_above_the_readings():
    return (
        f"規格一覧\n項目|規格値\n外径|10±0.1\n全長|50±0.2\n\n測定結果\nNo|外径|全長\n{lines(range(1, 11), A, B)}",
        BOTH,
    )


@form
def one_name_for_every_dimension():
    text = (
        f"No|項目|規格|1|2|3|4|5|測定日\n1|寸法|10±0.1|{line(A[:5])}|2025-03-01\n2|寸法|50±0.2|{line(B[:5])}|2025-03-01"
    )
    return text, [Series("寸法", A[:5], 9.9, 10.1), Series("寸法", B[:5], 49.8, 50.2)]
