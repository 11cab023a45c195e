"""Step 7, account for every part of the message. What is left over could change the answer, so Kenzan asks."""

import re
from itertools import takewhile

from calc_tools.assistant.answer import Option
from calc_tools.assistant.interpreter.categories import no_such_category
from calc_tools.assistant.interpreter.clauses import Clause
from calc_tools.assistant.interpreter.lexicon import idle_words
from calc_tools.assistant.interpreter.mentions import Mention, find_mentions
from calc_tools.assistant.interpreter.negation import asks_politely
from calc_tools.assistant.interpreter.scene import Unclear, is_measured
from calc_tools.assistant.interpreter.text import is_hangul, is_hiragana
from calc_tools.model.message import msg
from calc_tools.model.request import Request

_NOUN_IN_KANA = re.compile("[ぁ-ゖ]*(の[ひ日分ぶと時]|だけ|のみ|で[。、]?$|のは?[。?]?$)")
_KOREAN_VERB = re.compile(r"[가-힣]*( [가-힣]+)?(줘|봐|요|까|니다|오|소|줄래|주라|나|냐)[.?!~ ]*$")
_KOREAN_NOUN = re.compile(r"[가-힣 ]*(이요|만요|거요|로요|것|날|때|입니다|[예에]요)")
_JAPANESE_VERB = re.compile("[ぁ-ゖ]{0,2}[てで](ください|下さい|くれ|ほし|欲し|もら|いただ|頂)[ぁ-ゖ]*[。?!]*$")
_MARKERS = {
    "cause_before", "cause_after", "effect_after", "into_before", "into_after", "each_before", "each_after", "until",
    "between", "cue", "choice", "identifier_before", "counter", "meaning", "help", "aside", "spec", "making",
}  # fmt: skip
_INSIDE_WORD = re.compile("[가-힣]{2}|[一-鿿]{2}")
_LONGEST_CODE, _LONGEST_QUOTE, _MOST_QUOTED = 20, 60, 4


def leftovers_of(clause: Clause) -> list[Mention]:
    left = [each for each in clause.mentions if each not in clause.used and not each.is_idle]
    left = [each for each in left if not _is_manner(each, clause) and not _is_spare_grammar(each)]
    return left or [each for each in clause.having("only") if _restricts_to_nothing(each, clause)]


def _is_spare_grammar(mention: Mention) -> bool:
    """A phrase such as 「에 대한」 that found nothing to mark, and is made of mere filler."""
    is_marker = bool(mention.senses) and mention.senses.keys() <= _MARKERS
    return is_marker and all("filler" in each for each in find_mentions(mention.text, [idle_words()]))


def _restricts_to_nothing(only: Mention, clause: Clause) -> bool:
    """In "only the painted ones" every word is filler, and yet some rows are meant."""
    if clause.having("condition", "bounds", "judged", "setting") or only in clause.used:
        return False
    before = [each for each in clause.beside(only, -1) if "verb" not in each][: 1 if only.text.isascii() else 2]
    after = [each for each in clause.beside(only, 1) if only.text.isascii() and not each.has("stop", "comma", "and")]
    return not any(each in clause.used for each in after or before)


def _is_manner(mention: Mention, clause: Clause) -> bool:
    """An unknown word where only the manner of asking can stand: the verb of the request, or closing kana."""
    text = clause.scene.text
    if "negative" in mention:
        return asks_politely(mention, text)
    if mention.senses:
        return False
    if mention.text.isascii():
        return _is_verb_of_asking(mention, clause)
    if not any(each.end <= mention.start for each in clause.having("analysis", "order")):
        return False
    rest = clause.mentions[clause.mentions.index(mention) :]
    tail = list(takewhile(lambda each: "only" not in each and (each.is_idle or not each.senses), rest))
    if len(tail) < len(rest) and not any("stop" in each for each in tail):
        return False
    if all(map(is_hiragana, mention.text)):
        return not _NOUN_IN_KANA.match(text, mention.start)
    if is_hangul(mention.text[0]):
        return bool(_KOREAN_VERB.match(text, mention.start)) and not _KOREAN_NOUN.match(text, mention.start)
    return bool(_JAPANESE_VERB.match(text, mention.end)) and not _NOUN_IN_KANA.match(text, mention.end)


