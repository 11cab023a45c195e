"""Summaries and rankings, whose meaning rests on grammar more than on a name: "which lot has the maximum?"."""

import re
from itertools import pairwise

from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.groups import groupings
from calc_tools.assistant.interpreter.headers import column_holding, holds, is_tally
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.options import how_many
from calc_tools.assistant.interpreter.scene import ONE_STEP, Unclear
from calc_tools.model.message import msg
from calc_tools.model.request import Grouping, Request

_LISTED, _MOST_SORTED = 5, 30
_EXTREMES = {"max": "highest", "min": "lowest"}


def describe(draft: Draft) -> list[Request]:
    statistics = draft.params.get("statistics", [])
    _refuse_figure_of_figure(draft)
    if set(statistics) == _EXTREMES.keys() and draft.clause.take("than"):
        statistics.append("range")  # the difference between the two
    if statistics and set(statistics) <= _EXTREMES.keys():
        _refuse_look_up(draft)
    if statistics and set(statistics) <= _EXTREMES.keys() and (rows := _extreme_rows(draft)):
        return [rows.request(order=_EXTREMES[each]) for each in statistics]
    if not statistics and not draft.earlier and not draft.heads and _adds_up(draft):
        draft.params["statistics"] = ["sum"]
    return [draft.request(), *_sigma_limits(draft)]


def _refuse_figure_of_figure(draft: Draft) -> None:
    """Two figures of the readings do not answer 「平均の最大」 or "the spread of the means"."""
    for first, second in pairwise(draft.heads):
        figures = {each.choice for head in (first, second) for each in head.get("analysis", ()) if each.choice}
        link = draft.scene.text[first.end : second.start].strip()
        if re.fullmatch("の|의|of( the)?( \\w+)?", link) and len(figures - {"mean_interval", "n"}) > 1:
            raise Unclear(ONE_STEP.fill(text=draft.scene.text[first.start : second.end]))


def _refuse_look_up(draft: Draft) -> None:
    """The highest of each column does not answer "the weight of the part with the highest torque"."""
    for first, second in pairwise(each for each in draft.clause.measured if each not in draft.tested):
        between = draft.scene.text[first.end : second.start].strip()
        if first["column"] != second["column"] and between and not draft.clause.parted(first, second):
            raise Unclear(ONE_STEP.fill(text=draft.scene.text[first.start : second.end]))


def _adds_up(draft: Draft) -> bool:
    return bool(draft.value_columns) and all(map(is_tally, draft.value_columns))


def _singled(draft: Draft) -> list[Grouping]:
    """The groups of "which line" and of a bare "lines", as against those of "for each line"."""
    each = [group for mention in draft.mentions("group") if "which" not in mention for group in groupings(mention)]
    return [grouping for grouping in draft.by if grouping not in each]


def _extreme_rows(draft: Draft) -> Draft | None:
    """A question for where the maximum is gets the row, which names its lot and date."""
    clause, count = draft.clause, how_many(draft)
    asks_where = any("filler" not in each or each.start == 0 for each in clause.having("which", "when"))
    names_groups = asks_where or any(clause.next_to(head, 1, "column") for head in draft.heads)
    singled = [each for each in _singled(draft) if not each.period] if names_groups else []
    if not (asks_where or count or singled or clause.having("rows")):
        return None
    clause.take("which", "when", "rows")
    by_total = {"group": singled[0].column, "statistic": "sum"} if singled and _adds_up(draft) else {}
    ranked = draft.turned_into("rank", n=count or 1, **by_total)
    ranked.by = [each for each in draft.by if each not in singled]
    return ranked


def _sigma_limits(draft: Draft) -> list[Request]:
    """3σ, and the mean ± 3σ."""
    formulas = []
    for column in draft.value_columns:
        for mention in draft.clause.take("sigmas"):
            spread = f"{mention['sigmas']} * stdev([{column.name}])"
            beside_mean = "mean" in draft.params.get("statistics", []) and draft.clause.next_to(mention, -1, "and")
            around = "around_mean" in mention or draft.clause.next_to(mention, -1, "to")
            formulas += [] if around else [spread]
            formulas += [f"mean([{column.name}]) {sign} {spread}" for sign in "+-" if around or beside_mean]
    return [draft.without("value").turned_into("calculate", expression=each).request() for each in formulas]


