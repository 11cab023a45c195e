"""Give each column that a clause names its part in the analysis, by the declaration of the analysis alone."""

from calc_tools.analyses.declaration import NUMBER, Parameter
from calc_tools.assistant.answer import Option
from calc_tools.assistant.interpreter.clauses import is_firm_column
from calc_tools.assistant.interpreter.draft import Draft
from calc_tools.assistant.interpreter.lexicon import phrases_of
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import Unclear, is_measured
from calc_tools.assistant.interpreter.headers import holds, is_tally
from calc_tools.assistant.interpreter.text import key_of
from calc_tools.model.message import msg
from calc_tools.model.request import Grouping
from calc_tools.model.table import Column

_RESULTS = ("response", "y")  # the parameters for what is explained by other columns
_GRAMMAR = ("each_before", "each_after", "cause_before", "cause_after", "filler")


def fill_columns(draft: Draft) -> None:
    waiting = [
        each for each in draft.clause.having("column", "group") if "filler" not in each and each not in draft.tested
    ]
    for cue in draft.clause.having("cue"):
        if found := _by_cue(draft, cue, waiting):
            waiting.remove(found)
    measurements = [each for each in waiting if _is_measurement(draft, each, waiting)]
    categories = [each for each in waiting if each not in measurements]
    _fill_categories(draft, categories)
    _fill_measurements(draft, measurements or _otherwise_named(draft))
    for parameter in _column_parameters(draft):
        fitting = [column for column in draft.scene.table.columns if parameter.fits(column)]
        alike = [column for column in fitting if _is_named_for(column, parameter) and not _is_given(draft, column)]
        in_earlier = draft.earlier is not None and parameter.name in draft.earlier.params
        if (
            parameter.name not in draft.params
            and not in_earlier
            and len(alike) == 1
            and _goes_by_header(draft, parameter)
        ):
            draft.put(parameter, alike[0].name)
    for cue in draft.clause.having("cue"):
        if any(each.type == "column" and each.name in draft.params for each in draft.cued(cue)) and "column" not in cue:
            draft.use(cue)


def _column_parameters(draft: Draft) -> list[Parameter]:
    """Required ones first. In a follow-up, those that the last request lacked."""
    earlier = draft.earlier.params if draft.earlier else {}
    parameters = [each for each in draft.analysis.parameters if each.type == "column"]
    return sorted(parameters, key=lambda each: (not each.required, each.name in earlier and each.required))


def _goes_by_header(draft: Draft, parameter: Parameter) -> bool:
    """Whether a column that is called Operator is taken as the operator unasked."""
    if parameter.about.advanced or parameter.name in ("subgroup", "group", "columns"):
        return False
    return parameter.required or parameter.about.kinds != NUMBER and parameter.name != "count"


def _is_given(draft: Draft, column: Column) -> bool:
    return any(
        column.name == each or (isinstance(each, list) and column.name in each) for each in draft.params.values()
    )


def _is_named_for(column: Column, parameter: Parameter) -> bool:
    name = key_of(column.name)
    if parameter.name == "category" and holds(column, "kind"):
        return True
    return any(
        len(key := key_of(phrase)) > 2 * key.isascii() + 1 and key in name
        for phrase in phrases_of(parameter.about.words)
    )


def _columns(draft: Draft, mention: Mention) -> list[Column]:
    return [draft.scene.table.column(mention["group"].column)] if "group" in mention else draft.scene.columns(mention)


def _put(draft: Draft, parameter: Parameter, mention: Mention) -> None:
    columns = _columns(draft, mention)
    fitting = [column for column in columns if parameter.fits(column)] or columns
    if parameter.about.kinds != NUMBER:
        fitting = [column for column in fitting if not is_measured(column)] or fitting
    unused = [column for column in fitting if not _is_given(draft, column)]
    alike = [column for column in fitting if holds(column, "defects") and "defects" in mention]
    draft.put(
        parameter,
        draft.scene.only_one(
            mention, alike or (unused if len(fitting) > 1 and unused and not parameter.about.each else fitting)
        ).name,
    )
    draft.use(mention)


def _by_cue(draft: Draft, cue: Mention, waiting: list[Mention]) -> Mention | None:
    """The column beside a word such as "subgroup" or 横軸."""
    if cue.has("column", "group", *_GRAMMAR):
        return None
    after = [each for each in draft.clause.beside(cue, 1) if each in waiting]
    before = [each for each in draft.clause.beside(cue, -1) if each in waiting]
    is_topic = draft.scene.text[cue.end :].lstrip().startswith(("は", "=", ":", "은", "는", "を", "을", "를"))
    for mention in after + before if cue.text.isascii() or is_topic else before + after:
        for parameter in draft.cued(cue):
            columns = [
                column for column in _columns(draft, mention) if parameter.type == "column" and parameter.fits(column)
            ]
            is_plausible = (
                parameter.about.kinds == NUMBER or parameter.many or not all(each.decimals for each in columns)
            )
            if columns and is_plausible and draft.is_open(parameter) and not parameter.many:
                _put(draft, parameter, mention)
                return mention
    return None


