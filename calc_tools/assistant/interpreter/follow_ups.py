"""What a message leaves unsaid because the last answer, or the selection, says it: "and B?", 「標準偏差は？」."""

from calc_tools.analyses.declaration import Parameter
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.specs import SPEC_PARAMETERS
from calc_tools.model.request import Request

_OF_GROUP = {"levels", "focus", "split_at", "period"}


def fill_unnamed(draft: Draft) -> None:
    """With no column named: all of them if that is said, a tested or selected one, or the one last spoken of."""
    clause, scene, value = draft.clause, draft.scene, draft.parameter("value") or draft.parameter("response")
    everything = clause.take("all_columns")
    if clause.having("same") and not draft.earlier and scene.previous and not clause.having("than"):
        _inherit_rows(draft, scene.previous[0])
    if value is None or {value.name, "count", "columns"} & draft.params.keys():
        return
    fitting = [column.name for column in scene.table.columns if value.fits(column)]
    tested = [name for each in draft.tested for name in each["column"] if name in fitting][:1]
    selected = [name for name in scene.context.selected_columns if scene.is_in_view and name in fitting]
    last = next((each for each in scene.previous if _names_of(each, fitting)), None)
    is_summary = draft.analysis.name == "describe" and draft.heads and "statistics" not in draft.params
    implies_all = (is_summary or (clause.having("overall") and value.required)) and not (last or tested or selected)
    if everything or implies_all:
        draft.params |= {value.name: fitting} if fitting and value.about.each else {}
    elif draft.earlier or not (value.required or value.about.each or draft.parameter("lsl")):
        return
    elif tested or selected:
        draft.params[value.name] = tested or selected
    elif last:
        _inherit_column(draft, value, last, _names_of(last, fitting))


def _names_of(request: Request, fitting: list[str]) -> list[str]:
    named = request.params.get("value")
    return [name for name in fitting if name in (named if isinstance(named, list) else [named])]


def _inherit_column(draft: Draft, value: Parameter, last: Request, names: list[str]) -> None:
    if len(names) > 1 and not value.many:
        return
    draft.params[value.name] = names
    if not draft.clause.having("bounds", "setting"):
        shared = [name for name in ("lsl", "usl", "spec") if name in last.params and draft.parameter(name)]
        draft.params |= {name: last.params[name] for name in shared}
    if not draft.clause.having("overall", "condition"):
        _inherit_rows(draft, last)


def _inherit_rows(draft: Draft, last: Request) -> None:
    named = {*draft.scoped_columns, draft.params.get("group")}
    draft.where += [each for each in last.where if each.column is None or each.column not in named]
    if not draft.by and "group" not in draft.params and draft.analysis.name == last.analysis:
        draft.by += last.by


def take_over(draft: Draft, earlier: Request) -> None:
    """A follow-up changes only what it names. A spec belongs to its column."""
    was, now = earlier.params.get("value"), draft.params.get("value")
    dropped = set(_OF_GROUP) if "group" in draft.params else set()
    if was and now and now not in (was, [was]):
        dropped |= set(SPEC_PARAMETERS)
    elif "spec" in draft.params or {"lsl", "usl"} <= draft.params.keys():
        dropped |= {"spec", "lsl", "usl"}
    named = {each.column for each in draft.where}
    kept = {name: value for name, value in earlier.params.items() if name not in dropped}
    if isinstance(matching := kept.get("matching"), list):
        kept["matching"] = [each for each in matching if isinstance(each, dict) and each.get("column") not in named]
    draft.params = kept | draft.params
    if not draft.clause.having("overall"):
        regrouped = {each.column for each in draft.by if not each.period}
        draft.where = [each for each in earlier.where if each.column not in named | regrouped] + draft.where
        draft.by = draft.by or [each for each in earlier.by if each.period or each.column not in named]
