"""The words that a table brings: its columns and categories, whole, in part, by another word, or misspelt."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from calc_tools.assistant.interpreter.lexicon import Lexicon, vocabulary, word_groups
from calc_tools.assistant.interpreter.limits import UNIT_WORDS
from calc_tools.assistant.interpreter.mentions import Mention, Span
from calc_tools.assistant.interpreter.text import is_hangul, is_katakana, key_of, normalise
from calc_tools.model.table import Column, Table

MOST_LABELS = 2000  # a column with more is searched for the codes in the question, and not listed
_LONGEST_LABEL = 40
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|[^\W\d_A-Za-z]+")
_CODE = re.compile(r"[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)*")
_TITLE = re.compile("(さん|氏|くん|君|님|씨)$")
_MOST_CODES = 3
_TOO_SLIGHT = {"of", "at", "in", "to", "per", "the", "and", "no", "by", "on", "for"}
# Senses that give way to a name on the sheet, and those that may stand beside it until the context decides.
_SLIGHT = {"quantity", "unsupported", "identifier_before", "identifier_after", "defects", "cue", "part", "like_level"}
_BESIDE = ("cue", "period", "counter", "unit", "analysis", "rate", "number", "filler", "defects")
_lexicons: WeakKeyDictionary[Table, Lexicon] = WeakKeyDictionary()


def sheet_lexicon(table: Table) -> Lexicon:
    if table not in _lexicons:
        lexicon = _lexicons[table] = Lexicon()
        for phrase in (table.name, table.name.rsplit(".", 1)[0]) if len(table.name) > 1 else ():
            lexicon.add(phrase, "table", plural=True)
        for column in table.columns:
            _add_column(lexicon, column)
            for label in column.labels if len(column.labels) <= MOST_LABELS else ():
                _add_label(lexicon, column, label)
    return _lexicons[table]


def _add_column(lexicon: Lexicon, column: Column) -> None:
    name = normalise(column.name)
    for phrase in (name, name + column.unit):
        lexicon.gather(phrase, "column", column.name)
    if column.unit:
        for spelling in (column.unit, *UNIT_WORDS.get(column.unit, "").split()):
            lexicon.add(spelling, "own_unit", plural=spelling != column.unit)
    parts = {key_of(part) for part in _parts(name)}
    if is_hangul(name[-1]) and (column.labels or "quantity" in vocabulary().senses.get(name[-1], ())):
        parts.add(name[-1])
    whole = {key_of(name), key_of(name).removesuffix("s")}
    if column.labels and name.endswith(("機", "기")):
        whole.add(key_of("機械" if name.endswith("機") else "기계"))
    if column.kind == "date":
        _add_process(lexicon, name)
    for group in word_groups("alike").values():
        if not (whole | {part for part in parts if len(part) > 1}).isdisjoint(group):
            for key in group:
                lexicon.gather(key, "part" if whole.isdisjoint(group) else "alike", column.name)
    for key in sorted(parts | whole):
        lexicon.gather(key, "part", column.name)


def _parts(name: str) -> Iterator[str]:
    """Runs of a name's words, abbreviations of Latin words, and the two ends of a word that has no spaces."""
    yield from _inner_quantities(name)
    if len(name) > 2 and name.endswith(("番号", "번호")):
        yield name[:-2]
    words = WORD.findall(name)[:8]
    for first in range(len(words)):
        for last in range(first, len(words)):
            run = " ".join(words[first : last + 1])
            if run.lower() not in _TOO_SLIGHT and not run.isdecimal() and not (run.isascii() and len(run) < 2):
                yield run
    for word in words:
        if word.isascii() and word.isalpha():
            known = vocabulary().senses
            yield from (word[:cut] for cut in range(3, min(len(word) - 1, 6)) if word[:cut].lower() not in known)
        elif not word.isascii():
            for cut in range(1, min(len(word), 12)):
                if not (is_katakana(word[cut - 1]) and is_katakana(word[cut])) or 2 < cut < len(word) - 1:
                    yield from (word[:cut],) if cut > 1 else ()
                    yield from (word[cut:],) if len(word) - cut > 1 or not is_hangul(word[-1]) else ()


