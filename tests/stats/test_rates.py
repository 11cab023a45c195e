import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from calc_tools.stats.rates import count_test


@given(st.lists(st.integers(0, 40) | st.integers(0, 5000), min_size=4, max_size=4))
def test_fisher_agrees_with_scipy(counts):
    table = np.reshape(counts, (2, 2)) + np.eye(2, dtype=int)
    assert count_test(table.astype(float)).p == pytest.approx(stats.fisher_exact(table).pvalue, rel=1e-8, abs=1e-250)


def test_fisher_on_billions_of_pieces_nears_chi_square():
    table = np.array([[4_000_000, 6e9], [4_004_000, 6e9]])
    assert count_test(table).p == pytest.approx(stats.chi2_contingency(table).pvalue, rel=1e-3)
