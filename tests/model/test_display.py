from decimal import Decimal

import numpy as np
import pytest

from calc_tools.model.display import Num, decimals_against
from calc_tools.model.language import system_language
from calc_tools.model.spec import Spec


@pytest.mark.parametrize(
    ("value", "rounding", "text"),
    [(2.675, "half_up", "2.68"), (2.665, "half_up", "2.67"), (2.675, "half_even", "2.68"), (2.665, "half_even", "2.66"),
     (-2.675, "half_up", "-2.68"), (-0.001, "half_up", "0.00"), (float("nan"), "half_up", "—")],
)  # fmt: skip
def test_rounding_is_of_the_decimal_as_typed(value, rounding, text):
    assert Num(value, 2).text(rounding) == text


def test_a_figure_never_seems_to_contradict_its_verdict():
    assert Num(1.326, decimals_against(1.326, 2, 1.33)).text() == "1.326"
    assert decimals_against(1.52, 2, 1.33) == 2


def test_limits_are_inclusive_and_ignore_the_noise_of_formulas():
    spec = Spec(Decimal("-0.05"), Decimal("0.05"))
    assert spec.outside(np.array([10.05 - 10, 0.0500001, -0.05, np.nan])).tolist() == [False, True, False, False]
    assert Spec(upper=Decimal("0.05"), upper_exclusive=True).outside(np.array([0.05, 0.049])).tolist() == [True, False]


@pytest.mark.parametrize(("name", "language"), [("ja_JP.UTF-8", "ja"), ("ko_KR", "ko"), ("de_DE", "en"), ("C", "en")])
def test_the_language_follows_the_system(monkeypatch, name, language):
    monkeypatch.delenv("LANGUAGE", raising=False)
    monkeypatch.setenv("LC_ALL", name)
    monkeypatch.setattr("sys.platform", "linux")
    assert system_language() == language
