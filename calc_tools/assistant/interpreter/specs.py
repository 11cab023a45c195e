"""Decide whether limits in a question are a spec to judge by, or a condition that chooses rows."""

from decimal import Decimal

from calc_tools.assistant.answer import Option
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.limits import OPPOSITES, Bound
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import Unclear, is_measured
from calc_tools.model.marks import read_mark
from calc_tools.model.message import msg
from calc_tools.model.request import Condition
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, Table
from calc_tools.model.units import is_unit, unit_factor

SPEC_PARAMETERS = ("lsl", "usl", "spec", "target", "tolerance")
Owners = dict[Mention, Column | None]  # limits, each with the column that stands beside it
_SIGNS = {"over": "超", "at_least": "以上", "under": "未満", "at_most": "以下"}  # as `read_spec` reads them
_SIDES = {"between": ("lsl", "usl"), "at_least": ("lsl",), "at_most": ("usl",)}
_STRICT = ("over", "under")
_GRADES = (Decimal("1.33"), Decimal("1.67"))
_DEGREES = {"°", "℃", "°C", "deg"}
_ONE_AT_A_TIME = msg("Give one column and its spec at a time.")


def sort_bounds(draft: Draft) -> Owners:
    """Sets aside the columns that are only tested, before the others get their parts."""
    owners: Owners = {}
    numeric = [each for each in draft.mentions("column") if "filler" not in each and _numeric(draft, each)]
    for mention in draft.mentions("bounds"):
        owner = _owner(draft, mention)
        owners[mention] = column = draft.scene.only_one(owner, _numeric(draft, owner)) if owner else None
        if owner and column and not _is_called_spec(draft, mention):
            has_other = any(each["column"] != owner["column"] for each in numeric)
            draft.tested += [owner] if has_other or not is_measured(column) else []
    for mention in draft.clause.having("judged") if len(numeric) > 1 else ():
        # 「外径が規格内のものの重量」 judges one column and asks about another.
        draft.tested += [each for each in numeric if each.end <= mention.start][-1:]
    draft.use(*draft.tested)
    return owners


def fill_bounds(draft: Draft, owners: Owners) -> None:
    values, clause = draft.value_columns, draft.clause
    tested = [column for each in draft.tested for column in _numeric(draft, each)]
    if clause.having("judged"):
        if len(judged := tested or values) == 1:
            _choose_by_verdict(draft, judged[0])
        return
    for mention, owner in owners.items():
        column = owner or _by_unit(draft, mention["in_unit"]) or (values[0] if len(values) == 1 else None)
        is_condition = column in tested and column not in values
        if _is_about_index(draft, mention) or (not is_condition and _is_about_figure(draft, mention)):
            draft.use(mention)
        elif not is_condition and _is_spec(draft, mention):
            _as_spec(draft, mention)
        elif not is_condition and _is_called_spec(draft, mention) and not clause.having("only"):
            if draft.analysis.name == "describe":
                draft.use(mention, *clause.having("spec"))  # a spec changes no summary figure
        elif column and (owner or draft.analysis.family == "basics" or clause.having("only")):
            draft.where += _conditions(column, mention["bounds"], mention["in_unit"])
            draft.use(mention)
    if draft.analysis.family != "basics":
        draft.use(*(each for each in clause.having("spec") if "bounds" not in each))
    _convert_named_limits(draft)


def verdict_condition(table: Table, verdict: str) -> Condition | None:
    """The rows marked "pass" or "fail", if one column holds such marks."""
    marked = [column for column in table.columns if column.kind == "mark"]
    labels = tuple(label for column in marked for label in column.labels if read_mark(label) == verdict)
    return Condition(column=marked[0].name, values=labels) if len(marked) == 1 and labels else None


def _numeric(draft: Draft, mention: Mention) -> list[Column]:
    return [column for column in draft.scene.columns(mention) if column.kind == "number"]


def _owner(draft: Draft, mention: Mention) -> Mention | None:
    following = [each for each in draft.clause.beside(mention, 1) if "filler" not in each]
    beside = [each for each in (*draft.clause.beside(mention, -1), *following) if "column" in each]
    if "part" in mention:  # "heavier than" names its own column
        own = Mention(mention.start, mention.end, mention.text, {"column": mention["part"]})
        return next((each for each in beside if set(each["column"]) <= set(own["column"])), own)
    return next((each for each in beside if _numeric(draft, each)), None)


def _by_unit(draft: Draft, unit: str) -> Column | None:
    """In "the hardness of those over 252 mg", the one column that is in mg."""
    alike = [column for column in draft.scene.table.columns if unit and column.unit == unit]
    return alike[0] if len(alike) == 1 and not draft.parameter("lsl") else None


def _is_called_spec(draft: Draft, mention: Mention) -> bool:
    clause = draft.clause
    if mention.has("written", "spec") or mention in clause.borrowed or clause.touches(mention, "spec"):
        return True
    words = clause.having("spec") if len(clause.having("bounds")) == 1 else []
    return any(not _owner(draft, mention) or not clause.parted(word, mention, ("stop", "comma")) for word in words)


def _is_about_index(draft: Draft, mention: Mention) -> bool:
    """The 1.33 of "is Cpk over 1.33?" is no spec. The card shows the index, which answers that."""
    op, limits = mention["bounds"][0]
    if draft.analysis.name != "capability" or op not in ("over", "at_least", "under") or mention["in_unit"]:
        return False
    follows_index = draft.clause.next_to(mention, -1, "analysis") in draft.heads and 0 < limits[0] <= 2
    return (follows_index or limits[0] in _GRADES) and not ("spec" in mention or draft.clause.touches(mention, "spec"))


