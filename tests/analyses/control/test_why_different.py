import numpy as np
import pytest

TWELVE = [9.9, 10.0, 10.1, 10.0, 10.2, 10.4, 10.3, 10.4, 10.4, 9.7, 9.8, 10.0]


@pytest.mark.parametrize(
    ("figure", "words"),
    [
        ("1.3544", "R̄ / d2 with constants from printed tables"),
        ("1.3541", "agrees with Kenzan’s Cpk"),
        ("1.3888", "s̄ / c4"),
        ("1.4003", "Minitab’s capability analysis"),
        ("1.4446", "pooled standard deviation without c4"),
        ("1.3061", "MR̄ / d2 with constants from printed tables, with the subgroups ignored"),
        ("0.8292", "agrees with Kenzan’s Ppk"),
        ("0.8660", "STDEV.P"),
        ("1.1055", "the lower limit alone"),
        ("7.7777", "None of the"),
    ],
)
def test_the_many_cpks_of_twelve_values(ask, say, figure, words):
    report = ask("why_different", {"x": TWELVE}, figure=figure, statistic="cpk", lsl=9.3, usl=10.7, subgroup_size=3)
    assert words in say(report.verdict)


def test_missed_rows_and_blanks_taken_for_zero(ask, say):
    x = [12.31, 12.77, 11.92, 12.48, 12.85, 12.06]

    def verdict(columns, figure):
        return say(ask("why_different", {"x": columns}, figure=f"{figure:.5f}").verdict)

    assert "the last reading missed" in verdict(x, np.std(x[:-1], ddof=1))
    assert verdict(x, np.std(np.delete(x, 2), ddof=1)).endswith("may be chance: No. 3.")
    assert verdict([*x, None], sum(x) / 7) == "Mean comes out as 10.62714 with blank and text cells counted as zero."


def test_few_digits_fit_several_ways(ask, said):
    assert "ways give this figure" in said(ask("why_different", {"x": TWELVE}, figure="0.2", statistic="sd"))
