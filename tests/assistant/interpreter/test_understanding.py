"""What a question is understood as, and when Kenzan must ask back."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import numpy as np
import pytest

from calc_tools.analyses.engine import run
from calc_tools.analyses.registry import ANALYSES
from calc_tools.assistant.interpreter import likely_analyses
from calc_tools.assistant.interpreter.lexicon import phrases_of
from calc_tools.model.message import LANGUAGES, Translator
from calc_tools.model.spec import Spec
from calc_tools.model.table import number_column, table_of

OD, WEIGHT = "describe statistics=mean value=外径", "describe statistics=mean value=Weight"
LOAD = "describe statistics=mean value=중량"
SHAFT = "value=Shaft Diameter"

UNDERSTOOD = [
    # columns
    ("ja", "お手数ですが、ｶﾞｲｹｲの平均を出していただけないでしょうか。", OD),
    ("ja", "重さの平均", "describe statistics=mean value=製品重量"),
    ("ja", "全項目の平均", "describe statistics=mean value=外径,内径,製品重量"),
    ("ja", "外径(mm)の平均", OD),
    ("en", "standard devation of wieght", "describe statistics=sd value=Weight"),
    ("en", "mean diameter of the shaft", f"describe statistics=mean {SHAFT}"),
    ("en", "My boss needs this for today's meeting, so what is the mean weight?", WEIGHT),
    ("ko", "상부두깨 평균", "describe statistics=mean value=상부 두께"),
    ("en", "how much does the weight scatter?", "describe statistics=sd value=Weight"),
    ("en", "scatter weight against shaft diameter", "scatter x=Shaft Diameter y=Weight"),
    ("log", "any link between cost and defects?", "scatter x=Cost y=Defects"),
    ("ja", "外径を上げると内径も太くなる？", "scatter x=外径 y=内径"),
    # conditions
    ("ja", "夜勤と3号機を除いて外径の平均", f"{OD} [シフト is_not 夜勤] [設備 is_not 3号機]"),
    ("ja", "内径が6を超えないものの外径の平均", f"{OD} [内径 at_most 6]"),
    ("ja", "5月上旬の外径の平均", f"{OD} [日付 between 2025-05-01,2025-05-10]"),
    ("ja", "先週の外径の平均", f"{OD} [日付 recent week,1]"),
    ("ja", "直近3ロットの外径の平均", f"{OD} [ロット last 3]"),
    ("ja", "直近3つのロットの外径の平均", f"{OD} [ロット last 3]"),
    ("ja", "直近30個のロット別の外径の平均", f"{OD} [row last 30] by ロット"),
    ("ko", "최근 3개 로트 중량 평균", f"{LOAD} [로트 last 3]"),
    ("en", "mean weight for each machine type", f"{WEIGHT} by Machine"),
    ("ja", "L010以降の外径の平均", f"{OD} [ロット between L010,L024]"),
    ("en", "mean weight on all lines but B", f"{WEIGHT} [Line is_not B]"),
    ("en", "take line B out and give me a mean weight", f"{WEIGHT} [Line is_not B]"),
    ("en", "mean weight on machine 3, May 1-15", f"{WEIGHT} [Date between 2025-05-01,2025-05-15] [Machine is CNC-3]"),
    ("en", "mean weight where shaft is over 1 cm", f"{WEIGHT} [Shaft Diameter over 10]"),
    ("en", "what may the mean weight be over the last 20 rows", f"{WEIGHT} [row last 20]"),
    ("en", "is the mean weight above 25?", WEIGHT),
    ("ko", "상부 두께가 10 넘지 않는 것의 중량 평균", f"{LOAD} [상부 두께 at_most 10]"),
    ("ko", "야간이 아닌 중량 평균", f"{LOAD} [근무조 is_not 야간]"),
    ("ja", "土日を除いた外径の平均", f"{OD} [日付 weekday mon,tue,wed,thu,fri]"),
    ("en", "mean weight over May and June combined", f"{WEIGHT} [Date is 2025-05,2025-06]"),
    ("en", "could you rustle me the mean weight", WEIGHT),
    ("en", "90th percentile of weight", "describe percentiles=90 value=Weight"),
    ("ko", "상부와 하부 두께 평균", "describe statistics=mean value=상부 두께,하부 두께"),
    ("ja", "3号機は調子が悪かったので外して、外径の平均", f"{OD} [設備 is_not 3号機]"),
    ("en", "mean weight, skip CNC-3 because it was acting up", f"{WEIGHT} [Machine is_not CNC-3]"),
    ("en", "mean weight for line B instead of line A", f"{WEIGHT} [Line is B] [Line is_not A]"),
    ("en", "mean weight between lots L003 and L007", f"{WEIGHT} [Lot between L003,L007]"),
    # groups and rankings
    ("ja", "シフト別に直近5件の外径の平均", " ; ".join(f"{OD} [row last 5] [シフト is {x}]" for x in ("日勤", "夜勤"))),
    ("ja", "ロット別に直近3ロットの外径の平均", f"{OD} [ロット last 3] by ロット"),
    ("en", "mean weight of the last 20 rows by line", f"{WEIGHT} [row last 20] by Line"),
    ("ja", "重量の外径への回帰", "regression predictors=外径 response=製品重量"),
    ("en", "3 highest weights among the night lots", "rank n=3 order=highest value=Weight [Shift is Night]"),
    ("ja", "外径の月平均", f"{OD} by month"),
    ("ja", "AラインとBラインの外径の平均", f"{OD} [ライン is A,B] by ライン ; {OD} [ライン is A,B]"),
    ("ja", "外径が最大のロットは？", "rank n=1 order=highest value=外径"),
    ("ja", "ライン別に外径の下位3つ", "rank n=3 order=lowest value=外径 by ライン"),
    ("en", "mean weight by line and shift", f"{WEIGHT} by Line by Shift"),
    ("en", "mean weight of A or B", f"{WEIGHT} [Line is A,B]"),
    ("en", "the two lightest parts", "rank n=2 order=lowest value=Weight"),
    ("en", "top 3 lots by mean weight", "rank group=Lot n=3 order=highest statistic=mean value=Weight"),
    ("en", "weight: low, high and average", f"describe statistics=max,min value=Weight ; {WEIGHT}"),
    # specs and options
    (
        "en",
        "Xbar-R chart of weight by lot and its Cpk, spec 25±1",
        "control_chart chart=xbar_r subgroup=Lot value=Weight ; capability spec=25±1 subgroup=Lot value=Weight",
    ),
    ("ko", "상부 두께를 독립변수로 중량 회귀분석", "regression predictors=상부 두께 response=중량"),
    ("ja", "外径を説明変数にして内径を回帰分析", "regression predictors=外径 response=内径"),
    ("ja", "説明変数は外径で内径の回帰分析", "regression predictors=外径 response=内径"),
    ("en", "regress weight, shaft as the predictor", "regression predictors=Shaft Diameter response=Weight"),
    ("en", "control limits for individual weight values", "control_chart chart=imr value=Weight"),
    ("en", "mean of the individual weights", WEIGHT),
    ("ja", "外径10.05以上はNG。何個ある？", "spec_check spec=10.05未満 value=外径"),
    ("ja", "内径が6以下のものの外径のPpk 規格10±0.1", "capability spec=10±0.1 value=外径 [内径 at_most 6]"),
    ("ja", "外径10±0.1でCpkは1.33以上ある？", "capability spec=10±0.1 value=外径"),
    ("ja", "外径10±0.1、内径6±0.06のCpk", "capability spec=10±0.1 value=外径 ; capability spec=6±0.06 value=内径"),
    ("ja", "外径の管理図をロットごとに", "control_chart subgroup=ロット value=外径"),
    ("ja", "ライン別に外径の管理図", "control_chart value=外径 by ライン"),
    ("en", "shaft can't be more than 10.05, how many rejects?", f"spec_check usl=10.05 {SHAFT}"),
    ("en", "weight has to fall between 24 and 26. How many didn't?", "spec_check lsl=24 usl=26 value=Weight"),
    ("en", "Cpk of shaft, 10 +0.1/-0.08", f"capability spec=10 +0.1/-0.08 {SHAFT}"),
    ("en", "xbar s chart of weight in subgroups of 8", "control_chart chart=xbar_s subgroup_size=8 value=Weight"),
    # comparisons and relations
    ("ja", "AラインはBラインより重い？", "compare group=ライン levels=A,B value=製品重量"),
    ("ja", "L012でクレーム。前後のロットと外径を比べて", "compare focus=L012 group=ロット value=外径"),
    ("ja", "5/10の前後で外径を比較", "compare group=日付 split_at=2025-05-10 value=外径"),
    ("ja", "重量を外径と内径から予測", "regression predictors=外径,内径 response=製品重量"),
    ("en", "is weight different between day and night", "compare group=Shift levels=Day,Night value=Weight"),
    ("en", "does weight depend on shift", "compare group=Shift value=Weight"),
    ("en", "plot weight against bore", "scatter x=Bore Diameter y=Weight"),
    # two requests
    ("en", "on B, mean weight and max shaft", f"{WEIGHT} [Line is B] ; describe statistics=max {SHAFT} [Line is B]"),
    ("en", "overall mean weight and mean weight by line", f"{WEIGHT} ; {WEIGHT} by Line"),
    # a log of defects
    ("log", "how many scratches in May", "count matching=(Defect Type is Scratch) value=Defects [Date is 2025-05]"),
    ("log", "defect rate for dents", "count matching=(Defect Type is Dent) size=Inspected value=Defects"),
    ("log", "top 2 defects", "rank group=Defect Type n=2 order=highest statistic=sum value=Defects"),
    ("log", "how many parts did line A make", "count value=Inspected [Line is A]"),
    ("en", "is the weight different from 25?", "compare target=25 value=Weight"),
    ("log", "pareto", "pareto category=Defect Type value=Defects"),
    ("log", "does the defect rate differ by line", "compare group=Line size=Inspected value=Defects"),
]  # fmt: skip

UNCLEAR = [
    ("en", "how many blanks in weight"),
    ("en", "mean weight of the first lot of each month"),
    ("en", "what is the highest average weight?"),
    ("ja", "径の平均"), ("ja", "硬度の平均"), ("ja", "Dラインの外径の平均"), ("ja", "5号機の外径の平均"),
    ("ja", "雨の日の外径の平均"), ("ja", "試験品だけで外径の平均"), ("ja", "外径の平均を2倍して"),
    ("ja", "外径の移動平均"), ("en", "halve the mean weight"),
    ("ja", "外径が最大のときの重量"), ("ja", "ロットごとの外径の平均の標準偏差"), ("ja", "外れ値を除いた外径の平均"),
    ("ja", "外径の平均は出さないで標準偏差だけ"), ("ja", "外径 規格±0.05 のCpk"), ("ja", "外径のCpkは1.33以上ある？"),
    ("ja", "外径と重量の回帰式"), ("ja", "外径の上位5件の平均"), ("ja", "重量の平均をkgで"),
    ("ja", "外径10.05以上 NG数"),
    ("en", "mean height"), ("en", "mean weight in Q3"), ("en", "mean weight in the morning"), ("en", "mean"),
    ("en", "mean weight only for the painted parts"), ("en", "mean weight on line A but night shift only"),
    ("en", "mean weight where shaft > 10 or bore < 6"), ("en", "mean weight where shaft is over 3 g"),
    ("en", "mean weight of nights on line A and days on line B"), ("en", "mean hardness for samples 3 and 4"),
    ("en", "how many lots are there"), ("en", "worst weight"), ("ko", "두께 평균"), ("ko", "각도 평균"),
    ("ko", "오전 중량 평균"), ("ko", "중량 평균 두 배"),
]  # fmt: skip


@pytest.mark.parametrize(("table", "question", "expected"), UNDERSTOOD)
def test_understood(chat, table, question, expected):
    assert chat(table).understood(question) == expected


@pytest.mark.parametrize(("table", "question"), UNCLEAR)
def test_asks_back(chat, table, question):
    found = chat(table).ask(question)
    assert (found.status, found.reports) == ("needs_input", ())


@pytest.mark.parametrize(("table", "question"), [case[:2] for case in UNDERSTOOD])
def test_an_unknown_condition_is_never_dropped(chat, table, question):
    condition = {"ja": "再研磨後の品で、", "ko": "재작업 이후에 "}.get(table, "for reworked pieces, ")
    assert chat(table).ask(condition + question).status != "answered"


def test_choices_lead_to_an_answer(chat):
    options = chat("en").ask("mean diameter on line B").options
    assert [each.label for each in options] == ["Shaft Diameter", "Bore Diameter"]
    assert chat("en").understood(options[0].question) == f"describe statistics=mean {SHAFT} [Line is B]"
    (option, *_) = chat("ja").ask("Dラインの外径の平均").options
    assert chat("ja").understood(option.question) == f"{OD} [ライン is A]"


def test_a_missing_column_is_offered_with_all(chat, tables):
    *_, everything = chat("en").ask("mean by line").options
    assert len(run([tables["en"]], everything.requests[0]).parts) == 9


def test_follow_ups(chat):
    talk = chat("ja")
    talk.ask("Aラインの外径の平均")
    assert talk.understood("Bは？") == f"{OD} [ライン is B]"
    assert talk.understood("夜勤だけで") == f"{OD} [シフト is 夜勤] [ライン is B]"
    assert talk.understood("標準偏差は？") == "describe statistics=sd value=外径 [シフト is 夜勤] [ライン is B]"
    assert talk.understood("全体では？") == "describe statistics=sd value=外径"
    exported = talk.ask("それをPDFにして")
    assert (exported.status, exported.export, exported.reports) == ("answered", "pdf", ())


def test_a_typed_reply_completes_a_draft_and_a_spec_stays_with_its_column(chat):
    talk = chat("ja")
    assert talk.ask("外径のCpk").draft.params == {"value": ["外径"]}
    assert talk.understood("10±0.1") == "capability spec=10±0.1 value=外径"
    assert talk.understood("規格外れは？") == "spec_check spec=10±0.1 value=外径"
    assert talk.ask("内径は？").status == "needs_input"


def test_export_with_the_question(chat):
    table = table_of("parts", {"type": ["a1", "a1", "b2"], "mass": [1.0, 3.0, 7.0]})
    found = chat(table).ask("calculate the average for each type and output an HTML report")
    assert (found.export, [part.values["mean"] for part in found.reports[0].parts]) == ("html", [2, 7])
    assert chat("en").ask("mean weight in this Excel sheet").export is None
    assert chat("en").ask("export that").status == "needs_input"


def test_the_table_that_the_question_names(chat):
    asked = [chat("en", "log").ask(each).reports[0].origin.request.table for each in ("total cost", "count", "pareto")]
    assert asked == ["log", "en", "log"]


def test_the_selection_limits_and_names(chat):
    found = chat("en", selected_rows=((0, 9),), selected_columns=("Weight",)).ask("mean")
    assert (found.reports[0].values["n"], found.reports[0].origin.request.params["value"]) == (10, "Weight")


def test_a_month_of_two_years_is_asked_about(chat):
    table = table_of("t", {"Date": [date(2024, 5, 2), date(2025, 5, 2)], "Gap": [1.0, 3.0]})
    options = chat(table).ask("mean gap in May").options
    assert [chat(table).ask(each.question).reports[0].values["mean"] for each in options] == [3, 1]


def test_rows_in_spec_by_the_sheets_own_limits(chat):
    column = replace(number_column("Gap", [1.0, 2.0, 9.0]), spec=Spec(Decimal(0), Decimal(5)))
    assert chat(table_of("t", {"Gap": column})).ask("mean of gap within spec").reports[0].values["mean"] == 1.5


def test_the_worst_go_by_a_one_sided_spec(chat):
    column = replace(number_column("Pull", [7.0, 2.0, 9.0]), spec=Spec(lower=Decimal(5)))
    assert chat(table_of("t", {"Pull": column})).understood("two worst") == "rank n=2 order=lowest value=Pull"


def test_three_sigma_beside_sigma_is_no_pair_of_limits(chat):
    spread, thrice = chat("ja").ask("外径のσと3σ").reports
    assert thrice.values["result"] == pytest.approx(3 * spread.values["sd"], rel=1e-12)


def test_a_range_of_few_lots_is_never_dropped_from_the_last_rows_of_each(chat, tables):
    assert (
        chat(tables["ja"].take(np.arange(24))).ask("ロット別にL003からL005の最後の2件の外径の平均").status
        == "needs_input"
    )


def test_weekdays_choose_their_rows(chat):
    table = table_of("t", {"Date": [date(2025, 6, day) for day in (6, 7, 8, 9)], "Gap": [1.0, 2.0, 4.0, 8.0]})
    sums = [chat(table).ask(f"total gap {days}").reports[0].values["sum"] for days in ("on weekends", "on Mondays")]
    assert sums == [6, 8]


def test_a_serial_among_very_many(chat):
    table = table_of("t", {"Serial": [f"SN{each}" for each in range(3000)], "Gap": [float(n) for n in range(3000)]})
    assert chat(table).ask("mean gap for sn2500").reports[0].values["mean"] == 2500


def test_an_overlong_question_is_refused(chat):
    assert chat("en").ask("mean " * 3000).status == "declined"


@pytest.mark.parametrize("analysis", ANALYSES, ids=lambda each: each.name)
def test_every_declared_word_and_question_points_to_its_analysis(analysis):
    phrases = [*phrases_of(analysis.words), *(Translator(language)(analysis.question) for language in LANGUAGES)]
    assert [each for each in phrases if analysis.name not in likely_analyses(each)] == []
