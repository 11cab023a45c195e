"""The words that a table brings: its columns and categories, whole, in part, by another word, or misspelt."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from weakref import WeakKeyDictionary

from calc_tools.assistant.interpreter.lexicon import Lexicon, analysis_names, keys_of, vocabulary, word_groups
from calc_tools.assistant.interpreter.mentions import Mention, Span
from calc_tools.assistant.interpreter.text import is_hangul, is_katakana, key_of, normalise
from calc_tools.model.table import Column, Table

MOST_LABELS = 2000  # a column with more is searched for the codes in the question, and not listed
_LONGEST_LABEL = 40
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|[^\W\d_A-Za-z]+")
_CODE = re.compile(r"[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)*")
_MOST_CODES = 3
_TOO_SLIGHT = {"of", "at", "in", "to", "per", "the", "and", "no", "by", "on", "for"}
# Senses that give way to a name on the sheet, and those that may stand beside it until the context decides.
_SLIGHT = {"quantity", "unsupported", "identifier_before", "identifier_after", "defects", "cue", "part", "like_level"}
_BESIDE = ("cue", "period", "counter", "unit", "analysis", "rate", "number", "filler")
_lexicons: WeakKeyDictionary[Table, Lexicon] = WeakKeyDictionary()


def sheet_lexicon(table: Table) -> Lexicon:
    if table not in _lexicons:
        lexicon = _lexicons[table] = Lexicon()
        for phrase in (table.name, table.name.rsplit(".", 1)[0]) if len(table.name) > 1 else ():
            lexicon.add(phrase, "table")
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
        lexicon.add(column.unit, "own_unit")
    parts = {key_of(part) for part in _parts(name)} | ({name[-1]} if column.labels and is_hangul(name[-1]) else set())
    whole = {key_of(name), key_of(name).removesuffix("s")}
    for group in word_groups("alike").values():
        if not (whole | {part for part in parts if len(part) > 1}).isdisjoint(group):
            for key in group:
                lexicon.gather(key, "part" if whole.isdisjoint(group) else "alike", column.name)
    for key in sorted(parts | whole):
        lexicon.gather(key, "part", column.name)


def _parts(name: str) -> Iterator[str]:
    """Runs of a name's words, abbreviations of Latin words, and the two ends of a word that has no spaces."""
    words = _WORD.findall(name)[:8]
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
                if not (is_katakana(word[cut - 1]) and is_katakana(word[cut])) or 2 < cut < len(word) - 2:
                    yield from (word[:cut],) if cut > 1 else ()
                    yield from (word[cut:],) if len(word) - cut > 1 or not is_hangul(word[-1]) else ()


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
    for short in (key.removeprefix(key_of(column.name)), key.removesuffix(key_of(column.name))):
        if short and short != key and not short.isdecimal():
            lexicon.gather(short, "like_level", level)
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


def respelt(text: str, mentions: list[Mention], table: Table) -> str:
    """The text with small typos in the names of columns and analyses mended. Categories are never guessed at."""
    names = [normalise(column.name) for column in table.columns]
    for unknown in reversed([mention for mention in mentions if not mention.senses][:10]):
        if unknown.text.isascii():
            if word := _nearest_word(unknown.text.lower(), names):
                text = text[: unknown.start] + word + text[unknown.end :]
        elif found := _nearest_name(text, unknown, names):
            return text[: found[0]] + found[2] + text[found[1] :]
    return text


@cache
def _worth_mending() -> set[str]:
    """Never filler: a real word that was mended into filler would be a condition lost."""
    kinds = {"verb", "month", "not_before", "spec", "order", "every"}
    return {
        key for key, senses in vocabulary().senses.items() if len(key) > 6 and key.isascii() and kinds & senses.keys()
    }


def _nearest_word(typed: str, names: list[str]) -> str | None:
    from rapidfuzz.distance import OSA

    if not typed.isalpha() or len(typed) < 4 or typed in vocabulary("arithmetic").words:
        return None
    own = {word.lower() for name in names for word in _WORD.findall(name)}
    known = own | analysis_names().words | _worth_mending()
    near = {word for word in known if word[0] == typed[0] and OSA.distance(word, typed, score_cutoff=1) <= 1}
    near = {word for word in near if len(word) > 4 or sorted(word) == sorted(typed)}
    near = near & own or near
    stems = {word for word in near if not any(word in keys_of(other, plural=True)[1:] for other in near)}
    return stems.pop() if len(stems) == 1 and typed not in known else None


def _nearest_name(text: str, unknown: Mention, names: list[str]) -> tuple[int, int, str] | None:
    """One kana or one jamo may differ. Another kanji makes another word: 内径 is no misspelt 外径."""
    from rapidfuzz.distance import OSA

    def letters(phrase: str) -> str:
        return unicodedata.normalize("NFD", key_of(phrase))

    def fixed(phrase: str) -> list[str]:
        return re.findall(r"[一-鿿A-Za-z0-9]", phrase)

    near = {
        name: (start, end, name)
        for name in names
        if len(name) > 2 and not name.isascii() and not set(name).isdisjoint(text)
        for length in (len(name) + 1, len(name) - 1, len(name))
        for start in range(max(0, unknown.end - length), unknown.start + 1)
        if (end := start + length) <= len(text)
        and fixed(text[start:end]) == fixed(name)
        and text[start] == name[0]
        and OSA.distance(letters(text[start:end]), letters(name)) == 1
    }
    return next(iter(near.values())) if len(near) == 1 else None
