"""Made-up forms that mix several everyday habits at once, written as in forms.py."""

from statistics import mean, stdev

import tests.sheets.reworded_forms  # noqa: F401  (adds its forms, and those that it imports, to FORMS)
from tests.sheets.forms import Series, days, form, in_rows, line, lines, readings, spread

A, B, C = readings(12, 20, 0.03, 2), readings(12, 6.5, 0.2, 1), readings(12, 310, 9, 0)
LONG = readings(30, 1.2, 0.01, 3)


def average(values):
    return round(mean(values), 4)


@form
def receiving_inspection():
    text = f"""
受入検査記録|<|<|<|<|<|<|<|<|<|<
仕入先|東和工業|||納入日|2025-03-04||数量|500個
品名|カラー|||図番|K-1020

検査箇所|図面寸法|公差||測定具|試料番号|<|<|<|<|合否
^|^|上|下|^|①|②|③|④|⑤|^
A 外径|20|+0.1|-0.1|マイクロメータ|{line(A[:5])}|合
B 厚み|6.5|+0.8|-0.6|ノギス|{line(B[:5])}|合
C 外観|有害なキズなし|<|<|目視|良|良|良|良|良|合
総合判定|合格
"""
    return text, [Series("外径", A[:5], 19.9, 20.1), Series("厚み", B[:5], 5.9, 7.3)]


@form
def hourly_patrol():
    hours = [f"{hour}:00" for hour in range(8, 20)]
    text = f"""
PATROL INSPECTION SHEET
Line: 4||Date: 03/14/2025||Inspector: JM

Time|Width|Gap|Pull force|Initials
|mm|mm|N|
Min|19.85|5.5|280|
Target|20|6.5||
Max|20.15|7.5||
{lines(hours, A, B, C, ["JM"] * 12)}
Avg|{average(A)}|{average(B)}|{average(C)}
Std Dev|{round(stdev(A), 3)}|{round(stdev(B), 3)}|{round(stdev(C), 3)}
"""
    return text, [Series("Width", A, 19.85, 20.15), Series("Gap", B, 5.5, 7.5), Series("Pull force", C, 280)]


@form
def first_middle_last():
    text = f"""
자주검사 체크시트
품명|브라켓|품번|BR-220|작업일|2025.03.04

순번|검사항목|검사기준|검사방법|초물|중물|종물|판정
1|폭|20±0.15|버니어|{line(A[:3])}|OK
2|높이|5.5~7.5|하이트게이지|{line(B[:3])}|OK
3|인장력|280N 이상|푸시풀|{line(C[:3])}|OK
4|외관|찍힘 없을 것|육안|양호|양호|양호|OK
"""
    return text, [Series("폭", A[:3], 19.85, 20.15), Series("높이", B[:3], 5.5, 7.5), Series("인장력", C[:3], 280)]


@form
def cavities_across():
    rows = in_rows(A, 4)
    text = f"""
成形品 寸法測定表
測定項目：全幅　規格：20±0.15

ショット|キャビ1|キャビ2|キャビ3|キャビ4
{lines(range(1, 4), rows)}
"""
    return text, [Series(f"キャビ{at + 1}", A[at::4], 19.85, 20.15) for at in range(4)]


@form
def mill_certificate():
    carbon, silicon = readings(6, 0.45, 0.01, 2), readings(6, 0.25, 0.02, 2)
    text = f"""
INSPECTION CERTIFICATE
Grade|S45C

Heat No.|Chemical composition (%)|<|Tensile test
^|C|Si|Yield (MPa)
Spec. min.|0.42|0.15|280
Spec. max.|0.48|0.35|-
{lines([f"7K{n}204" for n in range(6)], carbon, silicon, C[:6])}
We hereby certify that the material has been tested.
"""
    return text, [Series("C", carbon, 0.42, 0.48), Series("Si", silicon, 0.15, 0.35), Series("Yield", C[:6], 280)]


@form
def subgroups_with_sums_below():
    groups = in_rows(LONG, 5)
    text = f"""
X̄-R管理図 データシート
部品名|シム||特性|板厚||規格|1.2±0.05||単位|mm

月日|{line([f"3/{day}" for day in range(3, 9)])}
ロット|{line([f"S{n}" for n in range(101, 107)])}
{lines([f"n{n}" for n in range(1, 6)], [LONG[at::5] for at in range(5)])}
合計|{line([round(sum(x), 3) for x in groups])}
平均値|{line([average(x) for x in groups])}
範囲|{line([spread(x) for x in groups])}
検印|{line(["山田"] * 6)}
"""
    return text, [Series("板厚", LONG, 1.15, 1.25)]


