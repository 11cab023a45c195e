"""The years of days that a form writes as 4/1."""

from datetime import datetime

import numpy as np

from calc_tools.model.decimals import Floats

_NEW_YEAR_STEP = 8  # months from one row to the next, as from November to March
_AHEAD = 3  # months by which readings may begin after a date in the title block


def with_years(moments: Floats, about: datetime | None, today: datetime) -> Floats:
    """Milliseconds in any one year, moved to the latest years that begin by `about` or else end by `today`.

    January after December is in the next year. NaN stands for a 29 February that its year does not have.
    """
    times = moments.astype("datetime64[ms]")
    own = times.astype("datetime64[M]")
    months = own.astype(np.int64)
    steps = np.diff(months, prepend=months[0])
    months = months - 12 * np.cumsum(np.sign(steps) * (np.abs(steps) >= _NEW_YEAR_STEP))
    limit = np.datetime64(about or today, "M").astype(np.int64)
    months += 12 * ((limit + _AHEAD - months.min() if about else limit - months.max()) // 12)
    moved = months.astype("datetime64[M]") + (times - own)
    found: Floats = np.where(moved.astype("datetime64[M]").astype(np.int64) == months, moved.astype(np.int64), np.nan)
    return found
