import math

from pytest import approx

from calc_tools.stats.constants import c4, d2, d3, m3


def test_closed_forms():
    assert (d2(2), d2(3), c4(2)) == approx(
        (2 / math.sqrt(math.pi), 3 / math.sqrt(math.pi), math.sqrt(2 / math.pi)), abs=1e-13
    )
    assert d3(3) == approx(math.sqrt(2 + (3 * math.sqrt(3) - 9) / math.pi), abs=1e-12)
    assert (m3(2), m3(3)) == approx((1, math.sqrt(3 - 3 * math.sqrt(3) / math.pi)), abs=1e-12)


def test_printed_values():
    assert (d2(5, True), d3(5, True), c4(5, True), round(m3(4), 3)) == (2.326, 0.864, 0.94, 1.092)


def test_c4_of_large_samples():
    assert c4(301) == approx(math.sqrt(2 / 300) * math.gamma(150.5) / math.gamma(150), abs=1e-12)
