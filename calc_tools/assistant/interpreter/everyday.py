"""What is particular to rankings, counts and summaries, whose meaning rests on grammar more than on a name."""

from dataclasses import replace

from calc_tools.analyses.registry import find_analysis
from calc_tools.assistant.interpreter.columns import groupings
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.options import how_many
from calc_tools.assistant.interpreter.scene import MOST_OPTIONS, Unclear, is_measured
from calc_tools.assistant.interpreter.headers import column_holding, holds, is_tally
from calc_tools.assistant.interpreter.specs import value_columns, verdict_condition
from calc_tools.model.message import msg
from calc_tools.model.request import Condition, Grouping, Request

_LISTED = 5
_EXTREMES = {"max": "highest", "min": "lowest"}


def _as(draft: Draft, name: str, **params: object) -> Draft:
    kept = {"value": draft.params["value"]} if "value" in draft.params else {}
    return replace(
        draft, analysis=find_analysis(name), params=kept | params, where=list(draft.where), by=list(draft.by)
    )


def describe(draft: Draft) -> list[Request]:
    statistics, clause = draft.params.get("statistics", []), draft.clause
    extremes = [each for each in statistics if each in _EXTREMES]
    asks_where = clause.having("which", "when") and [
        each for each in clause.having("which", "when") if "filler" not in each or each.start == 0
    ]
    count = how_many(draft) if extremes == statistics and extremes else None
    singled = _singled(draft) if any(clause.next_to(head, 1, "column") for head in draft.heads) or asks_where else []
    if extremes == statistics and extremes and (asks_where or count or singled or clause.having("rows")):
        # "Which lot has the maximum?" is answered by the row, which names its lot.
        clause.take("which", "when", "rows")
        ranked = _as(draft, "rank", n=count or 1)
        ranked.by = [each for each in draft.by if each not in singled or each.period]
        by_total = [each for each in singled if not each.period] if any(map(is_tally, value_columns(draft))) else []
        ranked.params |= {"group": by_total[0].column, "statistic": "sum"} if by_total else {}
        return [ranked.request(order=_EXTREMES[each]) for each in extremes]
    if (
        not statistics
        and not draft.earlier
        and value_columns(draft)
        and all(map(is_tally, value_columns(draft)))
        and not draft.heads
    ):
        draft.params["statistics"] = ["sum"]
    return [draft.request(), *_sigma_limits(draft)]


def _singled(draft: Draft) -> list[Grouping]:
    """The groups of "which line" and of a bare "lines", as against those of "for each line"."""
    each = [
        grouping for mention in draft.mentions("group") if "which" not in mention for grouping in groupings(mention)
    ]
    return [grouping for grouping in draft.by if grouping not in each]


def _sigma_limits(draft: Draft) -> list[Request]:
    """3σ, and the mean ± 3σ."""
    requests = []
    for mention in draft.clause.take("sigmas") if value_columns(draft) else ():
        for column in value_columns(draft):
            spread = f"{mention['sigmas']} * stdev([{column.name}])"
            around = "around_mean" in mention or draft.clause.next_to(mention, -1, "plus_minus", "and", "to")
            formulas = [f"mean([{column.name}]) {sign} {spread}" for sign in "+-"] if around else [spread]
            requests += [replace(_as(draft, "calculate"), params={}).request(expression=each) for each in formulas]
    return requests


