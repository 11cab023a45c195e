"""What all comparisons of readings share: the choice of test, the wording and the capability of each group."""

import math

import numpy as np

from calc_tools.analyses.causes.compare_params import Method
from calc_tools.analyses.common.evidence import P_VALUE, df_figure, p_figure, p_said, span_said
from calc_tools.analyses.common.strata import Strata
from calc_tools.analyses.control.specs import sides_of
from calc_tools.analyses.data import Data
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num, decimals_against
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.report import Check, Figure, ResultColumn
from calc_tools.stats.capability import indices
from calc_tools.stats.correlation import direction
from calc_tools.stats.means import TTest
from calc_tools.stats.ranks import Shift
from calc_tools.stats.tails import ALPHA

DIFFERENCE = msg("Difference")
RANK_P = msg("p-value of the rank test")
NOT_THE_SAME = msg("This does not show that they are the same. Measure more if a difference that size would matter.")
_SKEWED = msg("A rank test leads, because the readings are skewed and too few for a test of means to be trusted.")


def too_skewed(groups: list[Floats]) -> bool:
    """Clearly skewed within the groups, with fewer readings in a group than Cochran's 25 × skewness²."""
    # Each group is scaled by its own spread, or a wide group's chance lopsidedness would pass for skew.
    scaled = [direction(values) * math.sqrt(len(values)) for values in groups if len(values) > 2 and np.ptp(values)]
    if sum(map(len, scaled)) < 8:
        return False
    z = np.concatenate(scaled)
    skewness = abs(float((z * z * z).mean()))
    return skewness > max(1, 2.6 * math.sqrt(6 / len(z))) and min(map(len, groups)) < 25 * skewness**2


def choose_ranks(groups: list[Floats], method: Method) -> tuple[bool, list[Check]]:
    """Whether a rank test leads, and what to tell the user about that."""
    if method == "ranks":
        return True, []
    if not too_skewed(groups):
        return False, []
    if method == "auto":
        return True, [Check("info", _SKEWED)]
    text = msg("The readings are skewed, so a test of means may mislead.")
    return False, [Check("warning", text, msg("Choose the rank test as the method."))]


def difference_verdict(first: Shown, second: Shown, found: TTest | Shift, strata: Strata) -> Message:
    """Of the first less the second, worded from the higher one's side."""
    decimals, unit = strata.fine_decimals, strata.column.unit
    estimate, interval = found.estimate, found.interval
    if found.p >= ALPHA:
        text = msg("No difference between {first} and {second} was shown: {size} (95% interval {span}; {p}).")
    else:
        text = msg("{first} is higher than {second} by {size} (95% interval {span}; {p}).")
        if estimate + sum(interval or ()) < 0:
            first, second, estimate, interval = second, first, -estimate, interval and (-interval[1], -interval[0])
    span = span_said(interval, decimals, unit)
    return text.fill(first=first, second=second, size=Num(estimate, decimals, unit), span=span, p=p_said(found.p))


def difference_figures(
    test: TTest, shift: Shift | None, strata: Strata, excel: tuple[str | None, str, str]
) -> list[Figure]:
    """`excel` holds the formulas of the difference, its standard error and its degrees of freedom."""
    decimals, unit = strata.fine_decimals, strata.column.unit
    figures = [
        Figure("difference", DIFFERENCE, test.estimate, decimals, unit, test.interval, None, not shift, excel[0]),
        # T.DIST.2T would cut Welch's degrees of freedom to a whole number.
        p_figure("p", msg("p-value of the t test") if shift else P_VALUE, test.p,
                 "BETA.DIST({df}/({df}+{t}^2),{df}/2,0.5,TRUE)", headline=not shift),
        Figure("t", "t", test.t, 3, excel=f"{{difference}}/({excel[1]})"),
        df_figure("df", msg("Degrees of freedom"), test.df, excel[2]),
    ]  # fmt: skip
    if shift:
        label = msg("Typical difference (Hodges–Lehmann)")
        figures[:0] = (
            Figure("shift", label, shift.estimate, decimals, unit, shift.interval, headline=True),
            p_figure("rank_p", RANK_P, shift.p, headline=True),
        )
    return figures


def capability_columns(strata: Strata, data: Data) -> list[ResultColumn]:
    """The overall-sigma index of each group that has a spec and readings enough."""
    cells: list[Shown] = []
    censored = any(use.censored for use in data.uses.values())
    for part, mean, sd in zip(strata.parts, strata.means, strata.sds, strict=True):
        spec = part.column.spec
        limits = sides_of(spec) if spec else (None, None)
        if censored or not sd or len(part) < data.conventions.fewest_readings or set(limits) <= {None}:
            cells.append(None)
        else:
            index = indices(float(mean), float(sd), *limits).actual
            cells.append(Num(index, decimals_against(index, 2, *data.conventions.capability_grades)))
    name = "Cpk (STDEV)" if data.conventions.index_names == "shop_floor" else "Ppk"
    return [ResultColumn("ppk", name, cells)] if any(cells) else []
