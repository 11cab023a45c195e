"""A question about numbers that are typed into it: the numbers become a table, and the rest is asked of that."""

import re
from dataclasses import replace
from itertools import pairwise

from calc_tools.analyses.declaration import NUMBER
from calc_tools.analyses.registry import find_analysis
from calc_tools.assistant.interpreter.clauses import Clause
from calc_tools.assistant.interpreter.lexicon import vocabulary
from calc_tools.assistant.interpreter.limits import limit_rules
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.patterns import apply
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.assistant.interpreter.text import is_hangul, is_latin, key_of
from calc_tools.assistant.interpreter.typed import Typed, as_table, typed_list
from calc_tools.assistant.interpreter.understanding import Understood, mentions_in, understand
from calc_tools.model.message import Translator
from calc_tools.model.request import Grouping, Request
from calc_tools.model.table import Table, table_of

# What counts wherever it stands, and what counts unless it is in a title of its own.
_BINDING = ("bounds", "setting", "spec", "not_before", "not_after", "bound_before", "bound_after", "export", "format")
_WEIGHTY = ("analysis", "unsupported", "order", "sort", "sigmas", "cue", "choice", "inside", "outside", "rate")
_HAS_LIMITS = ("plus_minus", "bound_before", "bound_after", "cue", "sort", "spec")
_LIKE_ROW_NUMBERS = 32


def about_typed_numbers(scene: Scene) -> tuple[Understood, Table] | None:
    context = replace(scene.context, previous=(), selected_rows=(), selected_columns=())
    bare, mentions = mentions_in(Scene(scene.text, table_of("", {}), context))
    if any(each.has(*_HAS_LIMITS) for each in mentions) or re.search("[~σ]", bare.text):
        mentions = apply(limit_rules(any("spec" in each for each in mentions)), mentions, bare.text)
    typed = typed_list(bare.text, mentions)
    if typed is None or _names_rows(typed, mentions, scene):
        return None
    rest = Clause([each for each in mentions if each.end <= typed.start or each.start >= typed.end], bare)
    kept = [each for each in rest.mentions if _is_asking(each, rest, typed)]
    question = _joined(kept)
    if any(not find_analysis(each.analysis).needs_table for each in rest.asked):
        return None  # the numbers are its options
    if not any(each.has("analysis", "order", "sort", "bounds", "setting", "sigmas") for each in kept):
        if not all(each.is_idle for each in rest.mentions):
            return None
        question += " describe"
    paired = typed.is_grouped and any(_needs_two_columns(each) for each in kept if "analysis" in each)
    names = [each.text for each in rest.having("quantity") if each not in kept]
    title, taken = names[0] if len(names) == 1 else "", [each.name for each in context.tables]
    table = as_table(typed, title, taken, Translator(context.language), paired)
    unnamed = [each.name for each in table.columns if not re.search(rf"(?i)\b{re.escape(each.name)}\b", question)]
    question += "".join(f" [{name}]" for name in unnamed if paired)
    understood = understand(*mentions_in(Scene(question, table, replace(context, tables=(table,)))))
    apart = _for_each_series(understood.requests, table) if typed.is_grouped and not paired else ()
    return (replace(understood, requests=apart + understood.requests), table) if understood.requests else None


def _needs_two_columns(head: Mention) -> bool:
    parameters = find_analysis(head["analysis"][0].analysis).parameters
    return sum(each.required and each.about.kinds == NUMBER for each in parameters) > 1


def _for_each_series(requests: tuple[Request, ...], table: Table) -> tuple[Request, ...]:
    plain = [each for each in requests if each.analysis in ("describe", "capability", "spec_check")]
    by = (Grouping(column=table.columns[0].name),)
    return tuple(each.model_copy(update={"by": by}) for each in plain if not each.by and not each.where)


def _names_rows(typed: Typed, mentions: list[Mention], scene: Scene) -> bool:
    """Whether the numbers point at rows: "the mean for samples 3 and 4" is not about the numbers 3 and 4."""
    if typed.labels and len(typed.values) == 2 and "to" in vocabulary().senses.get(key_of(typed.labels[1]), {}):
        return True  # from 9.9 to 10.1
    if typed.labels or any(value != int(value) or value < 0 for value in typed.values):
        return False
    before = [each for each in mentions if each.end == typed.start - 1 or each.end == typed.start]
    after = [each for each in mentions if each.end >= typed.end and "number" not in each][:1]
    are_named = any("identifier_before" in each and "counter" not in each for each in before)
    are_named |= any("identifier_after" in each for each in after)
    are_few = len(typed.values) < 4 and max(typed.values) < _LIKE_ROW_NUMBERS
    if not scene.context.tables or (typed.unit and not are_named):
        return are_named and are_few
    return are_named or (are_few and any(not each.is_idle and not each.has("analysis", "number") for each in mentions))


def _is_asking(mention: Mention, rest: Clause, typed: Typed) -> bool:
    """False for words that only say what the numbers are: 「技能検定の点数です」, "Torque checks:"."""
    heads = [each for each in rest.firmly("analysis") if "general" not in each]
    leads_up = mention.end <= typed.start
    others = [each for each in heads if each is not mention]
    is_title = leads_up and bool(others) and all(
        each.start >= typed.end or rest.parted(mention, each, ("stop",)) for each in others
    )  # fmt: skip
    if mention.senses.keys() == {"filler"} and len(mention.text) == 1 and is_hangul(mention.text):
        return False  # an ending, whose word may be gone
    if mention.has(*_BINDING) or (not mention.senses and re.search("[0-9]", mention.text)):
        return True
    counted = rest.next_to(mention, -1, "number") if "counter" in mention else mention
    if (counted or mention).get("number") == len(typed.values) or ("quantity" in mention and "analysis" not in mention):
        return False
    word = re.sub("'?s$", "", mention.text.lower())
    if typed.labels and not mention.is_idle and all(word in label.lower() for label in typed.labels):
        return False  # the "team" of "each team's"
    if is_title:
        return mention in heads and mention["analysis"][0].analysis != "count"
    if mention.has("each_before", "each_after"):
        return not typed.labels and not mention.is_idle
    if mention.is_idle or mention.has(*_WEIGHTY):
        return True
    if leads_up:  # an unknown word straight before a figure's name may make it another figure: 幾何平均
        touches_head = any(each.start == mention.end + is_latin(each.text[0]) for each in heads)
        return touches_head or mention.has("last", "first", "number")
    is_label = any(mention.text.lower() in label.lower() for label in typed.labels)
    return is_label or word not in rest.scene.text[: typed.end].lower()


def _joined(kept: list[Mention]) -> str:
    """The kept words, with a space wherever something was taken out."""
    gaps = ["" if first.end == second.start else " " for first, second in pairwise(kept)]
    return "".join(gap + each.text for gap, each in zip(["", *gaps], kept, strict=False))
