"""Numbers and arithmetic that are typed into the question."""

import math
from decimal import Decimal

import pytest

from calc_tools.assistant.interpreter import numbers_in
from calc_tools.model.conventions import Conventions, SavedFormula

LISTS = [
    ("A氏 90点\nB氏 70点\nC氏 40点\n偏差値を出して", ["A氏", "B氏", "C氏"], [90, 70, 40], "点"),
    ("A 90 B 70 C 40 mean", ["A", "B", "C"], [90, 70, 40], ""),
    ("1月 120 2月 135 3月 128 平均", ["1月", "2月", "3月"], [120, 135, 128], ""),
    ("4/1 120個 4/2 130個 合計", ["4/1", "4/2"], [120, 130], "個"),
    ("炉1 820 炉2 830 炉3 815 平均", ["炉1", "炉2", "炉3"], [820, 830, 815], ""),
    ("1 10.2\n2 10.4\n3 10.1\n平均", ["1", "2", "3"], [10.2, 10.4, 10.1], ""),
    ("oven 1 11.8 Nm, oven 2 12.4 Nm. Range?", ["oven 1", "oven 2"], [11.8, 12.4], "Nm"),
    ("A라인 12개, B라인 15개 합계", ["A라인", "B라인"], [12, 15], "개"),
    ("A: 1.1, 1.2 B: 2.1, 2.6 are they different?", ["A", "A", "B", "B"], [1.1, 1.2, 2.1, 2.6], ""),
    ("3号機の寸法 10.1, 10.2, 10.4 の平均", None, [10.1, 10.2, 10.4], ""),
    ("I measured 3 parts: 3.1, 3.2, 3.3. What's the stdev?", None, [3.1, 3.2, 3.3], ""),
    ("120,130,125の平均", None, [120, 130, 125], ""),
    ("98,102,99 mean", None, [98, 102, 99], ""),
    ("$1,200, $950 average", None, [1200, 950], ""),
    ("ズレは－０．１、＋０．３でした。平均は", None, [-0.1, 0.3], ""),
    ("10.01 10.06 9.99 規格10±0.05 外れは？", None, [10.01, 10.06, 9.99], ""),
    ("top 2 of 5, 9, 2, 7", None, [5, 9, 2, 7], ""),
]


@pytest.mark.parametrize(("question", "labels", "values", "unit"), LISTS)
def test_typed_numbers_become_a_table(chat, question, labels, values, unit):
    found = chat().ask(question)
    *names, numbers = found.new_tables[0].columns
    assert (found.status, numbers.values.tolist(), numbers.unit) == ("answered", values, unit)
    assert ([names[0].value(row) for row in range(len(values))] if names else None) == labels


@pytest.mark.parametrize(
    "question",
    [
        "10.1mm 1.02cm の平均", "weighted average of 1, 2, 3", "1, 2, 4の幾何平均", "1,2,3,100 の最大を除いた平均",
        "10, 欠測, 12の平均", "A: 120,130,125 B: 110,115,120 mean", "2 m + 30 cm", "mean of 1e999, 2, 3",
        "3 rejects out of 100, what is the yield?", "9^9^9",
    ],
)  # fmt: skip
def test_doubtful_numbers_get_no_answer(chat, question):
    assert chat().ask(question).status in ("needs_input", "declined")


def test_one_persons_score_is_taken_among_all_and_can_be_followed_up(chat):
    talk = chat("ja")
    assert len(talk.ask("A 62点、B 78点、C 85点 Cの偏差値は？").reports[0].tables[0]) == 3
    assert talk.ask("平均は？").reports[0].values["mean"] == 75


SUMS = [
    ("10に5を足して2で割ると？", 7.5), ("3を10から引く", 7), ("3たす4の2乗", 19), ("27の3乗根", 3), ("3分の2", 2 / 3),
    ("1200の8%増し", 1296), ("4500円の2割", 900), ("12は80の何%", 15), ("2000個作って不良が37個。不良率は？", 1.85),
    ("30度15分のサイン", math.sin(math.radians(30.25))), ("3.14159を小数第2位で四捨五入", 3.1),
    ("3.14159を小数第2位まで四捨五入", 3.14), ("10個から3個選ぶ組み合わせ", 120), ("subtract 3 from 10", 7),
    ("add 3 and 4 then multiply by 2", 14), ("2 plus 3 times 4", 14), ("log base 2 of 8", 3), ("100 - 15%", 85),
    ("square root of (9+16)", 5), ("what percent of 80 is 12", 15), ("five factorial", 120), ("half of 30", 15),
    ("9の平方根を3倍して", 9), ("4800本のうち36本が不良。不良率は何パーセント？", 0.75),
    ("cos of 1.2 radians", math.cos(1.2)), ("1200에서 350 빼면?", 850), ("96을 8로 나누면", 12), ("2의 8제곱", 256),
]  # fmt: skip


@pytest.mark.parametrize(("question", "result"), SUMS)
def test_arithmetic(chat, question, result):
    assert chat().ask(question).reports[0].values["result"] == pytest.approx(result, rel=1e-12)


def test_formulas_on_columns_and_saved_ones(chat, tables):
    formulas = (SavedFormula(name="密度", parameters=("m", "v"), expression="m / v"),)
    conventions = Conventions(formulas=formulas)
    for question in ("密度(10, 4)", "10と4の密度を教えて"):
        assert chat(conventions=conventions).ask(question).reports[0].values["result"] == 2.5
    table = tables["ja"]
    added = chat("ja").ask("外径から内径を引いて").reports[0].new_table.columns[-1]
    assert added.values == pytest.approx(table.column("外径").values - table.column("内径").values)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Cpk 1.30 of １，２５０ parts, at -0.5", "1.30 1250 -0.5"),
        ("two hundred and five point two five, or a thousand", "205.25 1000"),
        ("三百二十五個と1万2千円、一部は二点五倍", "325 12000 2.5"),
        ("만 이천 원에 세 개, 이 데이터는 삼십오 퍼센트", "12000 3 35"),
        ("9.9-10.1", "9.9 10.1"),
        ("nothing, 一緒に, 이상 없음", ""),
    ],
)
def test_numbers_in(text, numbers):
    assert list(map(str, numbers_in(text))) == [str(Decimal(each)) for each in numbers.split()]