@form
def limits_beside_each_reading():
    text = "Serial|Test|Low Limit|Result|High Limit|Units|Status\n" + "\n".join(
        f"U{n:03}|Vout|19.8|{A[n]}|20.2|V|PASS\nU{n:03}|Ripple|0|{B[n]}|8|mV|PASS" for n in range(12)
    )
    return text, [Series("Vout", A, 19.8, 20.2), Series("Ripple", B, 0, 8)]


@form
def weeks_with_gaps():
    def week(at):
        return lines(days(12)[at : at + 4], A[at : at + 4], B[at : at + 4])

    text = f"日付|糖度|pH\n第1週\n{week(0)}\n\n第2週\n{week(4)}\n\n第3週\n{week(8)}"
    return text, [Series("糖度", A), Series("pH", B)]


@form
def criteria_in_a_second_header_row():
    text = f"""
|排水 水質測定記録（令和7年3月）

|採水日|水温|pH|SS|測定者
||40℃以下|5.8～8.6|400mg/L以下|
{lines([""] * 12, [f"{n}日" for n in range(1, 13)], A, B, C, ["林", *["〃"] * 11])}
|※基準値を超えた場合は直ちに報告のこと
"""
    return text, [Series("水温", A, None, 40), Series("pH", B, 5.8, 8.6), Series("SS", C, None, 400)]


@form
def ballooned_layout():
    text = f"""
Dimensional Results
Part Name:|Bracket||Part No:|44-1020||Rev:|C

Item|Dimension / Specification|Tol +|Tol -|Gage|Part 1|Part 2|Part 3|Part 4|Part 5|OK|Not OK
1|20.00|0.15|0.15|CMM|{line(A[:5])}|X|
2|6.50|1.00|0.50|Caliper|{line(B[:5])}|X|
3|310|30|30|Tape|{line(C[:5])}|X|
"""
    return text, [Series("", A[:5], 19.85, 20.15), Series("", B[:5], 6, 7.5), Series("", C[:5], 280, 340)]


@form
def before_and_after_under_one_name():
    after = readings(12, 19.9, 0.03, 2)
    text = f"""
熱処理 寸法変化調査

No.|内径 (mm)|<|硬さ HV
^|処理前|処理後|^
{lines(range(1, 13), A, after, C)}
AVE.|{average(A)}|{average(after)}|{average(C)}
MAX.|{max(A)}|{max(after)}|{max(C)}
MIN.|{min(A)}|{min(after)}|{min(C)}
"""
    return text, [Series("処理前", A), Series("処理後", after), Series("硬さ", C)]


@form
def korean_limits_over_a_log():
    text = f"""
공정 검사 일지||||결재|담당|팀장

구분|일자|두께(mm)|점도(cP)|비고
규격 상한||20.15|340|
규격 하한||19.85|280|
{lines(range(1, 13), days(12), A, C, ["", "원료 교체", *[""] * 10])}
평 균||{average(A)}|{average(C)}
최 대||{max(A)}|{max(C)}
"""
    return text, [Series("두께", A, 19.85, 20.15), Series("점도", C, 280, 340)]


@form
def numbered_pairs_across_the_page():
    text = f"""
重量測定記録
品名|錠剤A|規格値|1.15～1.25g

No|重量|No|重量|No|重量
{lines(range(1, 11), LONG[:10], range(11, 21), LONG[10:20], range(21, 31), LONG[20:])}
"""
    return text, [Series("重量", LONG, 1.15, 1.25)]


@form
def machine_checks_by_day():
    text = f"""
設備日常点検表|||2025年3月度||設備名：コンプレッサー1号

No|点検部位|点検項目|判定基準|周期|{line(range(1, 13))}
1|本体|異音|異音なきこと|毎日|{line(["レ"] * 12)}
2|^|吐出温度|25℃以下|毎日|{line(A)}
3|タンク|圧力|5.5～7.5|毎日|{line(B)}
点検者|<|<|<|<|{line(["佐"] * 12)}
"""
    return text, [Series("吐出温度", A, None, 25), Series("圧力", B, 5.5, 7.5)]


