"""Fill a draft's rows: its conditions, and the categories that are set against each other."""

from calc_tools.analyses.declaration import Parameter
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.headers import column_holding, holds
from calc_tools.model.request import Condition, Grouping


def fill_conditions(draft: Draft) -> None:
    for mention in draft.mentions("condition"):
        draft.use(mention)
        if not _into_parameter(draft, mention):
            _add(draft.where, mention["condition"])


def _add(conditions: list[Condition], added: Condition) -> None:
    """No row is in two categories, so a second one of a column is an alternative to the first."""
    for at, each in enumerate(conditions):
        if each.column == added.column and each.op == added.op == "is":
            conditions[at] = each.model_copy(update={"values": tuple(dict.fromkeys(each.values + added.values))})
            return
    conditions.append(added)


def _into_parameter(draft: Draft, mention: Mention) -> bool:
    """A baseline period, the lot of a claim, the day of a change."""
    condition: Condition = mention["condition"]
    column = draft.scene.table.column(condition.column) if condition.column else None
    for cue in draft.clause.having("cue"):
        beside = any(draft.clause.next_to(cue, step, "condition") is mention for step in (-1, 1))
        for parameter in draft.cued(cue):
            if parameter.type == "condition" and beside:
                draft.put(parameter, condition.model_dump(mode="json"))
            elif parameter.about.levels_of and column and _names_one(draft, parameter, condition, beside):
                draft.put(parameter, condition.values[0])
                draft.params[parameter.about.levels_of] = column.name
                if column.kind == "date" and len(condition.values[0]) == 7 and draft.parameter("period"):
                    draft.params["period"] = "month"
            else:
                continue
            draft.use(*(each for each in draft.clause.having("cue") if parameter in draft.cued(each)))
            return True
    return False


def _names_one(draft: Draft, parameter: Parameter, condition: Condition, beside: bool) -> bool:
    column = draft.scene.table.column(condition.column or "")
    in_order = column.role == "lot" or column.kind == "date" or len(draft.clause.having("condition")) == 1
    single = condition.op in ("is", "at_least") and len(condition.values) == 1
    return single and not parameter.many and draft.is_open(parameter) and (in_order or beside)


def fill_levels(draft: Draft) -> None:
    """For an analysis that compares, "A and B" names the groups, and one lot alone is set against its neighbours."""
    levels = next((each for each in draft.analysis.parameters if each.about.levels_of and each.many), None)
    if levels is None or levels.name in draft.params:
        return
    group, named = levels.about.levels_of, [each for each in draft.where if each.op == "is" and each.column]
    several = [each for each in named if len(each.values) > 1]
    if several and draft.params.get(group) != several[0].column and group in draft.params and not draft.earlier:
        if draft.clause.having("versus") or len(draft.clause.having("group")) == 1:
            draft.by.append(Grouping(column=draft.params.pop(group), period=draft.params.pop("period", None)))
    alone = group not in draft.params and not {"target", "others"} & draft.params.keys() and not draft.earlier
    chosen = several[0] if several else named[-1] if named and alone else None
    if chosen is None:
        return
    column = draft.scene.table.column(chosen.column or "")
    draft.params[group] = column.name
    draft.clause.take("than", "which", "order", "others")
    if column.kind == "date":
        draft.params["period"] = {4: "year", 7: "month"}.get(len(chosen.values[0]), "day")
        if several:
            return
    draft.where.remove(chosen)
    if several:
        draft.params[levels.name] = list(chosen.values)
    elif draft.parameter("focus") and (column.role == "lot" or column.kind == "date"):
        draft.params["focus"] = chosen.values[0]


def single_out_kinds(draft: Draft) -> None:
    """Choosing one kind of defect must not shrink the number inspected."""
    if not draft.parameter("matching") or not {"size", "count"} & draft.params.keys():
        return
    table = draft.scene.table
    for condition in [each for each in draft.where if each.column]:
        column = table.column(condition.column or "")
        if holds(column, "kind") or column.kind == "mark":
            draft.where.remove(condition)
            draft.params.setdefault("matching", []).append(condition.model_dump(mode="json"))


def listed_column(draft: Draft) -> Grouping | None:
    """The column of "lines A and B", where the question leaves open whether they are meant apart or together."""
    taken = {each.column for each in draft.by} | {str(each) for each in draft.params.values()}
    pooled = draft.clause.having("pooled", "together")
    for condition in draft.where if not pooled else ():
        if condition.op == "is" and len(condition.values) > 1 and condition.column not in taken:
            column = draft.scene.table.column(condition.column or "")
            if column.kind == "date":
                return Grouping(
                    column=column.name,
                    period="month"
                    if len(condition.values[0]) == 7
                    else "year"
                    if len(condition.values[0]) == 4
                    else "day",
                )
            return Grouping(column=column.name)
    return None


def fill_tallies(draft: Draft) -> None:
    """In a log of defects, "how many" and "the rate" are about its counts, and not about its rows."""
    table, named = (
        draft.scene.table,
        {
            name
            for each in draft.params.values()
            for name in (each if isinstance(each, list) else [each])
            if isinstance(name, str)
        },
    )
    defects, inspected = column_holding(table, "defects"), column_holding(table, "inspected")
    counted = draft.parameter("count") or draft.parameter("value")
    as_rate = any(draft.parameter("size") in draft.cued(each) or "rate" in each for each in draft.clause.having("rate"))
    has_value = any(name in draft.params for name in ("value", "count", "columns")) or draft.earlier
    adds_up = counted is not None and (counted.name == "count" or not counted.many)
    of_rows = [each for each in draft.clause.having("rows") if "filler" not in each]
    kinds = [each for each in (*draft.where, *draft.by) if each.column and holds(table.column(each.column), "kind")]
    about_defects = as_rate or draft.clause.having("defects") or (kinds and draft.analysis.family == "basics")
    if counted and defects and not has_value and not of_rows and (adds_up or about_defects):
        if defects.name not in named:
            draft.put(counted, defects.name)
    if counted and draft.parameter("count") and defects and draft.params.get("value") == [defects.name]:
        draft.params["count"] = draft.params.pop("value")
    uses_defects = defects is not None and any(
        draft.params.get(name) in (defects.name, [defects.name]) for name in ("value", "count")
    )
    if uses_defects:
        draft.clause.take("defects")
    wants_size = as_rate or ("count" in draft.params and draft.params.get("chart") != "c")
    if draft.parameter("size") and inspected and uses_defects and wants_size:
        draft.params.setdefault("size", inspected.name)
