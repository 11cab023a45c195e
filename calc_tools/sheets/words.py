"""What a label means, in any language. Structure is tried first; words settle the rest."""

import re
from collections.abc import Iterable
from functools import lru_cache

from calc_tools.model.message import Language
from calc_tools.model.numbers import narrow
from calc_tools.sheets.vocabulary import en, ja, ko, signs

_VOCABULARIES = (signs, ja, en, ko)
_NAMES = {"ja": ja.NAMES, "en": en.NAMES, "ko": ko.NAMES}

SPEC_PARTS = (
    "house_upper", "house_lower", "house", "upper_offset", "lower_offset", "upper", "lower",
    "tolerance", "nominal", "spec",
)  # fmt: skip
STATISTICS = ("mean", "sum", "max", "min", "range", "sd", "count", "cp", "cpk", "statistic")
FACTS = ("part", "part_number", "lot", "date", "machine", "process", "customer", "item", "unit", "signature")

_IGNORED = str.maketrans("", "", " \n\r\t.:()[]【】〔〕<>〈〉《》・_■□●◆※")
_BRACKETED = re.compile(r"[(\[【〔][^(\[【〔]*[)\]】〕]")
_NUMBER_SUFFIX = re.compile(r"(?:[^A-Za-z]|[a-z](?=[NI]))(?i:no|nr|id|code)\.?$")
_LONGEST_LABEL = 40


@lru_cache(maxsize=64)
def _pattern(meaning: str) -> re.Pattern[str]:
    return re.compile("|".join(each.LABELS[meaning] for each in _VOCABULARIES if meaning in each.LABELS))


@lru_cache(maxsize=8192)
def _spellings(label: str) -> tuple[str, ...]:
    """The label whole, without what it has in brackets, and each half of a label in two languages."""
    plain = narrow(label)
    halves = re.fullmatch(r"([぀-鿿가-힣 ]{2,})[\s/]*([A-Za-z][A-Za-z .]+)", plain) if not plain.isascii() else None
    forms = (plain, _BRACKETED.sub("", plain), *(halves.groups()[:1] if halves else ()))
    return tuple(dict.fromkeys(filter(None, (form.lower().translate(_IGNORED) for form in forms))))


def meaning(label: str, among: Iterable[str]) -> str:
    """The first of these meanings that the label has, or ""."""
    if not label or len(label) > _LONGEST_LABEL:
        return ""
    among = tuple(among)
    for spelling in _spellings(label):
        for each in among:
            if _pattern(each).fullmatch(spelling):
                return each
    return "number" if "number" in among and _NUMBER_SUFFIX.search(narrow(label)) else ""


def means(label: str, *among: str) -> bool:
    return bool(meaning(label, among))


def split_limit_name(name: str) -> tuple[str, str] | None:
    """Width_USL gives ("Width", "upper"). The High of Temp High is too common a word for a limit."""
    for at in range(1, min(len(name), _LONGEST_LABEL) - 1):
        stem, word = name[:at].rstrip(" _-"), name[at:]
        inside_word = re.fullmatch("[a-z]{2}|[A-Z]{2}|[A-Z][a-z]", name[at - 1 : at + 1])
        if stem and not inside_word and (side := meaning(word, ("upper", "lower"))) and not means(word, "everyday"):
            return stem, side
    return None


def without_form_words(title: str) -> str:
    """What a title is about: 外径 X̄-R管理図 gives 外径."""
    return re.sub("|".join(each.TITLE_WORDS for each in _VOCABULARIES), " ", title, flags=re.I).strip(" \u3000-–—:：")


def language_of(texts: Iterable[str], wordless: Language = "en") -> Language:
    joined = " ".join(texts)
    if not joined.isascii() and re.search("[가-힣]", joined):
        return "ko"
    if not joined.isascii() and re.search("[぀-ヿ一-鿿]", joined):
        return "ja"
    return "en" if re.search("[A-Za-z][a-z]{2}", joined) else wordless


def column_name(what: str, language: Language) -> str:
    """The name of a column that the sheet does not name, in the sheet's own language."""
    return _NAMES[language][what]
