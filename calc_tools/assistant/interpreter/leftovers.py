"""Step 7, account for every part of the message. What is left over could change the answer, so Kenzan asks."""

import re
from itertools import takewhile

from calc_tools.assistant.answer import Option
from calc_tools.assistant.interpreter.clauses import Clause
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.phrases import asks_politely, no_such_category
from calc_tools.assistant.interpreter.scene import Scene, Unclear, is_measured
from calc_tools.assistant.interpreter.text import is_hiragana
from calc_tools.model.message import msg
from calc_tools.model.request import Request


def leftovers_of(clause: Clause, text: str) -> list[Mention]:
    polite = [each for each in clause.having("negative") if asks_politely(each, text)]
    return [each for each in clause.leftovers if each not in polite and not _is_grammar(each, clause, text)]


def _is_grammar(mention: Mention, clause: Clause, text: str) -> bool:
    """Unknown kana, or an unknown Korean verb of request, where only the manner of asking can stand."""
    asked = [each for each in clause.having("analysis", "order") if each.end <= mention.start]
    if mention.senses or not asked:
        return False
    following = list(
        takewhile(lambda each: each.is_idle or not each.senses, clause.mentions[clause.mentions.index(mention) :])
    )
    closes = following[-1] is clause.mentions[-1] or any("stop" in each for each in following)
    if not closes or any("only" in each for each in following):
        return False
    rest = text[mention.start :]
    if all(map(is_hiragana, mention.text)):
        return not re.match("[ぁ-ゖ]*(の[ひ日分ぶと時]|だけ|のみ|で[。、]?$|のは?[。?]?$)", rest)
    return bool(re.match(r"[가-힣]* ?(줘요?|주세요|줄래요?|주십시오|주실래요|주라|봐요?)[.?!~]*$", rest))


def asked_back(left: list[Mention], clause: Clause, requests: list[Request], scene: Scene) -> Unclear:
    first, draft = left[0], requests[0] if requests else None
    pieces = _pieces(left, clause, scene)
    if len(left) <= 2 and (asked := _as_category(left, clause, scene)):
        return asked
    unnamed = draft is not None and "value" not in draft.params and draft.analysis not in ("count", "calculate")
    names = [column.name for column in scene.table.columns if is_measured(column)]
    if len(pieces) == 1 and unnamed and names and (not first.senses or "quantity" in first):
        text = msg(
            "There is no column “{name}”. The columns are: {names}.", name=pieces[0].text, names=tuple(names[:30])
        )
        return Unclear(text, (scene.reworded(pieces[0], name, name) for name in names), draft)
    text = msg("Kenzan did not understand this part, which could change the answer: {parts}.")
    without = [Option(msg("Answer without that part"), tuple(requests))] if requests else []
    return Unclear(text.fill(parts=tuple(msg("“{text}”", text=each.text) for each in pieces[:4])), without, draft)


def _pieces(left: list[Mention], clause: Clause, scene: Scene) -> list[Mention]:
    """Leftovers that only filler parts are quoted as one, with the whole of their first and last word."""
    spans: list[list[int]] = []
    for mention in left:
        if spans and all("filler" in each for each in clause.mentions if spans[-1][1] <= each.start < mention.start):
            spans[-1][1] = mention.end
        else:
            spans.append([mention.start, mention.end])
    pieces = []
    for start, end in spans:
        while (
            start
            and re.fullmatch("[가-힣]{2}|[一-鿿]{2}", scene.text[start - 1 : start + 1])
            and not any(each.end == start and not each.is_idle for each in clause.mentions)
        ):
            start -= 1
        pieces.append(Mention(start, end, scene.text[start:end][:60]))
    return pieces


def _as_category(left: list[Mention], clause: Clause, scene: Scene) -> Unclear | None:
    """ "Line D", or CNC-7 where the sheet has CNC-1 to CNC-4."""
    start, end = left[0].start, left[-1].end
    typed = scene.text[start:end]
    if len(typed) > 20:
        return None
    for named in (each for each in clause.having("column") if abs(each.start - end) <= 1 or abs(each.end - start) <= 1):
        if len(columns := scene.columns(named)) == 1 and columns[0].labels and typed.isascii() and len(typed) < 6:
            return no_such_category(scene, columns[0], typed, Mention(min(start, named.start), max(end, named.end), ""))
    shape = re.sub(r"\d+", "0", typed.lower())
    for column in scene.table.columns:
        if "0" in shape != "0" and any(re.sub(r"\d+", "0", label.lower()) == shape for label in column.labels[:20]):
            return no_such_category(scene, column, typed, Mention(start, end, typed))
    return None