@form
def query_from_a_production_system():
    text = f"""
Report: QC_RESULTS_BY_ORDER
Printed 2025-03-20 14:02 by user QA01
Selection: Plant = 1000; Material = 55-120

ORDER_NO|INSP_DT|WIDTH_MM|WIDTH_LSL|WIDTH_USL|GAP_MM|GAP_LSL|GAP_USL
{lines(range(4500120, 4500132), days(12), A, [19.85] * 12, [20.15] * 12, B, [5.5] * 12, [7.5] * 12)}

12 rows selected.
"""
    return text, [Series("WIDTH", A, 19.85, 20.15), Series("GAP", B, 5.5, 7.5)]


@form
def summaries_before_the_readings():
    def row(x):
        return line(average(x), max(x), min(x), x)

    text = f"""
出荷検査データ

特性|単位|下限値|上限値|平均|最大|最小|{line([f"No.{n}" for n in range(1, 9)])}
幅|mm|19.85|20.15|{row(A[:8])}
隙間|mm|5.5|7.5|{row(B[:8])}
強度|N|280||{row(C[:8])}
"""
    return text, [Series("幅", A[:8], 19.85, 20.15), Series("隙間", B[:8], 5.5, 7.5), Series("強度", C[:8], 280)]


@form
def units_typed_into_cells():
    text = f"""
Lot #|Fill volume|Cap torque|Notes
Limits|19.85 - 20.15 ml|5.5 - 7.5 in-lb|
{lines([f"25C{n:02}" for n in range(12)], [f"{x} ml" for x in A], B, ["new caps", *[""] * 11])}
"""
    return text, [Series("Fill volume", A, 19.85, 20.15), Series("Cap torque", B, 5.5, 7.5)]


@form
def one_block_for_each_machine():
    text = "\n\n".join(
        f"【{number}号機】\n測定日|幅|隙間\n{lines(days(6), a, b)}\n平均|{average(a)}|{average(b)}"
        for number, a, b in ((1, A[:6], B[:6]), (2, A[6:], B[6:]))
    )
    return text, [Series("幅", A[:6]), Series("幅", A[6:]), Series("隙間", B[6:])]


@form
def capability_study_sheet():
    text = f"""
Process Capability Study
Characteristic|Shim thickness||USL|1.25
Gage|Micrometer||LSL|1.15
Units|mm||Nominal|1.2

Subgroup|Reading 1|Reading 2|Reading 3|Reading 4|Reading 5|Average|Range
{lines(range(1, 7), in_rows(LONG, 5), map(average, in_rows(LONG, 5)), map(spread, in_rows(LONG, 5)))}
"""
    return text, [Series("Shim thickness", LONG, 1.15, 1.25)]


@form
def spaced_out_labels():
    text = f"""
試　験　成　績　表

ロ ッ ト|粘　度|比　重|判　定
規　　格|280～340|1.15～1.25|
{lines([f"A-{n}" for n in range(1, 13)], C, LONG[:12], ["合格"] * 12)}
平　　均|{average(C)}|{average(LONG[:12])}
以　下　余　白
"""
    return text, [Series("粘", C, 280, 340), Series("比", LONG[:12], 1.15, 1.25)]


@form
def korean_report_with_two_limits():
    text = f"""
수입검사 성적서
업체명|한빛정밀||LOT NO|250304-01

NO|항목|SPEC|<|<|측정 DATA|<|<|<|<|X|R|판정
^|^|기준|상한|하한|X1|X2|X3|X4|X5|^|^|^
1|전폭|20|20.15|19.85|{line(A[:5])}|{average(A[:5])}|{spread(A[:5])}|합격
2|단차|6.5|7.5|5.5|{line(B[:5])}|{average(B[:5])}|{spread(B[:5])}|합격
"""
    return text, [Series("전폭", A[:5], 19.85, 20.15), Series("단차", B[:5], 5.5, 7.5)]


@form
def year_month_and_day_apart():
    text = f"年|月|日|室温|露点\n{lines([2025, *[''] * 11], [3, *[''] * 11], range(1, 13), A, B)}"
    return text, [Series("室温", A), Series("露点", B)]


