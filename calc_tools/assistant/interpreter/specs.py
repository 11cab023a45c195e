"""Decide whether limits in a question are a spec to judge by, or a condition that chooses rows."""

from decimal import Decimal

from calc_tools.assistant.answer import Option
from calc_tools.assistant.interpreter.clauses import is_firm_column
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
_SIGNS = {"over": "超", "at_least": "以上", "under": "未満", "at_most": "以下"}
_GRADES = (Decimal("1.33"), Decimal("1.67"))
_STRICT = ("over", "under")


def sort_bounds(draft: Draft) -> list[tuple[Mention, Column | None]]:
    """Sorts out the thresholds on named columns. The rest wait for the value column, in `fill_bounds`."""
    waiting: list[tuple[Mention, Column | None]] = []
    for mention in draft.mentions("bounds"):
        owner = _owner(draft, mention)
        others = [each for each in _number_columns(draft) if owner and each["column"] != owner["column"]]
        column = draft.scene.only_one(owner, _numeric(draft, owner)) if owner else None
        is_spec = _is_called_spec(draft, mention)
        if owner and not is_spec and (others or (column and not is_measured(column))):
            draft.tested.append(owner)
            draft.use(owner)
        waiting.append((mention, column))
    for mention in draft.clause.having(
        "judged"
    ):  # 「外径が規格内のものの重量」 judges one column and asks about another
        earlier = [each for each in _number_columns(draft) if each.end <= mention.start]
        if earlier and len(_number_columns(draft)) > 1:
            draft.tested.append(earlier[-1])
            draft.use(earlier[-1])
    return waiting


def fill_bounds(draft: Draft, waiting: list[tuple[Mention, Column | None]]) -> None:
    values = value_columns(draft)
    for mention, owner in waiting:
        column = owner or (values[0] if len(values) == 1 else None)
        is_tested = any(column and column.name in each["column"] for each in draft.tested) and column not in values
        if _is_about_index(draft, mention):
            draft.use(mention)
        elif not is_tested and _is_spec(draft, mention):
            _as_spec(draft, mention, values)
        elif _is_called_spec(draft, mention) and not is_tested and not draft.clause.having("only", "judged"):
            if draft.analysis.name == "describe":
                draft.use(mention, *draft.clause.having("spec"))  # a spec changes no summary figure
        elif column and (owner or draft.analysis.family == "basics" or draft.clause.having("only")):
            if not draft.clause.having("judged"):
                draft.where += _conditions(column, mention["bounds"], mention["in_unit"])
                draft.use(mention)
    judged = [column for each in draft.tested for column in _numeric(draft, each)] or values
    for mention in draft.clause.having("judged") if len(judged) == 1 else ():
        _choose_by_verdict(draft, mention, judged[0])
    if draft.analysis.family != "basics":
        draft.use(*(each for each in draft.clause.having("spec") if "bounds" not in each))
    if draft.parameter("lsl") or draft.parameter("tolerance"):
        _convert_sides(draft, values)


def value_columns(draft: Draft) -> list[Column]:
    named = draft.params.get("value") or (draft.earlier.params.get("value") if draft.earlier else None) or []
    names = [named] if isinstance(named, str) else named if isinstance(named, list) else []
    columns = [column for name in names if (column := draft.scene.table.find(str(name)))]
    measured = [column for column in draft.scene.table.columns if is_measured(column)]
    return columns or (measured if len(measured) == 1 else [])


def verdict_condition(table: Table, verdict: str) -> Condition | None:
    """The rows marked "pass" or "fail", if one column holds such marks."""
    marked = [column for column in table.columns if column.kind == "mark"]
    labels = tuple(label for column in marked for label in column.labels if read_mark(label) == verdict)
    return Condition(column=marked[0].name, values=labels) if len(marked) == 1 and labels else None


def _numeric(draft: Draft, mention: Mention) -> list[Column]:
    return [column for column in draft.scene.columns(mention) if column.kind == "number"]


def _number_columns(draft: Draft) -> list[Mention]:
    return [each for each in draft.mentions("column") if is_firm_column(each) and _numeric(draft, each)]


def _owner(draft: Draft, mention: Mention) -> Mention | None:
    for step in (-1, 1):
        for each in draft.clause.beside(mention, step):
            if "column" in each and _numeric(draft, each) and (step < 0 or is_firm_column(each)):
                return each
    return None


def _is_called_spec(draft: Draft, mention: Mention) -> bool:
    words = draft.clause.having("spec")
    near = any(not draft.clause.parted(word, mention, ("stop", "comma")) for word in words)
    alone = bool(words) and len(draft.clause.having("bounds")) == 1 and not _owner(draft, mention)
    beside = any(draft.clause.next_to(mention, step, "spec") for step in (-1, 1))
    only_one_near = near and len([each for each in draft.clause.having("bounds") if _owner(draft, each)]) <= 1
    is_lent = mention in draft.clause.borrowed
    return (
        mention.has("written", "spec")
        or beside
        or alone
        or is_lent
        or (only_one_near and len(draft.clause.having("bounds")) == 1)
    )


