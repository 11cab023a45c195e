"""Comparisons, models, gauges and plans against NIST's certified values and against R."""

import csv
import json

import numpy as np
import pytest

from tests.analyses.asking import ask, names, numbers

ANOVA_SETS = ["SiRstv", "AtmWtAg", *(f"SmLs0{i}" for i in range(1, 10))]
REGRESSION_SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Longley", "Filip", *(f"Wampler{i}" for i in range(1, 6))]


def read(path):
    def typed(texts):
        try:
            return [float(text) for text in texts]
        except ValueError:
            return texts

    with path.open(encoding="utf-8") as file:
        return {column[0]: typed(column[1:]) for column in zip(*csv.reader(file), strict=True)}


def nist(shared, kind, name):
    case = json.loads((shared / "reference/nist/certified.json").read_text())[kind][name]
    return case, read(shared / "reference/nist" / case["data"])


def certified(text):
    return pytest.approx(np.array(text, float), rel=1e-14, abs=0)


@pytest.mark.parametrize("name", ANOVA_SETS)
def test_nist_anova_to_14_digits(shared, name):
    case, data = nist(shared, "anova", name)
    group, value = data
    assert ask("compare", data, value=value, group=group).values["f"] == certified(case["certified"]["f"])


@pytest.mark.parametrize("name", REGRESSION_SETS)
def test_nist_regression_to_14_digits(shared, name):
    case, data = nist(shared, "regression", name)
    predictors, origin = [column for column in data if column != "y"], "1" not in case["terms"]
    degree = (len(case["terms"]) - (not origin)) // len(predictors)
    report = ask("regression", data, response="y", predictors=predictors, degree=degree, through_origin=origin)
    assert numbers(report, "coefficients", "coefficient") == certified(case["certified"]["coef"])
    assert numbers(report, "coefficients", "se") == certified(case["certified"]["coef_se"])
    assert report.values["r2"] == certified(case["certified"]["r_squared"])


def only(options, *keys):
    return {key: options[key] for key in keys if key in options}


def gauge(data, options, method):
    report = ask("gage_rr", data, **options, method=method)
    if method == "range":
        return report.values
    pooled = "pooled" in report.method[1].text
    return report.values | {"ss": numbers(report, "anova", "ss"), "pooled": pooled}


def t_test(data, estimate, **params):
    report = ask("compare", data, **params)
    return report.values | {"estimate": report.values[estimate], "ci": report.figure(estimate).interval}


def f_test(data, options):
    report = ask("compare", data, **only(options, "value", "group", "levels"), about="spread")
    ratio, values = report.figure("variance_ratio"), report.values
    return {
        "f": ratio.value,
        "ci": ratio.interval,
        "p": values["f_test_p"],
        "df": [values["n_1"] - 1, values["n_2"] - 1],
    }


def one_way(data, options):
    report = ask("compare", data, **only(options, "value", "group"))
    pairs = {f"tukey_{key}": numbers(report, "pairs", key) for key in ("lower", "upper", "p")}
    pairs["tukey_diff"] = numbers(report, "pairs", "difference")
    pairs["tukey_pairs"] = [name.replace(" − ", "-") for name in names(report, "pairs", "pair")]
    return report.values | pairs | {key: numbers(report, "anova", key) for key in ("ss", "df")}


def two_way(data, options):
    report = ask("anova", data, **only(options, "value", "factors"))
    return {key: numbers(report, "anova", key) for key in ("ss", "df", "f", "p")}


def regression(data, options):
    report = ask("regression", data, **options)
    table = {key: numbers(report, "coefficients", key) for key in ("coefficient", "se", "p", "vif")}
    return report.values | table | {"coef": table["coefficient"], "r2_adj": report.values["r2_adjusted"]}


def factorial(data, options):
    report = ask("factorial", data, **options)
    terms = [name.replace(" × ", ":") for name in names(report, "effects", "term")]
    return report.values | {"terms": terms, "effects": numbers(report, "effects", "effect")}


def weibull(data, options):
    report = ask("weibull", data, **only(options, "time", "failed"))
    return report.values | {f"{key}_ci": report.figure(key).interval for key in ("shape", "scale")}


def tolerance_factors(data, options):
    cases = [dict(zip(options, each, strict=True)) for each in zip(*options.values(), strict=True)]
    both = [ask("tolerance_interval", **case).values for case in cases]
    return {
        "k_one_sided": [ask("tolerance_interval", **case, sides="upper").values["k"] for case in cases],
        "k_two_sided": [each["k"] for each in both],
        "k_howe": [each["k_howe"] for each in both],
    }


def oc_curve(data, options):
    report = ask("sampling_plan", **only(options, "n", "c", "lot_size"), rates=[100 * p for p in options["p"]])
    return {"p_accept": [each / 100 for each in numbers(report, "oc_curve", "p_accept")]}


KINDS = {
    "grr_anova": lambda data, options: gauge(data, options, "anova"),
    "grr_range": lambda data, options: gauge(data, options, "range"),
    "type1": lambda data, options: ask("gage_type1", data, **options).values,
    "t_one": lambda data, options: t_test(data, "mean", value=options["value"], target=options["mu"]),
    "t_paired": lambda data, options: t_test(data, "difference", value=options["first"], others=[options["second"]]),
    "t_welch": lambda data, options: t_test(data, "difference", **only(options, "value", "group", "levels")),
    "f_test": f_test,
    "anova1": one_way,
    "anova2": two_way,
    "regression": regression,
    "factorial": factorial,
    "weibull": weibull,
    "tolerance_factor": tolerance_factors,
    "oc_curve": oc_curve,
}


@pytest.mark.parametrize("kind", KINDS)
def test_cases_from_r(shared, kind):
    folder = shared / "reference/spc"
    cases = [case for case in json.loads((folder / "expected.json").read_text()) if case["analysis"] == kind]
    assert cases
    for case in cases:
        got, tolerance = KINDS[kind](case["data"] and read(folder / case["data"]), case["options"]), case["tolerance"]
        for key, wanted in case["expected"].items():
            own = tolerance["abs_by_key"].get(key)
            close = pytest.approx(wanted, abs=own or tolerance["abs"], rel=0 if own else tolerance["rel"])
            assert got[key] == (wanted if key in ("terms", "tukey_pairs", "pooled") else close), (case["id"], key)
