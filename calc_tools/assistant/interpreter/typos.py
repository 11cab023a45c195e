"""Small typos in the names of columns and analyses. Categories are never guessed at: Sato is not Saito."""

import re
import unicodedata
from functools import cache

from calc_tools.assistant.interpreter.lexicon import analysis_names, keys_of, vocabulary
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.sheet_words import WORD
from calc_tools.assistant.interpreter.text import key_of, normalise
from calc_tools.model.table import Table


def respelt(text: str, mentions: list[Mention], table: Table) -> str:
    """The text with its typos mended."""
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
    own = {word.lower() for name in names for word in WORD.findall(name)}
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
