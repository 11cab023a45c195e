import numpy as np
import pytest

from calc_tools.stats.charting import Options, plot
from calc_tools.stats.count_charts import COUNT_CHARTS, Counts
from tests.stats.simulation import share_called_unstable


@pytest.mark.parametrize(
    ("points", "size", "runs"), [(25, 1, 1000), (25, 2, 1000), (25, 5, 600), (1000, 1, 500), (100_000, 1, 60)]
)
def test_at_most_a_tenth_of_stable_processes_are_called_unstable(points, size, runs):
    assert share_called_unstable(points, runs, size=size) <= 0.1


@pytest.mark.parametrize(("points", "runs"), [(25, 2000), (1000, 30), (100_000, 3)])
def test_a_shift_of_two_sigmas_is_found(points, runs):
    assert share_called_unstable(points, runs, shift=2) >= 0.95


@pytest.mark.parametrize(("points", "size", "runs"), [(25, 1, 500), (25, 5, 200), (1000, 1, 30), (100_000, 1, 3)])
def test_every_spike_of_ten_sigmas_is_found(points, size, runs):
    assert share_called_unstable(points, runs, size=size, spike=10) == 1


def test_small_counts_raise_no_more_false_alarms():
    samples = np.random.default_rng(0).binomial(100, 0.005, (200, 300)).astype(float)
    plots = [plot(COUNT_CHARTS["p"], Counts(x, np.full(300, 100.0), np.ones(300, bool)), Options()) for x in samples]
    assert np.mean([each.beyond.any() for each in plots]) > 0.9
    assert np.mean([not each.stable for each in plots]) <= 0.1


@pytest.mark.parametrize(("points", "size"), [(25, 5), (300, 1)])
def test_a_doubled_spread_is_found(points, size):
    assert share_called_unstable(points, 200, size=size, spread=2) >= 0.85


@pytest.mark.parametrize(("points", "size"), [(100, 1), (25, 5)])
def test_a_coarse_gauge_raises_no_more_false_alarms(points, size):
    assert share_called_unstable(points, 300, size=size, step=2.5) <= 0.1
