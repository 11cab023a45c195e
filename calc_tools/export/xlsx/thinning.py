"""Cut a long series down to what an Excel chart can take. Extremes and signals stay."""

from dataclasses import replace

import numpy as np

from calc_tools.export.chart_style import ALARMS
from calc_tools.model.chart import Mark
from calc_tools.model.decimals import Floats, Ints

MOST_POINTS = 3000
_MOST_ALARMS = 30_000


def thinned(mark: Mark) -> Mark:
    """The mark itself if it is short enough."""
    if len(mark.x) <= (_MOST_ALARMS if mark.role in ALARMS else MOST_POINTS):
        return mark
    if mark.shape == "points":
        kept = _one_for_each_spot(mark.x, mark.y, 400 if mark.role in ALARMS else 120)
    else:
        kept = _extremes(
            [each for each in (mark.y, mark.low, mark.high) if each is not None and len(each)], len(mark.x)
        )

    def cut(values: Floats | None) -> Floats | None:
        return None if values is None else values[kept]

    y = mark.y[kept] if len(mark.y) else mark.y
    return replace(mark, x=mark.x[kept], y=y, low=cut(mark.low), high=cut(mark.high), names=None)


def _extremes(series: list[Floats], length: int) -> Ints:
    """Both ends, and the lowest and highest point of each stretch."""
    size = -(-length // (MOST_POINTS // 3))
    starts = np.arange(0, length, size)
    kept = [np.array([0, length - 1])] if series else [starts]
    for values in series:
        stretches = np.pad(values, (0, -length % size), constant_values=np.nan).reshape(-1, size)
        kept += [starts + np.nan_to_num(side * stretches, nan=np.inf).argmin(axis=1) for side in (1, -1)]
    return np.unique(np.concatenate(kept))


def _one_for_each_spot(x: Floats, y: Floats, spots: int) -> Ints:
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if not len(rows):
        return rows
    across, up = (np.rint((each[rows] - each[rows].min()) / (np.ptp(each[rows]) or 1) * spots) for each in (x, y))
    extremes = [end(each[rows]) for each in (x, y) for end in (np.argmin, np.argmax)]
    return rows[np.union1d(np.unique(across * (spots + 1) + up, return_index=True)[1], extremes)]
