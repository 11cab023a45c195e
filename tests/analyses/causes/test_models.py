from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.multitest import multipletests

from calc_tools.model.problem import Problem
from calc_tools.model.table import table_of
from calc_tools.stats.least_squares import Fit
from tests.analyses.asking import ask, cells, names, numbers, ols, say, warnings_of


@pytest.fixture
def plant():
    rng = np.random.default_rng(1)
    a, b, c = rng.integers(0, 3, 90), rng.integers(0, 2, 90), rng.integers(0, 2, 90)
    x, z = rng.normal(50, 5, 90).round(1), rng.normal(0, 1, 90)
    y = (0.2 * x + a + a * b + rng.normal(0, 1, 90)).round(2)
    return {"y": y, "x": x, "z": z, "a": [f"M{i}" for i in a], "b": b, "c": c}


def test_regression_and_its_prediction(plant):
    report = ask("regression", plant, response="y", predictors=["x", "z"], degree=2, at=[52, 0.5])
    model = ols("y ~ x + I(x**2) + z + I(z**2)", plant).fit()
    assert numbers(report, "coefficients", "coefficient") == pytest.approx(model.params.values)
    assert numbers(report, "coefficients", "lower") == pytest.approx(model.conf_int()[0].values)
    wanted = model.get_prediction([[1, 52, 52**2, 0.5, 0.25]], transform=False)
    assert report.figure("prediction").interval == pytest.approx(wanted.conf_int(obs=True)[0])
    assert report.figure("predicted_mean").interval == pytest.approx(wanted.conf_int()[0])
    fit = Fit(plant["y"], [plant["x"], plant["z"]], [2, 2])
    assert fit.leverages() == pytest.approx(model.get_influence().hat_matrix_diag)
    assert fit.residuals == pytest.approx(model.resid.values)


def test_regression_allows_for_categories(plant):
    report = ask("regression", plant, response="y", predictors=["x"], categories=["a"])
    model = ols("y ~ x + a", plant).fit()
    assert numbers(report, "coefficients", "se")[1] == pytest.approx(model.bse["x"])
    assert report.values["f"] == pytest.approx(model.fvalue)


def test_the_equation_as_shown_gives_the_fitted_values():
    x = 1000 + np.arange(12) / 10
    y = ((x - 1000.5) ** 2 + np.resize([0.01, -0.02, 0], 12)).round(2)
    report = ask("regression", {"y": y, "x": x}, response="y", predictors=["x"], degree=2)
    equation = say(report.verdict).split(". This")[0].removeprefix("y = ")
    python = equation.replace("×", "*").replace("−", "-").replace("²", "**2")
    assert eval(python, {"x": x}) == pytest.approx(y, abs=0.03)


def test_regression_warns_of_what_would_mislead(plant):
    x = np.arange(20.0)
    assert "curve" in warnings_of(ask("regression", {"x": x, "y": x * x + x % 3}, response="y", predictors=["x"]))
    assert "outside the data" in warnings_of(ask("regression", plant, response="y", predictors=["x"], at=[99]))
    twin = plant | {"w": plant["x"] + plant["z"] / 10}
    assert "VIF" in warnings_of(ask("regression", twin, response="y", predictors=["x", "w"]))
    plant["y"][4] += 30
    assert "No. 5" in warnings_of(ask("regression", plant, response="y", predictors=["x"]))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda d: d["x"] * 0 + 3, "w has the same value"),
        (lambda d: d["x"], "w can be calculated"),
        (lambda d: d["x"] / 25.4 + 3 * d["z"], "w can be calculated"),
    ],
)
def test_constant_and_duplicated_predictors_are_named(plant, make, cause):
    with pytest.raises(Problem, match=cause):
        ask("regression", plant | {"w": make(plant)}, response="y", predictors=["x", "z", "w"])


@pytest.mark.parametrize(("interactions", "order"), [("auto", 2), ("all", 3)])
def test_unbalanced_anova_is_type_iii(plant, interactions, order):
    report = ask("anova", plant, value="y", factors=["a", "b", "c"], interactions=interactions)
    wanted = anova_lm(ols(f"y ~ (C(a, Sum) + C(b, Sum) + C(c, Sum))**{order}", plant).fit(), typ=3)[1:]
    assert numbers(report, "anova", "ss") == pytest.approx(wanted["sum_sq"].values)
    assert numbers(report, "anova", "p") == pytest.approx(wanted["PR(>F)"].values[:-1])


def test_an_empty_cell_is_named():
    data = {"a": list("PPPPQQ"), "b": list("XXYYXX"), "y": [1, 2, 4, 5, 3, 5]}
    assert "a = Q / b = Y" in warnings_of(ask("anova", data, value="y", factors=["a", "b"]))
    with pytest.raises(Problem, match="a = Q / b = Y"):
        ask("anova", data, value="y", factors=["a", "b"], interactions="pairs")
    with pytest.raises(Problem, match="twin changes together"):
        ask("anova", data | {"twin": list("UUUUVV")}, value="y", factors=["a", "twin"])


