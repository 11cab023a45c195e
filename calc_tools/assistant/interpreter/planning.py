"""Step 6, assemble the requests of one clause, with what a follow-up takes over from the last answer."""

from dataclasses import replace

from calc_tools.analyses.registry import find_analysis
from calc_tools.assistant.interpreter.choosing import choose
from calc_tools.assistant.interpreter.clauses import Clause, is_firm_column, one_spec_each
from calc_tools.assistant.interpreter.columns import fill_columns
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.everyday import FINISHERS
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.options import fill_choices, fill_numbers, how_many
from calc_tools.assistant.interpreter.rows import (
    fill_conditions,
    fill_levels,
    fill_tallies,
    listed_column,
    single_out_kinds,
)
from calc_tools.assistant.interpreter.scene import Scene, is_measured
from calc_tools.assistant.interpreter.headers import column_holding
from calc_tools.assistant.interpreter.specs import SPEC_PARAMETERS, fill_bounds, sort_bounds
from calc_tools.model.request import Request

_SUBJECTS = ("column", "condition", "group", "bounds", "setting", "overall", "all_columns", "choice", "sigmas")


def plan(clause: Clause, scene: Scene) -> list[Request]:
    return [request for part in one_spec_each(clause, scene) for request in _plan(part, scene)]


def _plan(clause: Clause, scene: Scene) -> list[Request]:
    asked: dict[str, list[Mention]] = {}
    for mention, named in choose(clause, scene).items():
        asked.setdefault(named.analysis, []).append(mention)
    drafts = [Draft(find_analysis(name), clause, scene, heads) for name, heads in asked.items()] or _implied(
        clause, scene
    )
    return [request for draft in drafts for request in _requests(draft)]


def _implied(clause: Clause, scene: Scene) -> list[Draft]:
    """With no analysis named: the last one again, or else the plainest one for what is named."""
    if not any(each.has(*_SUBJECTS) and ("filler" not in each or "overall" in each) for each in clause.mentions):
        return []
    gives_spec = clause.having("written", "spec") or any(
        each.parameter in SPEC_PARAMETERS for mention in clause.having("setting") for each in mention["setting"]
    )
    earlier = [
        Draft(find_analysis(each.analysis), clause, scene, [], each)
        for each in scene.previous
        if each.analysis not in ("calculate", "sql")
    ]
    if gives_spec:
        earlier = [draft for draft in earlier if any(map(draft.parameter, SPEC_PARAMETERS))]
    if earlier and not clause.having("sigmas"):
        return earlier
    measured = [each for each in clause.mentions if is_firm_column(each) and any(map(is_measured, scene.columns(each)))]
    tested = [each for each in measured if clause.next_to(each, 1, "bounds")]
    if gives_spec:
        name = "spec_check"
    elif tested and tested == measured:
        name = "count"
    elif measured or clause.having("all_columns", "sigmas"):
        name = "describe"
    elif column_holding(scene.table, "defects") and clause.having("condition", "group"):
        name = "count"
    else:
        return []
    return [Draft(find_analysis(name), clause, scene, [])]


def _requests(draft: Draft) -> list[Request]:
    further = fill_choices(draft)
    fill_numbers(draft)
    waiting = sort_bounds(draft)
    fill_conditions(draft)
    fill_columns(draft)
    fill_levels(draft)
    fill_tallies(draft)
    _fill_unnamed(draft)
    fill_bounds(draft, waiting)
    _absorb(draft)
    if draft.earlier:
        _take_over(draft, draft.earlier)
    single_out_kinds(draft)
    drafts = [draft]
    if (listed := listed_column(draft)) and draft.analysis.name != "deviation_scores":
        apart = replace(draft, by=[*draft.by, listed])
        clear = draft.clause.having("separately", "versus", "general", "which", "than") or draft.analysis.name == "rank"
        drafts = [apart] if clear and draft.analysis.name != "rank" else [draft] if clear else [apart, draft]
        draft.clause.take("than", "which")
    finish = FINISHERS.get(draft.analysis.name)
    drafts = [each.copy(**change) for change in ({}, *further) for each in drafts]
    return [request for each in drafts for request in (finish(each) if finish else [each.request()])]


