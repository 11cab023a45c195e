"""How each role of a chart looks, in the window, on paper and in Excel alike.

The hues are Okabe and Ito's, which colour-blind readers tell apart. No meaning rests on colour alone: roles differ in
symbol or dash too, so a black-and-white print says the same.
"""

from dataclasses import dataclass, replace
from typing import Literal

from calc_tools.model.chart import Chart, Mark, Role
from calc_tools.model.message import Shown, msg

Symbol = Literal["circle", "square", "diamond", "triangle", "cross", "ring", "plus"]
Dash = Literal["solid", "dash", "dot", "dash_dot"]


@dataclass(frozen=True)
class Look:
    colour: str
    dash: Dash = "solid"
    width: float = 1.3
    symbol: Symbol = "circle"
    size: float = 5


# For a light and for a dark ground.
_BLUE, _ORANGE, _GREEN = ("#0072B2", "#56B4E9"), ("#C77F00", "#F0B030"), ("#00845F", "#2FC79B")
_RED, _PURPLE, _SKY = ("#D04A00", "#FF7F45"), ("#A8508A", "#E09BC4"), ("#3E9FD6", "#A5D8F5")
_GREY, _INK = ("#737B85", "#9AA3AE"), ("#30353B", "#E3E6EA")
_ROLES: dict[Role, tuple[tuple[str, str], Look]] = {
    "data": (_BLUE, Look("")),
    "fit": (_INK, Look("", width=1.5, symbol="plus", size=7)),
    "center": (_GREEN, Look("", symbol="diamond", size=7)),
    "control_limit": (_PURPLE, Look("", "dash")),
    "spec": (_RED, Look("", width=1.8)),
    "house_limit": (_ORANGE, Look("", "dash_dot", symbol="diamond", size=9)),
    "target": (_GREEN, Look("", "dot", symbol="plus", size=8)),
    "reference": (_GREY, Look("", "dot", 1.0)),
    "signal": (_RED, Look("", symbol="triangle", size=10)),
    "out_of_spec": (_RED, Look("", symbol="cross", size=9)),
    "left_out": (_GREY, Look("", "dot", symbol="ring", size=8)),
    "change_point": (_ORANGE, Look("", "dot", 1.5, "diamond", 8)),
    "stage": (_GREY, Look("", "dash", 1.0)),
    "cumulative": (_ORANGE, Look("", width=1.6, symbol="square")),
}
_STRATA = (_BLUE, _ORANGE, _GREEN, _PURPLE, _SKY, _INK, _GREY)
_STRATA_SYMBOLS: tuple[Symbol, ...] = ("circle", "square", "diamond", "plus")  # never those of a signal
_STRATA_DASHES: tuple[Dash, ...] = ("solid", "dash", "dash_dot", "dot")
ALARMS: tuple[Role, ...] = ("signal", "out_of_spec")
_ROLE_NAMES: dict[Role, Shown] = {
    "signal": msg("Signal"), "out_of_spec": msg("Out of spec"), "left_out": msg("Left out"),
}  # fmt: skip


def look_of(mark: Mark, dark: bool = False) -> Look:
    colours, look = _ROLES[mark.role]
    if mark.shape in ("ranges", "boxes") and mark.role == "reference":
        look = replace(look, dash="solid")
    if mark.series and mark.role not in ALARMS:
        colours = _STRATA[mark.series % len(_STRATA)]
        symbol = _STRATA_SYMBOLS[mark.series % len(_STRATA_SYMBOLS)]
        dash = _STRATA_DASHES[mark.series % len(_STRATA_DASHES)] if mark.shape == "line" else look.dash
        look = replace(look, symbol=symbol, dash=dash, size=look.size + (symbol in ("diamond", "plus")) * 2)
    return replace(look, colour=colours[dark])


def is_labelled_in_place(mark: Mark) -> bool:
    """Limits are named beside their line; all else is named in the legend."""
    return mark.shape in ("hline", "vline") or (mark.shape == "steps" and mark.role not in ("data", "cumulative"))


def name_of(mark: Mark) -> Shown:
    return _ROLE_NAMES.get(mark.role) if mark.label is None else mark.label


def in_drawing_order(chart: Chart) -> list[Mark]:
    """Areas lie lowest and alarms on top, so that nothing covers a signal."""
    return sorted(chart.marks, key=lambda mark: (mark.role in ALARMS, mark.shape not in ("band", "bars")))
