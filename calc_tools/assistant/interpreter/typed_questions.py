"""A question about numbers that are typed into it."""

import re
from dataclasses import replace

from calc_tools.analyses.declaration import NUMBER
from calc_tools.analyses.registry import find_analysis
from calc_tools.assistant.interpreter.clauses import Clause
from calc_tools.assistant.interpreter.limits import limit_rules
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.patterns import apply
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.assistant.interpreter.text import is_latin
from calc_tools.assistant.interpreter.typed import Typed, as_table, typed_list
from calc_tools.assistant.interpreter.understanding import Understood, mentions_in, understand
from calc_tools.model.message import Translator
from calc_tools.model.request import Grouping
from calc_tools.model.table import Table, table_of

# What changes the meaning even in a title.
_WEIGHTY = ("analysis", "not_before", "not_after", "bounds", "bound_before", "bound_after", "setting", "unsupported")
_WEIGHTY += (
    "order",
    "sort",
    "spec",
    "export",
    "format",
    "sigmas",
    "how_many",
    "cue",
    "choice",
    "inside",
    "outside",
    "rate",
)


def about_typed_numbers(scene: Scene) -> tuple[Understood, Table] | None:
    context = replace(scene.context, previous=(), selected_rows=(), selected_columns=())
    bare, mentions = mentions_in(Scene(scene.text, table_of("", {}), context))
    mentions = (
        apply(limit_rules(any("spec" in each for each in mentions)), mentions, bare.text)
        if _has_limits(bare.text, mentions)
        else mentions
    )
    typed = typed_list(bare.text, mentions)
    if typed is None or _names_rows(typed, mentions, scene):
        return None
    rest = [each for each in mentions if each.end <= typed.start or each.start >= typed.end]
    kept, title = _without_title(rest, typed, bare.text)
    asked = [find_analysis(each["analysis"][0].analysis) for each in kept if "analysis" in each]
    paired = typed.is_grouped and any(
        sum(p.required and p.about.kinds == NUMBER for p in each.parameters) > 1 for each in asked
    )
    taken = [each.name for each in context.tables]
    table = as_table(typed, title, taken, Translator(context.language), paired)
    question = _joined(kept, bare.text) + "".join(
        f" [{column.name}]"
        for column in table.columns
        if paired and not re.search(rf"(?i)\b{re.escape(column.name)}\b", _joined(kept, bare.text))
    )
    if not asked and not any(each.has("order", "sort", "bounds", "setting", "sigmas") for each in kept):
        if title or any(not each.is_idle for each in rest):
            return None
        question += " describe"
    understood = understand(*mentions_in(Scene(question, table, replace(context, tables=(table,)))))
    requests = list(understood.requests)
    if typed.is_grouped and not paired:  # each series by itself, and all together
        apart = (Grouping(column=table.columns[0].name),)
        plain = [
            each
            for each in requests
            if not each.by and not each.where and each.analysis in ("describe", "capability", "spec_check")
        ]
        requests = [each.model_copy(update={"by": apart}) for each in plain] + requests
    return (replace(understood, requests=tuple(requests)), table) if requests else None


def _has_limits(text: str, mentions: list[Mention]) -> bool:
    return (
        any(each.has("plus_minus", "bound_before", "bound_after", "cue", "sort", "spec") for each in mentions)
        or "~" in text
        or "σ" in text
    )


def _names_rows(typed: Typed, mentions: list[Mention], scene: Scene) -> bool:
    """ "The mean for samples 3 and 4" is not about the numbers 3 and 4."""
    if (
        typed.labels
        or typed.unit
        and "identifier_after" not in next((each for each in mentions if each.end == typed.end), Mention(0, 0, ""))
        or any(value % 1 or value < 0 for value in typed.values)
    ):
        return False
    before = [each for each in mentions if each.end <= typed.start][-1:]
    after = [each for each in mentions if each.end >= typed.end and "number" not in each][:1]
    glued_on = [
        each for each in before if "identifier_before" in each and each.text.lower() not in ("readings", "測定", "측정")
    ] + [each for each in after if "identifier_after" in each]
    names = {column.name.lower() for table in scene.context.tables for column in table.columns}
    few_and_small = len(typed.values) < 4 and max(typed.values) < 32
    unexplained = any(not each.is_idle and not each.has("analysis", "number") for each in mentions)
    return (
        bool(scene.context.tables)
        and (
            bool(glued_on)
            or any(each.text.lower() in names for each in before + after)
            and few_and_small
            or (few_and_small and unexplained)
        )
        or bool(glued_on and few_and_small)
    )


def _without_title(rest: list[Mention], typed: Typed, text: str) -> tuple[list[Mention], str]:
    """Words that only say what the numbers are: 「技能検定の点数です」, "Torque checks:"."""
    clause = Clause(rest)
    heads = [each for each in rest if "analysis" in each and not each.has("filler", "general")]
    known = text[: typed.end].lower()
    kept, title = [], []
    for mention in rest:
        before = mention.end <= typed.start
        glued = any(
            head.start == mention.end or (is_latin(head.text[0]) and head.start == mention.end + 1) for head in heads
        )
        is_count = mention.get("number") == len(typed.values)
        far = (
            all(clause.parted(mention, head, ("stop",)) or head.start >= typed.end for head in heads)
            and before
            and bool(heads)
        )
        in_every_label = bool(typed.labels) and all(mention.text in label for label in typed.labels)
        weighty = (
            mention.has(*_WEIGHTY)
            and not in_every_label
            and not (
                far
                and not mention.has(
                    "bounds",
                    "setting",
                    "spec",
                    "not_before",
                    "not_after",
                    "bound_before",
                    "bound_after",
                    "export",
                    "format",
                )
                and (mention not in heads or _ends_title(mention, clause))
            )
        )
        if mention.has("quantity") and not mention.has("analysis"):
            title.append(mention)
        elif mention.is_idle and not mention.has("each_before", "last", "first") or weighty:
            if not (far and mention.has("general", "filler") and "analysis" in mention):
                kept.append(mention)
        elif mention.has("each_before", "each_after") and (typed.labels or mention.is_idle):
            continue
        elif is_count or (before and not glued and (far or not mention.has("last", "first", "number"))):
            title += [mention] if not mention.senses and len(mention.text) > 1 and not far else []
        elif (
            before
            or mention.text.lower().removesuffix("'s").removesuffix("s") not in known
            or any(
                mention.text.lower() in label.lower()
                for label in typed.labels
                if sum(mention.text.lower() in other.lower() for other in typed.labels) < len(typed.labels)
            )
        ):
            kept.append(mention)
    return kept, title[0].text if len(title) == 1 else ""


def _ends_title(mention: Mention, clause: Clause) -> bool:
    return any(each.analysis == "count" for each in mention["analysis"]) and len(clause.having("analysis")) > 1


def _joined(kept: list[Mention], text: str) -> str:
    """The kept words, with a space wherever something was taken out."""
    return "".join(("" if at and kept[at - 1].end == each.start else " ") + each.text for at, each in enumerate(kept))
