"""Readings in subgroups, and the within-subgroup sigma. Single readings are subgroups of one."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from calc_tools.model.decimals import Floats, Ints, Mask, scaled
from calc_tools.stats.constants import c4, d2, for_sizes
from calc_tools.stats.exact import Moments, moments

SigmaMethod = Literal["rbar", "sbar", "mr", "pooled", "mvlue"]


@dataclass(frozen=True, eq=False)
class Subgroups:
    values: Floats  # one subgroup after another
    sizes: Ints
    follows: Mask  # whether each subgroup comes straight after the one before, with no blank between

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def single(self) -> bool:
        return len(self.values) == len(self.sizes)

    def take(self, chosen: Mask) -> Subgroups:
        return Subgroups(
            self.values[np.repeat(chosen, self.sizes)], self.sizes[chosen], still_following(self.follows, chosen)
        )

    def part(self, start: int, stop: int) -> Subgroups:
        if stop - start == len(self):
            return self
        end = self.starts[stop - 1] + self.sizes[stop - 1]
        return Subgroups(self.values[self.starts[start] : end], self.sizes[start:stop], self.follows[start:stop])

    @cached_property
    def moments(self) -> Moments:
        return moments(self.values)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def _in_units(self) -> tuple[Floats, float]:
        """Whole numbers where the readings are decimals, so that what ties on paper ties here."""
        found = scaled(self.values)
        return (found[0].astype(float), 10.0 ** found[1]) if found else (self.values, 1.0)

    @cached_property
    def means(self) -> Floats:
        if self.single:
            return self.values
        whole, unit = self._in_units
        means: Floats = np.add.reduceat(whole, self.starts) / (self.sizes * unit)
        return means

    @cached_property
    def medians(self) -> Floats:
        whole, unit = self._in_units
        if np.ptp(self.sizes) == 0:
            ordered = np.sort(whole.reshape(len(self), -1)).ravel()
        else:
            ordered = whole[np.lexsort((whole, np.repeat(np.arange(len(self)), self.sizes)))]
        middles: Floats = ordered[self.starts + (self.sizes - 1) // 2] + ordered[self.starts + self.sizes // 2]
        return middles / (2 * unit)

    @cached_property
    def ranges(self) -> Floats:
        """NaN for a subgroup of one, as in `sds`."""
        whole, unit = self._in_units
        spans = np.maximum.reduceat(whole, self.starts) - np.minimum.reduceat(whole, self.starts)
        result: Floats = np.where(self.sizes > 1, spans / unit, np.nan)
        return result

    @cached_property
    def sds(self) -> Floats:
        whole, unit = self._in_units
        from_first = whole - np.repeat(whole[self.starts], self.sizes)
        squares = (
            np.add.reduceat(from_first**2, self.starts) - np.add.reduceat(from_first, self.starts) ** 2 / self.sizes
        )
        result: Floats = np.where(
            self.sizes > 1, np.sqrt(np.maximum(squares, 0) / np.maximum(self.sizes - 1, 1)) / unit, np.nan
        )
        return result

    @cached_property
    def moving_ranges(self) -> Floats:
        whole, unit = self._in_units if self.single else (self.means, 1.0)
        return moving_ranges(whole, self.follows) / unit


def single_readings(values: Floats, follows: Mask | None = None) -> Subgroups:
    return Subgroups(values, np.ones(len(values), np.int64), np.ones(len(values), bool) if follows is None else follows)


def still_following(follows: Mask, chosen: Mask) -> Mask:
    return (follows & np.roll(chosen, 1))[chosen]


def moving_ranges(values: Floats, follows: Mask) -> Floats:
    """Each belongs to its later point. NaN at the start and after a blank."""
    ranges = np.full(len(values), np.nan)
    np.abs(np.subtract(values[1:], values[:-1], out=ranges[1:]), out=ranges[1:])
    ranges[~follows] = np.nan
    return ranges


def sigma_of_moving_ranges(ranges: Floats, printed: bool = False) -> float | None:
    known = ranges[~np.isnan(ranges)]
    return float(known.mean()) / d2(2, printed) if len(known) else None


def within_sigma(groups: Subgroups, method: SigmaMethod, printed: bool = False) -> float | None:
    """None where no two readings stand in one subgroup, or for moving ranges side by side."""
    if method == "mr":
        return sigma_of_moving_ranges(groups.moving_ranges, printed)
    if groups.single:
        return None
    several = groups.sizes > 1
    sizes = groups.sizes[several]
    if method == "rbar":
        return float((groups.ranges[several] / for_sizes(lambda n: d2(n, printed), sizes)).mean())
    if method == "pooled":
        return pooled_sd(groups) / c4(int((sizes - 1).sum()) + 1, printed)
    bias = for_sizes(lambda n: c4(n, printed), sizes)
    weights = for_sizes(lambda n: c4(n) ** 2 / (1 - c4(n) ** 2), sizes) if method == "mvlue" else None
    return float(np.average(groups.sds[several] / bias, weights=weights))


def pooled_sd(groups: Subgroups) -> float:
    return math.sqrt(float(np.nansum((groups.sizes - 1) * groups.sds**2)) / (len(groups.values) - len(groups)))
