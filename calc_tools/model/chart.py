"""A chart as marks with roles and source rows. The renderer chooses colours and symbols."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.message import Shown, Text

Shape = Literal[
    "line",  # NaN breaks a line
    "points",
    "line_points",
    "steps",  # each y holds from x - 0.5 to x + 0.5: limits that change with the subgroup's size
    "bars",  # centred on x, `width` wide
    "hline",  # across the whole chart at each y
    "vline",  # up the whole chart at each x
    "ranges",  # a whisker from `low` to `high` at each x, with a dot at y
    "boxes",  # a box from `low` to `high` at each x, with a line at y
    "band",  # the area between `low` and `high`
]
Role = Literal[
    "data", "fit", "center", "control_limit", "spec", "house_limit", "target", "reference",
    "signal", "out_of_spec", "left_out", "change_point", "stage", "cumulative",
]  # fmt: skip


def _empty() -> Floats:
    return np.zeros(0)


@dataclass(frozen=True, eq=False)
class Mark:
    shape: Shape
    role: Role
    x: Floats = field(default_factory=_empty)
    y: Floats = field(default_factory=_empty)
    label: Shown = None  # for the legend, or beside a line
    series: int = 0  # tells apart the strata of one role
    width: float = 0.8
    low: Floats | None = None
    high: Floats | None = None
    on_second_axis: bool = False
    names: Sequence[Shown] | None = None  # of each point, for the pointer; else the x axis's category
    row_ids: Ints | None = None  # the rows behind the points: one each, unless `point_of_row` is given
    point_of_row: Ints | None = None  # for each of `row_ids`, the point that it belongs to

    def rows_of(self, point: int) -> Ints:
        if self.row_ids is None:
            return np.zeros(0, np.int64)
        return (
            self.row_ids[point : point + 1] if self.point_of_row is None else self.row_ids[self.point_of_row == point]
        )


@dataclass(frozen=True, eq=False)
class Axis:
    label: Shown = None
    categories: Sequence[Shown] | None = None  # the names of positions 0, 1, 2, ...; may be lazy
    ticks: tuple[tuple[float, str], ...] = ()  # fixed ticks, as on probability paper
    include: tuple[float, ...] = ()  # values that the axis must cover, besides the marks
    decimals: int | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    title: Text
    marks: tuple[Mark, ...]
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    second_y: Axis | None = None
    half_width: bool = False  # may stand beside its neighbour


def hline(role: Role, y: float, label: Shown = None) -> Mark:
    return Mark("hline", role, y=np.array([y], float), label=label)


def vline(role: Role, x: float, label: Shown = None) -> Mark:
    return Mark("vline", role, x=np.array([x], float), label=label)
