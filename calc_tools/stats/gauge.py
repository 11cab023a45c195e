"""Repeatability and reproducibility of a crossed study. Readings come as an array of parts × operators × repeats."""

import math
from dataclasses import dataclass

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.stats.constants import d2, d3
from calc_tools.stats.tails import f_p


@dataclass(frozen=True)
class Components:
    """Variances. Negative estimates are zero."""

    repeatability: float
    operator: float
    interaction: float
    part: float

    @property
    def reproducibility(self) -> float:
        return self.operator + self.interaction

    @property
    def gauge(self) -> float:
        return self.repeatability + self.reproducibility

    @property
    def total(self) -> float:
        return self.gauge + self.part

    @property
    def categories(self) -> int:
        return max(1, math.floor(1.41 * math.sqrt(self.part / self.gauge)))


@dataclass(frozen=True)
class GaugeAnova:
    """Sums of squares of part, operator, interaction and error, before any pooling."""

    ss: tuple[float, ...]
    df: tuple[int, ...]
    f: tuple[float | None, ...]
    p: tuple[float | None, ...]
    pooled: bool
    components: Components


def _noise(readings: Floats) -> float:
    """What float arithmetic may leave of an effect that is zero on paper."""
    return 1e-13 * float(np.abs(readings).max())


def _excess(square: float, less: float) -> float:
    return square - less if square > less * (1 + 1e-11) else 0.0


def by_anova(readings: Floats, pool_above: float) -> GaugeAnova:
    """Parts and operators are random. The repeats must differ somewhere."""
    parts, operators, repeats = readings.shape
    cells = readings.mean(axis=2) - readings.mean()
    of_part, of_operator = cells.mean(axis=1, keepdims=True), cells.mean(axis=0, keepdims=True)
    effects = of_part, of_operator, cells - of_part - of_operator, readings - readings.mean(axis=2, keepdims=True)
    noise = _noise(readings)
    ss = tuple(float(np.square(each).mean()) * readings.size if np.abs(each).max() > noise else 0.0 for each in effects)
    df = parts - 1, operators - 1, (parts - 1) * (operators - 1), parts * operators * (repeats - 1)
    part, operator, joint, error = (a / b if b else 0.0 for a, b in zip(ss, df, strict=True))
    joint_f = joint / error if df[2] else None
    joint_p = None if joint_f is None else f_p(joint_f, df[2], df[3])
    pooled = joint_p is None or joint_p > pool_above
    if pooled:
        joint = error = (ss[2] + ss[3]) / (df[2] + df[3])
    f = [own / joint if count and joint else None for own, count in ((part, df[0]), (operator, df[1]))]
    p = [None if own is None else f_p(own, df[i], df[2] + pooled * df[3]) for i, own in enumerate(f)]
    components = Components(
        error,
        _excess(operator, joint) / (parts * repeats),
        _excess(joint, error) / repeats,
        _excess(part, joint) / (operators * repeats),
    )
    return GaugeAnova(ss, df, (*f, joint_f), (*p, joint_p), pooled, components)


def by_ranges(readings: Floats, printed: bool = False) -> Components:
    """The average-and-range method, which cannot see an interaction."""

    def variance_of(means: Floats) -> float:
        n, span = len(means), float(np.ptp(means))
        return span**2 / (d2(n, printed) ** 2 + d3(n, printed) ** 2) if span > _noise(readings) else 0

    parts, _, repeats = readings.shape
    repeatability = (float(np.ptp(readings, axis=2).mean()) / d2(repeats, printed)) ** 2
    operator = _excess(variance_of(readings.mean(axis=(0, 2))), repeatability / (parts * repeats))
    return Components(repeatability, operator, 0, variance_of(readings.mean(axis=(1, 2))))
