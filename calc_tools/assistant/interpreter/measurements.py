"""Give the named measurements their parts: the value, the result and its predictors, the columns to compare."""

from calc_tools.analyses.declaration import NUMBER, Parameter
from calc_tools.assistant.answer import Option
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.headers import is_named_for
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import Unclear, is_measured
from calc_tools.model.message import msg

GRAMMAR = ("each_before", "each_after", "cause_before", "cause_after", "filler")  # never read as a parameter's cue
_RESULTS = ("response", "y")  # the parameters for what is explained by other columns


def fill_measurements(draft: Draft, named: list[Mention]) -> None:
    parameters = [each for each in draft.column_parameters if not each.about.advanced and "number" in each.about.kinds]
    numeric = [each for each in parameters if each.about.kinds == NUMBER or each.name == "value"]
    required = [each for each in numeric if each.required and each.name not in draft.params]
    mentions = _without_repeats(draft, named or _otherwise_named(draft))
    mentions = [each for each in _lent(draft) if each not in mentions][
        : max(0, len(required) - len(mentions))
    ] + mentions
    if (result := next((each for each in required if each.name in _RESULTS), None)) and len(mentions) > 1:
        mentions.remove(effect := _effect(draft, mentions, result))
        draft.put_column(result, effect)
    for parameter in numeric:  # 検査数 is the number inspected wherever it stands
        own = [each for each in mentions if all(is_named_for(column, parameter) for column in draft.columns(each))]
        if own and parameter.name != "value" and draft.is_open(parameter) and (len(mentions) > 1 or not required):
            draft.put_column(parameter, own[0])
            mentions.remove(own[0])
    _fill_in_order(draft, mentions, parameters, numeric)


def _lent(draft: Draft) -> list[Mention]:
    return [each for each in draft.clause.borrowed if "column" in each and "group" not in each]


def _without_repeats(draft: Draft, mentions: list[Mention]) -> list[Mention]:
    """A column that is named twice counts once. The other mention is accounted for."""
    distinct = list({tuple(draft.columns(each)): each for each in mentions}.values())
    named = [draft.columns(each) for each in distinct]
    draft.use(
        *(each for each in draft.clause.having("column") if each not in distinct and draft.columns(each) in named)
    )
    return distinct


def _otherwise_named(draft: Draft) -> list[Mention]:
    """With no measurement named outright: a loose word for one, or the one of another clause."""
    loose = [
        each
        for each in draft.clause.having("column", "part")
        if each not in draft.tested and not each.has("group", "rate", "cases", "bounds")
        if any(map(is_measured, draft.columns(each)))
    ]
    loose = [
        each for each in loose if draft.analysis.name != "count" or not ("counter" in each and "column" not in each)
    ]
    plain = [each for each in loose if "analysis" not in each and (each not in draft.heads or "order" in each)]
    clear = [each for each in plain if len(draft.columns(each)) == 1 or "filler" not in each]
    exact = [each for each in clear if "column" in each or "filler" not in each]
    # The "count" of "pareto by count" gave way as a request, and is left as the name of Defect Count.
    spent = [each for each in loose if "analysis" in each and each not in draft.heads and len(draft.columns(each)) == 1]
    return exact[:1] or _lent(draft) or spent[:1] or clear[:1]


def _fill_in_order(
    draft: Draft, mentions: list[Mention], parameters: list[Parameter], numeric: list[Parameter]
) -> None:
    main = [each for each in numeric if each.required or each.name in ("value", "count")]
    lists = [each for each in parameters if each.many and not each.about.each and each not in main]
    beside = next((each for each in lists if each in numeric and not each.required), None)
    has_groups = {"group", "target", "focus"} & draft.params.keys() or draft.listed_categories
    if beside and len(mentions) > 1 and not has_groups:  # "compare A and B" sets the columns against each other
        first = mentions[:1] if main and main[0].many else []
        for mention in mentions:
            draft.put_column(main[0] if mention in first else beside, mention)
        return
    order = main + [each for each in lists if each is not beside or not main]
    for mention in mentions:
        lacking = [each for each in order if each.required and each.name not in draft.params]
        factors = [each for each in lists if each.required] if "value" in draft.params else []
        if takers := lacking or factors or [each for each in order if draft.is_open(each)]:
            draft.put_column(takers[0], mention)


def _effect(draft: Draft, mentions: list[Mention], result: Parameter) -> Mention:
    """Which column is explained by the others: "Y from X", "does X affect Y", 「XからYを」."""
    if result.name == "y" and draft.clause.having("moving"):
        return mentions[-1]  # "as X rises, does Y?"
    scores = [_effect_score(draft, each, result, is_first=each is mentions[0]) for each in mentions]
    best = max(scores)
    if scores.count(best) == 1:
        return mentions[scores.index(best)]
    if len(mentions) > 2:  # in a list, only the column next to the preposition is marked
        for end, neighbour in ((0, 1), (-1, -2)):
            if scores[end] == best > scores[neighbour]:
                return mentions[end]
    if result.name == "y":
        return mentions[-1]  # a correlation is the same either way round
    names = [draft.scene.only_one(each, draft.columns(each)).name for each in mentions]
    rest = next(each.name for each in draft.column_parameters if each.many)
    options = (
        Option(name, (draft.request(**{result.name: name, rest: [each for each in names if each != name]}),))
        for name in names
    )
    raise Unclear(msg("Choose the column for: {parameter}.", parameter=result.about.label), options, draft.request())


def _effect_score(draft: Draft, mention: Mention, result: Parameter, is_first: bool) -> int:
    before, after = list(draft.clause.beside(mention, -1))[:4], list(draft.clause.beside(mention, 1))[:1]
    if any(result in draft.cued(each) for each in before + after if not each.has(*GRAMMAR)):
        return 4
    if any("cause_before" in each and each.text.lower().endswith(" of") for each in before):
        return -3  # "the effect of X", "as a function of X"
    ends_list = any("and" in each for each in before)
    is_effect = _any(before, "effect_before") or (not ends_list and _any(after, "effect_after"))
    # The first "on" of "a regression on weight against torque" marks nothing.
    is_cause = (_any(before, "cause_before") and not is_first) or _any(after, "cause_after")
    return 2 if is_effect else -is_cause


def _any(mentions: list[Mention], kind: str) -> bool:
    return any(kind in each for each in mentions)
