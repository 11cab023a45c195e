"""Numbers in running text: in digits, or in English, Japanese or Korean words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from calc_tools.assistant.interpreter.text import normalise
from calc_tools.model.numbers import read_number

_SIGN = r"(?:(?<![A-Za-z0-9)%°+/-])[-+▲]|マイナス|마이너스 ?)?"
_GROUPED = r"(?<![0-9],)[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9]|,[0-9])(?:\.[0-9]+)?"
_DIGITS = re.compile(
    rf"{_SIGN}(?:{_GROUPED}|[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:[eE][-+]?[0-9]{{1,3}}(?![0-9]))?"
)

_LARGEST_POWER = 300  # of ten; beyond it a number would not survive as a float

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = {word: i for i, word in enumerate(_SMALL.split())} | {w: 20 + 10 * i for i, w in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_ONES = "|".join(_SMALL.split()[:10])
_UNDER_100 = rf"(?:(?:{'|'.join(_TENS.split())})(?:[ -](?:{_ONES}))?|{'|'.join(_SMALL.split())})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_IN_ENGLISH = re.compile(
    rf"\b(?:{_UNDER_100}|(?:a|[0-9]+(?:\.[0-9]+)?)(?= {_SCALE}))(?: {_SCALE}(?: (?:and )?{_UNDER_100})?)*"
    rf"(?: point(?: (?:{_ONES})\b)+| and a half\b)?",
    re.IGNORECASE | re.ASCII,
)

_FIGURES = {letter: i for row in ("〇一二三四五六七八九", "零", "영일이삼사오육칠팔구") for i, letter in enumerate(row)}
_PLACES = {letter: 10**power for row in ("十百千", "십백천") for power, letter in enumerate(row, 1)}
_MYRIADS = {"万": 10**4, "億": 10**8, "만": 10**4, "억": 10**8}
_PIECE = re.compile(rf"{_GROUPED}|[0-9]+(?:\.[0-9]+)?|\S")
_IN_KANJI = re.compile(
    r"(?:[0-9][0-9,.]*(?=[百千万億])|[〇零一二三四五六七八九十百千万億]|(?<=[百千万億])[0-9]+)+(?:[点・][〇零一二三四五六七八九]+)?"
)
_IN_HANGUL = re.compile(
    r"(?<![가-힣0-9])(?:[0-9][0-9,.]*(?=[백천만억])|[영일이삼사오육칠팔구십백천만억]|(?<=[천만억])[0-9]+"
    r"|(?<=[만억]) (?=[일이삼사오육칠팔구0-9]?[십백천]))+(?: ?점 ?[영일이삼사오육칠팔구]+)?"
)
_NATIVE = {
    word: value
    for value, words in enumerate(
        (
            "하나 한 ひとつ",
            "둘 두 ふたつ",
            "셋 세 みっつ",
            "넷 네 よっつ",
            "다섯 いつつ",
            "여섯",
            "일곱",
            "여덟",
            "아홉",
            "열",
        ),
        1,
    )
    for word in words.split()
} | {"스물": 20, "스무": 20, "서른": 30, "마흔": 40, "쉰": 50}
_NATIVE_WORD = "|".join(sorted(_NATIVE, key=len, reverse=True))
_IN_NATIVE = re.compile(rf"(?<![가-힣])(열|스물|서른|마흔|쉰)?({_NATIVE_WORD})")
# One syllable is a number only before a counter, a unit or an operator: 이 is mostly "this", and 一 begins 一部.
_COUNTED = re.compile(
    r" ?(?:[つ個件本枚台点行回人名度倍乗割日週月年%]|[かヶカ]月|番目|号機"
    r"|ロット|パーセント|の[平立階自常二三]|たす|足す|ひく|引く|かける|掛ける|わる|割る"
    r"|개|건|행|줄|명|가지|배|달|주|째|번째|로트|퍼센트|프로|더하기|빼기|곱하기|나누기)"
)
_OPERATED = re.compile(
    r"(?:たす|足す|ひく|引く|かける|掛ける|わる|割る|ルート|分の|上位|下位|トップ|더하기|빼기|곱하기|나누기|루트) ?$"
)


class Numeral(NamedTuple):
    start: int
    end: int
    value: Decimal
    in_words: bool = False


def numerals(text: str) -> Iterator[Numeral]:
    """Every stretch of normalised text that could be a number. They may overlap."""
    for found in _DIGITS.finditer(text):
        value = read_number(re.sub("マイナス|마이너스 ?", "-", found[0]))
        if value is not None and abs(value.adjusted()) <= _LARGEST_POWER:
            yield Numeral(*found.span(), value)
    for found in _IN_ENGLISH.finditer(text):
        yield Numeral(*found.span(), _english(found[0].lower()), True)
    for found in (*_IN_KANJI.finditer(text), *_IN_HANGUL.finditer(text)):
        start, end = found.span()
        # In 삼백이 the last syllable may be the particle.
        for stop in (end, end - 1) if found[0].endswith(("이", "만")) and end - start > 1 else (end,):
            value = _east_asian(text[start:stop])
            if value is not None and (stop - start > 1 or _stands_alone(text, start)):
                yield Numeral(start, stop, value, True)
    for found in _IN_NATIVE.finditer(text):
        if len(found[0]) > 1 or _COUNTED.match(text, found.end()):
            yield Numeral(*found.span(), Decimal(_NATIVE.get(found[1], 0) + _NATIVE[found[2]]), True)


def numbers_in(text: str) -> list[Decimal]:
    """Every number that a text holds, in order and as written: 1.30 keeps its last digit."""
    found, reached = [], 0
    for numeral in sorted(numerals(normalise(text)), key=lambda each: (each.start, -each.end)):
        if numeral.start >= reached:
            found.append(numeral.value)
            reached = numeral.end
    return found


def _stands_alone(text: str, at: int) -> bool:
    return bool(_COUNTED.match(text, at + 1) or _OPERATED.search(text[max(0, at - 5) : at]))


def _english(words: str) -> Decimal:
    whole, _, fraction = words.removesuffix(" and a half").partition(" point ")
    total, part = Decimal(0), Decimal(0)
    for word in re.split("[ -]", whole):
        if word == "hundred":
            part *= 100
        elif word in _SCALES:
            total, part = total + part * _SCALES[word], Decimal(0)
        elif word != "and":
            part += 1 if word == "a" else _ENGLISH[word] if word in _ENGLISH else Decimal(word)
    decimals = "5" if words.endswith("half") else "".join(str(_ENGLISH[word]) for word in fraction.split())
    return total + part + (Decimal("0." + decimals) if decimals else 0)


def _east_asian(words: str) -> Decimal | None:
    """None where figures stand side by side, as in 이사 or 二三個, or places are out of order, as in 千万百万."""
    whole, *fraction = re.split(" ?[点・점] ?", words)
    total, part, place = Decimal(0), Decimal(0), 10**4
    figure: Decimal | None = None
    for piece in _PIECE.findall(whole):
        if piece in _MYRIADS:
            total, part, figure, place = total + (part + (figure or 0) or 1) * _MYRIADS[piece], Decimal(0), None, 10**4
        elif piece in _PLACES and _PLACES[piece] < place:
            part, figure, place = part + (figure or 1) * _PLACES[piece], None, _PLACES[piece]
        elif (
            figure is not None
            or (figure := Decimal(_FIGURES[piece]) if piece in _FIGURES else read_number(piece)) is None
        ):
            return None
    decimals = "".join(str(_FIGURES[letter]) for letter in "".join(fraction))
    return total + part + (figure or 0) + (Decimal("0." + decimals) if decimals else 0)
