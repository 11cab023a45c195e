"""Models of factors with any number of levels: sums of squares, level means and two-level effects."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from calc_tools.model.decimals import Floats, Ints
from calc_tools.stats.exact import deviations

Effect = tuple[int, ...]  # the factors that take part: one for a main effect, more for an interaction


class Confounded(Exception):
    """The effect cannot be told apart from those before it."""

    def __init__(self, effect: Effect) -> None:
        self.effect = effect


@dataclass(frozen=True)
class Cells:
    """The combinations of levels that occur. Only their means and counts enter a fit."""

    levels: Ints  # a row for each cell, a column for each factor
    of_row: Ints
    counts: Ints

    @classmethod
    def of(cls, codes: Sequence[Ints]) -> Cells:
        cell = np.zeros(len(codes[0]), np.int64)
        for each in codes:
            if int(cell.max()) * int(each.max() + 1) > 2**61:
                cell = np.unique(cell, return_inverse=True)[1]
            cell = cell * (each.max() + 1) + each
        _, firsts, of_row, counts = np.unique(cell, True, True, True)
        return cls(np.column_stack([each[firsts] for each in codes]), of_row, counts)

    def absent(self, effect: Effect) -> list[tuple[int, ...]]:
        """The combinations of these factors' levels that no row has."""
        levels = self.levels[:, list(effect)]
        seen = np.zeros(levels.max(axis=0) + 1, bool)
        seen[tuple(levels.T)] = True
        return [tuple(each) for each in np.argwhere(~seen).tolist()]


def _coding(size: int) -> Floats:
    """Sum to zero, so that each effect is judged at the plain average of the other factors' levels."""
    return np.vstack([-np.ones(size - 1), np.eye(size - 1)])


def effect_columns(cells: Cells, effect: Effect) -> Floats:
    blocks = [_coding(int(cells.levels[:, i].max()) + 1)[cells.levels[:, i]] for i in effect]
    columns: Floats = reduce(lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1), blocks)
    return columns


def full_rank(gram: Floats) -> bool:
    roots = np.linalg.eigvalsh(gram)
    return bool(roots[0] > 1e-11 * roots[-1])


class FactorFit:
    """Least squares on blocks of columns, one block for each effect. Estimates are about the mean of the readings."""

    def __init__(self, values: Floats, cells: Cells, blocks: dict[Effect, Floats]) -> None:
        design = np.column_stack([np.ones(len(cells.counts)), *blocks.values()])
        ends = np.cumsum([1, *(block.shape[1] for block in blocks.values())])
        self._spans = {effect: slice(a, b) for effect, a, b in zip(blocks, ends[:-1], ends[1:], strict=True)}
        gram = design.T @ (design * cells.counts[:, None])
        if not full_rank(gram):
            raise Confounded(next(e for e, at in self._spans.items() if not full_rank(gram[: at.stop, : at.stop])))
        centred = deviations(values)
        self._inverse = np.linalg.inv(gram)
        self._estimates = self._inverse @ (design.T @ np.bincount(cells.of_row, centred))
        self.total_ss, self.error_df = float(centred @ centred), len(values) - design.shape[1]
        self._estimates[np.abs(self._estimates) < 1e-13 * np.abs(centred).max()] = 0  # rounding noise
        self.residuals = centred - (design @ self._estimates)[cells.of_row]
        error_ss = float(self.residuals @ self.residuals)
        self.error_ss = error_ss if error_ss > 1e-22 * self.total_ss else 0.0
        self.leverages = np.einsum("ij,ij->i", design @ self._inverse, design)[cells.of_row]

    @property
    def variance(self) -> float:
        """NaN where nothing is left to estimate it from."""
        return self.error_ss / self.error_df if self.error_ss else math.nan

    def df(self, effect: Effect) -> int:
        return len(self.estimates(effect))

    def estimates(self, effect: Effect) -> Floats:
        estimates: Floats = self._estimates[self._spans[effect]]
        return estimates

    def ss(self, effect: Effect) -> float:
        """Type III: what the effect adds to all the others."""
        at = self._spans[effect]
        return float(self._estimates[at] @ np.linalg.solve(self._inverse[at, at], self._estimates[at]))

    def error_per_sd(self, effect: Effect) -> float:
        """The standard error of an effect's first estimate, in standard deviations of a reading."""
        at = self._spans[effect].start
        return math.sqrt(self._inverse[at, at])

    def level_means(self, factor: int) -> tuple[Floats, Floats]:
        """Each level's mean over all levels of the other factors alike, and its standard error."""
        weights = np.zeros((self.df((factor,)) + 1, len(self._estimates)))
        weights[:, 0], weights[:, self._spans[factor,]] = 1, _coding(len(weights))
        return weights @ self._estimates, np.sqrt(
            self.variance * np.einsum("ij,ij->i", weights @ self._inverse, weights)
        )


def lenth_error(effects: Floats) -> tuple[float, float]:
    """Lenth's pseudo standard error and its degrees of freedom: the small effects stand in for repeats."""
    sizes = np.abs(effects)
    small = sizes[sizes < 3.75 * np.median(sizes)]
    return 1.5 * float(np.median(small)) if len(small) else 0.0, len(sizes) / 3
