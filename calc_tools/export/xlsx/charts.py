"""A Chart as one of Excel's own, which users can edit.

Points that stand on categories make a line or column chart. All else makes a scatter chart, where bars and boxes are
drawn with lines: no other kind can put a spec line at its exact place beside them.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from calc_tools.export.cells import number_format
from calc_tools.export.chart_axes import Span, on_second_axis, tick_decimals, x_span, y_span
from calc_tools.export.chart_style import Look, in_drawing_order, look_of, name_of
from calc_tools.export.outline import text_width
from calc_tools.export.palette import RULE
from calc_tools.export.xlsx.book import Cell
from calc_tools.export.xlsx.chart_parts import (
    NONE,
    Options,
    centred,
    literal,
    marker_of,
    rounded_span,
    stands_on_categories,
    tint,
)
from calc_tools.export.xlsx.listing import Working, each_cell, number_cells, style_index
from calc_tools.export.xlsx.thinning import MOST_POINTS, thinned
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats
from calc_tools.model.message import Shown, msg

_DASHES = {"solid": "solid", "dash": "dash", "dot": "square_dot", "dash_dot": "dash_dot"}
_MOST_SERIES = 250  # Excel takes 255
_MOST_LINE_NAMES = 12


def native_chart(data: Working, chart: Chart, size: tuple[int, int]) -> Any:
    """None if there is nothing to draw."""
    return _Builder(data, replace(chart, marks=tuple(centred(mark, chart) for mark in chart.marks)), size).build()


class _Builder:
    def __init__(self, data: Working, chart: Chart, size: tuple[int, int]) -> None:
        self.data, self.chart, self.size, self.book, self.say = data, chart, size, data.book, data.book.say
        self.on_categories = stands_on_categories(chart)
        self.x, self.x_step = rounded_span(x_span(chart), chart.x, size[0] / 70)
        self.y, self.y_step = rounded_span(y_span(chart), chart.y, 8)
        self.second_y, self.second_step = rounded_span(y_span(chart, "second"), chart.second_y or chart.y, 8)
        if chart.second_y and self.y[0] == self.second_y[0] == 0:  # the total stays level with 100%
            self.y, self.second_y = y_span(chart), y_span(chart, "second")
        self.columns: list[Options] = []
        self.lines: list[Options] = []
        self.font = {"name": self.book.font, "size": 8, "bold": False, "color": "#444444"}
        self.categories: Options = {}

    def build(self) -> Any:
        chart, workbook = self.chart, self.book.workbook
        if self.on_categories:
            names = [self.say(name) for name in chart.x.categories or ()]
            place = self.data.add(self.say(chart.title), len(names), each_cell(self.book, lambda row: Cell(names[row])))
            self.categories = {
                "categories": "=" + place[0].ranges(place[1], 0, len(names) - 1)[0],
                "categories_data": names,
            }
        marks = [mark for mark in in_drawing_order(chart) if len(mark.x) or len(mark.y)]
        short = [thinned(mark) for mark in marks]
        for mark in short:
            self._add(mark)
        if not self.columns and not self.lines:
            return None
        self._tick_labels()
        del self.lines[: max(0, len(self.columns) + len(self.lines) - _MOST_SERIES)]
        kinds = [("column", self.columns), ("line" if self.on_categories else "scatter", self.lines)]
        natives = []
        for kind, series in kinds:
            if series:
                natives.append(workbook.add_chart({"type": kind}))
                for options in series:
                    natives[-1].add_series(options)
        is_cut = any(mark is not whole for mark, whole in zip(short, marks, strict=True))
        self._dress(
            natives[0],
            msg("{title} (thinned; signals and extremes are kept)", title=chart.title) if is_cut else chart.title,
        )
        if chart.second_y:
            axis = self._value_axis(chart.second_y, self.second_y, self.second_step)
            natives[-1].set_y2_axis(axis | {"crossing": None, "label_position": "next_to"})
        if len(natives) == 2:
            natives[0].combine(natives[1])
        return natives[0]

    def _column(self, header: Shown, values: Floats, key: str) -> Options:
        cells = number_cells(values, style_index(self.book, "cell"))
        listing, column = self.data.add(self.say(header), len(values), cells)
        cached = [value if math.isfinite(value) else None for value in values.tolist()]
        return {key: "=" + listing.ranges(column, 0, len(values) - 1)[0], key.replace("_values", "") + "_data": cached}

    def _spread(self, x: Floats, values: Floats) -> Floats:
        """On a category axis a series has a value, or a gap, for every category."""
        if not self.on_categories:
            return values
        found = np.full(len(self.categories["categories_data"]), np.nan)
        found[np.floor(x + 0.5).astype(int).clip(0, len(found) - 1)] = values
        return found

    def _series(self, mark: Mark, x: Floats, y: Floats, named: bool = True, **options: Any) -> Options:
        name = name_of(mark) if named else None
        header = self.chart.title if name is None else name
        places = self.categories or self._column(msg("{name}: {value}", name=header, value="x"), x, "categories")
        found = places | self._column(header, self._spread(x, y), "values")
        found |= {"name": literal(self.say(header)), "in_legend": name is not None, "line": NONE}
        found |= {"marker": {"type": "none"}, "y2_axis": on_second_axis(self.chart, mark)} | options
        (self.columns if "gap" in options else self.lines).append(found)
        return found

    def _uprights(self, mark: Mark, low: Floats, high: Floats, line: Options) -> Options:
        """Lines from `low` to `high`, as error bars that hang from `high`."""
        bars = {"type": "custom", "direction": "minus", "end_style": 0, "line": line}
        bars |= self._column(self.chart.title, self._spread(mark.x, high - low), "minus_values")
        bars |= {"plus_values": bars["minus_values"], "plus_data": bars["minus_data"]}
        return self._series(mark, mark.x, high, named=False, y_error_bars=bars)

    def _add(self, mark: Mark) -> None:
        look = look_of(mark)
        line = {"color": look.colour, "width": look.width * 0.9, "dash_type": _DASHES[look.dash]}
        match mark.shape:
            case "points":
                self._series(mark, mark.x, mark.y, marker=marker_of(look, mark))
            case "line_points" if len(mark.x) <= 300:
                self._series(mark, mark.x, mark.y, line=line, marker=marker_of(look, mark))
            case "steps" if not self.on_categories:
                self._series(
                    mark, np.column_stack([mark.x - 0.5, mark.x + 0.5]).ravel(), np.repeat(mark.y, 2), line=line
                )
            case "line" | "line_points" | "steps":
                self._series(mark, mark.x, mark.y, line=line)
            case "hline":
                x = (
                    np.arange(len(self.chart.x.categories or ()), dtype=float)
                    if self.on_categories
                    else np.array(self.x)
                )
                for index, y in enumerate(mark.y):
                    self._series(mark, x, np.full(len(x), y), named=not index, line=line)
            case "vline":
                self._upright_lines(mark, line)
            case "bars" if self.on_categories:
                beside = any((each.x % 1).any() for each in self.chart.marks if each.shape == "bars")
                fill: Options = {"marker": None, "fill": {"color": tint(look.colour)}, "line": {"color": look.colour}}
                self._series(
                    mark,
                    mark.x,
                    mark.y,
                    gap=60 if beside else round(100 / min(max(mark.width, 0.2), 1) - 100),
                    overlap=0 if beside else 100,
                    **fill,
                )
            case "bars":
                self._bars(mark, look, np.zeros(len(mark.x)) if mark.low is None else mark.low, mark.y)
            case _:
                self._between(mark, look, line)

    def _between(self, mark: Mark, look: Look, line: Options) -> None:
        assert mark.low is not None and mark.high is not None
        if mark.shape == "band":
            for edge in (mark.low, mark.high):
                self._series(
                    mark, mark.x, edge, named=edge is mark.low, line=line | {"width": 0.5, "dash_type": "dash"}
                )
            return
        if mark.shape == "boxes":
            self._bars(mark, look, mark.low, mark.high)
            return
        self._uprights(mark, mark.low, mark.high, line)
        if len(mark.y):
            self._series(mark, mark.x, mark.y, marker=marker_of(look, mark))

    def _bars(self, mark: Mark, look: Look, low: Floats, high: Floats) -> None:
        """Outlines, filled with strokes that touch. A line behind them shows through."""
        left, right, gap = mark.x - mark.width / 2, mark.x + mark.width / 2, np.full(len(mark.x), np.nan)
        strokes = min(int(mark.width / (self.x[1] - self.x[0]) * self.size[0] / 2), MOST_POINTS // len(mark.x))
        if strokes > 1 and mark.shape == "bars":
            across = left[:, None] + mark.width * np.repeat((np.arange(strokes) + 0.5) / strokes, 2)
            up = np.where(np.resize([0, 1, 1, 0], 2 * strokes), high[:, None], low[:, None])
            up[high == low] = np.nan
            x, y = np.column_stack([across, right]).ravel(), np.column_stack([up, gap]).ravel()
            self._series(mark, x, y, named=False, line={"color": look.colour, "width": 2.25, "transparency": 65})
        xs, ys = [left, left, right, right, left, left], [low, high, high, low, low, gap]
        if mark.shape == "boxes" and len(mark.y):
            xs, ys = [*xs, left, right, right], [*ys, mark.y, mark.y, gap]
        self._series(
            mark, np.column_stack(xs).ravel(), np.column_stack(ys).ravel(), line={"color": look.colour, "width": 1.25}
        )

    def _upright_lines(self, mark: Mark, line: Options) -> None:
        span = self.second_y if on_second_axis(self.chart, mark) else self.y
        if mark.names is None and len(mark.x) == 1 and not self.on_categories:
            self._series(mark, np.repeat(mark.x, 2), np.array(span), line=line)
            return
        series = self._uprights(mark, np.full(len(mark.x), span[0]), np.full(len(mark.x), span[1]), line)
        if len(mark.x) <= _MOST_LINE_NAMES and (mark.names is not None or mark.label is not None):
            places = self._spread(mark.x, np.arange(len(mark.x), dtype=float))
            names = [
                None if np.isnan(at) else mark.label if mark.names is None else mark.names[int(at)] for at in places
            ]
            series["data_labels"] = self._labels(names, "above", line["color"])

    def _labels(self, names: Sequence[Shown], position: str, colour: str = "#444444") -> Options:
        font = self.font | {"color": colour}
        custom = [
            {"delete": True} if name is None else {"value": literal(self.say(name)[:24]), "font": font}
            for name in names
        ]
        return {"value": True, "position": position, "custom": custom, "font": font}

    def _tick_labels(self) -> None:
        """A scatter chart has no named ticks, so unseen points along the edge carry the names."""
        if self.on_categories:
            return
        unseen = Mark("points", "reference")
        for axis, position in ((self.chart.x, "below"), (self.chart.y, "left")):
            ticks: list[tuple[float, Shown]] = list(axis.ticks)
            if axis.categories is not None and len(axis.categories):
                widest = max(text_width(self.say(axis.categories[at])) for at in (0, len(axis.categories) - 1))
                most = 25 if position == "left" else max(2, self.size[0] // (min(widest, 24) * 6 + 20))
                step = -(-len(axis.categories) // most)
                ticks = [(float(at), axis.categories[at]) for at in range(0, len(axis.categories), step)]
            span = self.x if position == "below" else self.y
            if ticks := [(at, name) for at, name in ticks if span[0] <= at <= span[1]]:
                places = np.array([at for at, _ in ticks])
                x, y = (
                    (places, np.full(len(ticks), self.y[0]))
                    if position == "below"
                    else (np.full(len(ticks), self.x[0]), places)
                )
                self._series(unseen, x, y, data_labels=self._labels([name for _, name in ticks], position))

    def _axis_title(self, axis: Axis) -> Options:
        title = {"name": literal(self.say(axis.label))} if axis.label else {}
        return title | {"name_font": self.font, "num_font": self.font, "line": {"color": RULE}}

    def _value_axis(self, axis: Axis, span: Span, step: float) -> Options:
        options = self._axis_title(axis) | {"min": span[0], "max": span[1], "major_unit": step, "crossing": "min"}
        options |= {"num_format": number_format(tick_decimals(step)), "major_gridlines": {"visible": False}}
        if axis.ticks or axis.categories is not None:
            room = 1 if axis is self.chart.x else 3 if axis.ticks else 10  # blank numbers keep room for the names
            return options | {"num_format": f'"{"　" * room}"', "major_tick_mark": "none", "label_position": "low"}
        return options | {"label_position": "low"}

    def _category_axis(self) -> Options:
        """A long series names only as many points as fit on the level."""
        options = self._axis_title(self.chart.x) | {
            "text_axis": True,
            "label_position": "low",
            "major_tick_mark": "none",
        }
        names = self.categories["categories_data"]
        if not self.columns and len(names) > 12:
            room = min(max(map(text_width, names)), 24) * 6 + 20
            options["interval_unit"] = -(-len(names) * room // self.size[0])
        return options

    def _dress(self, native: Any, title: Shown) -> None:
        chart = self.chart
        native.set_size({"width": self.size[0], "height": self.size[1]})
        native.set_title({"name": literal(self.say(title)), "name_font": self.font | {"size": 10, "bold": True}})
        native.set_chartarea({"border": {"color": RULE}})
        grid = {"major_gridlines": {"visible": not chart.y.ticks, "line": {"color": "#ECEEF1"}}}
        native.set_y_axis(self._value_axis(chart.y, self.y, self.y_step) | grid)
        if self.on_categories:
            native.set_x_axis(self._category_axis())
        else:
            native.set_x_axis(self._value_axis(chart.x, self.x, self.x_step))
        unnamed = [index for index, series in enumerate(self.columns + self.lines) if not series["in_legend"]]
        if len(unnamed) == len(self.columns) + len(self.lines):
            native.set_legend(NONE)
        else:
            native.set_legend({"position": "bottom", "font": self.font, "delete_series": unnamed})
