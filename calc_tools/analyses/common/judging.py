"""Pass or fail for each cell of a column: numbers by their limits, censored readings by their bound, and marks."""

from dataclasses import dataclass

import numpy as np

from calc_tools.analyses.data import Data
from calc_tools.model.decimals import Floats, Mask
from calc_tools.model.marks import VERDICTS, read_mark
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, Status


@dataclass(frozen=True, eq=False)
class Judgement:
    """A cell that has neither passed nor failed is unjudged."""

    passed: Mask
    failed: Mask
    low: Mask  # of those that failed
    high: Mask

    @property
    def judged(self) -> Mask:
        return self.passed | self.failed


def mark_verdicts(column: Column) -> tuple[Mask, ...]:
    """Which cells say pass, fail and caution."""
    meanings = [*map(read_mark, column.labels), None]  # the last serves the code -1
    return tuple(np.array([meaning == verdict for meaning in meanings])[column.values] for verdict in VERDICTS)


def _judge_marks(column: Column) -> Judgement:
    passed, failed, _ = mark_verdicts(column)
    neither = np.zeros(len(passed), bool)
    return Judgement(passed, failed, neither, neither)


def _censored(column: Column, bounds: Floats, spec: Spec) -> tuple[Mask, Mask, Mask]:
    """Which pass, are too low and are too high wherever beyond its bound the true value lies."""
    under, over = (
        (column.status == Status.BELOW) & np.isfinite(bounds),
        (column.status == Status.ABOVE) & np.isfinite(bounds),
    )
    inclusive, exclusive = Spec(spec.lower, spec.upper), Spec(spec.lower, spec.upper, None, True, True)
    # What falls under a measuring range is an amount, and cannot fail "0 or more".
    floor_is_safe = spec.lower is None or (spec.lower == 0 and not spec.lower_exclusive)
    low, high = under & exclusive.below(bounds), over & exclusive.above(bounds)
    passed = (under & floor_is_safe & ~inclusive.above(bounds)) | (
        over & (spec.upper is None) & ~inclusive.below(bounds)
    )
    return passed & ~low & ~high, low, high


def judge(column: Column, spec: Spec) -> Judgement:
    low, high = spec.below(column.values), spec.above(column.values)
    passed = (column.status == Status.PRESENT) & ~low & ~high
    if column.bounds is not None:
        passed, low, high = (
            own | more for own, more in zip((passed, low, high), _censored(column, column.bounds, spec), strict=True)
        )
    return Judgement(passed, low | high, low, high)


@dataclass(frozen=True, eq=False)
class Judged:
    column: Column
    spec: Spec | None
    house: Spec | None
    judgement: Judgement  # by the spec, or where there is none by the in-house limits
    near: Mask | None  # in spec, but outside the in-house limits
    left_out: Mask

    @property
    def limits(self) -> Spec | None:
        return self.spec or self.house


def judge_column(data: Data, column: Column, spec: Spec | None = None, house: Spec | None = None) -> Judged:
    """Left-out readings are judged too: the part was made, whatever the statistics leave aside."""
    limits = spec or house
    judgement = judge(column, limits) if limits else _judge_marks(column)
    near = judge(column, house).failed & ~judgement.failed if spec and house else None
    return Judged(column, spec, house, judgement, near, data.left_out(column.name))