def rank(draft: Draft) -> list[Request]:
    clause, count, adds_up = draft.clause, how_many(draft), _adds_up(draft)
    _refuse_look_up(draft)
    orders, sorts, asks_which = _orders(draft), clause.take("sort"), clause.take("which", "when")
    clause.take("rows", "than", "order")
    if draft.earlier:
        return [draft.request(**({"n": count} if count else {}))]
    kind = column_holding(draft.scene.table, "kind")
    if adds_up and kind and not draft.by and not asks_which and clause.having("defects"):
        draft.by.append(Grouping(column=kind.name))  # "the top three defects" are kinds, not rows
    statistic = draft.params.pop("statistic", "sum" if adds_up else None)
    ranked = _singled(draft) or (draft.by[-1:] if statistic or (sorts and not count) else [])
    if not ranked:
        if statistic in ("mean", "sd"):
            if sorts or count or asks_which or not _stand_apart(draft):
                raise Unclear(msg("Rank what? Name the groups, as in “lines by mean weight”."))
            extremes = [name for name, order in _EXTREMES.items() if order in orders]
            return [draft.turned_into("describe", statistics=extremes).request()]
        listed = _LISTED if sorts or not clause.having("order") else 1
        return [draft.request(order=order, n=count or listed) for order in orders]
    if ranked[0].period not in (None, "day"):  # a ranking knows no months, and their table answers as well
        return [draft.turned_into("describe", statistics=[statistic or "mean"]).request()]
    draft.by.remove(ranked[0])
    column = draft.scene.table.column(ranked[0].column)
    listed = count or (len(column.labels) if sorts and 0 < len(column.labels) <= _MOST_SORTED else _LISTED)
    groups = [
        draft.request(order=order, n=listed, group=column.name, statistic=statistic or "mean") for order in orders
    ]
    if statistic or sorts or (count and not asks_which):
        return groups
    # "Which machine is highest?" can mean its mean or its one highest reading.
    return groups + [draft.request(order=order, n=count or 1) for order in orders]


def _stand_apart(draft: Draft) -> bool:
    """So do the figures of "low, high and average", but not those of "the highest average"."""
    figures = [each for each in draft.clause.having("analysis") if "order" not in each]
    return all(draft.clause.parted(word, figure) for word in draft.clause.having("order") for figure in figures)


def _orders(draft: Draft) -> list[str]:
    def order_of(mention: Mention) -> str | None:
        declared = [each.choice for each in mention.get("analysis", ()) if each.parameter == "order"]
        found: str | None = mention.get("order", next(iter(declared), None))
        return found

    if not draft.earlier:
        draft.params.pop("order", None)
    said = {each: order for each in draft.clause.having("order", "analysis") if (order := order_of(each))}
    plain = {each: order for each, order in said.items() if order not in ("worst", "best")}
    if said and not plain:
        high_is_bad = _high_is_bad(draft)
        return list(
            dict.fromkeys("highest" if (each == "worst") == high_is_bad else "lowest" for each in said.values())
        )
    asks_both = any(draft.clause.parted(first, second, ("and",)) for first in plain for second in plain)
    # In "the top three lowest", the word that says a size decides.
    sizes = [
        order for each, order in plain.items() if asks_both or "sort" not in each or each.text.endswith(("順", "순"))
    ]
    return list(dict.fromkeys(sizes or plain.values())) or ["highest"]


def _high_is_bad(draft: Draft) -> bool:
    """So it is for defects, costs and spreads. For a measurement, only a one-sided spec tells."""
    columns = draft.value_columns
    if draft.params.get("statistic") == "sd" or (_adds_up(draft) and not holds(columns[0], "inspected")):
        return True
    spec = columns[0].spec if len(columns) == 1 else None
    if spec is None or (spec.lower is None) == (spec.upper is None):
        raise Unclear(msg("Is a high value or a low value worse here? Ask for the highest or the lowest."))
    return spec.lower is None


def deviation_scores(draft: Draft) -> list[Request]:
    """One person's score is still taken among everybody."""
    table = draft.scene.table

    def names_rows(name: str | None) -> bool:
        return name is not None and len(table.column(name).labels) == len(table)

    draft.where = [each for each in draft.where if not (each.op == "is" and names_rows(each.column))]
    draft.by = [each for each in draft.by if not names_rows(each.column)]
    return [draft.request()]