def _is_about_index(draft: Draft, mention: Mention) -> bool:
    """The 1.33 of "is Cpk over 1.33?" is no spec. The card shows the index, which answers that."""
    (op, limits), beside = mention["bounds"][0], [draft.clause.next_to(mention, step, "analysis") for step in (-1, 1)]
    is_grade = limits[0] in _GRADES and not mention["in_unit"]
    is_called_spec = "spec" in mention or any(draft.clause.next_to(mention, step, "spec") for step in (-1, 1))
    follows_index = beside[0] in draft.heads and 0 < limits[0] <= 2
    return (
        draft.analysis.name == "capability"
        and op in ("over", "at_least", "under")
        and not is_called_spec
        and (is_grade or follows_index)
    )


def _is_spec(draft: Draft, mention: Mention) -> bool:
    if not (draft.parameter("lsl") or draft.parameter("tolerance")):
        return False
    if _is_called_spec(draft, mention):
        return True
    return not (
        draft.clause.next_to(mention, 1, "only") or draft.clause.next_to(mention, -1, "only") or "negated" in mention
    )


def _as_spec(draft: Draft, mention: Mention, values: list[Column]) -> None:
    bounds: tuple[Bound, ...] = mention["bounds"]
    (op, limits), unit = bounds[0], mention["in_unit"] if is_unit(mention["in_unit"]) else ""
    if len(values) > 1 or any(name in draft.params for name in ("spec", *(("lsl", "usl") if op == "between" else ()))):
        raise Unclear(msg("Give one column and its spec at a time."))
    if op == "not_between":
        return
    draft.use(mention)
    if not draft.parameter("lsl"):
        if op != "between":
            draft.clause.used.discard(mention)
        draft.params["tolerance"] = str(limits[-1] - limits[0])
    elif (
        len(bounds) == 1
        and op != "between"
        and not _is_called_spec(draft, mention)
        and (op in _STRICT or draft.analysis.name == "spec_check")
    ):
        # In "how many are NG at 5 or more?" the limit is an upper one.
        sides = {"usl": msg("Upper spec limit"), "lsl": msg("Lower spec limit")}
        options = [Option(label, (draft.request(**{side: str(limits[0])}),)) for side, label in sides.items()]
        raise Unclear(msg("Is {limit} the upper or the lower spec limit?", limit=limits[0]), options, draft.request())
    elif "written" in mention:
        draft.params["spec"] = mention["written"]
    elif any(each.op in _STRICT for each in bounds):
        draft.params["spec"] = "".join(f"{each.values[0]}{unit}{_SIGNS[each.op]}" for each in bounds)
    else:
        for each in bounds:
            names = {"between": ("lsl", "usl"), "at_least": ("lsl",), "at_most": ("usl",)}[each.op]
            for name, limit in zip(names, each.values, strict=True):
                draft.params[name] = f"{_in_unit_of(values[0], limit, unit) if values else limit:f}"


def _convert_sides(draft: Draft, values: list[Column]) -> None:
    for mention in draft.mentions("setting"):
        for parameter in draft.cued(mention, "setting")[:1]:
            if parameter.name in ("lsl", "usl") and len(values) > 1:
                raise Unclear(msg("Give one column and its spec at a time."))
            if parameter.name in SPEC_PARAMETERS and values:
                draft.params[parameter.name] = f"{_in_unit_of(values[0], mention['value'], mention['in_unit']):f}"


def _in_unit_of(column: Column, value: Decimal, unit: str) -> Decimal:
    factor = unit_factor(unit, column.unit) if is_unit(unit) else 1
    if factor is None and {unit, column.unit} <= {"度", "도", "°", "℃", "°C", "deg"}:
        return value
    if factor is None and unit.casefold() != column.unit.casefold().replace("·", ""):
        raise Unclear(
            msg(
                "{column} is in {unit}, not {other}. Give the number in {unit}.",
                column=column.name,
                unit=column.unit,
                other=unit,
            )
        )
    return value * (factor or 1)


def _conditions(column: Column, bounds: tuple[Bound, ...], unit: str) -> list[Condition]:
    return [
        Condition(column=column.name, op=op, values=tuple(f"{_in_unit_of(column, each, unit):f}" for each in limits))
        for op, limits in bounds
    ]


def _sides(spec: Spec) -> tuple[Bound, ...]:
    lower = [] if spec.lower is None else [Bound("over" if spec.lower_exclusive else "at_least", (spec.lower,))]
    upper = [] if spec.upper is None else [Bound("under" if spec.upper_exclusive else "at_most", (spec.upper,))]
    return (*lower, *upper)


def _choose_by_verdict(draft: Draft, mention: Mention, column: Column) -> None:
    """The rows in or out of spec: by the typed spec, the sheet's, or else its column of verdicts."""
    typed, inside = draft.clause.having("bounds"), mention["judged"]
    bounds = typed[0]["bounds"] if len(typed) == 1 else _sides(column.spec) if column.spec and not typed else ()
    if [each.op for each in bounds] == ["at_least", "at_most"]:
        bounds = (Bound("between", bounds[0].values + bounds[1].values),)
    if not bounds and not typed and (marked := verdict_condition(draft.scene.table, "pass" if inside else "fail")):
        draft.where.append(marked)
    elif inside and bounds:
        draft.where += _conditions(column, bounds, typed[0]["in_unit"] if typed else "")
    elif len(bounds) == 1:
        draft.where += _conditions(
            column, (Bound(OPPOSITES[bounds[0].op], bounds[0].values),), typed[0]["in_unit"] if typed else ""
        )
    else:
        return
    draft.use(mention, *typed, *draft.clause.having("spec"))
