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
    "analysis",
    "order",
    "sort",
    "bounds",
    "setting",
    "not_before",
    "not_after",
    "bound_before",
    "bound_after",
)
_ENDS_LIST += ("spec", "sigmas", "plus_minus", "how_many")
_EDGES = " \t\n,、;:=/・|()[]「」-*•→$¥￥₩€£φ"
_LINKS = re.compile(
    r"(?i)^(?:and |then |と|や|[이]?랑 |[와과] |하고 |[이]?고 |で|、| )+|(?: (?:is|was|got|scored|had|has|at|and)|[はがでも]|(?<=\S)[은는이가]|^and)+$"
)
_UNIT = re.compile(rf" ?({UNIT})(?![A-Za-z])")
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
    run = max(_runs(mentions), key=len, default=[])
    if len(run) == 1 and run[0].text.count(",") > 1:  # 120,130,125 is no one number here
        return Typed([Decimal(each) for each in run[0].text.split(",")], [], "", run[0].start, run[0].end)
    numbers = _without_labels(text, run)
    if len(numbers) > 2 and numbers[0]["number"] == len(numbers) - 1 and _announces(text, numbers):
        numbers = numbers[1:]
    if len(numbers) < 2:
        return None
    if sum(each.text.count(",") > 1 for each in numbers) > 1 and not re.search("[円원$¥₩€]|, ", text):
        raise Unclear(msg("Commas could part the numbers or mark thousands here. Put a space between the numbers."))
    following = [
        text[each.end : after]
        for each, after in zip(numbers, [*(n.start for n in numbers[1:]), len(text)], strict=True)
    ]
    unit, lengths = _common_unit(following)
    labels = [_label(gap[length:]) for gap, length in zip(following[:-1], lengths, strict=False)]
    first, start = _first_label(text[: numbers[0].start], labels) if any(labels) else ("", numbers[0].start)
    labels = _completed([first, *labels], text[start : numbers[-1].end])
    return Typed([each["number"] for each in numbers], labels, unit, start, numbers[-1].end + lengths[-1])


def _announces(text: str, numbers: list[Mention]) -> bool:
    """The 5 of "I measured 5 parts: ...", which has words after it where the others have none."""
    first, second = (text[a.end : b.start].strip(_EDGES) for a, b in pairwise(numbers[:3]))
    return (
        bool(first)
        and not second.startswith(first[0])
        and (not second or is_unit(second) or len(first) > len(second) + 2)
    )


def _runs(mentions: list[Mention]) -> list[list[Mention]]:
    runs: list[list[Mention]] = [[]]
    for mention, following in pairwise([*mentions, None]):
        assert mention is not None
        is_word = "in_words" in mention and not any(map(str.isdecimal, mention.text))
        if "number" in mention and not (is_word and (mention.has("filler", "period") or not mention.text.isascii())):
            if runs[-1] and mention.start - runs[-1][-1].end > _LONGEST_GAP:
                runs.append([])
            runs[-1].append(mention)
        elif (
            mention.has(*_ENDS_LIST)
            and "filler" not in mention
            or mention.text in "。?"
            or (mention.text == "." and following and following.text[0].isalpha() and following.start > mention.end)
        ):
            runs.append([])
    return runs


def _affixes(text: str, number: Mention) -> tuple[str, str]:
    before = re.search(r"(?:[^\W\d]+\.?|#)[ -]?$", text[max(0, number.start - 20) : number.start])
    after = re.match(r"[^\W\d]+|[:)]|\.(?= )|/(?=\d+ )", text[number.end :])
    return before[0] if before else "", after[0] if after else ""