@form
def retests_and_skipped_days():
    cells = [*A[:3], "休止", *A[3:8], "未測定", *A[8:]]
    text = f"""
日付|濃度(%)|備考
基準|20±0.2|
{lines(days(14), cells, ["", "", "", "定期修理", *[""] * 10])}
月平均|{average(A)}
前月平均|20.01
"""
    return text, [Series("濃度", A, 19.8, 20.2)]


@form
def legend_beside_the_table():
    side = ["Legend", "A = day shift", "B = night shift", "", "Gauge due", "2025-06-30", *[""] * 6]
    text = f"Date|Shift|Length|Bow||\n{lines(days(12), 'AB' * 6, A, B, [''] * 12, side)}"
    return text, [Series("Length", A), Series("Bow", B)]


@form
def tolerance_in_one_row_under_nominal():
    text = f"""
測定箇所|①|②|③
名称|全幅|溝深さ|全長
基準寸法|20|6.5|310
許容差|±0.15|+1/-0.8|±30
測定器|マイクロ|デプス|スケール
{lines([f"#{n}" for n in range(1, 13)], A, B, C)}
判定|OK|OK|OK
"""
    return text, [Series("全幅", A, 19.85, 20.15), Series("溝深さ", B, 5.7, 7.5), Series("全長", C, 280, 340)]


@form
def lab_results_with_a_method_row():
    text = f"""
Certificate of Analysis - Resin 40

Test|Solids|pH|Viscosity
Method|ASTM D2369|ISO 976|Brookfield
Unit|%|-|cP
Lower limit|19.5|5.5|280
Upper limit|20.5|7.5|340
{lines([f"Batch {n}" for n in range(101, 113)], A, B, C)}
"""
    return text, [Series("Solids", A, 19.5, 20.5), Series("pH", B, 5.5, 7.5), Series("Viscosity", C, 280, 340)]


@form
def limits_around_a_wave_dash():
    text = f"""
工程内検査表

管理項目|管理基準|<|<|単位|{line(days(6))}
液温|19.5|～|20.5|℃|{line(A[:6])}
pH|5.5|～|7.5||{line(B[:6])}
電流|280|～||A|{line(C[:6])}
"""
    return text, [Series("液温", A[:6], 19.5, 20.5), Series("pH", B[:6], 5.5, 7.5), Series("電流", C[:6], 280)]


@form
def judged_after_each_reading():
    ok = ["OK"] * 12
    text = f"""
시료번호|외경|판정|홈폭|판정
규격|20±0.15||6.5±1|
{lines(range(1, 13), A, ok, B, ok)}
"""
    return text, [Series("외경", A, 19.85, 20.15), Series("홈폭", B, 5.5, 7.5)]


@form
def positions_under_one_spec():
    left, right = LONG[:10], LONG[10:20]
    text = f"""
コイル板厚記録

コイルNo|板厚 (1.2±0.05mm)|<|<
^|OS|CE|DS
{lines([f"C{n}" for n in range(501, 511)], left, right, LONG[20:])}
"""
    return text, [Series("OS", left, 1.15, 1.25), Series("DS", LONG[20:], 1.15, 1.25)]


@form
def scale_printout():
    text = f"""
Balance ID|XS204
Date|2025-03-04
User|QC2

{lines([f"N {n}" for n in range(1, 13)], A, ["g"] * 12)}

n|12
x|{average(A)}|g
Min|{min(A)}|g
Max|{max(A)}|g
"""
    return text, [Series("", A)]


@form
def month_totals_between_months():
    text = f"""
生産日|投入数|不良数
{lines(days(6), C[:6], range(3, 9))}
3月計|{sum(C[:6])}|33
{lines(days(6, "2025-04"), C[6:], range(2, 8))}
4月計|{sum(C[6:])}|27
累計|{sum(C)}|60
"""
    return text, [Series("投入数", C), Series("不良数", [*range(3, 9), *range(2, 8)])]


@form
def drawing_zones_and_classes():
    text = f"""
Char No.|Zone|Class|Requirement|Results|<|<|Tooling|NCR No.
^|^|^|^|S/N 01|S/N 02|S/N 03|^|^
1|B4|Major|Ø20.00 ±0.15|{line(A[:3])}|Mic 12|N/A
2|C2|Minor|6.5 +1.0/-0.5|{line(B[:3])}|Caliper 4|N/A
3|C3|Key|280 MIN|{line(C[:3])}|Tester|N/A
"""
    return text, [Series("", A[:3], 19.85, 20.15), Series("", B[:3], 6, 7.5), Series("", C[:3], 280)]