def _fill_unnamed(draft: Draft) -> None:
    """With no column named: all of them if that is said, the selected ones, or the one last spoken of."""
    clause, scene, value = draft.clause, draft.scene, draft.parameter("value") or draft.parameter("response")
    everything = clause.take("all_columns")
    if clause.having("same") and not draft.earlier and scene.previous:
        _inherit_rows(draft, scene.previous[0])
    if value is None or {value.name, "count", "columns"} & draft.params.keys():
        return
    fitting = [column.name for column in scene.table.columns if value.fits(column)]
    tested = [name for each in draft.tested for name in each["column"] if name in fitting]
    in_view = bool(scene.context.tables) and scene.context.tables[0] is scene.table
    selected = [name for name in scene.context.selected_columns if in_view and name in fitting]
    is_single = value.required or value.about.each or bool(draft.parameter("lsl"))
    last = next((each for each in scene.previous if each.params.get("value")), None)
    is_summary = draft.analysis.name == "describe" and draft.heads and "statistics" not in draft.params and not last
    if (
        everything
        or (clause.having("overall") and not last and value.required and not tested)
        or (is_summary and not selected)
    ):
        draft.params |= {value.name: fitting} if fitting and (value.required or value.about.each) and value.many else {}
    elif draft.earlier or not is_single:
        return
    elif tested or selected:
        draft.params[value.name] = tested[:1] or selected
    elif last and last.params["value"] in (fitting, *fitting) or (last and isinstance(last.params["value"], list)):
        draft.params[value.name] = last.params["value"]
        if not clause.having("bounds", "setting"):
            draft.params |= {
                name: last.params[name] for name in SPEC_PARAMETERS if name in last.params and draft.parameter(name)
            }
        if not clause.having("overall", "condition"):
            _inherit_rows(draft, last)


def _inherit_rows(draft: Draft, last: Request) -> None:
    named = {each.column for each in draft.where}
    draft.where += [each for each in last.where if each.column not in named]
    if not draft.by and "group" not in draft.params and draft.analysis.name == last.analysis:
        draft.by += last.by


def _absorb(draft: Draft) -> None:
    """Words that a result answers as it stands: a table of all groups shows which of them is highest."""
    clause, names = draft.clause, draft.params.keys()
    if (
        draft.by
        or {"group", "period", "category", "factors", "others", "rows"} & names
        or draft.analysis.name in ("screen", "drivers")
    ):
        clause.take("stratify")
        if draft.analysis.name != "rank":
            clause.take("which", "than", "order", "sort")
    if draft.analysis.family != "basics":
        clause.take(
            "which", "when", "than", "rows", "cases", "effect_before", "cause_before", "inside", "outside", "moving"
        )
        clause.used.update(each for each in clause.having("sigmas") if each["sigmas"] == 3 and draft.parameter("chart"))
    if draft.analysis.name == "spec_check":  # it counts both sides, so it answers however failing is put
        clause.take("negative", "not_before", "not_after", "bound_before", "bound_after", "forbidden", "forbidding")
    if draft.analysis.name == "deviation_scores" or "sd" in draft.params.get("statistics", ()):
        clause.take("vague")
    if "sd" in draft.params.get("statistics", ()) and len(draft.heads) > 1:
        clause.take("than")
    if draft.analysis.name in ("spec_check", "count") and clause.having("bounds", "setting"):
        # In "how many flanges are over 5?" the noun only names the pieces.
        nouns = [
            each for head in draft.heads for each in list(clause.beside(head, 1))[:1] if head.text.lower() == "how many"
        ]
        clause.used.update(each for each in nouns if not each.senses and each.text.endswith("s"))
    if draft.parameter("lsl") or draft.parameter("category"):
        clause.take("defects")
    if (top := draft.parameter("top")) and top.name not in names and (count := how_many(draft)):
        draft.put(top, count)


def _take_over(draft: Draft, earlier: Request) -> None:
    """A follow-up changes only what it names. A spec belongs to its column."""
    new_column = "value" in draft.params and earlier.params.get("value") not in (
        None,
        draft.params["value"],
        *draft.params["value"][:1],
    )
    new_spec = "spec" in draft.params or {"lsl", "usl"} <= draft.params.keys()
    dropped = {*SPEC_PARAMETERS} if new_column else {"spec", "lsl", "usl"} if new_spec else set()
    if "group" in draft.params:
        dropped |= {"levels", "focus", "split_at", "period"}
    named = {each.column for each in draft.where}
    kept = {name: value for name, value in earlier.params.items() if name not in dropped}
    if isinstance(matching := kept.get("matching"), list):
        kept["matching"] = [each for each in matching if isinstance(each, dict) and each.get("column") not in named]
    draft.params = kept | draft.params
    if not draft.clause.having("overall"):
        grouped = {each.column for each in draft.by if not each.period}
        draft.where = [each for each in earlier.where if each.column not in named | grouped] + draft.where
        draft.by = draft.by or [each for each in earlier.by if each.period or each.column not in named]