def experiment(runs, seed=2):
    columns = dict(zip("ABDEFGH", np.array(runs, float).T, strict=False))
    return columns | {"y": (10 + 3 * columns["A"] + np.random.default_rng(seed).normal(0, 0.5, len(runs))).round(2)}


CUBE = list(product((-1, 1), repeat=3))


def test_factorial_with_repeats_and_centre_points():
    data = experiment(CUBE * 2 + [(0, 0, 0)] * 3)
    report = ask("factorial", data, response="y", factors=list("ABD"))
    model = ols("y ~ A * B * D + I(1 - A**2)", data).fit()
    terms = [name.replace(" × ", ":") for name in names(report, "effects", "term")]
    assert numbers(report, "effects", "effect") == pytest.approx(2 * model.params[terms].values)
    assert numbers(report, "effects", "p") == pytest.approx(model.pvalues[terms].values)
    assert report.values["curvature_p"] == pytest.approx(model.pvalues.values[-1])


def test_a_half_fraction_lists_its_aliases_and_uses_lenth():
    report = ask("factorial", experiment([(*run, np.prod(run)) for run in CUBE]), response="y", factors=list("ABDE"))
    assert names(report, "effects", "aliases")[4] == "D × E"
    sizes = np.abs(numbers(report, "effects", "effect"))
    assert numbers(report, "effects", "se")[0] == pytest.approx(1.5 * np.median(sizes[1:]))
    assert "second: A " in say(report.verdict)


def test_a_screening_array_fits_main_effects_only():
    first = np.array([1, 1, -1, 1, 1, 1, -1, -1, -1, 1, -1])
    runs = [*(np.roll(first, i)[:7] for i in range(11)), [-1] * 7]
    report = ask("factorial", experiment(runs), response="y", factors=list("ABDEFGH"))
    assert names(report, "effects", "term") == list("ABDEFGH")


def test_a_missing_run_is_named():
    assert "A = 1 / B = 1 / D = 1" in warnings_of(
        ask("factorial", experiment(CUBE[:-1]), response="y", factors=list("ABD"))
    )


def test_worded_levels_run_from_low_to_high_in_any_run_order():
    data = {"heat": ["高", "低", "高", "低"], "tool": ["B", "B", "A", "A"], "y": [9, 5, 7, 3]}
    assert numbers(ask("factorial", data, response="y", factors=["heat", "tool"]), "effects", "effect") == [4, 2, 0]


def test_an_l9_array():
    data = experiment([(a, b, (a + b) % 3) for a, b in product(range(3), repeat=2)])
    wanted = anova_lm(ols("y ~ C(A) + C(B) + C(D)", data).fit())
    report = ask("factorial", data, response="y", factors=list("ABD"))
    assert numbers(report, "anova", "ss") == pytest.approx(wanted["sum_sq"].values)
    assert numbers(report, "levels", "mean")[:3] == pytest.approx(data["y"].reshape(3, 3).mean(axis=1))


def test_drivers_rank_by_adjusted_r2_and_allow_for_many_tests(plant):
    report = ask("drivers", plant | {"same": [1] * 90}, response="y")
    order = list(cells(report, "drivers", "column"))
    models = [ols(f"y ~ {name}", plant).fit() for name in order]
    assert order[0] == "a"
    assert numbers(report, "drivers", "share") == pytest.approx([max(0, 100 * each.rsquared_adj) for each in models])
    assert numbers(report, "drivers", "p") == pytest.approx(
        multipletests([m.f_pvalue for m in models], method="holm")[1]
    )
    assert "does not show that one causes" in " ".join(say(check.text) for check in report.checks)
    assert len(report.origin.uses[0].positions) == 90


def test_drivers_find_a_curve():
    x = np.linspace(-1, 1, 30)
    assert names(ask("drivers", {"x": x, "y": x * x + np.sin(99 * x) / 9}, response="y"), "drivers", "pattern") == [
        "curved"
    ]


def test_drivers_do_not_blame_a_setting_for_lot_to_lot_shifts():
    rng, alarms = np.random.default_rng(3), 0
    for _ in range(60):
        lots = np.repeat(np.arange(12), 10)
        settings = {f"x{i}": rng.normal(size=12)[lots] for i in range(5)}
        table = table_of("t", {"y": rng.normal(0, 3, 12)[lots] + rng.normal(size=120), "lot": lots} | settings)
        table = table.with_column(replace(table.column("lot"), role="lot"))
        alarms += ask("drivers", table, response="y", candidates=list(settings)).values["clear"] > 0
    assert alarms <= 7
