"""Phrases and what they can mean: the vocabulary files, and the words that the analyses declare."""

import re
import tomllib
from collections.abc import Container, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from calc_tools.analyses.declaration import AnyAnalysis, Words
from calc_tools.analyses.registry import ANALYSES, find_analysis
from calc_tools.assistant.interpreter.text import key_of
from calc_tools.model.message import LANGUAGES, Translator

Senses = dict[str, Any]  # by kind of word
_FOLDER = Path(__file__).parent / "words"
_LATIN_WORD = re.compile("[a-z]+")
_SHORTEST_PLURAL = 3  # else "a" would give "as", and "i" "is"
_HAVE_PLURALS = {"filler", "verb", "counter", "rows", "unit", "period", "spec", "rate", "defects", "quantity", "suffix"}
_HAVE_PLURALS |= {"identifier_before", "unsupported", "places", "minutes", "seconds", "general", "than"}


class Declared(NamedTuple):
    """What a declared word points to: an analysis, one of its parameters, or one of that parameter's choices."""

    analysis: str
    parameter: str = ""
    choice: str = ""


class Lexicon:
    def __init__(self, no_plurals: Container[str] = ()) -> None:
        self.no_plurals = no_plurals  # words that only look like a plural: "does" is not two of DOE
        self.senses: dict[str, Senses] = {}
        self.beginnings: set[str] = set()
        self.words: set[str] = set()  # the Latin ones, for mending typos

    def add(self, phrase: str, kind: str, value: Any = True, *, plural: bool = False) -> None:
        for entry in self._entries(phrase, plural):
            entry.setdefault(kind, value)

    def gather(self, phrase: str, kind: str, value: Any) -> None:
        """For kinds of which one phrase can have several, such as the columns that it is a part of."""
        for entry in self._entries(phrase, plural=True):
            if value not in entry.get(kind, ()):
                entry[kind] = (*entry.get(kind, ()), value)

    def _entries(self, phrase: str, plural: bool) -> Iterator[Senses]:
        self.words.update(_LATIN_WORD.findall(phrase.lower()))
        for key in keys_of(phrase, plural):
            if key != key_of(phrase) and key in self.no_plurals:
                continue
            if key not in self.senses:
                self.beginnings.update(key[:length] for length in range(1, len(key) + 1))
            yield self.senses.setdefault(key, {})


def keys_of(phrase: str, plural: bool) -> tuple[str, ...]:
    key = key_of(phrase)
    if not (plural and len(key) >= _SHORTEST_PLURAL and key.isascii() and key[-1].isalpha()):
        return (key,)
    if key.endswith(("s", "x", "ch", "sh")):
        return key, key + "es"
    return (key, key + "s", key[:-1] + "ies") if key.endswith("y") else (key, key + "s")


@cache
def _files() -> tuple[dict[str, Any], ...]:
    return tuple(tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8")) for name in ("signs", *LANGUAGES))


def _entries(section: str) -> Iterator[tuple[str, Any, str]]:
    """Each phrase of a section, after its kind and the value that it has in that kind."""
    for file in _files():
        for kind, listed in file.get(section, {}).items():
            for value, phrases in listed.items() if isinstance(listed, dict) else [(True, listed)]:
                for phrase in phrases if isinstance(phrases, list) else map(str.strip, phrases.split(",")):
                    yield kind, value, phrase


@cache
def vocabulary(section: str = "words") -> Lexicon:
    lexicon = Lexicon()
    for kind, value, phrase in _entries(section):
        if kind != "ending":
            lexicon.add(phrase, kind, value, plural=kind in _HAVE_PLURALS)
        if kind == "verb":
            lexicon.add(phrase, "filler", plural=True)
    return lexicon


@cache
def idle_words() -> Lexicon:
    """Only the politeness and grammar of the vocabulary, so that no word for tables gets into a sum."""
    lexicon = Lexicon()
    for kind, value, phrase in _entries("words"):
        if kind in ("filler", "verb", "stop", "comma", "and", "also", "unit", "counter", "together", "meaning"):
            lexicon.add(phrase, kind, value, plural=kind in _HAVE_PLURALS)
        if kind in ("verb", "meaning"):
            lexicon.add(phrase, "filler")
    return lexicon


@cache
def word_groups(section: str) -> dict[str, tuple[str, ...]]:
    """The keys of each group's phrases, in all languages together."""
    groups: dict[str, tuple[str, ...]] = {}
    for group, _, phrase in _entries(section):
        groups[group] = (*groups.get(group, ()), key_of(phrase))
    return groups


@cache
def ending_letters() -> frozenset[str]:
    return frozenset("".join(file["words"].get("ending", "") for file in _files()))


@cache
def _written_out() -> frozenset[str]:
    return frozenset(key_of(phrase) for kind, _, phrase in _entries("words") if kind == "filler" and phrase.isascii())


def phrases_of(words: Words) -> Iterator[str]:
    return (phrase for language in LANGUAGES for phrase in words.of(language))


def _own_phrases(analysis: AnyAnalysis) -> Iterator[str]:
    """Its title and its question, as the window shows them."""
    shown = (Translator(language)(text) for language in LANGUAGES for text in (analysis.title, analysis.question))
    phrases = (phrase.rstrip("?？.。") for phrase in shown)
    return (phrase for phrase in phrases if key_of(phrase) not in vocabulary().senses)


@cache
def analysis_names() -> Lexicon:
    """The words that ask for an analysis."""
    lexicon = Lexicon(no_plurals=_written_out())
    for analysis in ANALYSES:
        for phrase in (*phrases_of(analysis.words), *_own_phrases(analysis)):
            lexicon.gather(phrase, "analysis", Declared(analysis.name))
    for analysis in ANALYSES:
        for parameter in analysis.parameters:
            for key, choice in parameter.about.choices.items():
                for phrase in phrases_of(choice.words) if choice.names_analysis else ():
                    lexicon.gather(phrase, "analysis", Declared(analysis.name, parameter.name, key))
    return lexicon


@cache
def _option_words(analysis: AnyAnalysis) -> Lexicon:
    lexicon = Lexicon()
    for parameter in analysis.parameters:
        if parameter.name in ("period", "spec"):
            continue  # periods and specs are read in one way for all analyses
        for phrase in phrases_of(parameter.about.words):
            lexicon.gather(phrase, "cue", Declared(analysis.name, parameter.name))
        for key, choice in parameter.about.choices.items():
            for phrase in phrases_of(choice.words):
                lexicon.gather(phrase, "choice", Declared(analysis.name, parameter.name, key))
    return lexicon


def option_words(names: Iterable[str]) -> list[Lexicon]:
    """The words for these analyses' parameters. They count only once the analysis has been asked for."""
    return [_option_words(find_analysis(name)) for name in dict.fromkeys(names)]
