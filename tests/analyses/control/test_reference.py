"""The published cases in the shared reference data, through the whole engine."""

import csv
import json

import numpy as np
import pytest

from calc_tools.stats.constants import c4, d2, d3

CHARTS = ("xbar_r", "xbar_s", "imr", "p", "np", "c", "u", "ewma", "cusum", "t2")
KINDS = (*CHARTS, "nelson", "capability", "normality", "grubbs")
RENAMED = {"nsigma": "width", "values": "together"}


def load(path):
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {name: [float(row[name]) for row in rows] for name in rows[0]}


def conditions(wanted):
    return [{"column": column, "values": [str(value)]} for column, value in wanted.items()]


def request_of(options):
    unused = ("where", "phase1", "exclude", "confidence", *(f"rule{rule}_points" for rule in range(9)))
    params = {RENAMED.get(name, name): value for name, value in options.items() if name not in unused}
    baseline = conditions(options.get("phase1", {}))
    if "exclude" in options:
        baseline.append({"column": "sample", "op": "is_not", "values": [str(each) for each in options["exclude"]]})
    return params | {"baseline": baseline, "where": conditions(options.get("where", {}))}


def panel_values(chart, prefix=""):
    lines = {str(getattr(mark.label, "args", {}).get("figure", mark.label)): mark.y for mark in chart.marks}
    found = {
        prefix + key: lines[name] for key, name in (("center", "CL"), ("ucl", "UCL"), ("lcl", "LCL")) if name in lines
    }
    values = chart.marks[0].y
    beyond = (values > lines["UCL"]) | (values < lines.get("LCL", -np.inf))
    flagged = [x + 1 for mark in chart.marks if mark.role == "signal" for x in mark.x]
    assert flagged == list(np.flatnonzero(beyond) + 1)
    return found | {prefix + "values": values, prefix + "beyond": flagged}


def chart_values(ask, kind, columns, params):
    report = ask("control_chart", columns, chart=kind, rule_set="limits_only", **params)
    first = panel_values(report.charts[0])
    second = {"xbar_r": "r_", "xbar_s": "s_", "imr": "mr_", "cusum": "lower_"}.get(kind)
    found = first | (panel_values(report.charts[1], second) if second else {})
    return found | {
        **{key: value for key, value in report.values.items() if value is not None and key != "beyond"},
        **dict.fromkeys(("ewma", "t2", "upper"), first["values"]),
        "upper_beyond": first["beyond"],
        "lower": found.get("lower_values"),
        "ucl_phase2": report.values.get("ucl_later"),
    }


def values_of(ask, kind, columns, params):
    if kind in CHARTS:
        return chart_values(ask, kind, columns, params)
    if kind == "nelson":
        charts = {rule: ask("control_chart", columns, rules=[rule], **params).charts[0] for rule in range(1, 9)}
        return {f"rule{rule}": chart.marks[-1].x + 1 for rule, chart in charts.items()}
    report = ask("outliers" if kind == "grubbs" else kind, columns, **params)
    found = report.values | {f"{figure.key}_ci": figure.interval for figure in report.figures}
    return found | ({"index": report.figure("g").row_ids[0] + 1} if kind == "grubbs" else {})


def assert_matches(found, expected, tolerance, name):
    for key, wanted in expected.items():
        by_key = tolerance["abs_by_key"].get(key)
        limits = {"atol": by_key, "rtol": 0} if by_key else {"atol": tolerance["abs"], "rtol": tolerance["rel"]}
        assert np.size(found[key]) == np.size(wanted), (name, key)
        np.testing.assert_allclose(found[key], wanted, err_msg=f"{name} {key}", **limits)


@pytest.mark.parametrize("kind", KINDS)
def test_published_cases(shared, ask, kind):
    folder = shared / "reference" / "spc"
    cases = [case for case in json.loads((folder / "expected.json").read_text()) if case["analysis"] == kind]
    assert cases
    for case in cases:
        found = values_of(ask, kind, load(folder / case["data"]), request_of(case["options"]))
        assert_matches(found, case["expected"], case["tolerance"], case["id"])


def test_constants_to_twelve_places(shared):
    table = load(shared / "reference" / "spc" / "constants.csv")
    for constant in (d2, d3, c4):
        assert [constant(int(n)) for n in table["n"]] == pytest.approx(table[constant.__name__], abs=1e-12)
