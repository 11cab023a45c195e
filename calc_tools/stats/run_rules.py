"""The eight rules for signals on a control chart, numbered as Nelson did, for whole series at once."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from calc_tools.model.decimals import Floats, Mask

Rules = Mapping[int, int]  # a rule's number, and how many points it looks at
Flags = NDArray[np.uint8]  # for each point, bit r - 1 is set where rule r ends there

NELSON: Rules = {1: 1, 2: 9, 3: 6, 4: 14, 5: 3, 6: 5, 7: 15, 8: 8}
RULE_SETS: dict[str, Rules] = {
    "default": {1: 1, 2: 9, 3: 6},
    "limits_only": {1: 1},
    "nelson": NELSON,
    "runs_of_seven": {1: 1, 2: 7, 3: 7},
    "western_electric": {1: 1, 2: 8, 5: 3, 6: 5},
}


def _all_of_last(holds: Mask, length: int) -> Mask:
    """Where a condition has held for so many points in a row. Each pass doubles the reach."""
    found, reach = holds.copy(), 1
    while reach < length:
        step = min(reach, length - reach)
        found[step:] = found[step:] & found[:-step]
        found[:step] = False
        reach += step
    return found


def _all_but_one(holds: Mask, length: int) -> Mask:
    """Where it holds at the last point of a complete window, and fails at one other at most."""
    found = np.zeros(len(holds), bool)
    hits = np.flatnonzero(holds)
    if len(hits) >= length - 1:
        ends = hits[length - 2 :]
        found[ends[(ends - hits[: len(ends)] < length) & (ends >= length - 1)]] = True
    return found


def _after_step(holds: Mask) -> Mask:
    return np.concatenate([[False], holds])


def _pattern(rule: int, length: int, values: Floats, z: Floats, slack: float) -> Mask:
    if rule == 2:
        return _all_of_last(z > slack, length) | _all_of_last(z < -slack, length)
    if rule in (3, 4):
        up, down = _after_step(values[1:] > values[:-1]), _after_step(values[1:] < values[:-1])
        if rule == 3:
            return _all_of_last(up, length - 1) | _all_of_last(down, length - 1)
        return _all_of_last(_after_step((up[1:] & down[:-1]) | (down[1:] & up[:-1])), length - 2)
    edge = (2 if rule == 5 else 1) + slack
    if rule in (5, 6):
        return _all_but_one(z > edge, length) | _all_but_one(z < -edge, length)
    outside = (z > edge) | (z < -edge)
    return _all_of_last(outside if rule == 8 else ~outside, length)


def flag_points(values: Floats, z: Floats, beyond: Mask, rules: Rules, slack: float = 0.0) -> Flags:
    """`z` is each point's distance from the centre in its own sigmas. Within `slack` of a line is on it."""
    flags = np.zeros(len(values), np.uint8)
    for rule, length in rules.items():
        found = beyond if rule == 1 else _pattern(rule, length, values, z, slack)
        flags |= found.view(np.uint8) * np.uint8(1 << (rule - 1))
    return flags


def rules_in(flag: int) -> list[int]:
    return [rule for rule in NELSON if flag >> (rule - 1) & 1]
