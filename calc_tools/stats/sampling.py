"""Single sampling plans by attributes: take n pieces, and accept the lot if at most c are defective."""

import math

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.stats.power import MOST_PIECES, smallest

_MOST_ACCEPTED = 500


def _defectives(rate: float, lot_size: int, upward: bool) -> int:
    count = round(rate * lot_size, 6)
    return math.ceil(count) if upward else math.floor(count)


def accept_chance(n: int, c: int, rate: float, lot_size: int | None = None, *, upward: bool = False) -> float:
    """Binomial, or hypergeometric for a lot of known size, whose defectives are rounded down or `upward`."""
    from scipy.special import betaincc, betaln

    if c >= n:
        return 1.0
    if lot_size is None:
        return float(betaincc(c + 1, n - c, rate))

    def log_choose(total: int, taken: Floats | int) -> Floats:
        result: Floats = -math.log(total + 1) - betaln(total - taken + 1, taken + 1)
        return result

    bad = _defectives(rate, lot_size, upward)
    if bad <= c:
        return 1.0
    found = np.arange(max(0, n + bad - lot_size), c + 1.0)
    logs = log_choose(bad, found) + log_choose(lot_size - bad, n - found) - log_choose(lot_size, n)
    return min(1.0, float(np.exp(logs).sum()))


def rate_accepted(n: int, c: int, chance: float, lot_size: int | None = None) -> float:
    """The defect rate at which the chance of acceptance has come down to this."""
    from scipy.special import betainccinv

    if lot_size is None:
        return float(betainccinv(c + 1, n - c, chance))
    bad = smallest(lambda count: accept_chance(n, c, count / lot_size, lot_size) <= chance, 1, lot_size)
    return (bad or lot_size) / lot_size


def find_plan(good: float, bad: float, alpha: float, beta: float, lot_size: int | None) -> tuple[int, int] | None:
    """The smallest n, with its c, that rejects at most alpha of good lots and accepts at most beta of bad ones."""

    def size_for(c: int) -> int | None:
        def strict_enough(n: int) -> bool:
            return accept_chance(n, c, bad, lot_size, upward=True) <= beta

        return smallest(strict_enough, c + 1, lot_size or MOST_PIECES)

    for c in range(_MOST_ACCEPTED):
        if (n := size_for(c)) is None:
            break
        if accept_chance(n, c, good, lot_size) >= 1 - alpha:
            return n, c
    return None


def outgoing_limit(n: int, c: int, lot_size: int | None) -> float:
    """AOQL: the worst mean defect rate after inspection, if rejected lots are sorted in full."""
    from scipy.special import betaincc

    rates = np.linspace(0, rate_accepted(n, c, 0.001), 2001)
    return float((rates * betaincc(c + 1, n - c, rates)).max()) * (1 - n / lot_size if lot_size else 1)
