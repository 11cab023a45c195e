import numpy as np
import pytest
from statsmodels.stats.diagnostic import normal_ad

from calc_tools.stats.normality import anderson_darling, check_normality


@pytest.mark.parametrize("seed", range(8))
def test_anderson_darling_agrees_with_statsmodels(seed):
    x = np.random.default_rng(seed).gamma(20, size=40)
    assert anderson_darling(x) == pytest.approx(normal_ad(x))


@pytest.mark.parametrize(("n", "step"), [(30, 1e-6), (125, 0.5), (125, 1), (2000, 0.5)])
def test_normal_readings_pass_whatever_the_gauge(n, step):
    samples = np.round(np.random.default_rng(0).normal(100.3, 1, (200, n)) / step) * step
    assert np.mean([check_normality(x).departs for x in samples]) <= 0.08


@pytest.mark.parametrize("step", [1e-6, 0.25])
def test_skewed_readings_are_found(step):
    samples = np.round(np.random.default_rng(0).lognormal(0, 0.5, (100, 125)) / step) * step
    assert np.mean([check_normality(x).departs for x in samples]) >= 0.9


def test_a_slight_departure_in_a_large_sample_does_not_count():
    assert check_normality(np.random.default_rng(0).gamma(100, size=50_000)).finding == "slight"