def _without_labels(text: str, run: list[Mention]) -> list[Mention]:
    """Leaves out the 1 of 1号機, of "station 1", of "L1" and of "1: 10.2"."""
    affixes = [_affixes(text, each) for each in run]
    senses = vocabulary().senses
    before_counts = Counter(key_of(before.strip()) for before, _ in affixes)

    def is_label(at: int) -> bool:
        (before, after), number = affixes[at], run[at]
        if not number.text.isdecimal() or at == len(run) - 1:
            return False
        word, gap = key_of(before.strip()), text[number.end : run[at + 1].start]
        endings = (key_of(after[:cut]) for cut in range(1, len(after) + 1))
        if (
            after in (":", ")", ".", "/")
            or any("identifier_after" in senses.get(each, {}) for each in endings)
            and after != affixes[-1][1][: len(after)]
            and not (affixes[-1][1] and after.startswith(affixes[-1][1][:1]) and is_unit(after[:1]))
        ):
            return True
        if at and affixes[at - 1][1] == "/":
            return True
        if (
            re.search("[,、\n]", gap)
            and not gap.strip(",、 \n") == ""
            and before_counts[word] < 2
            or gap.strip() in (",", "、")
            and before_counts[word] < 2
            or "\n" in gap
        ):
            return False
        if "identifier_before" in senses.get(word, {}):
            return before_counts[word] > 1 or not run[at + 1].text.isdecimal() or bool(gap.strip())
        # L1 10.2, L2 10.4: one word before every other number.
        return (
            bool(word)
            and not is_unit(word)
            and before_counts[word] > 1
            and key_of(affixes[at + 1][0].strip()) != word
            and not gap.strip(" :=はが")
            and word not in ("and", "と", "や")
            or (
                len(word) == 1
                and word.isascii()
                and not before.endswith(" ")
                and not gap.strip(" :=")
                and not run[at + 1].text.isdecimal()
            )
        )

    counted = [each.text for each in run[::2]]
    lines = [text[first.end : second.start] for first, second in pairwise(run)]
    is_numbered = len(run) > 3 and len(run) % 2 == 0 and all(each.isdecimal() for each in counted)
    if (
        is_numbered
        and all(int(b) == int(a) + 1 for a, b in pairwise(counted))
        and all(re.search("[\n,、]", gap) for gap in lines[1::2])
        and not any(re.search("[\n,、]", gap) for gap in lines[::2])
    ):
        return run[1::2]
    if (
        is_numbered
        and len(
            {each for each in affixes[::2]} if affixes[0][0] == affixes[2][0] else {after for _, after in affixes[::2]}
        )
        == 1
        and affixes[0][1]
        and all(not after.startswith(affixes[0][1][0]) for _, after in affixes[1::2])
    ):
        return run[1::2]
    return [each for at, each in enumerate(run) if not is_label(at)]


def _common_unit(following: list[str]) -> tuple[str, list[int]]:
    """The unit that the numbers share, and how many letters it takes after each."""
    found = [_UNIT.match(each) for each in following]
    words = [re.match(r" ?[A-Za-z]+|[ァ-ヴー]+|[^\W\d]", each) for each in following]
    if all(words) and len({each[0].strip() for each in words if each}) == 1 and not all(found):
        found = words
    units = [each[0].strip() if each else "" for each in found]
    # In "A 90 B 70" and in "90 A" the letter is a label.
    sure = {
        unit
        for unit, gap in zip(units, following, strict=True)
        if unit and (len(unit) > 1 or not gap.startswith(" ") or not unit.isupper())
    }
    if len(set(map(plain_unit, sure))) > 1:
        raise Unclear(
            msg("The numbers have different units: {units}. Give them all in one unit.", units=tuple(sorted(sure)))
        )
    unit = sure.pop() if sure else units[0] if len(set(units)) == 1 else ""
    return unit, [each.end() if each and own == unit else 0 for each, own in zip(found, units, strict=True)]


def _label(gap: str) -> str:
    return (
        _LINKS.sub("", gap.strip(_EDGES) + " ").strip(_EDGES)
        if gap.strip(_EDGES) in ("", "and")
        else _LINKS.sub("", _LINKS.sub("", gap.lstrip(_EDGES)).strip(_EDGES)).strip(_EDGES)
    )


def _first_label(before: str, others: list[str]) -> tuple[str, int]:
    """As many words as the other labels have, from the end of what leads up to the list."""
    model = next(filter(None, others))
    lead = _LINKS.sub("", "." + before.rstrip(_EDGES))[1:].rstrip(_EDGES)
    line = re.split(r"[\n。、,:?]|\. |[はが](?=\S)", lead)[-1]
    label = " ".join(line.split()[-len(model.split()) :])
    return label, len(lead) - len(label)


def _completed(labels: list[str], listed: str) -> list[str]:
    """Every value has a label, or each label heads several values. Anything else is a word among the numbers."""
    if not any(labels):
        return []
    starts = [at for at, label in enumerate(labels) if label]
    if len(starts) == len(labels):
        return labels
    if starts[0] == 0 and len(starts) > 1 and all(b - a > 1 for a, b in pairwise([*starts, len(labels)])):
        return [labels[max(start for start in starts if start <= at)] for at in range(len(labels))]
    text = msg("“{text}” stands among the numbers. Give numbers alone, or a name before each.")
    raise Unclear(text.fill(text=labels[starts[-1] if len(starts) < 3 else starts[1]]))


def as_table(typed: Typed, title: str, taken: list[str], say: Translator, side_by_side: bool) -> Table:
    stem = say(msg("Typed numbers"))
    name = next(name for n in count(1) if (name := stem if n == 1 else f"{stem} {n}") not in taken)
    columns: list[Column] = []
    if side_by_side:
        series = {
            label: [float(v) for v, own in zip(typed.values, typed.labels, strict=True) if own == label]
            for label in typed.labels
        }
        if len({len(values) for values in series.values()}) > 1:
            raise Unclear(msg("The lists differ in length, so their numbers cannot be paired."))
        columns = [number_column(label, values, typed.unit) for label, values in series.items()]
    else:
        columns += [text_column(say(msg("typed::Name")), typed.labels)] if typed.labels else []
        columns.append(
            number_column(title or say(msg("typed::Value")), [float(each) for each in typed.values], typed.unit)
        )
    return table_of(name, {column.name: column for column in columns})
