"""How estimates and tests are shown, so that every analysis words them alike."""

from collections.abc import Sequence

from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num, decimals_against, significant
from calc_tools.model.message import Message, Text, msg
from calc_tools.model.report import Check, Figure, ResultColumn
from calc_tools.stats.tails import ALPHA

P_VALUE = msg("p-value")
DEGREES = msg("Degrees of freedom")
LOWER_END, UPPER_END = msg("95% interval, lower end"), msg("95% interval, upper end")
NOT_A_CAUSE = Check(
    "info",
    msg("Moving together does not show that one causes the other."),
    msg("Confirm it by changing the suspected condition on purpose."),
)


def digits(value: float, count: int = 4, unit: str = "") -> Num:
    """To so many significant digits."""
    return Num(float(value), significant(value, count), unit)


def digits_figure(key: str, label: Text, value: float | None, count: int = 4, excel: str | None = None) -> Figure:
    return Figure(key, label, value, significant(value, count), excel=excel)


def df_figure(key: str, label: Text, df: float, excel: str | None = None) -> Figure:
    return Figure(key, label, df, 0 if df == int(df) else 1, excel=excel)


def _p_decimals(p: float) -> int:
    return max(decimals_against(p, 3, ALPHA), significant(p, 1) if p > 1e-7 else 10 if p else 0)


def p_said(p: float) -> str | Message:
    return "p < 0.001" if p < 0.001 else msg("p = {value}", value=Num(float(p), _p_decimals(p)))


def p_figure(key: str, label: Text, p: float, excel: str | None = None, *, headline: bool = False) -> Figure:
    return Figure(key, label, p, _p_decimals(p), headline=headline, excel=excel)


def p_column(values: Sequence[float | None] | Floats, key: str = "p", label: Text = P_VALUE) -> ResultColumn:
    return ResultColumn(key, label, [None if p is None or p != p else Num(float(p), _p_decimals(p)) for p in values])


def digits_column(key: str, label: Text, values: Sequence[float | None] | Floats, count: int = 4) -> ResultColumn:
    finite = [None if each is None or not abs(each) < float("inf") else digits(each, count) for each in values]
    return ResultColumn(key, label, finite)


def span_said(interval: tuple[float, float] | None, decimals: int, unit: str = "") -> Message:
    if interval is None:
        return msg("too few values")
    return msg("{lower} to {upper}", lower=Num(interval[0], decimals), upper=Num(interval[1], decimals, unit))
