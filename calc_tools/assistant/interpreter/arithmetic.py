"""Arithmetic in words or signs, rewritten as a formula for `calculate`."""

import re

from calc_tools.analyses.formula.parsing import MOST_CHARACTERS, parse
from calc_tools.analyses.formula.tree import Call
from calc_tools.assistant.interpreter.lexicon import Lexicon, idle_words, vocabulary
from calc_tools.assistant.interpreter.mentions import Mention, find_mentions
from calc_tools.assistant.interpreter.operations import Operations
from calc_tools.assistant.interpreter.patterns import Rule, join_at
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.assistant.interpreter.sheet_words import sheet_lexicon
from calc_tools.model.problem import Problem

_MOST_MENTIONS = 80
_OPERATORS = (
    "infix", "function", "suffix", "percent", "action_before", "action_after", "pair", "rounding", "saved",
    "power_after", "root_after", "times_after", "fraction", "what_percent", "tenths", "parts",
)  # fmt: skip
_HAS_SIGN = re.compile(r"[-+*/^×÷√!(²³%]")
# The formula reader would take these, but people mean a list, a date, a discount, or a summary of a column.
_MEANT_OTHERWISE = re.compile(
    r"\n|\d[ ,]+[-+]\d|^\d{4}[-/]\d\d?[-/]\d\d?$|^[^%]*[-+] ?[\d.]+%$"
    r"|^(mean|average|avg|sum|min|max|stdev) ?\(\D[^(),]*\)$",
    re.IGNORECASE,
)
_SIGNS_ALONE = re.compile(r"(?=.*[*^×÷(])[\d\s.+*/^×÷()-]+")


def formula_in(scene: Scene) -> str | None:
    """None unless the whole message is arithmetic."""
    if len(scene.text) > 2 * MOST_CHARACTERS:
        return None
    saved = Lexicon()
    for formula in scene.context.conventions.formulas:
        saved.add(formula.name, "saved", formula)
    mentions = find_mentions(scene.text, [vocabulary("arithmetic"), idle_words(), sheet_lexicon(scene.table), saved])
    for mention in mentions:
        _settle(mention, scene)
    if not any(each.has(*_OPERATORS, "open") for each in mentions):
        return None
    return _as_written(mentions, scene) or _from_words(mentions, scene)


def _settle(mention: Mention, scene: Scene) -> None:
    names = mention.get("column") or mention.get("alike") or mention.get("part", ())
    numeric = [name for name in names if scene.table.column(name).kind == "number"]
    if "number" in mention:
        mention.senses["term"] = f"{mention['number']:f}"
    elif len(numeric) == 1 and ("column" in mention or not mention.has("filler", *_OPERATORS)):
        mention.senses = {"term": f"[{numeric[0]}]", "is_column": True}
    elif "ordinal" in mention and scene.text[mention.end :].lstrip().startswith(("power", "root")):
        mention.senses = {"term": mention["ordinal"]}
    elif "constant" in mention:
        mention.senses["term"] = mention["constant"]
    elif "level" in mention and len(mention.text) > 1:
        mention.senses = {}
    elif "own_unit" in mention:
        mention.senses["filler"] = True
    if mention.has("open", "close", "infix") and len(mention.text) == 1:
        mention.drop("filler", "and")


def _as_written(mentions: list[Mention], scene: Scene) -> str | None:
    """What is left without the politeness at either end, if it is a formula as it stands."""
    inner = [each for each in mentions if not each.has("filler", "stop", "comma") or each.has("number", "suffix")]
    if not inner:
        return None
    start, end = inner[0].start, inner[-1].end
    written = scene.text[start - scene.text[:start].endswith("[") : end + scene.text.startswith("]", end)]
    if not _HAS_SIGN.search(written) or _MEANT_OTHERWISE.search(written):
        return None
    try:
        return written if isinstance(parse(written, scene.table, scene.context.conventions.formulas), Call) else None
    except Problem:
        return written if _SIGNS_ALONE.fullmatch(written) else None  # its own message will say what is wrong


def _from_words(mentions: list[Mention], scene: Scene) -> str | None:
    if len(mentions) > _MOST_MENTIONS or not all(each.senses for each in mentions):
        return None
    rules = Operations(scene).rules()
    while joined := _closest_joined(rules, mentions, scene.text):
        mentions = joined
    terms = [each for each in mentions if "term" in each and "filler" not in each]
    if len(terms) != 1 or "worked" not in terms[0]:
        return None
    formula: str = terms[0]["term"]

    def is_harmless(mention: Mention) -> bool:
        is_said_twice = f"{mention.get('function') or mention.get('rounding')}(" in formula
        is_said_twice |= "what_percent" in mention and formula.startswith("100 * ")
        is_slight = mention.has("comma", "and", "also", "unit", "counter", "together") and not mention.has(*_OPERATORS)
        return mention.has("filler", "stop") or is_slight or is_said_twice

    return formula if all(each is terms[0] or is_harmless(each) for each in mentions) else None


def _closest_joined(rules: list[Rule], mentions: list[Mention], text: str) -> list[Mention] | None:
    """The closest-binding rule that fits is applied once. Then all are tried afresh."""
    attempts = (join_at(*rule, mentions, at, text) for rule in rules for at in range(len(mentions)))
    return next(filter(None, attempts), None)
