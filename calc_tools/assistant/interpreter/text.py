"""Step 1, normalise: one spelling for every width, case and kana."""

import re
import unicodedata
from functools import lru_cache

from calc_tools.model.numbers import narrow

# NFKC would turn 10² into 102 and ① into 1.
_CHANGEABLE = re.compile(r"[^⁰¹²³⁴-⁹⁻①-⑳″º℃№]+")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\ufeff\ufe0f\r"))
_FOLDED = {code: code - 0x60 for code in range(ord("ァ"), ord("ヴ") + 1)} | str.maketrans("’\t", "' ")
# What may stand inside a name without changing it: CNC-3 is cnc 3, but 1-2 is not 12.
_JOINER = re.compile(r"[ _()\[\]]|(?<=[ぁ-ゔー])・|(?<=[^\W\d])[-'](?=\w)|(?<=\d)-(?=[^\W\d])")
GAP = "\0"


def normalise(question: str) -> str:
    plain = _CHANGEABLE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), question.translate(_INVISIBLE))
    return narrow(plain.replace(GAP, " "))


def fold(text: str) -> str:
    """Lower case and hiragana, with GAP for each joiner. Every letter keeps its place."""
    lower = text.lower()
    if len(lower) != len(text):
        lower = "".join(letter.lower()[0] for letter in text)
    return _JOINER.sub(GAP, lower.translate(_FOLDED))


@lru_cache(maxsize=20_000)
def key_of(phrase: str) -> str:
    """What a phrase is looked up by. A joiner alone is its own key."""
    return fold(phrase if phrase.isascii() else normalise(phrase)).replace(GAP, "").removesuffix("ー") or phrase


def is_latin(letter: str) -> bool:
    return letter.isalpha() and letter < "ɐ"


def is_hangul(letter: str) -> bool:
    return "가" <= letter <= "힣"


def is_hiragana(letter: str) -> bool:
    return "ぁ" <= letter <= "ゖ"


def is_katakana(letter: str) -> bool:
    return "ァ" <= letter <= "ヴ"


def splits_word(text: str, at: int) -> bool:
    """Whether a cut here would fall inside a Latin word or a number."""
    if not 0 < at < len(text):
        return False
    before, after = text[at - 1], text[at]
    if before.isdecimal():
        return after.isdecimal() or (after == "." and text[at + 1 : at + 2].isdecimal())
    if before == ".":
        return after.isdecimal() and text[at - 2 : at - 1].isdecimal()
    return is_latin(before) and is_latin(after)
