"""The figures that sheets give for their own readings, worked out again."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from calc_tools.model.decimals import Floats, Mask, shown_places


def recompute(what: str, readings: Floats) -> Floats:
    """One figure for each row of readings, in which NaN is an empty cell. NaN where there is none."""
    count = np.isfinite(readings).sum(1)
    with warnings.catch_warnings(action="ignore"):
        figures: dict[str, Callable[[], Any]] = {
            "mean": lambda: np.nanmean(readings, 1),
            "sum": lambda: np.nansum(readings, 1),
            "max": lambda: np.nanmax(readings, 1),
            "min": lambda: np.nanmin(readings, 1),
            "range": lambda: np.nanmax(readings, 1) - np.nanmin(readings, 1),
            "sd": lambda: np.nanstd(readings, 1, ddof=1),
            "population_sd": lambda: np.nanstd(readings, 1),
            "count": lambda: count,
        }
        return np.where(count > 0, figures[what](), np.nan) if readings.size else np.full(len(readings), np.nan)


def agree(given: Floats, worked_out: Floats) -> Mask:
    """Whether each figure is the other as far as it was written: 10.01 agrees with 10.0063."""
    slack = np.maximum(np.abs(worked_out) * 1e-9, 1e-11)
    found: Mask = np.abs(given - worked_out) <= slack
    for places in range(10):
        written_so = np.abs(np.round(given, places) - given) <= np.abs(given) * 1e-14
        found |= written_so & (np.abs(given - worked_out) <= 0.5 * 10.0**-places + slack)
    return found


def statistic_shown(given: Floats, readings: Floats, share: float = 1) -> str:
    """The statistic of each row of readings that the given figures are, in at least that share of the rows, or ""."""
    known = np.isfinite(given) & np.isfinite(readings).any(1)
    given, readings = given[known], readings[known]
    if not given.any():
        return ""
    # A figure is written at least as finely as its readings, so 10 is not the mean of 10.1 and 10.3.
    step = 0.5000001 * 10.0 ** -np.array([shown_places(row[:200]) for row in readings[:50]]).max()
    for what in ("sum", "mean", "range", "sd", "population_sd", "max", "min"):
        worked_out = recompute(what, readings)
        if np.mean(agree(given, worked_out) & (np.abs(given - worked_out) <= step)) >= share:
            return what.removeprefix("population_")
    return ""