def rank(draft: Draft) -> list[Request]:
    clause, columns = draft.clause, value_columns(draft)
    count, tally = how_many(draft), bool(columns) and all(map(is_tally, columns))
    orders = _orders(draft, tally)
    sorts = clause.take("sort")
    asks_which = clause.take("which", "when")
    clause.take("rows", "than", "order")
    kind = column_holding(draft.scene.table, "kind")
    if tally and kind and not draft.by and not asks_which and clause.having("defects"):
        draft.by.append(Grouping(column=kind.name))  # "the top three defects" are kinds, not rows
    statistic = draft.params.pop("statistic", None)
    ranked = _singled(draft) or (draft.by[-1:] if statistic or tally or (sorts and not count) else [])
    if not ranked and statistic in ("mean", "sd"):
        raise Unclear(msg("Rank what? Name the groups, as in “lines by mean weight”."))
    if draft.earlier and not count and not ranked:
        return [
            draft.request(**({"order": order} if clause.having("order") or order != "highest" else {}))
            for order in orders
        ]
    if not ranked:
        return [
            draft.request(order=order, n=count or (_LISTED if sorts or not clause.having("order") else 1))
            for order in orders
        ]
    grouping, statistic_said = ranked[0], statistic or ("sum" if tally else None)
    if grouping.period not in (None, "day"):
        return [_as(draft, "describe", statistics=[statistic_said or "mean"]).request()]
    draft.by.remove(grouping)
    column = draft.scene.table.column(grouping.column)
    listed = count or (len(column.labels) if sorts and 0 < len(column.labels) <= 30 else _LISTED)
    groups = [
        draft.request(order=order, n=listed, group=column.name, statistic=statistic_said or "mean") for order in orders
    ]
    if statistic_said or sorts or not asks_which and count:
        return groups
    # "Which machine is highest?" can mean its mean or its one highest reading.
    return groups + [draft.request(order=order, n=count or 1) for order in orders]


def _orders(draft: Draft, tally: bool) -> list[str]:
    said = [each["order"] for each in draft.clause.having("order")]
    said += [each.choice for head in draft.heads for each in head.get("analysis", ()) if each.parameter == "order"]
    said += [
        _EXTREMES[each.choice] for head in draft.heads for each in head.get("analysis", ()) if each.choice in _EXTREMES
    ]
    draft.params.pop("order", None)
    if {"worst", "best"} & set(said) and not ({"highest", "lowest"} & set(said)):
        if not tally and draft.params.get("statistic") != "sd":
            raise Unclear(msg("Is a high value or a low value worse here? Ask for the highest or the lowest."))
        said = [{"worst": "highest", "best": "lowest"}[each] for each in said]
    # 下位 with 大きい, or "top" with "lowest": the word that says a size decides.
    sizes = [each["order"] for each in draft.clause.having("order") if "sort" not in each]
    sizes += [
        each.choice
        for head in draft.heads
        if "sort" not in head
        for each in head.get("analysis", ())
        if each.parameter == "order"
    ]
    both = any(draft.clause.parted(first, second, ("and",)) for first in draft.heads for second in draft.heads)
    return [each for each in dict.fromkeys(said if both else sizes or said) if each in ("highest", "lowest")] or [
        "highest"
    ]


def count(draft: Draft) -> list[Request]:
    clause, table = draft.clause, draft.scene.table
    as_rate, as_cases = clause.take("rate"), clause.take("cases")
    of_rows = [each for each in clause.take("rows") if "filler" not in each or clause.next_to(each, -1, "analysis")]
    value = table.find(draft.params.get("value", ""))
    if value and not is_tally(value):  # a measurement is counted, and not added up
        del draft.params["value"]
        if not any(each.column == value.name for each in draft.where):
            if as_rate:
                raise Unclear(msg("The rate of what? Give a spec or a condition for {column}.", column=value.name))
            draft.params["value"] = [value.name]
            return [_as(draft, "describe", statistics=["n"]).request()]
    elif value and (of_rows or any(each.column == value.name for each in draft.where)):
        del draft.params["value"]
    if (
        not value
        and not draft.earlier
        and (clause.having("defects") or any(each.text.lower() != "rate" for each in clause.having("defect_rate")))
    ):
        if not (failing := verdict_condition(table, "fail")):
            raise Unclear(msg("The table has no counts or marks of defects. Name a column and its spec."))
        if all(each.column != failing.column for each in draft.where):
            draft.where.append(failing)
        clause.take("defects")
    if draft.by:
        clause.take("which", "when", "order", "sort", "than")
        how_many(draft)
    matching = _singled_out(draft, bool(as_rate) and "size" not in draft.params)
    draft.where = [each for each in draft.where if each not in matching]
    if matching:
        draft.params["matching"] = [
            *draft.params.get("matching", ()),
            *(each.model_dump(mode="json") for each in matching),
        ]
    if as_rate and not draft.earlier and not {"matching", "size"} & draft.params.keys():
        return _shares(draft)
    if "size" in draft.params and not draft.earlier and not clause.having("defect_rate"):
        # A kind's "share" can be of all defects or of all pieces inspected.
        unsized = replace(draft, params={name: each for name, each in draft.params.items() if name != "size"})
        kinds = [each for each in draft.by if holds(table.column(each.column), "kind")]
        if kinds or "matching" in draft.params:
            return _shares(unsized) if kinds else [unsized.request(), draft.request()]
    if "size" in draft.params and (kinds := [each for each in draft.by if holds(table.column(each.column), "kind")]):
        return _rate_of_each_kind(draft, kinds[0])
    if as_cases and "value" in draft.params and "size" not in draft.params and not clause.having("column", "defects"):
        # 件数 can be the rows of a log or the pieces in them.
        rows = replace(draft, params={name: each for name, each in draft.params.items() if name != "value"})
        return [draft.request(), rows.request()]
    return [draft.request()]


