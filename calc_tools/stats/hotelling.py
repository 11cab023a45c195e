"""Hotelling's T² chart for single readings of several characteristics."""

from dataclasses import dataclass

import numpy as np

from calc_tools.model.decimals import Floats, Mask
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.stats.charting import Plot, panel
from calc_tools.stats.stability import SPIKE_RISK


@dataclass(frozen=True, eq=False)
class Hotelling:
    plot: Plot
    limit: float  # for the rows that the mean and covariance came from
    later_limit: float  # for any other row
    contributions: Floats  # by row and characteristic: how far T² falls without that characteristic


def _limits(rows: int, columns: int, alpha: float) -> tuple[float, float]:
    from scipy.special import betaincinv, fdtri

    own = (rows - 1) ** 2 / rows * betaincinv(columns / 2, (rows - columns - 1) / 2, 1 - alpha)
    later = columns * (rows + 1) * (rows - 1) / (rows * (rows - columns)) * fdtri(columns, rows - columns, 1 - alpha)
    return float(own), float(later)


def hotelling(readings: Floats, basis: Mask, alpha: float) -> Hotelling:
    """`readings` has a row for each piece and a column for each characteristic."""
    rows, columns = int(basis.sum()), readings.shape[1]
    if rows < columns + 2:
        raise Problem(
            msg(
                "T² of {columns} characteristics needs at least {needed} complete rows.",
                columns=columns,
                needed=columns + 2,
            )
        )
    own = readings[basis]
    z = (readings - own.mean(axis=0)) / np.where(np.ptp(own, axis=0) > 0, own.std(axis=0, ddof=1), np.inf)
    correlation = z[basis].T @ z[basis] / (rows - 1)
    if np.linalg.eigvalsh(correlation)[0] < 1e-10:
        raise Problem(msg("One of the columns has no spread or follows from the others. Leave it out of the T² chart."))
    precision = np.linalg.inv(correlation)
    weighted = z @ precision
    squares = (weighted * z).sum(axis=1)
    limit, later_limit = _limits(rows, columns, alpha)
    rare = squares > np.where(basis, *_limits(rows, columns, 4 * SPIKE_RISK / len(readings)))
    found = panel(squares, np.nan, np.nan, np.where(basis, limit, later_limit), rare)
    return Hotelling(Plot((found,), (found.flags({}),)), limit, later_limit, weighted**2 / np.diag(precision))
