"""Step 6, assemble the requests of one clause."""

from collections.abc import Callable

from calc_tools.analyses.registry import find_analysis
from calc_tools.assistant.interpreter import counting, ranking
from calc_tools.assistant.interpreter.choosing import choose
from calc_tools.assistant.interpreter.clauses import Clause, one_spec_each
from calc_tools.assistant.interpreter.columns import fill_columns
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.follow_ups import fill_unnamed, take_over
from calc_tools.assistant.interpreter.headers import column_holding
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.options import fill_choices, fill_numbers, how_many
from calc_tools.assistant.interpreter.rows import ends_of_each, fill_conditions, fill_levels, listed_groups
from calc_tools.assistant.interpreter.specs import SPEC_PARAMETERS, fill_bounds, sort_bounds
from calc_tools.model.request import Request

_SUBJECTS = ("column", "condition", "group", "bounds", "setting", "all_columns", "choice", "sigmas")
_SHOWS_GROUPS = {"group", "period", "category", "factors", "others", "rows"}
_FINISHERS: dict[str, Callable[[Draft], list[Request]]] = {
    "describe": ranking.describe,
    "rank": ranking.rank,
    "deviation_scores": ranking.deviation_scores,
    "count": counting.count,
}


def plan(clause: Clause) -> list[Request]:
    return [request for part in one_spec_each(clause) for draft in _drafts(part) for request in _requests(draft)]


def _drafts(clause: Clause) -> list[Draft]:
    asked: dict[str, list[Mention]] = {}
    for mention, named in choose(clause).items():
        asked.setdefault(named.analysis, []).append(mention)
    return [Draft(find_analysis(name), clause, heads) for name, heads in asked.items()] or _implied(clause)


def _implied(clause: Clause) -> list[Draft]:
    """With no analysis named: the last one again, or else the plainest one for what is named."""
    if not clause.firmly(*_SUBJECTS) and not clause.having("overall"):
        return []
    last = [each for each in clause.scene.previous if each.analysis not in ("calculate", "sql")]
    again = [Draft(find_analysis(each.analysis), clause, [], each) for each in last]
    again = [draft for draft in again if not clause.gives_spec or any(map(draft.parameter, SPEC_PARAMETERS))]
    if again and not clause.having("sigmas"):
        return again
    if clause.gives_spec:
        name = "spec_check"
    elif clause.measured and all(clause.next_to(each, 1, "bounds") for each in clause.measured):
        name = "count"
    elif clause.measured or clause.having("all_columns", "sigmas", "setting"):
        name = "describe"
    elif column_holding(clause.scene.table, "defects") and clause.having("condition", "group"):
        name = "count"
    else:
        return []
    return [Draft(find_analysis(name), clause, [])]


def _requests(draft: Draft) -> list[Request]:
    further = fill_choices(draft)
    fill_numbers(draft)
    bounds = sort_bounds(draft)
    fill_conditions(draft)
    fill_columns(draft)
    fill_levels(draft)
    counting.fill_tallies(draft)
    fill_unnamed(draft)
    fill_bounds(draft, bounds)
    _absorb(draft)
    if draft.earlier:
        take_over(draft, draft.earlier)
    counting.single_out_kinds(draft)
    readings = ends_of_each(draft) or _apart_or_together(draft)
    drafts = [each.copy(**change) for change in ({}, *further) for each in readings]
    finish = _FINISHERS.get(draft.analysis.name, lambda each: [each.request()])
    return [request for each in drafts for request in finish(each)]


def _apart_or_together(draft: Draft) -> list[Draft]:
    """A question such as "the mean of lines A and B" can mean either, so it gets both."""
    listed = listed_groups(draft)
    if listed is None or draft.analysis.name in ("rank", "deviation_scores"):
        return [draft]
    apart = draft.copy()
    apart.by.append(listed)
    draft.clause.take("than", "which")
    return [apart] if draft.clause.having("separately", "versus", "general", "which", "than") else [apart, draft]


def _absorb(draft: Draft) -> None:
    """Account for words that the result answers as it stands."""
    clause, name = draft.clause, draft.analysis.name
    if draft.by or _SHOWS_GROUPS & draft.params.keys() or name in ("screen", "drivers"):
        # A table of all groups shows which of them is highest.
        clause.take("stratify", *(("which", "than", "order", "sort") if name != "rank" else ()))
    if draft.analysis.family != "basics":
        clause.take("which", "when", "than", "rows", "cases", "inside", "outside")
        clause.take("effect_before", "cause_before", "moving")
    if any(each.op == "is_not" for each in draft.where):
        clause.take("others")
    if draft.parameter("chart"):
        draft.use(*(each for each in clause.having("sigmas") if each["sigmas"] == 3))
    if draft.parameter("lsl") or draft.parameter("category"):
        clause.take("defects")
    if name == "spec_check":  # it counts both sides, so it answers however failing is put
        clause.take("negative", "not_before", "not_after", "bound_before", "bound_after", "forbidden", "forbidding")
    if name == "deviation_scores" or "sd" in draft.params.get("statistics", ()):
        clause.take("vague", *(("than",) if len(draft.heads) > 1 else ()))
    if name in ("spec_check", "count") and clause.having("bounds", "setting"):
        # In "how many flanges are over 5?" the noun only names the pieces.
        nouns = [next(clause.beside(head, 1), head) for head in draft.heads if head.text.lower() == "how many"]
        draft.use(*(each for each in nouns if not each.senses and each.text.endswith("s")))
    if (top := draft.parameter("top")) and top.name not in draft.params and (count := how_many(draft)):
        draft.put(top, count)
