"""Fill a draft's options from the words that its analysis declares: choices, switches and numbers."""

from decimal import Decimal

from calc_tools.analyses.declaration import Parameter
from calc_tools.assistant.interpreter.dates import whole_number
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import Unclear
from calc_tools.model.message import msg


def fill_choices(draft: Draft) -> list[dict[str, str]]:
    """Two values for one choice, as in "Xbar-R and I-MR", come back as changes that each make a request."""
    further = []
    for mention in draft.clause.having("choice", "analysis"):
        named = [*mention.get("choice", ()), *(mention.get("analysis", ()) if mention in draft.heads else ())]
        own = next((each for each in named if each.analysis == draft.analysis.name and each.choice), None)
        if own is None or "column" in mention or not (parameter := draft.parameter(own.parameter)):
            continue
        if draft.analysis.name == "describe" and mention not in draft.heads:
            continue
        draft.use(mention)
        if draft.is_open(parameter):
            draft.put(parameter, own.choice)
        elif draft.params[parameter.name] != own.choice:
            further.append({parameter.name: own.choice})
    for mention in draft.clause.having("cue"):
        for parameter in draft.cued(mention):
            if parameter.type == "flag":
                draft.put(parameter, True)
            if parameter.type == "flag" or (parameter.type == "choice" and parameter.name in draft.params):
                draft.use(mention)
    return further


def fill_numbers(draft: Draft) -> None:
    for mention in draft.mentions("setting"):
        for parameter in draft.cued(mention, "setting")[:1]:
            if not draft.is_open(parameter) and draft.params[parameter.name] != _as_json(parameter, mention["value"]):
                raise Unclear(msg("{parameter} is given twice. Give it once.", parameter=parameter.about.label))
            draft.put(parameter, _as_json(parameter, _scaled(draft, parameter, mention)))
            draft.use(mention)
    for mention in draft.clause.having("cue"):  # with no number beside it, 「中心線」 only asks to see that figure
        if any(each.type == "number" and each.name != "target" for each in draft.cued(mention)):
            draft.use(*([mention] if "column" not in mention else []))
    free = [each for each in draft.clause.having("number") if each not in draft.clause.used and "filler" not in each]
    numeric = [each for each in draft.analysis.parameters if each.type in ("number", "integer") and draft.is_open(each)]
    required = [parameter for parameter in numeric if parameter.required]
    if draft.analysis.name == "compare" and not draft.clause.having("condition", "group"):
        required = [each for each in numeric if each.name == "target"]  # "different from 12.5"
    if len(free) == len(required) == 1:
        draft.put(required[0], _as_json(required[0], free[0]["number"]))
        draft.use(free[0])


def how_many(draft: Draft) -> int | None:
    """The 3 of "top 3", of "the three lowest" and of 「3つ」."""
    for mention in draft.clause.having("how_many", "ordinal", "number"):
        if "in_unit" in mention and "number" in mention:
            continue
        if "filler" in mention and not draft.clause.next_to(mention, 1, "order", "analysis"):
            continue
        if count := mention.get("how_many") or int(mention.get("ordinal", 0)) or whole_number(mention):
            beside = draft.clause.next_to(mention, 1, "order", "analysis", "most", "column") or draft.clause.next_to(
                mention, -1, "order", "sort"
            )
            if beside or mention.has("counted", "how_many"):
                draft.use(mention)
                return count
    return None


def _scaled(draft: Draft, parameter: Parameter, mention: Mention) -> Decimal:
    """5% is 0.05 for an option that is kept as a share."""
    value: Decimal = mention["value"]
    as_share = isinstance(parameter.default, float) and parameter.default < 1
    return value / 100 if mention["in_unit"] == "%" and as_share else value


def _as_json(parameter: Parameter, value: Decimal) -> int | str:
    """As text, which keeps the digits that were typed."""
    return int(value) if parameter.type == "integer" else f"{value:f}"