def _singled_out(draft: Draft, for_rate: bool) -> list[Condition]:
    """The conditions that make the numerator. The others choose the rows that it is a share of."""
    table = draft.scene.table
    tests = [
        (each, table.column(each.column)) for each in draft.where if each.column and each.op not in ("first", "last")
    ]
    judging = [
        each
        for each, column in tests
        if column.kind == "mark" or holds(column, "kind") or (is_measured(column) and each.op != "is")
    ]
    plain = [each for each, column in tests if column.kind != "date"] or [each for each, _ in tests]
    chosen = judging or (plain if for_rate else [])
    if for_rate and len({each.column for each in chosen}) > 1:
        raise Unclear(
            msg("The share of which rows, among which? Use the form to say which condition is counted."),
            draft=draft.request(),
        )
    grouped = {each.column for each in draft.by}
    return (
        []
        if any(len(each.values) > 1 and each.op == "is" for each in chosen)
        and not for_rate
        and "size" not in draft.params
        else [each for each in chosen if each.column not in grouped]
    )


def _rate_of_each_kind(draft: Draft, kinds: Grouping) -> list[Request]:
    """Grouping by kind would shrink the number inspected, so each kind is counted against the whole."""
    draft.by.remove(kinds)
    named = [
        each["values"]
        for each in draft.params.get("matching", ())
        if each["column"] == kinds.column and each["op"] == "is"
    ]
    labels = named[0] if named else draft.scene.table.column(kinds.column).labels
    if len(labels) > MOST_OPTIONS or ("matching" in draft.params and not named):
        raise Unclear(msg("The rate of what? Name a category or a condition."))
    return [
        draft.request(matching=[Condition(column=kinds.column, values=(label,)).model_dump(mode="json")])
        for label in labels
    ]


def _shares(draft: Draft) -> list[Request]:
    """Each group's share of the whole is what a Pareto table gives."""
    kind = column_holding(draft.scene.table, "kind")
    groups = draft.by or ([Grouping(column=kind.name)] if kind else [])
    if not groups or groups[-1].period:
        raise Unclear(msg("The rate of what? Name a category or a condition."), draft=draft.request())
    shares = _as(draft, "pareto", category=groups[-1].column)
    shares.by = groups[:-1]
    return [shares.request()]


def deviation_scores(draft: Draft) -> list[Request]:
    """One person's score is still taken among everybody."""
    table = draft.scene.table

    def names_rows(name: str | None) -> bool:
        return name is not None and len(table.column(name).labels) == len(table)

    draft.where = [each for each in draft.where if not (each.op == "is" and names_rows(each.column))]
    draft.by = [each for each in draft.by if not names_rows(each.column)]
    return [draft.request()]


FINISHERS = {"describe": describe, "rank": rank, "count": count, "deviation_scores": deviation_scores}
