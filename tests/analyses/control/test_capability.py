from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from pytest import approx
from scipy import stats

from calc_tools.export.files import ExportOptions, export
from calc_tools.model.problem import Problem
from calc_tools.model.table import LeftOut, Status, table_of
from gui.output.drawing import QtDrawing

TWELVE = [9.9, 10.0, 10.1, 10.0, 10.2, 10.4, 10.3, 10.4, 10.4, 9.7, 9.8, 10.0]


@pytest.fixture
def capability(ask):
    return lambda x, **params: ask("capability", x if hasattr(x, "row_ids") else {"x": x}, **params)


def test_one_limit_gives_that_side_and_no_pp(capability, said):
    report = capability([9, 10, 11], usl=13)
    assert (report.values["ppk"], report.values["cpk"], report.values["pp"]) == (1, approx(1.128, abs=5e-4), None)
    assert (report.level, "for reference only" in said(report)) == ("info", True)


def test_a_one_sided_study_can_be_exported(capability, qapp, tmp_path):
    export(tmp_path / "study.xlsx", [capability([9, 10, 11], usl=13)], ExportOptions(), QtDrawing())
    values = [cell for sheet in openpyxl.load_workbook(tmp_path / "study.xlsx") for row in sheet.values for cell in row]
    assert "needs both limits" in values
    assert approx(1.12837917) in values


def test_the_histogram_holds_both_spec_lines(capability, marks):
    assert [mark.x[0] for mark in marks(capability([9.9, 10.0, 10.1], lsl=5, usl=15).charts[0], "spec")] == [5, 15]


@pytest.mark.parametrize(
    ("params", "cpk"),
    [
        ({}, 1.3541),
        ({"site": {"constants": "printed"}}, 1.3544),
        ({"sigma_method": "sbar"}, 1.3888),
        ({"site": {"within_sigma": "pooled"}}, 1.4003),
        ({"sigma_method": "mr", "site": {"constants": "printed"}}, 1.3061),
    ],
)
def test_each_within_sigma(capability, params, cpk):
    values = capability(TWELVE, lsl=9.3, usl=10.7, subgroup_size=3, **params).values
    assert (values["cpk"], values["ppk"]) == approx((cpk, 0.8292), abs=5e-5)


def test_an_index_may_be_negative(capability):
    assert capability([9, 10, 11], lsl=1, usl=7).values["ppk"] == -1


def test_the_verdict_follows_the_site(capability, calm, say, said):
    calm[60:] += 0.03
    params = {"spec": "10.015±0.06", "subgroup_size": 5}
    overall, within = capability(calm, **params), capability(calm, site={"verdict_sigma": "within"}, **params)
    assert "too little margin: Ppk" in said(overall) and "would give another grade" in said(overall)
    assert "is capable" in said(within) and "not shown to be stable" in said(within) and within.level == "warning"
    assert say(capability(calm, site={"index_names": "shop_floor"}, **params).figure("ppk").label) == "Cpk"
    assert "not capable" in said(capability(calm, site={"capability_grades": (1.33, 1.67, 2)}, **params))
    assert "for reference only" in said(capability(calm, site={"fewest_readings": 200}, **params))


def test_an_index_just_short_of_a_threshold_shows_more_digits(capability, calm, said):
    usl = calm.mean() + 3 * 1.326 * calm.std(ddof=1)
    assert "Ppk 1.326 is under 1.33" in said(capability(calm, usl=usl))


@pytest.mark.parametrize(
    ("spec", "words"), [("10.04±0.06", "Centring is the trouble"), ("10±0.03", "Spread is the"), ("10.01±0.03", "Both")]
)
def test_it_says_whether_centring_or_spread_is_the_trouble(capability, calm, say, spec, words):
    report = capability(calm, spec=spec)
    assert say(report.next_step).startswith(words)
    assert f"Ppk {report.values['pp']:.2f}" in say(report.next_step)


def test_a_capable_process_passes_all_three_checks(capability, calm):
    report = capability(calm, spec="10±0.08")
    assert [report.level, *(check.level for check in report.checks[:3])] == ["good"] * 4
    assert report.values["cpm"] == approx(0.16 / 6 / np.hypot(calm.std(ddof=1), calm.mean() - 10))


