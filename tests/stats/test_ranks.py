import numpy as np
import pytest
from scipy import stats

from calc_tools.stats.ranks import kruskal_wallis, mann_whitney, signed_rank


@pytest.mark.parametrize("decimals", [1, 17])
def test_shifts_are_medians_of_all_differences_and_all_pair_means(decimals):
    rng = np.random.default_rng(1)
    a, b = rng.exponential(3, 14).round(decimals), rng.exponential(1, 9).round(decimals)
    differences, found = np.sort(np.subtract.outer(a, b).ravel()), mann_whitney(a, b)
    assert found.estimate == pytest.approx(np.median(differences))
    assert found.interval == pytest.approx(differences[[31, -32]])  # the tables' critical U for 14 and 9 is 31
    means, found = np.sort(np.add.outer(a, a)[np.triu_indices(14)] / 2), signed_rank(a)
    assert found.estimate == pytest.approx(np.median(means))
    assert found.interval == pytest.approx(means[[20, -21]])  # one wider than the tables' critical T of 21


def test_too_few_values_have_no_interval():
    assert mann_whitney(np.array([1.0, 2]), np.array([3.0, 4])).interval is None


def test_kruskal_wallis_with_ties():
    groups = [np.random.default_rng(i).integers(0, 6 + i, 12).astype(float) for i in range(4)]
    assert kruskal_wallis(groups)[:2] == pytest.approx(tuple(stats.kruskal(*groups)))
    _, p, pairs = kruskal_wallis(groups[::3])
    assert pairs.p == pytest.approx([p])  # with two groups Dunn's test is the same test
