"""What gauge studies share: parts and operators that cross, and the tolerance."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

import numpy as np
from pydantic import Field

from calc_tools.analyses.common.strata import too_many_groups
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Exact, Param, Real, Words
from calc_tools.analyses.grouping import Groups, Names, group_rows
from calc_tools.analyses.repeating import shortened
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.display import Num
from calc_tools.model.message import LANGUAGES, Message, Shown, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check
from calc_tools.model.table import Column
from calc_tools.stats.histogram import measuring_unit

_MOST_PARTS, _MOST_OPERATORS = 2000, 50
TOLERANCE = msg("Tolerance (upper limit − lower limit)")
BIAS = msg("Bias")
OPERATOR = msg("Operator")
REFERENCE_WORDS = Words(
    "基準値, 真値, 参照値, マスター, 標準値",
    "reference, reference value, true value, master, standard",
    "기준값, 참값, 마스터, 표준값",
)
Measured = Annotated[str, Param(msg("Measurement"), NUMBER, each=True)]
Part = Annotated[
    str,
    Param(
        msg("gauge::Part"),
        ANY_KIND,
        words=Words("部品, 試料, サンプル, ワーク, 品物", "part, parts, sample, piece", "부품, 시료, 샘플, 제품"),
    ),
]
_OPERATOR_WORDS = Words(
    "測定者, 作業者, 検査員, 評価者, オペレーター",
    "operator, appraiser, inspector, tester",
    "측정자, 작업자, 검사원, 평가자",
)
Operator = Annotated[str | None, Param(OPERATOR, ANY_KIND, words=_OPERATOR_WORDS)]
Tolerance = Annotated[
    Exact | None,
    Field(gt=0),
    Param(
        TOLERANCE,
        words=Words("公差, 公差幅, 規格幅", "tolerance, tolerance width, spec width", "공차, 공차 폭, 규격 폭"),
    ),
]
StudySigmas = Annotated[
    Real, Field(ge=2, le=10), Param(msg("Standard deviations in the gauge's spread"), advanced=True)
]


@dataclass(frozen=True)
class Study:
    parts: Groups
    operators: Groups
    order: Ints  # indexes of the rows, as parts × operators × repeats

    def in_words(self) -> Message:
        parts, operators, repeats = self.order.shape
        text = msg("Parts: {parts}, operators: {operators}, repeats: {repeats}.")
        return text.fill(parts=parts, operators=operators, repeats=repeats)


def operator_column(data: Data, given: str | None) -> str | None:
    """A column that is named for operators counts even if not chosen, or their differences would pass for repeats."""
    words = {word for language in LANGUAGES for word in _OPERATOR_WORDS.of(language)}
    return given or next((each.name for each in data.table.columns if each.name.casefold() in words), None)


def crossed_study(data: Data, positions: Ints, part: str, operator: str | None) -> Study:
    """Every operator must have taken every part equally often."""
    parts = group_rows(data.table.column(part), positions)
    operators = Groups(np.zeros(len(positions), np.int64), [msg("All readings")])
    if operator:
        operators = group_rows(data.table.column(operator), positions)
        if len(operators) > _MOST_OPERATORS:
            raise too_many_groups(operator, _MOST_OPERATORS)
    if len(parts) > _MOST_PARTS:
        raise too_many_groups(part, _MOST_PARTS)
    if len(parts) < 2:
        raise Problem(msg("The study needs at least two parts. For one part, use the type 1 gauge study."))
    cells = parts.codes * len(operators) + operators.codes
    counts = np.bincount(cells, minlength=len(parts) * len(operators))
    times_seen = np.bincount(counts[counts > 0])
    usual = len(times_seen) - 1 - int(times_seen[::-1].argmax())
    if len(odd := np.flatnonzero(counts != usual)):

        def name_of(i: int) -> Shown:
            row, column = divmod(int(odd[i]), len(operators))
            text = msg("part {part} by {operator} has {count}", part=parts.names[row], count=int(counts[odd[i]]))
            return text.fill(operator=operators.names[column])

        text = msg(
            "Each operator must take each part {usual} times, but {cells}. Add the readings, or leave the part out."
        )
        raise Problem(text.fill(usual=usual, cells=shortened(Names(len(odd), name_of))))
    return Study(parts, operators, np.argsort(cells, kind="stable").reshape(len(parts), len(operators), usual))


def tolerance_of(column: Column, given: Decimal | None) -> Decimal | None:
    """The one that was typed, or else the width of a spec that has both limits."""
    spec = column.spec
    if given is None and spec and spec.lower is not None and spec.upper is not None and spec.upper > spec.lower:
        return spec.upper - spec.lower
    return given


def resolution_check(values: Floats, tolerance: Decimal | None) -> list[Check]:
    step = measuring_unit(values)
    if step is None or tolerance is None or step <= float(tolerance / 20):
        return []
    text = msg("The readings go in steps of {step}, which is over 5% of the tolerance.", step=Num(step))
    return [Check("warning", text, msg("Check that the gauge reads finely enough."))]


def no_repeat_scatter() -> Problem:
    return Problem(msg("Every repeat gave the same reading, so the gauge's scatter is hidden. Read one more digit."))