def test_the_index_is_shown_with_and_without_left_out_readings(capability, calm, cells):
    calm[7] = 10.2
    report = capability(replace(table_of("t", {"x": calm}), left_out=(LeftOut(7, "x", "burr"),)), spec="10±0.08")
    assert report.values["ppk"] > 2
    assert report.values["ppk_with_left_out"] == approx((10.08 - calm.mean()) / 3 / calm.std(ddof=1))
    assert (cells(report, "failures", "value"), cells(report, "failures", "left_out")) == ([10.2], ["burr"])
    assert report.level == "warning"


def test_censored_readings_withhold_the_verdict(capability, measured, calm, said):
    column = measured("x", [*calm, None], "10±0.08")
    column.status[-1] = Status.ABOVE
    assert "no verdict" in said(capability(replace(column, bounds=np.append(calm * np.nan, 11))))


def test_lognormal_fit_keeps_its_digits(capability):
    values = capability([100.001, 100.002, 100.003, 100.004, 100.005], usl=101, distribution="lognormal").values
    assert (values["log_mean"], values["log_sd"]) == (approx(4.605200, abs=5e-7), approx(1.414e-5, abs=5e-9))


def test_weibull_fit_does_not_depend_on_the_unit(capability):
    small, large = (capability(np.arange(1.0, 6) * k, usl=9 * k, distribution="weibull").values for k in (1, 1000))
    assert (large["shape"], large["scale"], large["ppk"]) == approx(
        (small["shape"], 1000 * small["scale"], small["ppk"])
    )


@pytest.mark.parametrize(("name", "family"), [("lognormal", stats.lognorm), ("weibull", stats.weibull_min)])
def test_skewed_indices_come_from_percentiles(capability, name, family):
    x = np.random.default_rng(3).lognormal(0, 0.4, 200)
    fit, values = family(*family.fit(x, floc=0)), capability(x, lsl=0.1, usl=5, distribution=name).values
    low, middle, high = fit.ppf(stats.norm.cdf([-3, 0, 3]))
    assert values["ppk"] == approx(min((5 - middle) / (high - middle), (middle - 0.1) / (middle - low)), rel=1e-3)
    assert (values["pp"], values["ppm_overall"]) == approx(
        (4.9 / (high - low), 1e6 * (fit.cdf(0.1) + fit.sf(5))), rel=2e-3
    )


def test_box_cox_transforms_readings_and_limits_but_only_when_asked(capability, said):
    x = np.random.default_rng(3).lognormal(0, 0.6, 200)
    y, power = stats.boxcox(x)
    values = capability(x, lsl=0, usl=8, distribution="box_cox").values
    assert values["power"] == approx(power, abs=1e-5)
    assert values["ppk"] == approx((stats.boxcox(8, power) - y.mean()) / 3 / y.std(ddof=1), rel=1e-5)
    plain = capability(x, usl=8)
    assert plain.values["ppk"] == approx((8 - x.mean()) / 3 / x.std(ddof=1))
    assert "does not follow a normal distribution" in said(plain)


def test_a_spec_in_a_related_unit_is_converted_and_says_so(capability, measured, calm, said):
    report = capability(measured("x", calm, unit="mm"), spec="9920μm~10080μm")
    assert (report.values["usl"], "converted to mm" in said(report)) == (10.08, True)


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({}, "What is the spec of x"),
        ({"lsl": 11, "usl": 9}, "wrong way round"),
        ({"lsl": 10, "usl": 10}, "limits are the same"),
        ({"spec": "11~9"}, "lower limit first"),
        ({"spec": "10±0.1g"}, "The spec is in g, but x is in mm"),
        ({"lsl": 9950, "usl": 10050}, "another unit"),
        ({"lsl": 0.00995, "usl": 0.01005}, "another unit"),
        ({"spec": "±0.05"}, "offsets from the nominal"),
        ({"usl": 11, "subgroup_size": 500}, "only one subgroup"),
    ],
)
def test_bad_input_is_named(capability, measured, calm, params, words):
    with pytest.raises(Problem, match=words):
        capability(measured("x", calm, unit="mm"), **params)


def test_no_spread_and_zeros_in_a_skewed_fit_are_named(capability):
    with pytest.raises(Problem, match="same value"):
        capability([1, 1, 1], usl=2)
    with pytest.raises(Problem, match=r"has 0 at No\. 2"):
        capability([1, 0, 3], usl=9, distribution="lognormal")
