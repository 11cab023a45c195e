"""Limits that judge readings: the customer's spec, or in-house limits."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from calc_tools.model.decimals import Floats, Mask, to_significant
from calc_tools.model.message import Message, msg


@dataclass(frozen=True)
class Spec:
    """A side that is None is open. `source` is the cell that it was read from, or "" if the user typed it."""

    lower: Decimal | None = None
    upper: Decimal | None = None
    target: Decimal | None = None
    lower_exclusive: bool = False
    upper_exclusive: bool = False
    unit: str = ""
    source: str = ""

    def below(self, values: Floats) -> Mask:
        """Which readings fail the lower limit. NaN fails neither."""
        return _beyond(-values, None if self.lower is None else -self.lower, self.lower_exclusive)

    def above(self, values: Floats) -> Mask:
        return _beyond(values, self.upper, self.upper_exclusive)

    def outside(self, values: Floats) -> Mask:
        return self.below(values) | self.above(values)

    def in_words(self) -> Message:
        sides = []
        if self.lower is not None:
            sides.append(
                (msg("over {limit}") if self.lower_exclusive else msg("{limit} or more")).fill(limit=self.lower)
            )
        if self.upper is not None:
            sides.append(
                (msg("under {limit}") if self.upper_exclusive else msg("{limit} or less")).fill(limit=self.upper)
            )
        if len(sides) < 2:
            return sides[0] if sides else msg("no limits")
        if self.lower_exclusive or self.upper_exclusive:
            return msg("{lower} and {upper}", lower=sides[0], upper=sides[1])
        return msg("{lower} to {upper}", lower=self.lower, upper=self.upper)


def _beyond(values: Floats, limit: Decimal | None, exclusive: bool) -> Mask:
    if limit is None:
        return np.zeros(len(values), bool)
    edge = float(limit)
    beyond = values > edge
    # Only readings next to the limit can change sides when both are cut to 12 significant digits.
    near = np.flatnonzero((values >= edge - abs(edge) * 1e-10) & (values <= edge + abs(edge) * 1e-10))
    cut, cut_edge = to_significant(values[near]), to_significant(np.array([edge]))[0]
    beyond[near] = cut >= cut_edge if exclusive else cut > cut_edge
    return beyond
