import numpy as np
import pytest
from scipy.stats import studentized_range

from calc_tools.stats.studentized_range import range_95, range_p


@pytest.mark.parametrize(
    ("groups", "df"), [(2, 1), (3, 1.3), (3, 2), (5, 7.5), (4, 8), (10, 27), (50, 400), (9, 18000)]
)
def test_agrees_with_scipy(groups, df):
    q = np.array([0.01, 1, 3.5, 6])
    assert range_p(q, groups, np.full(4, df)) == pytest.approx(studentized_range.sf(q, groups, df), rel=1e-5, abs=1e-8)
    assert studentized_range.sf(range_95(groups, np.array([df]))[0], groups, df) == pytest.approx(0.05, rel=1e-5)
