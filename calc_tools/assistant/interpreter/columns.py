"""Give each column that a clause names its part in the analysis, by the declaration of the analysis."""

from calc_tools.analyses.declaration import NUMBER, Parameter
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.groups import groupings
from calc_tools.assistant.interpreter.headers import is_named_for, is_tally
from calc_tools.assistant.interpreter.measurements import GRAMMAR, fill_measurements
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import is_measured
from calc_tools.assistant.interpreter.text import key_of
from calc_tools.model.request import Grouping
from calc_tools.model.table import Column

_TOPIC_MARKS = ("は", "=", ":", "은", "는", "を", "을", "를")  # after a cue, these point to the column that follows
_FEW_KINDS = 12  # a text column with more is taken to name lots


def fill_columns(draft: Draft) -> None:
    waiting = [each for each in draft.clause.firmly("column", "group") if each not in draft.tested]
    for cue in draft.clause.having("cue"):
        if found := _by_cue(draft, cue, waiting):
            waiting.remove(found)
    measurements = [each for each in waiting if _is_measurement(draft, each, waiting)]
    _fill_categories(draft, [each for each in waiting if each not in measurements])
    fill_measurements(draft, measurements)
    _fill_by_header(draft)
    for cue in draft.clause.having("cue"):
        if "column" not in cue and any(each.type == "column" and each.name in draft.params for each in draft.cued(cue)):
            draft.use(cue)


def _by_cue(draft: Draft, cue: Mention, waiting: list[Mention]) -> Mention | None:
    """The column beside a word such as "subgroup" or 横軸."""
    if cue.has("column", "group", *GRAMMAR):
        return None
    after, before = ([each for each in draft.clause.beside(cue, step) if each in waiting] for step in (1, -1))
    following = draft.scene.text[cue.end :].lstrip()
    closes_phrase = bool(before) and draft.scene.text[before[0].end : cue.start].strip() in (
        "を",
        "을",
        "를",
        "as",
        "as the",
    )
    points_on = (cue.text.isascii() or following.startswith(_TOPIC_MARKS)) and not closes_phrase
    parameters = [each for each in draft.cued(cue) if each.type == "column" and each.name not in draft.params]
    # Whole numbers can be groups, but not where the analysis needs them as its measurement.
    needed = [x for x in draft.column_parameters if x.required and x.about.kinds == NUMBER and draft.is_open(x)]
    has_spare = len(needed) < 2 or sum(each in waiting for each in draft.clause.measured) > len(needed)
    for mention in after + before if points_on else before + after:
        for parameter in parameters:
            fitting = [column for column in draft.columns(mention) if parameter.fits(column)]
            if parameter.about.kinds != NUMBER:
                fitting = [x for x in fitting if not x.decimals and (has_spare or not is_measured(x))]
            # A cue for a list, such as "predictor", is sure only where one other measurement is left for the result.
            if fitting and (not parameter.many or (parameter in needed and not has_spare)):
                draft.put_column(parameter, mention)
                return mention
    return None


def _is_measurement(draft: Draft, mention: Mention, waiting: list[Mention]) -> bool:
    """Whole numbers can be measurements or categories, and "defects" can be their count or their kind."""
    columns = draft.columns(mention)
    if not any(map(is_measured, columns)):
        return False
    rivals = [each for each in draft.clause.measured if each in waiting and each is not mention and "group" not in each]
    sums_categories = draft.parameter("category") is not None
    if "group" in mention:  # "by count"
        is_only = not rivals and not draft.earlier and "which" not in mention
        return (sums_categories and (is_only or is_tally(columns[0]))) or (is_only and draft.analysis.name == "rank")
    is_kind = (sums_categories and rivals) or draft.clause.next_to(mention, -1, "which")
    return all(map(is_measured, columns)) or not is_kind


def _named_groups(draft: Draft, mentions: list[Mention]) -> list[tuple[Mention, Grouping]]:
    named = []
    for mention in mentions + [each for each in draft.clause.borrowed if "group" in each]:
        if "group" in mention:
            named += [(mention, grouping) for grouping in groupings(mention)]
            continue
        column = draft.scene.only_one(mention, [each for each in draft.columns(mention) if not is_measured(each)])
        if _only_names_pieces(draft, mention, column):
            draft.use(mention)
        else:
            named.append((mention, Grouping(column=column.name)))
    return named


