import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.power import TTestIndPower, TTestPower

from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.table import Status, table_of
from calc_tools.stats.tolerance import order_rank
from tests.analyses.asking import ask, say, warnings_of


@pytest.mark.parametrize(("goal", "solver"), [("two_means", TTestIndPower()), ("one_mean", TTestPower())])
@pytest.mark.parametrize("effect", [0.05, 0.5, 1.5])
def test_sample_size_for_means(goal, solver, effect):
    values = ask("sample_size", goal=goal, difference=2 * effect, sd=2, power=0.9).values
    assert values["achieved"] == pytest.approx(100 * solver.power(effect, values["n"], 0.05))
    assert solver.power(effect, values["n"] - 1, 0.05) < 0.9 <= values["achieved"] / 100


def test_sample_size_for_rates_is_fleisss():
    z, gap = stats.norm.ppf([0.975, 0.8]), 0.02
    plain = (z @ np.sqrt([2 * 0.02 * 0.98, 0.03 * 0.97 + 0.01 * 0.99]) / gap) ** 2
    wanted = math.ceil(plain / 4 * (1 + math.sqrt(1 + 4 / (plain * gap))) ** 2)
    assert ask("sample_size", rate="3%", other_rate="１").values["n"] == wanted


def test_sample_size_for_estimates_and_no_defects():
    assert ask("sample_size", goal="zero_defects", rate=5).values["n"] == 59
    assert ask("sample_size", goal="estimate_rate", rate=50, difference=5).values["n"] == 385
    assert ask("sample_size", {"y": [9, 10, 11]}, goal="estimate_mean", value="y", difference=0.5).values["n"] == 18
    assert ask("sample_size", difference=1000, sd=1).values["n"] == 2
    with pytest.raises(Problem, match="more than"):
        ask("sample_size", difference=1e-6, sd=1)
    with pytest.raises(NeedsInput, match="Standard deviation"):
        ask("sample_size", goal="two_means", difference=1)


def test_bounds_by_order_hold_what_they_claim():
    rank, ordered = order_rank(200, 2, 0.9, 0.95), np.sort(np.random.default_rng(1).random((4000, 200)))
    held = [np.mean(ordered[:, -each] - ordered[:, each - 1] >= 0.9) for each in (rank, rank + 1)]
    assert held[0] >= 0.95 > held[1]


def test_skewed_readings_get_no_normal_bounds():
    y = np.random.default_rng(2).exponential(1, 100)
    assert ask("tolerance_interval", {"y": y}, coverage=95).values["upper"] == y.max()
    report = ask("tolerance_interval", {"y": y})
    assert "cannot be relied on" in say(report.verdict)
    assert "473 readings" in warnings_of(report)


@pytest.mark.parametrize("lot_size", [None, 500])
def test_the_plan_is_the_smallest_that_meets_both_risks(lot_size):
    n, c = np.mgrid[1:200, 0:10]

    def chance(rate):
        return stats.hypergeom.cdf(c, 500, round(500 * rate), n) if lot_size else stats.binom.cdf(c, n, rate)

    first = tuple(np.argwhere((chance(0.01) >= 0.95) & (chance(0.06) <= 0.1))[0])
    values = ask("sampling_plan", aql=1, ltpd=6, lot_size=lot_size).values
    assert (values["n"], values["c"]) == (n[first], c[first])


def test_a_given_plan():
    values = ask("sampling_plan", n=50, c=0).values
    assert values["rate_10"] == pytest.approx(100 * (1 - 0.1**0.02))
    assert values["aoql"] == pytest.approx(100 / 51 * (50 / 51) ** 50, rel=1e-4)
    assert "does not keep the risks" in warnings_of(ask("sampling_plan", n=5, c=0, ltpd=5))
    with pytest.raises(NeedsInput, match="fit in the lot"):
        ask("sampling_plan", n=50, c=1, lot_size=20)


def test_weibull_does_not_depend_on_the_unit():
    small, large = (ask("weibull", {"t": unit * np.arange(1.0, 6)}).values for unit in (1, 1000))
    assert (large["shape"], large["scale"]) == pytest.approx((small["shape"], 1000 * small["scale"]))


def test_running_pieces_however_they_are_written():
    lives = (100 * np.random.default_rng(3).weibull(2, 40)).round(1)
    failed, times = lives < 90, np.minimum(lives, 90)
    shape, _, scale = stats.weibull_min.fit(stats.CensoredData.right_censored(times, ~failed), floc=0)
    table = table_of("t", {"t": np.where(failed, times, np.nan)})
    bounded = replace(table.column("t"), status=np.where(failed, 0, Status.ABOVE).astype(np.uint8), bounds=times)
    for report in (
        ask("weibull", {"t": times, "f": failed * 1}, time="t", failed="f"),
        ask("weibull", {"t": times, "f": np.where(failed, "故障", "打切り").tolist()}, time="t", failed="f"),
        ask("weibull", {"t": times, "censored": ~failed * 1}, time="t", failed="censored", failed_level="0"),
        ask("weibull", table.with_column(bounded)),
    ):
        assert (report.values["shape"], report.values["scale"]) == pytest.approx((shape, scale), rel=1e-4)
    with pytest.raises(NeedsInput, match="means that the piece failed"):
        ask("weibull", {"t": times, "censored": ~failed * 1}, time="t", failed="censored")


def test_weibull_doubts_two_ways_of_failing_and_seldom_one():
    rng = np.random.default_rng(4)
    mixed = np.append(10 * rng.weibull(3, 20), 1000 * rng.weibull(5, 20))
    assert "bend away" in warnings_of(ask("weibull", {"t": mixed}))
    assert sum("bend away" in warnings_of(ask("weibull", {"t": rng.weibull(2, 30)})) for _ in range(100)) <= 6
