"""Where each value stands among the others."""

import numpy as np

from calc_tools.model.decimals import Floats, Ints


def ranks_from_top(values: Floats) -> Ints:
    """As RANK.EQ: equal values share the better rank."""
    _, inverse, counts = np.unique(-values, return_inverse=True, return_counts=True)
    ranks: Ints = (np.cumsum(counts) - counts + 1)[inverse]
    return ranks