def _only_names_pieces(draft: Draft, mention: Mention, column: Column) -> bool:
    """The "boards" of Board Rev, and the "lots" of "Maria's lots", ask for no groups."""
    is_loose_plural = (
        "part" in mention and mention.text.endswith("s") and key_of(mention.text[:-1]) != key_of(column.name)
    )
    if is_loose_plural and draft.analysis.name in ("spec_check", "count", "describe"):
        return not draft.clause.having("stratify", "separately")
    is_loose = column.role == "lot" or "part" in mention
    is_chosen = any(each.column == column.name or is_loose for each in draft.where) or (is_loose and bool(draft.tested))
    may_be_groups = draft.analysis.name in ("count", "rank") or bool(draft.parameter("chart"))
    may_be_groups = may_be_groups and not _is_where_to_look(draft, mention)
    return is_chosen and not may_be_groups and not draft.clause.having("stratify")


def _is_where_to_look(draft: Draft, mention: Mention) -> bool:
    """In "the highest weights among line B's lots" the weights are ranked, and in "the highest lots by weight" not."""
    orders = draft.clause.having("order")
    if draft.analysis.name != "rank" or not orders or not draft.clause.next_to(mention, -1, "condition"):
        return False
    first, last = sorted((orders[0].start, mention.start))
    is_object = draft.scene.text[mention.end :].lstrip().startswith(("を", "을", "를", "は", "은", "는"))
    return not is_object and any(first < each.start < last for each in draft.clause.measured)


def _fill_categories(draft: Draft, mentions: list[Mention]) -> None:
    """A category fills a parameter that takes one. Otherwise the analysis is repeated for each of its groups."""
    table, period = draft.scene.table, draft.parameter("period")
    parameters = [each for each in draft.column_parameters if each.about.kinds != NUMBER and each.name != "value"]

    def urgency(pair: tuple[Mention, Grouping]) -> tuple[bool, bool]:
        return not any(is_named_for(table.column(pair[1].column), each) for each in parameters), "group" in pair[0]

    for mention, grouping in sorted(_named_groups(draft, mentions), key=urgency):
        column = table.column(grouping.column)
        takers = [each for each in parameters if draft.is_open(each) and _takes(draft, each, column, grouping)]
        has_period = period is not None and grouping.period in period.about.choices
        if takers and (has_period or grouping.period in (None, "day")) and not draft.has_given(column):
            draft.put(max(takers, key=lambda each: is_named_for(column, each)), column.name)
            draft.params |= {"period": grouping.period} if has_period else {}
        elif has_period and (draft.has_given(column) or not draft.parameter("group")):
            draft.params["period"] = grouping.period
        elif draft.has_given(column):
            pass
        elif "group" in mention or _may_stand_for_each(draft, mention, column):
            draft.by.append(grouping)
        else:
            continue
        draft.use(mention)


def _takes(draft: Draft, parameter: Parameter, column: Column, grouping: Grouping) -> bool:
    if not parameter.fits(column) or parameter.about.advanced or parameter.name == "count":
        return False
    if parameter.name != "subgroup":
        return True
    # "A chart by lot" has a point for each lot, but "a chart by line" and "Cpk by lot" are one for each.
    in_time_order = column.role != "value" or column.kind in ("date", "number") or len(column.labels) > _FEW_KINDS
    is_each = any(each["group"] == grouping for each in draft.mentions("group"))
    asked = {named.analysis for each in draft.clause.having("analysis") for named in each["analysis"]}
    return in_time_order and (bool(draft.parameter("chart")) or not is_each or "control_chart" in asked)


def _may_stand_for_each(draft: Draft, mention: Mention, column: Column) -> bool:
    """A bare "line" can mean each line, but "how many lots" is no count for each lot."""
    if draft.clause.having("stratify", "which", "order", "sort", "separately"):
        return True
    leads_to_question = draft.clause.next_to(mention, 1, "analysis", "column") is not None
    is_plural = mention.text.endswith("s") or draft.clause.next_to(mention, -1, "analysis") is not None
    is_category = column.role != "remark" and column.kind != "date"
    return draft.analysis.name != "count" and is_category and (leads_to_question or is_plural)


def _fill_by_header(draft: Draft) -> None:
    """A column that is called Operator is the operator, unasked. Groups and amounts are never guessed so."""
    for parameter in draft.column_parameters:
        is_given = parameter.name in draft.params or (draft.earlier and parameter.name in draft.earlier.params)
        is_role = parameter.about.kinds != NUMBER and parameter.name not in ("subgroup", "group", "count", "value")
        if is_given or parameter.about.advanced or not (parameter.required or is_role):
            continue
        alike = [each for each in draft.scene.table.columns if parameter.fits(each) and is_named_for(each, parameter)]
        if len(alike := [each for each in alike if not draft.has_given(each)]) == 1:
            draft.put(parameter, alike[0].name)
