"""The spread of each stratum, side by side."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from calc_tools.analyses.common.strata import (
    GROUP,
    GROUP_WORDS,
    PERIOD,
    Boxes,
    Strata,
    box_chart,
    boxes_of,
    read_strata,
    spec_findings,
    strata_table,
)
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Analysis, Example, Param, Params, Words
from calc_tools.analyses.repeating import shortened
from calc_tools.model.display import Num
from calc_tools.model.message import msg
from calc_tools.model.report import Check, Figure, Report, ResultColumn
from calc_tools.model.request import Period


class BoxPlotParams(Params):
    value: Annotated[str, Param(msg("Measurement"), NUMBER, each=True)]
    group: Annotated[str | None, Param(GROUP, ANY_KIND, words=GROUP_WORDS)] = None
    others: Annotated[tuple[str, ...], Param(msg("Or other columns to compare with"), NUMBER)] = ()
    period: Annotated[Period | None, PERIOD] = None


@dataclass(frozen=True)
class Boxed:
    strata: Strata
    boxes: Boxes


def compute(data: Data, params: BoxPlotParams) -> Boxed:
    strata = read_strata(data, params.value, params.group, params.period, others=params.others)
    return Boxed(strata, boxes_of(strata, data))


def present(result: Boxed, data: Data, params: BoxPlotParams) -> Report:
    strata, boxes = result.strata, result.boxes
    decimals, unit = strata.fine_decimals, strata.column.unit
    function = "QUARTILE.EXC" if data.conventions.quartiles == "exclusive" else "QUARTILE.INC"
    quartiles = [
        ("q1", msg("First quartile"), boxes.q1),
        ("median", msg("Median"), boxes.median),
        ("q3", msg("Third quartile"), boxes.q3),
    ]
    far = np.concatenate([part.positions[own] for part, own in zip(strata.parts, boxes.far, strict=True)])
    figures = [Figure("far", msg("Far from the rest"), len(far), 0, headline=True, row_ids=data.table.row_ids[far])]
    high, low = int(boxes.median.argmax()), int(boxes.median.argmin())
    top, bottom = (Num(float(boxes.median[i]), decimals, unit) for i in (high, low))
    if len(strata) == 1:
        figures[:0] = [
            Figure(key, label, values[0], decimals, unit, headline=True, excel=f"{function}({{x}},{i + 1})")
            for i, (key, label, values) in enumerate(quartiles)
        ]
        text = msg("The median is {median}, and the middle half lies from {lower} to {upper}.")
        verdict = text.fill(median=top, lower=figures[0].shown, upper=figures[2].shown)
    elif high == low:
        verdict = msg("Every group has a median of {median}.", median=top)
    else:
        text = msg("The median is highest in {high} ({top}) and lowest in {low} ({bottom}).", top=top, bottom=bottom)
        verdict = text.fill(high=strata.names[high], low=strata.names[low])
    if len(strata) > 1:
        figures.insert(0, Figure("gap", msg("Widest gap"), top.value - bottom.value, decimals, unit, headline=True))
    checks = spec_findings(strata, data)
    if len(far):
        text = msg("These readings lie far from the rest of their group: {rows}.", rows=shortened(data.row_names(far)))
        checks.append(Check("info", text))
    return Report(
        verdict,
        next_step=msg("To see whether the difference is real, use “Compare groups”.") if len(strata) > 1 else None,
        figures=tuple(figures),
        charts=(box_chart(strata, boxes),),
        tables=(strata_table(strata, *(ResultColumn(*each, decimals, unit) for each in quartiles)),),
        checks=tuple(checks),
        method=(
            msg("A box spans the quartiles ({function}), with a line at the median.", function=function),
            msg("Whiskers reach the furthest readings within 1.5 box lengths. The dot is the mean."),
        ),
    )


BOX_PLOT = Analysis(
    name="box_plot",
    family="explore",
    title=msg("Box plot"),
    question=msg("How do the lines, machines or lots look side by side?"),
    words=Words(
        ja="箱ひげ図, 箱ひげ, 箱髭図, 箱ヒゲ図, ボックスプロット, 層別グラフ",
        en="box plot, boxplot, box plots, boxplots, box and whisker, box-and-whisker, whisker plot",
        ko="상자 그림, 상자그림, 박스플롯, 박스 플롯, 상자 수염, 층별 그래프",
    ),
    params=BoxPlotParams,
    compute=compute,
    present=present,
    method="For each group or column: quartiles as QUARTILE.INC (site: .EXC), whiskers to the furthest readings within "
    "1.5 interquartile ranges, the mean, and (from 8 readings) those beyond. Groups of up to 12 show every reading.",
    checked_against="numpy's quantiles.",
    example=Example({"x": [1, 2, 3, 4, 5, 6, 7, 30]}, {"value": "x"}, {"q1": 2.75, "q3": 6.25, "far": 1}),
)
