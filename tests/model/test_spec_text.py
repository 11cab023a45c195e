from decimal import Decimal

import pytest

from calc_tools.model.spec_text import in_unit, read_spec, write_spec

CASES = [
    ("φ10±0.05", "9.95", "10.05"), ("１０ ± ０．０５ mm", "9.95", "10.05"), ("10+/-0.05", "9.95", "10.05"),
    ("50 +0.1/-0", "50", "50.1"), ("10 -0.02/-0.05", "9.95", "9.98"), ("10 0/-0.1", "9.9", "10"),
    ("10+0.2-0.1", "9.9", "10.2"), ("10(+0.2/0)", "10", "10.2"), ("10 +0.05 +0.02", "10.02", "10.05"),
    ("9.9～10.1", "9.9", "10.1"), ("9.9〜10.1", "9.9", "10.1"), ("9.9-10.1", "9.9", "10.1"), ("-5～-3", "-5", "-3"),
    ("5以上10未満", "5", "10"), ("0.02以下", None, "0.02"), ("≦5", None, "5"), ("5max", None, "5"),
    ("Ra1.6以下", None, "1.6"), ("5 이하", None, "5"), ("5未満", None, "5"), ("5 이상", "5", None),
    ("5 min", "5", None), ("5 초과", "5", None), ("HRC58～62", "58", "62"), ("100±5%", "95", "105"),
    ("30°±30′", "29.5", "30.5"), ("2-φ5±0.1", "4.9", "5.1"), ("4×R3±0.2", "2.8", "3.2"),
    ("10mm±50μm", "9.95", "10.05"), ("12,5±0,1", "12.4", "12.6"), ("1,200以上", "1200", None),
    ("±0.1", "-0.1", "0.1"), ("95~105%", "95", "105"), ("10-0.1/-0.2", "9.8", "9.9"), ("50%±5%", "45", "55"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "lower", "upper"), CASES)
def test_specs_as_drawings_write_them(text, lower, upper):
    spec = read_spec(text)
    assert (spec.lower, spec.upper) == (lower and Decimal(lower), upper and Decimal(upper))
    again = read_spec(write_spec(spec))
    assert write_spec(again) == write_spec(spec)


@pytest.mark.parametrize(
    "text", ["10", "(10)", "参考", "φ10H7", "4×R3", "キズなきこと", "10.1～9.9", "2024-04-01", "10 -0.1"]
)
def test_a_limit_is_never_guessed(text):
    assert read_spec(text) is None


def test_exclusive_sides():
    assert [read_spec(x).upper_exclusive for x in ("5未満", "5 미만", "<5", "5以下", "<=5")] == [True] * 3 + [False] * 2
    assert [read_spec(x).lower_exclusive for x in ("5超", ">5", "5以上")] == [True, True, False]


def test_percent_of_a_percentage_is_ambiguous():
    assert read_spec("50±5%", unit="%") is None


def test_a_spec_follows_the_unit_of_the_readings():
    assert in_unit(read_spec("0.02mm以下"), "μm").upper == 20
