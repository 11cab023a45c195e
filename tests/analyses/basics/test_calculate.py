import contextlib
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calc_tools.analyses.engine import run
from calc_tools.model.conventions import Conventions, SavedFormula
from calc_tools.model.message import Translator
from calc_tools.model.problem import Problem
from calc_tools.model.request import Condition, Request
from calc_tools.model.table import number_column, table_of

TABLE = table_of(
    "t",
    {
        "外径": [10.05, 10.1, None, 9.9],
        "角度": [60, 90, 0, 0],
        "Gap (left)": [0.1, 0.2, 0.3, 0],
        "tilt": number_column("tilt", [math.pi, 0, 0, 0], "rad"),
        "ライン": ["A", "B", "A", "B"],
    },
)


def report(expression, conventions=None, **more):
    return run([TABLE], Request(analysis="calculate", params={"expression": expression}, **more), conventions)


def result(expression, conventions=None):
    return report(expression, conventions).values["result"]


def column(expression, **more):
    values = report(expression, **more).new_table.columns[-1].values
    return [None if math.isnan(value) else value for value in values]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("0.1+0.2", 0.3), ("（１８．６－１７．９）÷０．２５", 2.8), ("1e20+1-1e20", 1), ("1,250×4", 5000),
        ("=2400*3.5%", 84),
        ("-2^2", -4), ("2^3^2", 512), ("2^-2", 0.25), ("10²", 100), ("√16+1", 5), ("sqrt(2)^2-2", 0), ("3(1+2)", 9),
        ("root(-8,3)", -2), ("log(1000)", 3), ("log(8,2)", 3), ("ln(e)", 1), ("25!", math.factorial(25)),
        ("combin(50,25)", math.comb(50, 25)), ("permut(5,2)", 20), ("round(2.675,2)", 2.68), ("round(-0.5)", -1),
        ("round(1250,-2)", 1300), ("roundup(0.1*3,1)", 0.3), ("rounddown(4.35*100)", 435), ("max(1,250)", 250),
        ("cos(90)", 0), ("cos(60°)", 0.5), ("tan(45 deg)", 1), ("sin(-210)", 0.5), ("asin(0.5)", 30), ("atan(1)", 45),
        ("sin(29°59′60″)", 0.5), ("sin(pi/6)", 0.5), ("cos(π rad)", -1), ("sin(pi/2*180/pi)", 1),
        ("stdev(1,2,3)", 1), ("mean(角度)", 37.5), ("max(外径)-min(外径)", 0.2), ("1/3*3", 1), ("0^2", 0),
        ("exp(0)", 1),
    ],
)  # fmt: skip
def test_results_are_exact(expression, expected):
    assert result(expression) == expected


@given(st.integers(-7200, 7200))
def test_trigonometry_agrees_with_mpmath(tenths):
    with mpmath.workdps(40):
        expected = float(mpmath.cospi(mpmath.mpf(tenths) / 1800))
    assert result(f"cos({tenths / 10})") == pytest.approx(expected, rel=1e-14, abs=0)


decimals = st.builds(
    lambda whole, places: (f"({whole}e-{places})", Fraction(whole, 10**places)),
    st.integers(-9999, 9999),
    st.integers(0, 3),
)
OPERATORS = {"+": Fraction.__add__, "-": Fraction.__sub__, "*": Fraction.__mul__}


def combined(left, sign, right):
    return f"({left[0]}{sign}{right[0]})", OPERATORS[sign](left[1], right[1])


@given(st.recursive(decimals, lambda inner: st.builds(combined, inner, st.sampled_from("+-*"), inner), max_leaves=12))
def test_arithmetic_equals_fractions(case):
    assert float(result(case[0])) == float(case[1])


@given(st.lists(st.tuples(decimals, decimals), min_size=1, max_size=10), st.sampled_from("+-*"))
def test_arithmetic_on_columns_equals_fractions(pairs, sign):
    table = table_of("t", {"a": [float(a[1]) for a, _ in pairs], "b": [float(b[1]) for _, b in pairs]})
    found = run([table], Request(analysis="calculate", params={"expression": f"a{sign}b"})).new_table.columns[-1]
    assert found.values.tolist() == [float(OPERATORS[sign](a[1], b[1])) for a, b in pairs]


def test_a_formula_on_columns_makes_a_column():
    assert column("外径 * cos(角度)") == [5.025, 0, None, 9.9]
    assert column("外径-10") == [0.05, 0.1, None, -0.1]
    assert column("Gap (left)*2") == column("[gap(left)]*2") == [0.2, 0.4, 0.6, 0]
    assert column("cos(tilt)") == [-1, 1, 1, 1]
    assert column("角度-mean(角度)") == [22.5, 52.5, -37.5, -37.5]


def test_rows_that_were_not_chosen_stay_in_the_table_with_blanks():
    assert column("角度*2", where=(Condition(column="ライン", values=("B",)),)) == [None, 180, None, 0]


def test_an_undefined_row_is_blank_and_named():
    assert column("tan(角度)^0") == [1, None, None, None]
    assert "No. 4" in Translator()(report("1/Gap (left)").checks[0].text)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9^9^9", "too large"), ("1000000!", "too large"), ("0.1^9^9", "too small"), ("exp(1000)", "too large"),
        ("1e308*10", "too large"), ("tan(90)", "not defined"), ("1/0", "not defined"), ("sqrt(-1)", "not defined"),
        ("log(0)", "not defined"), ("2.5!", "not defined"), ("0^0", "not defined"), ("外径/0", "not defined"),
        ("(1+2", "ends too early"), ("1 2", "cannot be read"), ("1/2π", "cannot be read"), ("3!!", "cannot be read"),
        ("ライン*2", "does not hold numbers"), ("硬度*2", "no column"), ("sqrt(1,2)", "does not take"),
        ("sum(1,250, 1,180)", "thousands"), ("__import__('os')", "neither"), ("(" * 500 + "1" + ")" * 500, "nested"),
        ("1+" * 900 + "1", "too long"), ("√" * 900 + "2", "nested"),
    ],
    ids=lambda text: text[:20],
)  # fmt: skip
def test_refusals_name_the_cause(expression, cause):
    with pytest.raises(Problem, match=cause):
        report(expression)


def test_a_saved_formula_is_a_function():
    own = Conventions(formulas=(SavedFormula(name="面積", parameters=("d",), expression="d^2/4"),))
    assert result("面積(1+3)*2", own) == 8
    with pytest.raises(Problem, match="nested"):
        result("f(1)", Conventions(formulas=(SavedFormula(name="f", parameters=("x",), expression="f(x)+f(x)"),)))


def test_rule_a_rounds_halves_to_even():
    assert result("round(2.665,2)", Conventions(rounding="half_even")) == 2.66


PIECES = [
    *"0129+-*/^()!%°′,. √²[]",
    "1e308",
    "外径",
    "角度",
    "sin(",
    "tan(",
    "round(",
    "combin(",
    "stdev(",
    "log(",
    "pi",
    "rad",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_gives_a_number_or_a_message(text):
    with contextlib.suppress(Problem):
        assert all(np.isfinite(float(value)) for value in report(text).values.values())
