"""Step 2, find mentions: cut the whole text into known phrases in the way that leaves least unknown."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from calc_tools.assistant.interpreter.lexicon import Lexicon, Senses, ending_letters
from calc_tools.assistant.interpreter.numerals import numerals
from calc_tools.assistant.interpreter.text import GAP, fold, is_hangul, is_hiragana, is_katakana, is_latin, splits_word
from calc_tools.model.units import UNIT

# The cheapest cut wins, so few long phrases beat many short ones, and the sheet's own names beat the vocabulary.
_COSTS = {"column": 0.8, "level": 0.85, "analysis": 0.9, "number": 0.95, "cue": 0.97}
_PHRASE, _ACROSS_SPACE, _ENDING, _UNKNOWN = 1.0, 0.9, 1.2, 8.0
_UNIT = re.compile(rf" ?(?![ぁ-힣])({UNIT})(?![A-Za-z])")  # units in words are in the vocabulary
_PARTICLES = "のはがをにでともやへ"
_INFLECTING = {
    "verb",
    "analysis",
    "than",
    "not_after",
    "export",
    "each_after",
    "bound_after",
    "action_after",
    "rounding",
    "moving",
    "relation",
    "order",
}
# Kinds that change nothing when they are left over.
_IDLE = {"filler", "and", "comma", "stop", "also", "only", "overall", "separately", "together", "most", "same"}

Span = tuple[int, int, Senses]


@dataclass(eq=False)
class Mention:
    """A stretch of the text with all that it could mean. With no sense it is unknown."""

    start: int
    end: int
    text: str
    senses: Senses = field(default_factory=dict)

    def __contains__(self, kind: str) -> bool:
        return kind in self.senses

    def __getitem__(self, kind: str) -> Any:
        return self.senses[kind]

    def get(self, kind: str, otherwise: Any = None) -> Any:
        return self.senses.get(kind, otherwise)

    def has(self, *kinds: str) -> bool:
        return any(kind in self.senses for kind in kinds)

    def drop(self, *kinds: str) -> None:
        self.senses = {kind: value for kind, value in self.senses.items() if kind not in kinds}

    def keep(self, *kinds: str) -> None:
        self.senses = {kind: value for kind, value in self.senses.items() if kind in kinds}

    @property
    def is_idle(self) -> bool:
        return not _IDLE.isdisjoint(self.senses)


def find_mentions(text: str, lexicons: Sequence[Lexicon], found_by_form: Iterable[Span] = ()) -> list[Mention]:
    """`found_by_form` are stretches that no lexicon can list, such as dates."""
    folded = fold(text)
    spans = [*_phrases(text, folded, lexicons), *_numbers(text), *_possessives(text), *found_by_form]
    candidates: list[dict[int, Senses]] = [defaultdict(dict) for _ in text]
    for start, end, senses in spans:
        known = candidates[start][end]
        for kind, value in senses.items():
            known[kind] = known[kind] + value if kind in ("cue", "choice") and kind in known else value
    endings = _endings(text, spans)

    best: list[tuple[float, int, Senses | None]] = [(0, 0, None)] + [(float("inf"), 0, None)] * len(text)
    for start, letter in enumerate(text):
        steps: list[tuple[int, float, Senses | None]]
        steps = [(end, _cost(text[start:end], senses), senses) for end, senses in candidates[start].items()]
        if letter in " \t_":
            steps.append((start + 1, 0, None))
        elif start in endings:
            steps.append((start + 1, _ENDING, {"filler": True}))
        else:
            steps.append((start + 1, _UNKNOWN, {}))
        for end, cost, meant in steps:
            if best[start][0] + cost < best[end][0]:
                best[end] = (best[start][0] + cost, start, meant)

    mentions: list[Mention] = []
    end = len(text)
    while end:
        _, start, meant = best[end]
        if meant == {} and mentions and not mentions[-1].senses and mentions[-1].start == end:
            end = mentions.pop().end
        if meant is not None:
            mentions.append(Mention(start, end, text[start:end], dict(meant)))
        end = start
    return mentions[::-1]


def _cost(phrase: str, senses: Senses) -> float:
    across = " " in phrase and not phrase.isascii() and "number" not in senses
    return min(_COSTS.get(kind, _PHRASE) for kind in senses) + across * _ACROSS_SPACE


def _phrases(text: str, folded: str, lexicons: Sequence[Lexicon]) -> Iterator[Span]:
    for start in range(len(text)):
        if splits_word(text, start):
            continue
        if folded[start] == GAP:
            yield from ((start, start + 1, each.senses[text[start]]) for each in lexicons if text[start] in each.senses)
            continue
        for lexicon in lexicons:
            key = ""
            for at in range(start, len(text)):
                if folded[at] == GAP:
                    continue
                key += folded[at]
                if key not in lexicon.beginnings:
                    break
                if key in lexicon.senses and (senses := _fitting(text, start, at + 1, lexicon.senses[key])):
                    yield start, _with_its_tail(text, start, at + 1), senses


def _with_its_tail(text: str, start: int, end: int) -> int:
    """Takes in a long vowel, and the bracket that closes one inside the phrase."""
    inner, following = text[start:end], text[end : end + 1]
    is_long_vowel = following == "ー" and not text[end + 1 : end + 2].isdecimal()
    return end + (is_long_vowel or (following == ")" and inner.count("(") > inner.count(")")))


def _fitting(text: str, start: int, end: int, senses: Senses) -> Senses:
    """The senses that the phrase can have where it stands."""
    phrase, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if splits_word(text, end):
        return {}
    if (
        is_katakana(phrase[0])
        and len(phrase) <= 2
        and (is_katakana(before) or is_katakana(after) or "filler" in senses)
    ):
        # Katakana spell names, never particles: ナット is not な and っと.
        return {kind: value for kind, value in senses.items() if kind in ("column", "level", "part", "like_level")}
    if is_hangul(before) and len(phrase) == 1 and "level" in senses:
        return {}  # the 면 of 올라가면
    if is_hangul(before) and is_hangul(phrase[0]) and is_hangul(after) and " " in phrase[:2]:
        return {}  # the 이 상 of 외경이 상한
    if is_latin(phrase[0]) and " " in phrase and min(map(len, phrase.split())) == 1 and "analysis" not in senses:
        return {} if phrase.lower().split()[0] == "a" and senses.keys() <= {"filler", "part"} else senses
    return senses


def _numbers(text: str) -> Iterator[Span]:
    for numeral in numerals(text):
        yield numeral.start, numeral.end, {"number": numeral.value} | ({"in_words": True} if numeral.in_words else {})
        if unit := _UNIT.match(text, numeral.end):
            yield *unit.span(1), {"unit": True}


def _possessives(text: str) -> Iterator[Span]:
    return ((*found.span(), {"filler": True}) for found in re.finditer(r"(?<=\w)['’]s\b", text))


def _endings(text: str, spans: Sequence[Span]) -> set[int]:
    """Where inflections stand: kana straight after a verb, and the syllables that close a Korean word."""
    letters, places = ending_letters(), set()
    for _, end, senses in spans:
        inflects = not _INFLECTING.isdisjoint(senses)
        if inflects and (text[end : end + 1] not in _PARTICLES or "verb" in senses):
            while end < len(text) and is_hiragana(text[end]) and text[end] in letters:
                places.add(end)
                end += 1
    for word in re.finditer("[가-힣]+", text):
        at = word.end()
        begins_word = word.start() == 0 or text[word.start() - 1].isspace()
        while at > word.start() + begins_word and text[at - 1] in letters:
            at -= 1
            places.add(at)
    return places