def _is_about_figure(draft: Draft, mention: Mention) -> bool:
    """Likewise the 12 of "is the mean torque over 12?" chooses no rows."""
    if draft.analysis.name != "describe" or draft.tested:
        return False
    follows_figure = draft.clause.next_to(mention, -1, "analysis") in draft.heads
    is_yes_or_no = draft.clause.mentions[0].text.lower() in ("is", "are", "was", "were", "does", "did", "do")
    of_groups = bool(draft.by) and not draft.clause.having("group")  # "lots with a mean over 12"
    return (follows_figure or is_yes_or_no or of_groups) and not draft.clause.having("only", "spec")


def _is_spec(draft: Draft, mention: Mention) -> bool:
    takes_spec = draft.parameter("lsl") or draft.parameter("tolerance")
    chooses_rows = "negated" in mention or draft.clause.touches(mention, "only")
    return bool(takes_spec) and (_is_called_spec(draft, mention) or not chooses_rows)


def _as_spec(draft: Draft, mention: Mention) -> None:
    bounds: tuple[Bound, ...] = mention["bounds"]
    (op, limits), values = bounds[0], draft.value_columns
    unit = mention["in_unit"] if is_unit(mention["in_unit"]) else ""
    if len(values) > 1 or any(name in draft.params for name in ("spec", *_SIDES.get(op, ()))):
        raise Unclear(_ONE_AT_A_TIME)
    if op == "not_between" or (op != "between" and not draft.parameter("lsl")):
        return
    draft.use(mention)
    is_bare_side = len(bounds) == 1 and op != "between" and not _is_called_spec(draft, mention)
    if not draft.parameter("lsl"):
        draft.params["tolerance"] = str(limits[1] - limits[0])
    elif is_bare_side and (op in _STRICT or draft.analysis.name == "spec_check"):
        raise _which_side(draft, limits[0])  # "5 or more" may be what passes, or what fails
    elif "written" in mention:
        draft.params["spec"] = mention["written"]
    elif any(each.op in _STRICT for each in bounds):
        draft.params["spec"] = "".join(f"{each.values[0]}{unit}{_SIGNS[each.op]}" for each in bounds)
    else:
        for each in bounds:
            for name, limit in zip(_SIDES[each.op], each.values, strict=True):
                draft.params[name] = _in_unit_of(values[0], limit, unit) if values else f"{limit:f}"


def _which_side(draft: Draft, limit: Decimal) -> Unclear:
    sides = {"usl": msg("Upper spec limit"), "lsl": msg("Lower spec limit")}
    options = [Option(label, (draft.request(**{side: str(limit)}),)) for side, label in sides.items()]
    return Unclear(msg("Is {limit} the upper or the lower spec limit?", limit=limit), options, draft.request())


def _convert_named_limits(draft: Draft) -> None:
    values = draft.value_columns
    for mention in draft.mentions("setting"):
        for parameter in draft.cued(mention, "setting")[:1]:
            if parameter.name in ("lsl", "usl") and len(values) > 1:
                raise Unclear(_ONE_AT_A_TIME)
            if parameter.name in SPEC_PARAMETERS and values:
                draft.params[parameter.name] = _in_unit_of(values[0], mention["value"], mention["in_unit"])


def _in_unit_of(column: Column, value: Decimal, unit: str) -> str:
    is_degrees = unit in ("度", "도", *_DEGREES) and column.unit in ("度", "도", *_DEGREES)
    is_same = is_degrees or not is_unit(unit) or unit.casefold() == column.unit.casefold().replace("·", "")
    factor = unit_factor(unit, column.unit) or (Decimal(1) if is_same else None)
    if factor is None:
        text = msg("{column} is in {unit}, not {other}. Give the number in {unit}.")
        raise Unclear(text.fill(column=column.name, unit=column.unit, other=unit))
    return f"{value * factor:f}"


def _conditions(column: Column, bounds: tuple[Bound, ...], unit: str) -> list[Condition]:
    return [
        Condition(column=column.name, op=op, values=tuple(_in_unit_of(column, each, unit) for each in limits))
        for op, limits in bounds
    ]


def _sides(spec: Spec) -> tuple[Bound, ...]:
    lower = [] if spec.lower is None else [Bound("over" if spec.lower_exclusive else "at_least", (spec.lower,))]
    upper = [] if spec.upper is None else [Bound("under" if spec.upper_exclusive else "at_most", (spec.upper,))]
    return (*lower, *upper)


def _choose_by_verdict(draft: Draft, column: Column) -> None:
    """The rows in or out of spec: by the typed spec, the sheet's, or else its column of verdicts."""
    typed, (mention, *_) = draft.clause.having("bounds"), draft.clause.having("judged")
    bounds = typed[0]["bounds"] if typed else _sides(column.spec) if column.spec else ()
    if [each.op for each in bounds] == ["at_least", "at_most"]:
        bounds = (Bound("between", bounds[0].values + bounds[1].values),)
    if not mention["judged"]:  # outside two strict limits is an "or", which conditions cannot say
        bounds = (Bound(OPPOSITES[bounds[0].op], bounds[0].values),) if len(bounds) == 1 else ()
    marked = verdict_condition(draft.scene.table, "pass" if mention["judged"] else "fail")
    if bounds:
        draft.where += _conditions(column, bounds, typed[0]["in_unit"] if typed else "")
    elif marked and not typed and not column.spec:
        draft.where.append(marked)
    else:
        return
    draft.use(mention, *typed[:1], *draft.clause.having("spec"))
