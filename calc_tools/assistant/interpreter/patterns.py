"""Join neighbouring mentions into larger ones, by short patterns of their kinds."""

from collections.abc import Callable, Sequence
from functools import cache

from calc_tools.assistant.interpreter.lexicon import Senses
from calc_tools.assistant.interpreter.mentions import Mention

# Gets one mention, or None, for each element of its pattern. Gives the senses of the whole, or None to refuse.
Join = Callable[..., Senses | None]
Rule = tuple[str, Join]
_MOST_SKIPPED = 4


@cache
def _elements(pattern: str) -> tuple[tuple[frozenset[str], bool, bool], ...]:
    """In "a|b c? .d", a bar parts alternatives, ? marks an optional element, and a dot allows no filler before it."""
    return tuple((frozenset(each.strip(".?").split("|")), each[-1] == "?", each[0] == ".") for each in pattern.split())


def apply(rules: Sequence[Rule], mentions: list[Mention], text: str) -> list[Mention]:
    """Each rule in turn, from left to right. What a rule has joined may be joined again by the same rule."""
    present = {kind for mention in mentions for kind in mention.senses}
    for pattern, join in rules:
        if any(kinds.isdisjoint(present) for kinds, optional, _ in _elements(pattern) if not optional):
            continue
        at = 0
        while at < len(mentions):
            joined = join_at(pattern, join, mentions, at, text)
            if joined:
                present.update(joined[at].senses)
            at += joined is None or len(joined) == len(mentions)
            mentions = joined or mentions
    return mentions


def join_at(pattern: str, join: Join, mentions: list[Mention], at: int, text: str) -> list[Mention] | None:
    for places in _matches(_elements(pattern), mentions, at, started=False):
        if senses := join(*(None if place is None else mentions[place] for place in places)):
            last = max(place for place in places if place is not None)
            start, end = mentions[at].start, mentions[last].end
            return [*mentions[:at], Mention(start, end, text[start:end], senses), *mentions[last + 1 :]]
    return None


def _matches(
    elements: tuple[tuple[frozenset[str], bool, bool], ...], mentions: list[Mention], at: int, started: bool
) -> list[tuple[int | None, ...]]:
    """Every way to match, the fullest first."""
    if not elements:
        return [()]
    (kinds, optional, close), rest = elements[0], elements[1:]
    found: list[tuple[int | None, ...]] = []
    for place in range(at, min(len(mentions), at + 1 + (_MOST_SKIPPED if started and not close else 0))):
        if not kinds.isdisjoint(mentions[place].senses):
            found += [(place, *others) for others in _matches(rest, mentions, place + 1, True)]
        if "filler" not in mentions[place]:
            break
    return found + ([(None, *others) for others in _matches(rest, mentions, at, started)] if optional else [])
