"""Fill a draft's rows: its conditions, and the categories that are set against each other."""

import re
from collections import Counter
from dataclasses import replace

from calc_tools.analyses.declaration import Parameter
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import ONE_STEP, Unclear
from calc_tools.model.request import Condition, Grouping, Period
from calc_tools.model.table import Column

_PERIOD_OF_LENGTH: dict[int, Period] = {4: "year", 7: "month"}  # 2025, 2025-05
_MOST_APART = 12


def fill_conditions(draft: Draft) -> None:
    mentions = [each for each in draft.mentions("condition") if not _into_parameter(draft, each)]
    for mention in mentions:
        _add(draft.where, mention["condition"])
    draft.use(*draft.mentions("condition"))
    named = Counter(each.column for each in {each["condition"] for each in mentions} if each.op == "is")
    if sum(times > 1 for times in named.values()) > 1:  # "nights on L1 and days on L2" are not all four pairs
        raise Unclear(ONE_STEP.fill(text=draft.scene.text[mentions[0].start : mentions[-1].end]))


def _add(conditions: list[Condition], added: Condition) -> None:
    """No row is in two categories, so a second one of a column is an alternative to the first."""
    for at, each in enumerate(conditions):
        if each.column == added.column and each.op == added.op == "is":
            conditions[at] = each.model_copy(update={"values": tuple(dict.fromkeys(each.values + added.values))})
            return
    conditions.append(added)


def _grouping_of(column: Column, condition: Condition) -> Grouping:
    period = _PERIOD_OF_LENGTH.get(len(condition.values[0]), "day") if column.kind == "date" else None
    return Grouping(column=column.name, period=period)


def _into_parameter(draft: Draft, mention: Mention) -> bool:
    """A baseline period, the lot of a claim, the day of a change."""
    condition: Condition = mention["condition"]
    cues = draft.clause.having("cue")
    for cue in cues:
        beside = any(draft.clause.next_to(cue, step, "condition") is mention for step in (-1, 1))
        for parameter in draft.cued(cue):
            if parameter.type == "condition" and beside:
                draft.put(parameter, condition.model_dump(mode="json"))
            elif parameter.about.levels_of and _names_one(draft, parameter, condition, beside):
                draft.params |= {parameter.name: condition.values[0], parameter.about.levels_of: condition.column}
            else:
                continue
            draft.use(*(each for each in cues if parameter in draft.cued(each)))
            return True
    return False


def _names_one(draft: Draft, parameter: Parameter, condition: Condition, beside: bool) -> bool:
    if not condition.column or condition.op not in ("is", "at_least") or len(condition.values) > 1:
        return False
    column = draft.scene.table.column(condition.column)
    is_likely = beside or column.role == "lot" or column.kind == "date" or len(draft.clause.having("condition")) == 1
    return is_likely and not parameter.many and parameter.name not in draft.params


def fill_levels(draft: Draft) -> None:
    """For an analysis that compares, "A and B" names the groups, and one lot alone is set against its neighbours."""
    levels = next((each for each in draft.analysis.parameters if each.about.levels_of and each.many), None)
    if levels is None:
        return
    group, several = levels.about.levels_of, draft.listed_categories[:1]
    has_nothing_else = not {group, "target", "others"} & draft.params.keys() and not draft.earlier
    single = [each for each in draft.where if each.op == "is"][-1:] if has_nothing_else else []
    if not (chosen := next(iter(several or single), None)):
        return
    column = draft.scene.table.column(chosen.column or "")
    if draft.params.get(group, column.name) != column.name:  # "A against B, for each shift"
        draft.by.append(Grouping(column=draft.params[group], period=draft.params.pop("period", None)))
    draft.params[group] = column.name
    draft.clause.take("than", "which", "order", "others")
    if column.kind == "date":
        draft.params["period"] = _grouping_of(column, chosen).period
        if several:
            return
    draft.where.remove(chosen)
    if several:
        draft.params[levels.name] = list(chosen.values)
    elif draft.parameter("focus") and (column.role == "lot" or column.kind == "date"):
        draft.params["focus"] = chosen.values[0]


def listed_groups(draft: Draft) -> Grouping | None:
    """The column of "lines A and B", unless the question says that they are meant together."""
    for condition in draft.listed_categories if not draft.clause.having("pooled", "together") else ():
        column = draft.scene.table.column(condition.column or "")
        if not draft.has_given(column) and all(each.column != column.name for each in draft.by):
            return _grouping_of(column, condition)
    return None


def ends_of_each(draft: Draft) -> list[Draft]:
    """The last ten of each line are one request for each line, unlike the last ten rows split by line."""
    ends = [each for each in draft.mentions("condition") if each["condition"].op in ("first", "last")]
    # The last three lots, lot by lot, are the sheet's last three.
    ends = [each for each in ends if draft.by and each["condition"].column != draft.by[0].column]
    groups = draft.mentions("group") if ends else []
    if not any(re.search("(?i)each|every", x.text) if x.text.isascii() else x.start < ends[0].start for x in groups):
        return []
    column = draft.scene.table.column(draft.by[0].column)
    chosen = [each for each in draft.where if each.column == column.name]
    is_listed = 0 < len(column.labels) <= _MOST_APART and all(each.op in ("is", "is_not") for each in chosen)
    if len(draft.by) > 1 or draft.by[0].period or not is_listed:
        raise Unclear(ONE_STEP.fill(text=draft.scene.text[:60]))
    labels = [x for x in column.labels if all((x in each.values) == (each.op == "is") for each in chosen)]
    where = [each for each in draft.where if each not in chosen]
    return [
        replace(draft.copy(), by=[], where=[Condition(column=column.name, op="is", values=(label,)), *where])
        for label in labels
    ]
