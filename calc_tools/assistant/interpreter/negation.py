"""Words that turn a condition or a limit into its opposite."""

import re

from calc_tools.assistant.interpreter.lexicon import Senses
from calc_tools.assistant.interpreter.limits import OPPOSITES, Bound
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.patterns import Rule
from calc_tools.model.request import WEEKDAY_KEYS

_CLOSING = re.compile(
    r"(の|ん|です|でしょう|か|よ|ね|な|[나니아았는은지가요습까죠을어]{0,3}[나니요까죠어아지])*\s*([.。?!]|$)"
)
_IS = re.compile(r"は|が|だと|なら|ならば|た?ら|ものは|이?면|[은는]|(is|are|counts as)( a)?")


def negation_rules(text: str, about_specs: bool) -> list[Rule]:
    def called_failing(bounds: Mention, word: Mention) -> Senses | None:
        """「5以上はNG」 and "anything over 5 is a reject" give the spec."""
        says_so = "spec" not in bounds and _IS.fullmatch(text[bounds.end : word.start].strip())
        return _forbidden(bounds) if says_so else None

    def denied_after(phrase: Mention, word: Mention) -> Senses | None:
        return None if asks_politely(word, text) else _negated(phrase)

    def denied_before(word: Mention, phrase: Mention) -> Senses | None:
        return _negated(phrase) if word.text.lower().endswith("n't") else None

    return [
        ("forbidding bounds", lambda _, bounds: _forbidden(bounds)),
        ("bounds forbidden", lambda bounds, _: _forbidden(bounds)),
        ("bounds outside|defects", called_failing),
        ("bounds|inside|outside negative", denied_after),
        ("negative bounds|inside|outside", denied_before),
        ("parting? condition .set_aside", lambda _, phrase, __: None if about_specs else _negated(phrase, reach=-1)),
        ("not_before|unequal condition|bounds|inside|outside", lambda _, phrase: _negated(phrase, reach=1)),
        ("condition|bounds|inside|outside not_after", lambda phrase, _: _negated(phrase, reach=-1)),
    ]


def asks_politely(negative: Mention, text: str) -> bool:
    """A closing ない only softens a question: 「差はない？」, 「넘지 않나요?」."""
    return not negative.text.isascii() and bool(_CLOSING.match(text, negative.end))


def spread_negation(mentions: list[Mention]) -> None:
    """Both are left out by "except nights and CNC-3", and by 「夜勤と3号機を除いて」."""
    words = [each for each in mentions if each.text.lower() != "the"]
    for at, word in enumerate(words[:-1]):
        if "but" in word:
            _read_but(word, words[max(0, at - 2) : at], words[at + 1])
    for reach in (1, -1):
        run = words[::reach]
        for first, link, second in zip(run, run[1:], run[2:], strict=False):
            if first.get("reach") == reach and link.has("and", "or") and _is_plain_condition(second):
                second.senses = _negated(second, reach) or second.senses


def _read_but(word: Mention, before: list[Mention], following: Mention) -> None:
    """It negates in "all crews but Green". Any other "but" before a category stays in doubt."""
    if _is_plain_condition(following):
        if not any(each.has("overall", "group", "separately") for each in before):
            return
        following.senses = _negated(following, reach=1) or {}
    word.senses["filler"] = True


def _is_plain_condition(mention: Mention) -> bool:
    return "condition" in mention and "reach" not in mention


def _opposite(bounds: Mention) -> Senses | None:
    (op, values), *others = bounds["bounds"]
    return None if others else {"bounds": (Bound(OPPOSITES[op], values),), "in_unit": bounds["in_unit"]}


def _forbidden(bounds: Mention) -> Senses | None:
    opposite = None if bounds["bounds"][0].op == "between" else _opposite(bounds)
    return opposite and opposite | {"spec": True}


def _negated(phrase: Mention, reach: int = 0) -> Senses | None:
    """`reach` is the side on which a list of further conditions would be negated too."""
    if "condition" in phrase and phrase["condition"].op == "weekday":
        days = tuple(each for each in WEEKDAY_KEYS if each not in phrase["condition"].values)
        return {"condition": phrase["condition"].model_copy(update={"values": days}), "reach": reach}
    if "condition" in phrase:
        op = OPPOSITES.get(phrase["condition"].op)
        return {"condition": phrase["condition"].model_copy(update={"op": op}), "reach": reach} if op else None
    if "bounds" in phrase:
        opposite = _opposite(phrase)
        return opposite and opposite | {"negated": True}
    others = {kind: value for kind, value in phrase.senses.items() if kind not in ("inside", "outside")}
    return others | {"inside" if "outside" in phrase else "outside": True}
