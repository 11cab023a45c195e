"""How much of a measurement's variation goes with one other column."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calc_tools.model.decimals import Floats
from calc_tools.stats.correlation import direction
from calc_tools.stats.tails import f_p


@dataclass(frozen=True)
class Association:
    share: float  # adjusted R², at least 0
    p: float
    df: int
    rises: bool = False
    curved: bool = False
    highest: int = 0  # of groups
    lowest: int = 0


def _tested(r2: float, df: int, n: int) -> tuple[float, float, int]:
    left, left_df = max(1 - r2, 1e-300), n - 1 - df
    return max(0, 1 - left * (n - 1) / left_df), f_p(r2 / df / (left / left_df), df, left_df), df


def with_numbers(x: NDArray[Any], y: Floats) -> Association | None:
    """A line, or a parabola where that is clearly better. None where either does not vary."""
    if len(y) < 3 or not np.ptp(x) or not np.ptp(y):
        return None
    along, outcome = direction(x), direction(y)
    r, bend = float(along @ outcome), along * along - 1 / len(y)
    bend -= (bend @ along) * along
    if len(y) > 5 and bend @ bend > 1e-12 / len(y) and r * r < 1 - 1e-12:
        gain = float((bend @ outcome) ** 2 / (bend @ bend))
        if _tested(gain / (1 - r * r), 1, len(y) - 1)[1] < 0.01:
            share, p, df = _tested(r * r + gain, 2, len(y))
            return Association(share, min(1, 2 * p), df, r > 0, curved=gain > r * r / 10)
    return Association(*_tested(r * r, 1, len(y)), r > 0)


def with_groups(codes: NDArray[Any], y: Floats) -> Association | None:
    """None where there is one group, or as many groups as readings."""
    sizes = np.bincount(codes)
    filled = np.flatnonzero(sizes)
    if not 1 < len(filled) < len(y) or not np.ptp(y):
        return None
    means = np.bincount(codes, direction(y))[filled] / sizes[filled]
    tested = _tested(float(sizes[filled] @ means**2), len(filled) - 1, len(y))
    return Association(*tested, highest=int(filled[means.argmax()]), lowest=int(filled[means.argmin()]))
