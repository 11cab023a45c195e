"""Floats as the decimals that were typed, for whole arrays at once."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

_MOST_PLACES = 22  # the last power of ten that a float holds exactly
_SAMPLE = 256


def scaled(values: Floats) -> tuple[Ints, int] | None:
    """Finite values as whole numbers and their decimal places, or None if that needs more than 15 digits."""
    if not len(values):
        return np.zeros(0, np.int64), 0
    largest = float(max(values.max(), -values.min()))
    doubtful = values[:_SAMPLE]  # a few values rule out most candidates without a pass over all
    for places in range(_MOST_PLACES + 1):
        factor = 10.0**places
        if largest * factor >= 1e15:
            break
        if (np.rint(doubtful * factor) / factor == doubtful).all():
            whole = np.rint(values * factor)
            misfits = whole / factor != values
            if not misfits.any():
                return whole.astype(np.int64), places
            doubtful = values[misfits][:_SAMPLE]
    return None


def to_significant(values: Floats, digits: int = 12) -> Floats:
    """Values without the noise that a sheet's formulas leave (0.0500000000000007). NaN stays NaN."""
    with np.errstate(all="ignore"):
        places = digits - 1 - np.floor(np.log10(np.abs(values)))
        factor = 10.0 ** np.abs(places)
        rounded = np.where(places >= 0, np.rint(values * factor) / factor, np.rint(values / factor) * factor)
        return np.where(np.abs(places) <= _MOST_PLACES, rounded, values)


def shown_places(values: Floats) -> int:
    """The decimals that a column was typed with, or six significant digits' worth for computed values."""
    finite = values[np.isfinite(values)]
    if found := scaled(finite):
        return found[1]
    magnitude = int(np.floor(np.log10(np.abs(finite).max())))
    found = scaled(to_significant(finite, 10))
    return found[1] if found and found[1] + magnitude < 8 else max(0, 5 - magnitude)
