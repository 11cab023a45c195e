"""The one engine behind control charts: estimate a process for each stage, lay out its panels, apply the rules."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Protocol, Self

import numpy as np

from calc_tools.model.decimals import Floats, Mask
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.stats.run_rules import RULE_SETS, Flags, Rules, flag_points
from calc_tools.stats.stability import Shift, find_shift, find_spread_change, spike_limit
from calc_tools.stats.subgroups import SigmaMethod

_FLOAT_NOISE = 4 * float(np.finfo(float).eps)


class Points(Protocol):
    def __len__(self) -> int: ...
    def take(self, chosen: Mask) -> Self: ...
    def part(self, start: int, stop: int) -> Self: ...


@dataclass(frozen=True)
class Limits:
    """As posted on the machine. A side that is None has no limit."""

    lower: float | None = None
    upper: float | None = None
    center: float | None = None


@dataclass(frozen=True)
class Options:
    method: SigmaMethod = "mr"
    printed: bool = False
    rules: Rules = field(default_factory=lambda: RULE_SETS["default"])
    center: float | None = None
    sigma: float | None = None  # on a Laney chart, σz
    rate: float | None = None  # of a chart of counts, in place of its centre
    posted: tuple[Limits | None, Limits | None] = (None, None)  # of the upper panel and of the lower one
    weight: float = 0.2
    width: float = 3.0
    k: float = 0.5
    h: float = 5.0
    points: int = 0  # in all stages together; the engine fills it in

    @property
    def centre_given(self) -> bool:
        return self.center is not None or self.rate is not None


@dataclass(frozen=True)
class Process:
    center: float
    sigma: float
    step: float = 0  # of a gauge that is coarse beside sigma
    freedom: float = math.inf  # of a sigma that was estimated from subgroups

    @property
    def cautious_sigma(self) -> float:
        """For the verdict. Readings that flip between two steps of a gauge may scatter by half a step."""
        return max(self.sigma, self.step / 2)


@dataclass(frozen=True, eq=False)
class Panel:
    """One plotted statistic with its lines. Every array has an entry for each point; NaN is no point or no line."""

    values: Floats
    center: Floats
    lower: Floats
    upper: Floats
    rare: Mask  # further out than chance gives, even on a chart of this length
    z: Floats | None = None  # distance from the centre in the statistic's own sigmas, if runs and zones apply

    @cached_property
    def _noise(self) -> float:
        """What float arithmetic may have added to a line. A point on a line is not beyond it."""
        return _FLOAT_NOISE * float(np.fmax.reduce(np.abs([*extent(self.lower), *extent(self.upper)]), initial=0))

    @cached_property
    def beyond(self) -> Mask:
        upper, lower = _heights(self.upper), _heights(self.lower)
        return (self.values > upper + self._noise) | (self.values < lower - self._noise)

    def flags(self, rules: Rules) -> Flags:
        if self.z is None:
            return self.beyond.astype(np.uint8)
        reach = float(np.fmax(self.upper[0] - self.center[0], self.center[0] - self.lower[0]))
        return flag_points(self.values, self.z, self.beyond, rules, 3 * self._noise / reach if reach else 0)


def _heights(line: Floats) -> Floats:
    """A straight line is one number, broadcast, and needs no pass over all points."""
    return line if line.strides[0] else line[:1]


def extent(line: Floats) -> tuple[float, float]:
    """The lowest and highest of a line, or NaN if it is absent."""
    return float(np.fmin.reduce(_heights(line))), float(np.fmax.reduce(_heights(line)))


def panel(values: Floats, center: Any, lower: Any, upper: Any, rare: Any = False, z: Floats | None = None) -> Panel:
    """A line may be given as one number."""
    lines = [np.broadcast_to(np.asarray(line, float), values.shape) for line in (center, lower, upper)]
    return Panel(values, lines[0], lines[1], lines[2], np.broadcast_to(rare, values.shape), z)


def three_sigma(values: Floats, center: Any, sigma: Any, far: float) -> Panel:
    """A point is rare when it is over `far` sigmas from the centre."""
    z = values - center
    z /= sigma
    return panel(values, center, center - 3 * sigma, center + 3 * sigma, (z > far) | (z < -far), z)


def _as_posted(found: Panel, limits: Limits | None, options: Options) -> Panel:
    """Zones are thirds of the way to each limit, since posted limits need not be symmetric."""
    if limits is None:
        return found
    lower, upper = (np.nan if side is None else side for side in (limits.lower, limits.upper))
    center = limits.center
    if center is None:
        two_sided = found.z is not None and lower > -np.inf and upper < np.inf and lower != 0
        center = (lower + upper) / 2 if two_sided else sum(extent(found.center)) / 2
    if center >= upper or center <= lower:
        raise Problem(msg("The centre line must lie between the control limits. Give it together with them."))
    down, up = center - lower, upper - center
    z = 3 * (found.values - center) / np.where(found.values > center, up if up > 0 else down, down if down > 0 else up)
    rare = np.abs(z) > spike_limit(options.points)
    return panel(found.values, center, lower, upper, rare, None if found.z is None else z)


@dataclass(frozen=True)
class ChartType[P: Points]:
    estimate: Callable[[P, Options], Process]
    panels: Callable[[P, Process, Options], tuple[Panel, ...]]
    scores: Callable[[P, Process], Floats] | None = None  # the z in which to seek a shift, if not the first panel's
    spreads: Callable[[P, Process], Floats] | None = None  # the z in which to seek a change of spread


@dataclass(frozen=True)
class Stage:
    start: int
    stop: int
    process: Process


@dataclass(frozen=True, eq=False)
class Plot:
    panels: tuple[Panel, ...]
    flags: tuple[Flags, ...]  # of each panel
    stages: tuple[Stage, ...] = ()
    shifts: tuple[Shift, ...] = ()

    @cached_property
    def rare(self) -> Mask:
        found: Mask = np.logical_or.reduce([each.rare & each.beyond for each in self.panels])
        return found

    @cached_property
    def beyond(self) -> Mask:
        found: Mask = np.logical_or.reduce([each.beyond for each in self.panels])
        return found

    @cached_property
    def signals(self) -> Mask:
        found: Mask = np.bitwise_or.reduce(self.flags) > 0
        return found

    @property
    def stable(self) -> bool:
        return not self.shifts and not self.rare.any()


def plot[P: Points](
    kind: ChartType[P], points: P, options: Options, breaks: Sequence[int] = (), basis: Mask | None = None
) -> Plot:
    """`breaks` are the points that begin a new stage. `basis` marks those that the limits come from."""
    options = replace(options, points=len(points))
    posted = options.posted[0] is not None
    stages, panels, shifts = [], [], []
    for start, stop in pairwise([0, *breaks, len(points)]):
        part = points.part(start, stop)
        process = kind.estimate(part if basis is None else part.take(basis[start:stop]), options)
        found = [
            _as_posted(each, limits, options)
            for each, limits in zip(kind.panels(part, process, options), options.posted, strict=False)
        ]
        scores = kind.scores(part, process) if kind.scores else found[0].z
        assert scores is not None
        scores = scores * (process.sigma / process.cautious_sigma) if process.step else scores
        shift = find_shift(scores, len(breaks) + 1, centre_given=posted or options.centre_given)
        if shift is None and kind.spreads:
            shift = find_spread_change(kind.spreads(part, process), len(breaks) + 1, sigma_given=bool(options.sigma))
        if shift:
            shifts.append(replace(shift, point=start + shift.point))
        stages.append(Stage(start, stop, process))
        panels.append(found)
    by_panel = list(zip(*panels, strict=True))
    flags = tuple(np.concatenate([each.flags(options.rules) for each in parts]) for parts in by_panel)
    return Plot(tuple(map(_joined, by_panel)), flags, tuple(stages), tuple(shifts))


def _joined(parts: Sequence[Panel]) -> Panel:
    if len(parts) == 1:
        return parts[0]
    names = [each.name for each in fields(Panel) if getattr(parts[0], each.name) is not None]
    return Panel(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in names})
