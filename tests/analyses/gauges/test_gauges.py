from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

from calc_tools.analyses.gauges.gage_rr import GAGE_RR
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.spec import Spec
from calc_tools.model.table import table_of
from tests.analyses.asking import ask, names, numbers, ols, say, warnings_of

STUDY, ROLES = GAGE_RR.example.columns, GAGE_RR.example.params


def test_codes_and_row_order_change_nothing():
    table = table_of("t", STUDY | {"part": [10 * part for part in STUDY["part"]]})
    report = ask("gage_rr", table.take(np.random.default_rng(1).permutation(12)), **ROLES)
    assert numbers(report, "components", "variance")[1:4] == pytest.approx([0.015, 0.0025, 0.99625])
    assert (round(report.values["pct_grr"], 2), report.values["ndc"]) == (13.14, 10)
    assert say(report.checks[0].text) == "Parts: 3, operators: 2, repeats: 2."


def test_a_deleted_reading_is_named():
    with pytest.raises(Problem, match="part 3 by B has 1"):
        ask("gage_rr", STUDY | {"reading": [*STUDY["reading"][:-1], None]}, **ROLES)


def test_an_operator_column_counts_even_if_not_chosen():
    assert ask("gage_rr", STUDY, value="reading", part="part").values["av"] == pytest.approx(0.05)


def test_the_spec_gives_the_tolerance_that_grades():
    table = table_of("t", STUDY)
    report = ask(
        "gage_rr", table.with_column(replace(table.column("reading"), spec=Spec(Decimal(1), Decimal(3)))), **ROLES
    )
    assert (report.values["pct_tolerance"], report.level) == (pytest.approx(300 * 0.0175**0.5), "bad")


def test_an_interaction_counts_towards_reproducibility():
    rng = np.random.default_rng(2)
    part, operator, _ = np.indices((6, 3, 2)).reshape(3, -1)
    data = {"part": part, "operator": operator}
    data["reading"] = 5 * part + 2 * operator + rng.normal(size=(6, 3))[part, operator] + rng.normal(0, 0.1, 36)
    _, by_operator, joint, error = anova_lm(ols("reading ~ C(part) * C(operator)", data).fit())["mean_sq"]
    assert ask("gage_rr", data, **ROLES).values["av"] ** 2 == pytest.approx(
        (by_operator - joint) / 12 + (joint - error) / 2
    )


def test_a_gauge_that_hides_its_scatter_is_not_passed():
    with pytest.raises(Problem, match="same reading"):
        ask("gage_rr", STUDY | {"reading": STUDY["part"]}, **ROLES)
    with pytest.raises(Problem, match="same reading"):
        ask("gage_type1", {"y": [5.01] * 30}, reference=5, tolerance=1)


def test_type1_tells_bias_from_scatter():
    data = {"y": [5.0, 5.01, 5.02] * 10}
    assert "precise but off" in say(ask("gage_type1", data, reference=4.92, tolerance=1).verdict)
    report = ask("gage_type1", data, reference=5.01, tolerance=0.1)
    assert "scatters too much" in say(report.verdict)
    assert "over 5% of the tolerance" in warnings_of(report)
    with pytest.raises(NeedsInput, match="Tolerance"):
        ask("gage_type1", data, reference=5)


def test_linearity():
    master = np.repeat([2.0, 4, 6, 8, 10], 10)
    bias = (0.7 - 0.13 * master + 0.5 * (master == 6) + np.random.default_rng(3).normal(0, 0.2, 50)).round(2)
    report = ask("gage_linearity", {"y": (master + bias).round(2), "master": master}, value="y", reference="master")
    line = stats.linregress(master, bias)
    assert (report.values["slope"], report.values["slope_p"]) == pytest.approx((line.slope, line.pvalue))
    assert numbers(report, "masters", "p") == pytest.approx(stats.ttest_1samp(bias.reshape(5, 10), 0, axis=1).pvalue)
    models = (ols(formula, {"b": bias, "m": master}).fit() for formula in ("b ~ m", "b ~ C(m)"))
    assert report.values["lack_of_fit_p"] == pytest.approx(anova_lm(*models)["Pr(>F)"][1])
    assert "changes with size" in say(report.verdict)


def test_agreement_with_marks_written_two_ways():
    rng = np.random.default_rng(4)
    part, operator, _ = np.indices((30, 3, 2)).reshape(3, -1)
    truth = (rng.random(30) < 0.4)[part]
    called = truth ^ (rng.random(180) < 0.03 + 0.1 * operator)
    data = {"call": np.where(called, "×", "○").tolist(), "truth": np.where(truth, "NG", "OK").tolist()}
    report = ask(
        "attribute_agreement", data | {"part": part, "operator": operator}, rating="call", part="part", standard="truth"
    )
    assert report.values["kappa"] == pytest.approx(fleiss_kappa(aggregate_raters(called.reshape(30, 6))[0]))
    tables = [stats.contingency.crosstab(truth[operator == i], called[operator == i]).count for i in range(3)]
    assert numbers(report, "operators", "right_kappa") == pytest.approx([cohens_kappa(each).kappa for each in tables])
    assert names(report, "operators", "miss")[2].endswith(f"({tables[2][1, 0]} of {tables[2][1].sum()})")


def test_agreement_on_good_parts_alone_shows_nothing():
    with pytest.raises(Problem, match="one category"):
        ask("attribute_agreement", {"call": ["OK"] * 4, "part": [1, 2, 1, 2]}, rating="call", part="part")


@pytest.mark.parametrize("method", ["anova", "range"])
def test_what_is_zero_on_paper_is_zero(method):
    pairs = [(10.1, 10.4), (10.2, 10.3), (11.7, 12.0), (11.8, 11.9), (9.3, 9.6), (9.4, 9.5)]
    columns = {"part": list("aaaabbbbcccc"), "by": list("AABB" * 3), "x": [each for pair in pairs for each in pair]}
    report = ask("gage_rr", columns, value="x", part="part", operator="by", method=method)
    assert numbers(report, "components", "variance")[2] == 0
    if method == "anova":
        squares = numbers(ask("gage_rr", columns, value="x", part="part", operator="by", alpha_pool=1), "anova", "ss")
        assert squares[1:3] == [0, 0]
