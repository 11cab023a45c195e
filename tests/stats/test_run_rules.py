import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from calc_tools.stats.run_rules import NELSON, flag_points, rules_in


def holds(rule, window):
    """Each rule as it is worded, on the points that end at the one in question."""
    steps = np.diff(window)
    if rule in (5, 6):
        edge = 2 if rule == 5 else 1
        return any(side * window[-1] > edge and (side * window > edge).sum() >= len(window) - 1 for side in (1, -1))
    return {
        1: abs(window[-1]) > 3,
        2: (window > 0).all() or (window < 0).all(),
        3: (steps > 0).all() or (steps < 0).all(),
        4: (steps[1:] * steps[:-1] < 0).all(),
        7: (np.abs(window) <= 1).all(),
        8: (np.abs(window) > 1).all(),
    }[rule]


@given(st.lists(st.integers(-8, 8), min_size=1, max_size=40), st.integers(3, 7) | st.none())
def test_every_rule_agrees_with_its_wording(halves, length):
    z = np.array(halves) / 2
    rules = {rule: 1 if rule == 1 else length or usual for rule, usual in NELSON.items()}
    for end, flag in enumerate(flag_points(z, z, np.abs(z) > 3, rules), 1):
        assert rules_in(flag) == [rule for rule, n in rules.items() if end >= n and holds(rule, z[end - n : end])]