def _is_measurement(draft: Draft, mention: Mention, waiting: list[Mention]) -> bool:
    columns = _columns(draft, mention)
    if not any(map(is_measured, columns)):
        return False
    others = [
        each
        for each in waiting
        if each is not mention and "group" not in each and any(map(is_measured, _columns(draft, each)))
    ]
    if "group" in mention:
        if draft.parameter("category") and is_tally(columns[0]):
            return True
        return (
            not others and not draft.earlier and (draft.analysis.name in ("rank", "pareto") and "which" not in mention)
        )
    has_category = any(each.type == "column" and each.name == "category" for each in draft.analysis.parameters)
    return (
        all(map(is_measured, columns))
        or not (has_category and others)
        and not draft.clause.next_to(mention, -1, "which")
    )


def groupings(mention: Mention) -> list[Grouping]:
    return [mention[kind] for kind in ("group", "and_group") if kind in mention]


def _fill_categories(draft: Draft, mentions: list[Mention]) -> None:
    """A category fills a parameter that takes one. Otherwise the analysis is repeated for each of its groups."""
    named: list[tuple[Mention, Grouping]] = []
    for mention in mentions + [each for each in draft.clause.borrowed if "group" in each]:
        if "group" in mention:
            named += [(mention, grouping) for grouping in groupings(mention)]
            continue
        columns = [column for column in draft.scene.columns(mention) if not is_measured(column)]
        column = draft.scene.only_one(mention, columns)
        if (
            "part" in mention
            and mention.text.endswith("s")
            and not draft.parameter("category")
            and draft.analysis.name != "rank"
        ):
            if draft.analysis.name in ("spec_check", "count", "describe") and key_of(mention.text[:-1]) != key_of(
                column.name
            ):
                draft.use(mention)  # the "boards" of Board Rev are the pieces themselves
                continue
        is_chosen = any(each.column == column.name or column.role == "lot" for each in draft.where)
        if (
            not is_chosen
            or draft.analysis.name in ("count", "rank")
            or draft.parameter("chart")
            or draft.clause.having("stratify")
        ):
            named.append((mention, Grouping(column=column.name)))
        else:
            draft.use(mention)  # "Maria's lots": the condition says it all
    parameters = [each for each in _column_parameters(draft) if each.about.kinds != NUMBER]

    def is_named_for_one(pair: tuple[Mention, Grouping]) -> bool:
        return any(_is_named_for(draft.scene.table.column(pair[1].column), each) for each in parameters)

    for mention, grouping in sorted(named, key=lambda pair: (not is_named_for_one(pair), "group" in pair[0])):
        column = draft.scene.table.column(grouping.column)
        taking = [each for each in parameters if draft.is_open(each) and _takes(draft, each, column, grouping)]
        period = draft.parameter("period")
        has_period = period is not None and grouping.period in period.about.choices
        if _is_given(draft, column) and not grouping.period:
            pass
        elif taking and (has_period or not grouping.period or grouping.period == "day"):
            draft.put(max(taking, key=lambda each: _is_named_for(column, each)), column.name)
            draft.params |= {"period": grouping.period} if has_period else {}
        elif has_period and "period" not in draft.params and not draft.parameter("group"):
            draft.params["period"] = grouping.period
        elif "group" in mention or _may_stand_for_each(draft, column):
            draft.by.append(grouping)
        else:
            continue
        draft.use(mention)


def _takes(draft: Draft, parameter: Parameter, column: Column, grouping: Grouping) -> bool:
    if (
        not parameter.fits(column)
        or parameter.about.advanced
        or "mark" in parameter.about.kinds[1:2]
        and parameter.about.kinds[0] == "number"
    ):
        return False
    if parameter.name == "subgroup":  # "a chart by lot" has a point for each lot; "Cpk by lot" is one Cpk for each
        in_order = (
            column.role in ("lot", "subgroup", "identifier")
            or column.kind in ("date", "number")
            or len(column.labels) > 12
        )
        is_each = any(each.get("group") == grouping for each in draft.mentions("group"))
        return in_order and (bool(draft.parameter("chart")) or not is_each)
    return True


def _may_stand_for_each(draft: Draft, column: Column) -> bool:
    """A bare "line" can mean each line, but "how many lots" is no count for each lot."""
    asked = draft.clause.having("stratify", "which", "order", "sort", "separately")
    return bool(asked) or (draft.analysis.name != "count" and column.role != "remark" and column.kind != "date")


