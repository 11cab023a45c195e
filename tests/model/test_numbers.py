from decimal import Decimal

import pytest

from calc_tools.model.numbers import Quantity, decimal_mark_shown, read_number, read_quantity


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("１０．５", "10.5"), ("－０．５", "-0.5"), ("−0.5", "-0.5"), ("▲0.5", "-0.5"), ("△0.5", "-0.5"),
        ("+ 3", "3"), ("1,234.5", "1234.5"), ("1 234", "1234"), ("1'234", "1234"), (".5", "0.5"),
        ("3.48E-07", "3.48e-7"), (" 7　", "7"),
    ],
)  # fmt: skip
def test_numbers_as_people_type_them(text, number):
    assert read_number(text) == Decimal(number)


@pytest.mark.parametrize("text", ["", "△", "10²", "①", "1,23", "0,125", "1.2.3", "1-2", "nan", "inf", "1_000", "٣"])
def test_what_is_no_number(text):
    assert read_number(text) is None


def test_decimal_comma():
    assert read_number("1.250,5", ",") == Decimal("1250.5")
    assert [decimal_mark_shown(x) for x in ("1,250", "12,5", "0,125", "1,250.5", "12")] == [None, ",", ",", ".", None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("150.1㎜", ("150.1", "mm")), ("30°15′", ("30.25", "°")), ("12.5%", ("12.5", "%")), ("¥1,200", ("1200", "¥")),
     ("<0.01", ("0.01", "", -1)), ("100以上", ("100", "", 1)), ("10.2→10.1", ("10.1", "", 0, True)),
     ("10.2※", ("10.2", "", 0, True)), ("5 N·m", ("5", "N·m"))],
)  # fmt: skip
def test_quantities(text, expected):
    assert read_quantity(text) == Quantity(Decimal(expected[0]), *expected[1:])


@pytest.mark.parametrize("text", ["1号機", "3rd", "2024年", "A→1", "1e999", "10±1"])
def test_labels_that_begin_with_a_number(text):
    assert read_quantity(text) is None
