"""Signals and the verdict on stability, in words."""

from dataclasses import dataclass

import numpy as np

from calc_tools.analyses.control.timeline import Timeline
from calc_tools.analyses.grouping import Names
from calc_tools.model.decimals import Mask
from calc_tools.model.message import Message, Shown, Text, msg
from calc_tools.model.report import Check, Level, ResultColumn, ResultTable
from calc_tools.model.table import Table
from calc_tools.stats.charting import Plot
from calc_tools.stats.run_rules import Rules, rules_in
from calc_tools.stats.stability import Shift

ENOUGH_POINTS = 20
STATISTICS: dict[str, tuple[Text, ...]] = {
    "xbar_r": (msg("Mean"), msg("Range")),
    "xbar_s": (msg("Mean"), msg("Standard deviation")),
    "median_r": (msg("Median"), msg("Range")),
    "imr": (msg("Reading"), msg("Moving range")),
    "p": (msg("Share defective"),),
    "laney_p": (msg("Share defective"),),
    "np": (msg("Number defective"),),
    "c": (msg("Number of defects"),),
    "u": (msg("Defects per unit"),),
    "laney_u": (msg("Defects per unit"),),
    "ewma": ("EWMA",),
    "cusum": (msg("Upward sum"), msg("Downward sum")),
    "t2": ("T²",),
}
_RULES = {
    1: msg("beyond a control limit"),
    2: msg("{length} in a row on one side of the centre line"),
    3: msg("{length} in a row rising or falling"),
    4: msg("{length} in a row going up and down in turn"),
    5: msg("{most} of {length} beyond 2σ on one side"),
    6: msg("{most} of {length} beyond 1σ on one side"),
    7: msg("{length} in a row within 1σ"),
    8: msg("{length} in a row outside 1σ"),
}
_UPWARD_OR_NOT = {
    1: (msg("over the upper control limit"), msg("under the lower control limit")),
    2: (msg("{length} in a row above the centre line"), msg("{length} in a row below the centre line")),
    3: (msg("{length} in a row rising"), msg("{length} in a row falling")),
}
STABILITY_METHOD = msg(
    "Every signal is shown. The period counts as unstable only if a point is further out, or the level or spread "
    "shifts more, than chance gives on a chart of this length."
)
FIND_CAUSE = msg("Find out what changed there: material, tool, setting, operator or gauge.")


def rules_in_words(rules: Rules) -> Message:
    said = tuple(_RULES[rule].fill(length=length, most=length - 1) for rule, length in sorted(rules.items()))
    return msg("Signals: {rules}.", rules=said)


@dataclass(frozen=True, eq=False)
class Signals:
    plot: Plot
    timeline: Timeline
    rules: Rules
    statistics: tuple[Text, ...]  # what each panel plots

    def _rule(self, panel: int, point: int, rule: int) -> Message:
        found, length = self.plot.panels[panel], self.rules.get(rule, 1)
        text = _RULES[rule]
        if rule in _UPWARD_OR_NOT:
            against = found.values[point - 1] if rule == 3 else found.center[point]
            text = _UPWARD_OR_NOT[rule][int(found.values[point] < against)]
        return text.fill(length=length, most=length - 1)

    def at(self, point: int) -> tuple[Shown, ...]:
        """What is wrong at a point, on every panel."""
        return tuple(
            msg("{statistic} {signal}", statistic=self.statistics[panel], signal=self._rule(panel, point, rule))
            for panel, flags in enumerate(self.plot.flags)
            for rule in rules_in(
                int(flags[point]) | int(self.plot.panels[panel].beyond[point] and self.plot.rare[point])
            )
        )

    def gravest(self, points: Mask) -> int:
        """The last of these points that is beyond a limit, or else the last."""
        beyond = points & self.plot.beyond
        return int(np.flatnonzero(beyond if beyond.any() else points)[-1])

    def instability(self) -> tuple[Message, ...]:
        reasons = [self._shift_in_words(shift) for shift in self.plot.shifts[-1:]]
        if self.plot.rare.any():
            point = self.gravest(self.plot.rare)
            reasons.insert(0, msg("{signals} at {name}", signals=self.at(point), name=self.timeline.name(point)))
        return tuple(reasons)

    def _shift_in_words(self, shift: Shift) -> Message:
        throughout = any(stage.start == shift.point for stage in self.plot.stages)
        if shift.of_spread and throughout:
            return msg("the spread is wider than the known σ")
        if shift.of_spread:
            text = msg("the spread grew at about {name}") if shift.upward else msg("the spread shrank at about {name}")
            return text.fill(name=self.timeline.name(shift.point))
        if throughout:
            return (
                msg("the level is above the centre line") if shift.upward else msg("the level is below the centre line")
            )
        text = msg("the level rose at about {name}") if shift.upward else msg("the level fell at about {name}")
        return text.fill(name=self.timeline.name(shift.point))

    def whole_period(self, name: Shown) -> Check:
        count = int(self.plot.signals.sum())
        if reason := self.instability():
            return Check("bad", msg("{column} is not stable: {reason}.", column=name, reason=reason), FIND_CAUSE)
        level: Level = "good" if len(self.timeline) >= ENOUGH_POINTS else "info"
        if count:
            text = msg(
                "{column} is stable on the whole: no lasting shift, and no point further out than chance explains. "
                "Points with a signal: {count} of {total}."
            )
            step = msg("Look through the signals for any that has a known cause.")
            return Check(level, text.fill(column=name, count=count, total=len(self.timeline)), step)
        text = (
            msg("{column} is stable: there is no signal.")
            if level == "good"
            else msg("{column} shows no signal so far.")
        )
        return Check(level, text.fill(column=name), msg("Carry on, and keep adding to the chart."))

    def in_latest(self, name: Shown, recent: Mask) -> Check | None:
        if not (points := self.plot.signals & recent).any():
            return None
        point = self.gravest(points)
        text = msg("{column} has a signal in the latest data, at {name}: {signals}.")
        return Check(
            "warning" if self.plot.stable else "bad",
            text.fill(column=name, name=self.timeline.name(point), signals=self.at(point)),
            msg("Measure again and check the process now. Check the parts made since the last good point."),
        )

    def table(self, table: Table, recent: Mask, decimals: int) -> ResultTable:
        """The latest first."""
        points = np.flatnonzero(self.plot.signals)[::-1]
        points = points[np.argsort(~recent[points], kind="stable")]
        grave = self.plot.rare[points] | recent[points]
        columns = (
            ResultColumn("point", msg("Point"), self.timeline.x[points] + 1, 0),
            ResultColumn(
                "name", msg("Lot or date"), Names(len(points), lambda row: self.timeline.name(int(points[row])))
            ),
            ResultColumn("value", self.statistics[0], self.plot.panels[0].values[points], decimals),
            ResultColumn("signal", msg("Signal"), Names(len(points), lambda row: self.at(int(points[row])))),
        )
        row_ids = table.row_ids[self.timeline.positions[points]] if self.timeline.row_each else None
        levels: list[Level] = ["bad" if each else "warning" for each in grave.tolist()]
        return ResultTable("signals", msg("Signals"), columns, row_ids, levels)
