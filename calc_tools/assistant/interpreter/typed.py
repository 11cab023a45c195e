"""Numbers typed into the question, with their labels and units, become a table."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from itertools import count, pairwise

from calc_tools.assistant.interpreter.lexicon import vocabulary
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import Unclear
from calc_tools.assistant.interpreter.text import key_of
from calc_tools.model.message import Translator, msg
from calc_tools.model.table import Column, Table, number_column, table_of, text_column
from calc_tools.model.units import UNIT, is_unit, plain_unit

_ENDS_LIST = (
    "analysis", "order", "sort", "bounds", "setting", "not_before", "not_after", "bound_before", "bound_after", "spec",
    "sigmas", "plus_minus", "how_many",
)  # fmt: skip
_EDGES = " \t\n,、;:=/・|()[]「」-*•→$¥￥₩€£φ"
_OPENING = re.compile(r"(?i)^(?:(?:and|then|이?랑|[와과]|하고|이?고)(?: |$)|[とやで、 ])+")  # ends the item before
_CLOSING = re.compile(r"(?i)(?: (?:is|was|got|scored|had|has|at|and)|[はがでも]|(?<=\S)[은는이가])+$")  # after a label
_ITEM_BREAK = re.compile("[,、\n]")
_WORD_BEFORE = re.compile(r"(?:[^\W\d]+\.?|#)[ -]?$")
_WORD_AFTER = re.compile(r"[^\W\d]+|[:)]|\.(?= )|/(?=\d+ )")
_UNIT = re.compile(rf" ?(?![個本枚件点台][^\W\d])({UNIT}|[個本枚件点台])(?![A-Za-z])|([個本枚件点台])")
_ANY_UNIT = re.compile(r" ?[A-Za-z]+|[ァ-ヴー]+|[^\W\d]")
_LONGEST_GAP = 40


@dataclass(frozen=True)
class Typed:
    values: list[Decimal]
    labels: list[str]  # one for each value, or none
    unit: str
    start: int
    end: int

    @property
    def is_grouped(self) -> bool:
        return len(set(self.labels)) < len(self.labels)


def typed_list(text: str, mentions: list[Mention]) -> Typed | None:
    """The longest run of numbers in the message, if it has two or more."""
    run = max(_runs(mentions), key=len)
    if len(run) == 1 and run[0].text.count(",") > 1:  # 120,130,125 is no one number here
        return Typed([Decimal(each) for each in run[0].text.split(",")], [], "", run[0].start, run[0].end)
    numbers = _Run(text, run).values() if len(run) > 1 else []
    if len(numbers) > 2 and numbers[0]["number"] == len(numbers) - 1 and _announces(text, numbers):
        numbers = numbers[1:]
    if len(numbers) < 2:
        return None
    if sum(each.text.count(",") > 1 for each in numbers) > 1 and not re.search("[円원$¥₩€]|, ", text):
        raise Unclear(msg("Commas could part the numbers or mark thousands here. Put a space between the numbers."))
    gaps = [*(text[first.end : second.start] for first, second in pairwise(numbers)), text[numbers[-1].end :]]
    unit, lengths = _common_unit(gaps)
    labels = [_label(gap[length:]) for gap, length in zip(gaps[:-1], lengths, strict=False)]
    first, start = _first_label(text[: numbers[0].start], labels) if any(labels) else ("", numbers[0].start)
    values = [each["number"] for each in numbers]
    return Typed(values, _completed([first, *labels]), unit, start, numbers[-1].end + lengths[-1])


def _runs(mentions: list[Mention]) -> list[list[Mention]]:
    runs: list[list[Mention]] = [[]]
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        is_spelt = "in_words" in mention and not any(map(str.isdecimal, mention.text))
        ends_sentence = mention.text == "." and following and following.text[0].isalpha()
        if "number" in mention and not (is_spelt and ("filler" in mention or not mention.text.isascii())):
            if runs[-1] and mention.start - runs[-1][-1].end > _LONGEST_GAP:
                runs.append([])
            runs[-1].append(mention)
        elif (mention.has(*_ENDS_LIST) and "filler" not in mention) or mention.text in ("。", "?") or ends_sentence:
            runs.append([])
    return runs


class _Run:
    """Tells the values from the numbers in labels: the 1 of 1号機, of "station 1", of "L1" and of "1: 10.2"."""

    def __init__(self, text: str, numbers: list[Mention]) -> None:
        self.numbers = numbers
        self.gaps = [text[first.end : second.start] for first, second in pairwise(numbers)]
        befores = [_WORD_BEFORE.search(text[max(0, each.start - 20) : each.start]) for each in numbers]
        self.befores = [found[0] if found else "" for found in befores]
        self.words = [key_of(before.strip()) for before in self.befores]
        self.afters = [found[0] if (found := _WORD_AFTER.match(text, each.end)) else "" for each in numbers]
        self.word_counts = Counter(self.words)

    def values(self) -> list[Mention]:
        if self.is_in_numbered_pairs():
            return self.numbers[1::2]
        return [each for at, each in enumerate(self.numbers) if at == len(self.gaps) or not self.is_label(at)]

    def is_in_numbered_pairs(self) -> bool:
        firsts = [each.text for each in self.numbers[::2]]
        if len(self.numbers) < 4 or len(self.numbers) % 2 or not all(map(str.isdecimal, firsts)):
            return False
        breaks = [bool(_ITEM_BREAK.search(gap)) for gap in self.gaps]
        counts_up = all(int(second) == int(first) + 1 for first, second in pairwise(firsts))
        if counts_up and all(breaks[1::2]) and not any(breaks[::2]):
            return True
        mark = self.afters[0][:1]  # the 月 of 1月 120 2月 135
        has_mark = [after.startswith(mark) for after in self.afters]
        return bool(mark) and all(has_mark[::2]) and not any(has_mark[1::2])

    def is_label(self, at: int) -> bool:
        if not self.numbers[at].text.isdecimal():
            return False
        after = self.afters[at]
        if after in (":", ")", ".", "/") or (at > 0 and self.afters[at - 1] == "/"):
            return True
        endings = [vocabulary().senses.get(key_of(after[:cut]), {}) for cut in range(1, len(after) + 1)]
        if any("identifier_after" in each for each in endings) and after[:1] != self.afters[-1][:1]:
            return True
        return not _ITEM_BREAK.search(self.gaps[at]) and self.follows_name(at)

    def follows_name(self, at: int) -> bool:
        word, gap = self.words[at], self.gaps[at]
        repeats, next_is_whole = self.word_counts[word] > 1, self.numbers[at + 1].text.isdecimal()
        if "identifier_before" in vocabulary().senses.get(word, {}):
            return repeats or not next_is_whole or bool(gap.strip())
        if not word or gap.strip(" :=はが") or word in ("and", "と", "や"):
            return False
        is_code = word.isascii() and len(self.befores[at]) == 1 and not next_is_whole  # L1 10.2
        return is_code or (repeats and self.words[at + 1] != word and not is_unit(word))


def _announces(text: str, numbers: list[Mention]) -> bool:
    """The 5 of "I measured 5 parts: ...", which has words after it where the others have none."""
    first, second = (text[a.end : b.start].strip(_EDGES) for a, b in pairwise(numbers[:3]))
    is_unlike = not second or is_unit(second) or len(first) > len(second) + 2
    return bool(first) and not second.startswith(first[0]) and is_unlike


def _common_unit(gaps: list[str]) -> tuple[str, list[int]]:
    """The unit that the numbers share, and how many letters it takes after each."""
    found, words = [_UNIT.match(gap) for gap in gaps], [_ANY_UNIT.match(gap) for gap in gaps]
    if not all(found) and all(words) and len({each[0].strip() for each in words if each}) == 1:
        found = words
    units = [each[0].strip() if each else "" for each in found]
    # In "A 90 B 70" a lone capital is a label, and no ampere.
    sure = {unit for unit, gap in zip(units, gaps, strict=True) if unit and not re.match(" [A-Z](?![A-Za-z·・/])", gap)}
    if len(set(map(plain_unit, sure))) > 1:
        text = msg("The numbers have different units: {units}. Give them all in one unit.")
        raise Unclear(text.fill(units=tuple(sorted(sure))))
    unit = sure.pop() if sure else units[0] if len(set(units)) == 1 else ""
    return unit, [each.end() if each and own == unit else 0 for each, own in zip(found, units, strict=True)]


def _label(gap: str) -> str:
    opened = _OPENING.sub("", gap.lstrip(_EDGES)).strip(_EDGES)
    return _CLOSING.sub("", opened).strip(_EDGES) or opened.lstrip("はがでも")


def _first_label(before: str, others: list[str]) -> tuple[str, int]:
    """As many words as the other labels have, from the end of what leads up to the list."""
    lead = _CLOSING.sub("", before.rstrip(_EDGES)).rstrip(_EDGES)
    line = re.split(r"[\n。、,:?]|\. |[はが](?=\S)", lead)[-1]
    label = " ".join(line.split()[-len(next(filter(None, others)).split()) :])
    return label, len(lead) - len(label)


def _completed(labels: list[str]) -> list[str]:
    """Every value has a label, or each label heads several values. Anything else is a word among the numbers."""
    starts = [at for at, label in enumerate(labels) if label]
    if len(starts) in (0, len(labels)):
        return labels if starts else []
    spans = list(pairwise([*starts, len(labels)]))
    if starts[0] == 0 and len(spans) > 1 and all(end - start > 1 for start, end in spans):
        return [labels[start] for start, end in spans for _ in range(start, end)]
    text = msg("“{text}” stands among the numbers. Give numbers alone, or a name before each.")
    raise Unclear(text.fill(text=next(filter(None, labels[1:]))))


def as_table(typed: Typed, title: str, taken: list[str], say: Translator, side_by_side: bool) -> Table:
    stem = say(msg("Typed numbers"))
    name = next(name for n in count(1) if (name := stem if n == 1 else f"{stem} {n}") not in taken)
    values = [float(each) for each in typed.values]
    columns: list[Column]
    if side_by_side:
        series: dict[str, list[float]] = {}
        for label, value in zip(typed.labels, values, strict=True):
            series.setdefault(label, []).append(value)
        if len(set(map(len, series.values()))) > 1:
            raise Unclear(msg("The lists differ in length, so their numbers cannot be paired."))
        columns = [number_column(label, own, typed.unit) for label, own in series.items()]
    else:
        columns = [text_column(say(msg("typed::Name")), typed.labels)] if typed.labels else []
        columns.append(number_column(title or say(msg("typed::Value")), values, typed.unit))
    return table_of(name, {column.name: column for column in columns})