@form
def capability_rows_under_the_readings():
    cp = round(0.3 / 6 / stdev(A), 2)
    text = f"""
|工程能力調査|||作成日|2025-03-20

|項目|A寸法|B寸法
|規格中心|20|6.5
|上限|20.15|7.5
|下限|19.85|5.5
{lines([""] * 12, range(1, 13), A, B)}
|X̄|{average(A)}|{average(B)}
|σ|{round(stdev(A), 4)}|{round(stdev(B), 4)}
|Cp|{cp}|{round(2 / 6 / stdev(B), 2)}
|評価|◎|○
"""
    return text, [Series("A寸法", A, 19.85, 20.15), Series("B寸法", B, 5.5, 7.5)]


@form
def shifts_under_each_day():
    text = f"""
설비 일상점검표 (2025년 3월)

점검항목|기준|{line([x for day in range(3, 9) for x in (f"{day}일", "<")])}
^|^|{line(["주", "야"] * 6)}
유온|25℃ 이하|{line(A)}
에어압|5.5~7.5|{line(B)}
"""
    return text, [Series("유온", A, None, 25), Series("에어압", B, 5.5, 7.5)]


@form
def tester_export_with_limit_rows():
    text = f"""
Program|FT_REV3
Lot|A2210

Site|Bin|Part ID|IDD|VREF|FREQ
||LoLimit|19.5|5.5|280
||HiLimit|20.5|7.5|340
||Unit|mA|V|kHz
{lines([1, 2] * 6, [1] * 12, range(1, 13), A, B, C)}
"""
    return text, [Series("IDD", A, 19.5, 20.5), Series("VREF", B, 5.5, 7.5), Series("FREQ", C, 280, 340)]


@form
def samples_in_rows_of_ten():
    text = f"""
測定データ表
測定項目|シム厚さ
規格|1.2±0.05

|{line(range(1, 11))}
1～10|{line(LONG[:10])}
11～20|{line(LONG[10:20])}
21～30|{line(LONG[20:])}
"""
    return text, [Series("シム厚さ", LONG, 1.15, 1.25)]


@form
def a_spec_for_each_column_in_one_line_above():
    text = f"""
Oven log, March 2025
Belt speed spec: 19.8-20.2 m/min
Humidity limit: max 8 %

Date|Belt speed|Humidity|Signed
{lines(days(12), A, B, ["KL"] * 12)}
"""
    return text, [Series("Belt speed", A, 19.8, 20.2), Series("Humidity", B, None, 8)]


@form
def supplier_and_own_readings():
    text = f"""
項目|規格|区分|1|2|3|4|5
外径|20±0.15|メーカー|{line(A[:5])}
^|〃|受入|{line(A[5:10])}
厚み|6.5±1|メーカー|{line(B[:5])}
^|〃|受入|{line(B[5:10])}
"""
    return text, [Series("外径", A[:5], 19.85, 20.15), Series("厚み", B[5:10], 5.5, 7.5)]


@form
def subgroups_with_times_and_remarks():
    groups = in_rows(LONG, 3)
    figures = [(round(sum(x), 3), average(x), spread(x)) for x in groups]
    text = f"""
Xbar-R 관리도
관리항목|도금두께|규격|1.15~1.25|측정기|XRF

군|일자|시간|측정치|<|<|합계|평균|범위|비고
^|^|^|X1|X2|X3|^|^|^|^
{lines(range(1, 11), days(10), ["09:00"] * 10, groups, figures, ["", "액 보충", *[""] * 8])}
"""
    return text, [Series("도금두께", LONG, 1.15, 1.25)]


@form
def pivot_table_with_grand_totals():
    rows = in_rows([int(x) for x in C], 3)
    text = f"""
Sum of Scrap|Column Labels
Row Labels|Line 1|Line 2|Line 3|Grand Total
{lines(["Burr", "Crack", "Dent", "Rust"], rows, map(sum, rows))}
Grand Total|{line([int(sum(C[at::3])) for at in range(3)])}|{int(sum(C))}
"""
    return text, [Series("Line 1", C[::3]), Series("Line 3", C[2::3])]