def _inner_quantities(name: str) -> Iterator[str]:
    """The 膜厚 of 塗膜厚さ."""
    known = vocabulary().senses
    pairs = (name[at : at + 2] for at in range(1, min(len(name), _LONGEST_LABEL) - 2)) if not name.isascii() else ()
    return (pair for pair in pairs if "quantity" in known.get(key_of(pair), ()))


def _add_process(lexicon: Lexicon, date_name: str) -> None:
    """On a sheet with a 巻線日 or a Fill Date, every row was 巻いた or filled, so those words choose none."""
    if found := re.fullmatch(r"([一-鿿])[一-鿿]*?(日付?|日時)", date_name):
        for ending in ("いた", "いて", "った", "って", "んだ", "めた", "した"):
            lexicon.add(found[1] + ending, "filler")
    elif found := re.fullmatch(r"(?i)([a-z]{3,}?)(e|ing)?[ _]date", date_name):
        lexicon.add(found[1] + "ed", "filler")


def _add_label(lexicon: Lexicon, column: Column, label: str) -> None:
    plain = normalise(label)
    if not 0 < len(plain) <= _LONGEST_LABEL or plain.isdecimal():
        return  # a number names a category only beside its column
    key, level = key_of(plain), (column.name, label)
    if column.role == "remark" and len(plain) < 2:
        return
    lexicon.gather(plain, "level", level)
    if len(column.labels) > 100:
        return
    name = key_of(column.name)
    for short in (key.removeprefix(name), key.removesuffix(name), _TITLE.sub("", key)):
        if short and short != key and not short.isdecimal():
            lexicon.gather(short, "like_level", level)
    letters = re.match("[A-Za-z]{3,}(?=[-0-9])", plain)  # SUS for SUS304, unless SUS430 is there too
    if letters and sum(each.startswith(letters[0]) for each in column.labels) == 1:
        lexicon.gather(letters[0], "like_level", level)
    for group in word_groups("alike").values():
        for each in group if key in group else ():
            lexicon.gather(each, "like_level", level)


def codes_in(text: str, table: Table) -> Iterator[Span]:
    """Serial numbers and the like, from columns that have too many to list."""
    codes = [found for found in _CODE.finditer(text) if not found[0].isalpha() and not found[0].isdecimal()]
    for column in table.columns:
        for found in codes[:_MOST_CODES] if len(column.labels) > MOST_LABELS else ():
            label = found[0].upper() if column.labels[0].isupper() else found[0]
            if label in column.labels:
                yield *found.span(), {"level": ((column.name, label),)}


def settle(mentions: list[Mention], table: Table) -> None:
    """Decide between a name on the sheet and an everyday word that is spelt alike."""
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        if mention.has("table", "own_unit") and not mention.has("column", "part", "level", "analysis", "quantity"):
            mention.senses["filler"] = True
        mention.drop("own_unit")
        if mention.senses.keys() == {"meaning"}:  # the glossary has had its turn
            mention.senses["filler"] = True
        if "alike" in mention:
            alike = mention.senses.pop("alike")  # "defects" is the count, or else the kind of defect
            kinds = [name for name in mention.get("part", ()) if table.column(name).kind != table.column(alike[0]).kind]
            mention.senses["part"] = (*alike, *kinds)
        if "column" in mention:
            mention.keep("column", "level", *_BESIDE)
        elif "level" in mention and _is_everyday_word(mention, following):
            mention.senses["like_level"] = mention.senses.pop("level")
        elif "level" in mention or ("like_level" in mention and not mention.has("filler", "part", "period")):
            mention.senses.setdefault("level", mention.get("like_level"))
            mention.drop("filler", "part", "like_level", "verb")
        elif "part" in mention and (mention.has("quantity") or mention.senses.keys() <= {*_SLIGHT, "table", "choice"}):
            mention.senses["column"] = mention["part"]


def _is_everyday_word(mention: Mention, following: Mention | None) -> bool:
    """The "a" of "a histogram" and the "I" of "I need" are no categories, unless a column stands beside them."""
    word = mention.text
    if "filler" not in mention or not word.isascii():
        return "filler" in mention and len(word) == 1
    if following is None or not following.text.isascii() or following.has("and", "or", "comma", "stop", "than"):
        return word.islower() and len(word) > 1 and all(label != word for _, label in mention["level"])
    return word.islower() or word == "I" or (word == "A" and mention.start == 0)
