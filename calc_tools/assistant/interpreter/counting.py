"""Counts and rates: what is counted, and what it is a share of."""

from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.headers import column_holding, holds, is_tally
from calc_tools.assistant.interpreter.options import how_many
from calc_tools.assistant.interpreter.scene import MOST_OPTIONS, Unclear, is_measured
from calc_tools.assistant.interpreter.specs import verdict_condition
from calc_tools.model.message import msg
from calc_tools.model.request import Condition, Grouping, Request
from calc_tools.model.table import Column

_OF_WHAT = msg("The rate of what? Name a category or a condition.")


def fill_tallies(draft: Draft) -> None:
    """In a log of defects, "how many" and "the rate" are about its counts, and not about its rows."""
    table, clause = draft.scene.table, draft.clause
    defects, counted = column_holding(table, "defects"), draft.parameter("count") or draft.parameter("value")
    if defects is None or counted is None:
        return
    by_kind = any(holds(table.column(name), "kind") for name in draft.scoped_columns)
    about_defects = clause.having("rate", "defects") or (by_kind and draft.analysis.family == "basics")
    adds_up = counted.name == "count" or (not counted.many and (draft.analysis.name != "count" or not draft.heads))
    is_named = {"value", "count", "columns"} & draft.params.keys() or draft.earlier or draft.has_given(defects)
    if (adds_up or about_defects) and not is_named and not clause.firmly("rows"):
        draft.put(counted, defects.name)
    if counted.name == "count" and draft.params.get("value") == [defects.name]:
        draft.params["count"] = draft.params.pop("value")
    if not draft.has_given(defects):
        return
    clause.take("defects")
    wants_size = clause.having("rate") or ("count" in draft.params and draft.params.get("chart") != "c")
    if wants_size and draft.parameter("size") and (inspected := column_holding(table, "inspected")):
        draft.params.setdefault("size", inspected.name)


def single_out_kinds(draft: Draft) -> None:
    """Choosing one kind of defect must not shrink the number inspected."""
    if draft.parameter("matching") and {"size", "count"} & draft.params.keys():
        columns = {each: draft.scene.table.column(each.column) for each in draft.where if each.column}
        _count_only(draft, [each for each, column in columns.items() if holds(column, "kind") or column.kind == "mark"])


def _count_only(draft: Draft, conditions: list[Condition]) -> None:
    draft.where = [each for each in draft.where if each not in conditions]
    if conditions:
        counted = [each.model_dump(mode="json") for each in conditions]
        draft.params["matching"] = [*draft.params.get("matching", ()), *counted]


def count(draft: Draft) -> list[Request]:
    clause, table = draft.clause, draft.scene.table
    as_rate, as_cases = bool(clause.take("rate")), clause.take("cases")
    of_rows = any("filler" not in each or clause.next_to(each, -1, "analysis") for each in clause.take("rows"))
    if value := table.find(draft.params.get("value", "")):
        is_tested = any(each.column == value.name for each in draft.where)
        if not is_tested and not is_tally(value):  # a measurement is counted, and not added up
            if as_rate:
                raise Unclear(msg("The rate of what? Give a spec or a condition for {column}.", column=value.name))
            return [draft.turned_into("describe", statistics=["n"]).request()]
        if is_tested or of_rows:
            del draft.params["value"]
    elif not draft.earlier and any(each.text.lower() != "rate" for each in clause.having("defects", "defect_rate")):
        _count_failing_marks(draft)
    elif not (draft.earlier or as_rate or of_rows or clause.having("bounds")) and (pieces := _pieces_made(draft)):
        # "How many did Ana make?" can be a column of pieces, or the rows.
        return [draft.request(value=pieces.name), *([] if clause.having("making") else [draft.request()])]
    if draft.by:
        clause.take("which", "when", "order", "sort", "than")
        how_many(draft)
    _count_only(draft, _singled_out(draft, for_rate=as_rate and "size" not in draft.params))
    if "size" in draft.params:
        return _rates(draft)
    if as_rate and not draft.earlier and "matching" not in draft.params:
        return _shares(draft)
    if as_cases and "value" in draft.params and not clause.having("column", "defects"):
        return [draft.request(), draft.without("value").request()]  # 件数 can be a log's pieces or its rows
    return [draft.request()]


def _pieces_made(draft: Draft) -> Column | None:
    table = draft.scene.table
    is_of_pieces = draft.clause.having("making") or not draft.clause.having("cases")
    return (column_holding(table, "inspected") if is_of_pieces else None) or (
        None if draft.clause.having("making") else column_holding(table, "defects")
    )


def _count_failing_marks(draft: Draft) -> None:
    if not (failing := verdict_condition(draft.scene.table, "fail")):
        raise Unclear(msg("The table has no counts or marks of defects. Name a column and its spec."))
    if all(each.column != failing.column for each in draft.where):
        draft.where.append(failing)
    draft.clause.take("defects")


def _singled_out(draft: Draft, for_rate: bool) -> list[Condition]:
    """The conditions that make the numerator. The others choose the rows that it is a share of."""
    grouped = {each.column for each in draft.by}
    columns = {
        each: draft.scene.table.column(each.column)
        for each in draft.where
        if each.column and each.column not in grouped and each.op not in ("first", "last")
    }
    judging = [
        each
        for each, column in columns.items()
        if column.kind == "mark" or holds(column, "kind") or (is_measured(column) and each.op != "is")
    ]
    if not for_rate:
        return judging
    chosen = judging or [each for each, column in columns.items() if column.kind != "date"] or list(columns)
    if len({each.column for each in chosen}) > 1:
        text = msg("The share of which rows, among which? Use the form to say which condition is counted.")
        raise Unclear(text, draft=draft.request())
    return chosen


def _rates(draft: Draft) -> list[Request]:
    kinds = next((each for each in draft.by if holds(draft.scene.table.column(each.column), "kind")), None)
    if not draft.earlier and not draft.clause.having("defect_rate"):
        # A kind's "share" can be of all defects, or of all pieces inspected.
        if kinds:
            return _shares(draft)
        if "matching" in draft.params:
            return [draft.without("size").request(), draft.request()]
    return _rate_of_each_kind(draft, kinds) if kinds else [draft.request()]


def _rate_of_each_kind(draft: Draft, kinds: Grouping) -> list[Request]:
    """Grouping by kind would shrink the number inspected, so each kind is counted against the whole."""
    draft.by.remove(kinds)
    matching = [Condition.model_validate(each) for each in draft.params.get("matching", ())]
    labels = matching[0].values if matching else draft.scene.table.column(kinds.column).labels
    if len(labels) > MOST_OPTIONS or [(each.column, each.op) for each in matching] not in ([], [(kinds.column, "is")]):
        raise Unclear(_OF_WHAT)
    return [draft.request(matching=[{"column": kinds.column, "op": "is", "values": [label]}]) for label in labels]


def _shares(draft: Draft) -> list[Request]:
    """Each group's share of the whole is what a Pareto table gives."""
    kind = column_holding(draft.scene.table, "kind")
    groups = draft.by or ([Grouping(column=kind.name)] if kind else [])
    if not groups or groups[-1].period:
        raise Unclear(_OF_WHAT, draft=draft.request())
    shares = draft.turned_into("pareto", category=groups[-1].column)
    shares.by = groups[:-1]
    return [shares.request()]