def _is_verb_of_asking(mention: Mention, clause: Clause) -> bool:
    """The unknown verb of "could you rustle me the mean": it has a subject before it and an object after it."""
    at = clause.mentions.index(mention)
    before, after = clause.mentions[max(0, at - 1) : at], clause.mentions[at + 1 : at + 3]
    opens_sentence = all(each.has("subject", "stop", "comma") for each in before)
    objects = [each for each in after if each.text.lower() != "up"][:1]
    if not (opens_sentence and mention.text.isalpha() and any("determiner" in each for each in objects)):
        return False
    # In "drop the last lot" the verb is what matters, so its object must be what is asked for.
    asked = clause.next_to(mention, 1, "analysis", "column")
    return asked is not None and not mention.text.endswith("ly") and ("analysis" in asked or asked in clause.measured)


def asked_back(left: list[Mention], clause: Clause, requests: list[Request]) -> Unclear:
    codes = [each for each in left if "column" not in each]
    if 0 < len(codes) <= 2 and (asked := _as_category(codes, clause)):
        return asked
    scene, draft, pieces = clause.scene, next(iter(requests), None), _pieces(left[:_LONGEST_QUOTE], clause)
    lacks_column = draft is not None and draft.analysis != "count" and not clause.measured
    names = tuple(column.name for column in scene.table.columns if is_measured(column))[:30]
    if len(pieces) == 1 and lacks_column and names and (not left[0].senses or "quantity" in left[0]):
        text = msg("There is no column “{name}”. The columns are: {names}.", name=pieces[0].text, names=names)
        return Unclear(text, (scene.reworded(pieces[0], name, name) for name in names), draft)
    text = msg("Kenzan did not understand this part, which could change the answer: {parts}.")
    quoted = tuple(msg("“{text}”", text=each.text) for each in pieces[:_MOST_QUOTED])
    without = [Option(msg("Answer without that part"), tuple(requests))] if requests else []
    return Unclear(text.fill(parts=quoted), without, draft)


def _pieces(left: list[Mention], clause: Clause) -> list[Mention]:
    """Leftovers that only filler parts are quoted as one, from the start of their word."""
    text, spans = clause.scene.text, [[left[0].start, left[0].end]]
    for mention in left[1:]:
        if all("filler" in each for each in clause.mentions if spans[-1][1] <= each.start < mention.start):
            spans[-1][1] = mention.end
        else:
            spans.append([mention.start, mention.end])
    understood_to = {each.end for each in clause.mentions if not each.is_idle}
    pieces = []
    for start, end in spans:
        while start and start not in understood_to and _INSIDE_WORD.match(text, start - 1):
            start -= 1
        pieces.append(Mention(start, end, text[start:end][:_LONGEST_QUOTE]))
    return pieces


def _as_category(left: list[Mention], clause: Clause) -> Unclear | None:
    """As in "line D", or CNC-7 where the sheet has CNC-1 to CNC-4."""
    scene, start, end = clause.scene, left[0].start, left[-1].end
    typed = scene.text[start:end]
    if len(typed) > _LONGEST_CODE or any(each.senses.keys() - {"number", "identifier_after", "unit"} for each in left):
        return None
    for named in clause.firmly("column") if typed.isascii() else ():
        column, *others = scene.columns(named)
        if column.labels and not others and min(abs(named.start - end), abs(named.end - start)) <= 1:
            return no_such_category(scene, column, typed, Mention(min(start, named.start), max(end, named.end), ""))
    shape = _shape(typed)
    for column in scene.table.columns if "0" in shape and shape != "0" else ():
        if any(_shape(label) == shape for label in column.labels[:20]):
            return no_such_category(scene, column, typed, Mention(start, end, typed))
    return None


def _shape(code: str) -> str:
    return re.sub(r"\d+", "0", code.lower())