def _otherwise_named(draft: Draft) -> list[Mention]:
    """With no measurement named outright: a loose word for one, one from another clause, or one that was tested."""
    loose = [
        each
        for each in draft.clause.having("column", "part")
        if each not in draft.tested
        and "group" not in each
        and any(map(is_measured, draft.scene.columns(each)))
        and (each not in draft.heads or "order" in each)
        and not each.has("rate", "cases", "analysis")
    ]
    lent = [each for each in draft.clause.borrowed if is_firm_column(each)]
    clear = [each for each in loose if len(draft.scene.columns(each)) == 1 or "filler" not in each]
    exact = [each for each in clear if "column" in each or "filler" not in each]
    spent = [
        each
        for each in draft.clause.having("analysis")
        if each not in draft.heads and "part" in each and len(each["part"]) == 1 and not each.has("rate", "cases")
    ]
    return exact[:1] or lent or spent[:1] or clear[:1]


def _fill_measurements(draft: Draft, mentions: list[Mention]) -> None:
    parameters = [
        each for each in _column_parameters(draft) if not each.about.advanced and "number" in each.about.kinds
    ]
    numeric = [each for each in parameters if each.about.kinds == NUMBER or each.name == "value"]
    mentions = list({each.get("column") or each["part"]: each for each in mentions}.values())
    required = [each for each in numeric if each.required and each.name not in draft.params]
    lent = [each for each in draft.clause.borrowed if is_firm_column(each) and each not in mentions]
    mentions = lent[: max(0, len(required) - len(mentions))] + mentions
    draft.use(
        *(
            each
            for each in draft.clause.having("column")
            if any(each["column"] == other.get("column") for other in mentions)
        )
        if numeric
        else ()
    )
    draft.clause.used.difference_update(mentions)
    if (result := next((each for each in required if each.name in _RESULTS), None)) and len(mentions) > 1:
        mentions.remove(effect := _effect(draft, mentions, result))
        _put(draft, result, effect)
    for mention in list(mentions):  # 検査数 is the number inspected wherever it stands
        for parameter in numeric:
            columns = _columns(draft, mention)
            is_own = parameter.name != "value" and len(columns) == 1 and _is_named_for(columns[0], parameter)
            if is_own and mention in mentions and draft.is_open(parameter) and (len(mentions) > 1 or not required):
                _put(draft, parameter, mention)
                mentions.remove(mention)
    beside = next((each for each in numeric if each.many and not each.about.each and not each.required), None)
    has_groups = bool({"group", "target", "focus"} & draft.params.keys()) or any(
        len(each.values) > 1 and each.op == "is" for each in draft.where
    )
    order = [each for each in numeric if each.required or each.name in ("value", "count")]
    order += [each for each in parameters if each.many and each not in order and (each is not beside or not order)]
    for at, mention in enumerate(mentions):
        is_another = beside is not None and len(mentions) > 1 and not has_groups and (at > 0 or not order[0].many)
        unfilled = [each for each in order if each.name not in draft.params]
        wanted = [each for each in unfilled if each.required] or [each for each in order if draft.is_open(each)]
        if (
            wanted
            and wanted[0].about.each
            and at > 0
            and (factors := [each for each in order if each.required and each.many and not each.about.each])
        ):
            wanted = factors
        if target := beside if is_another else next(iter(wanted), None):
            _put(draft, target, mention)


def _effect(draft: Draft, mentions: list[Mention], result: Parameter) -> Mention:
    """Which column is explained by the others: "Y from X", "does X affect Y", 「XからYを」."""
    clause = draft.clause

    def score(mention: Mention) -> int:
        before, after = list(clause.beside(mention, -1))[:2], list(clause.beside(mention, 1))[:1]
        listed = any("and" in each for each in before)
        cued = [parameter.name for each in before + after if not each.has(*_GRAMMAR) for parameter in draft.cued(each)]
        effect = any("effect_before" in each for each in before) or (
            any("effect_after" in each for each in after) and not listed
        )
        causes = [each for each in before if "cause_before" in each] + [
            each for each in after if "cause_after" in each and "effect_after" not in each
        ]
        opening = any("filler" not in each and each.text.endswith("of") for each in causes)
        return (
            4 * (result.name in cued)
            + 2 * effect
            - bool(causes) * (mention is not mentions[0] or not mention.text.isascii())
            - 3 * opening
        )

    scores = [score(mention) for mention in mentions]
    if scores.count(max(scores)) == 1:
        return mentions[scores.index(max(scores))]
    if len(mentions) > 2 and scores[0] == max(scores) > scores[1]:
        return mentions[0]
    if len(mentions) > 2 and scores[-1] == max(scores) > scores[-2]:
        return mentions[-1]
    if result.name == "y":
        return mentions[-1]  # a correlation is the same either way round
    names = [draft.scene.only_one(each, _columns(draft, each)).name for each in mentions]
    others = next(each.name for each in draft.analysis.parameters if each.type == "column" and each.many)
    options = (
        Option(name, (draft.request(**{result.name: name, others: [each for each in names if each != name]}),))
        for name in names
    )
    raise Unclear(msg("Choose the column for: {parameter}.", parameter=result.about.label), options, draft.request())
