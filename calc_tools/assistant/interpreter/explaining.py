"""Questions about Kenzan and its terms: "What is Cpk?" and "What can you do?"."""

import re
from functools import cache

from calc_tools.analyses.declaration import FAMILIES
from calc_tools.analyses.registry import ANALYSES
from calc_tools.assistant.answer import Answer, Context, Option
from calc_tools.assistant.glossary import ENTRIES
from calc_tools.assistant.interpreter.lexicon import Lexicon, phrases_of, vocabulary
from calc_tools.assistant.interpreter.mentions import find_mentions
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.assistant.interpreter.suggesting import suggestions
from calc_tools.model.message import Message, Shown, msg

_LONGEST = 120
_ASKS_FOR_FIGURE = re.compile(r"(?i)what(?:'?s| is| are) (?:the|our|my|its) (?!meaning|definition|difference)")
_WHAT_IT_MEANS = re.compile(r"(?i)what do.* mean\W*$")  # this "mean" is no average


@cache
def _terms() -> Lexicon:
    lexicon = Lexicon()
    for entry in ENTRIES:
        for phrase in phrases_of(entry.words):
            lexicon.add(phrase, "analysis", entry, plural=True)
    return lexicon


def explanation(scene: Scene) -> Answer | None:
    """None unless the whole message asks what a term means, or what can be asked."""
    mentions = find_mentions(scene.text, [vocabulary(), _terms()]) if len(scene.text) < _LONGEST else []
    if not all(each.is_idle or each.has("analysis", "meaning", "help") for each in mentions):
        return None
    entries = [each["analysis"] for each in mentions if "analysis" in each]
    if not entries:
        return _overview(scene.context) if any("help" in each for each in mentions) else None
    if not any("meaning" in each for each in mentions) or (scene.table.columns and _ASKS_FOR_FIGURE.search(scene.text)):
        return None
    if len(entries) > 1 and _WHAT_IT_MEANS.search(scene.text):
        entries.pop()
    return Answer("answered", tuple(_entry(each.title, each.text) for each in dict.fromkeys(entries)))


def _entry(name: Message, value: Shown) -> Message:
    return msg("{name}: {value}", name=name, value=value)


def _overview(context: Context) -> Answer:
    opening = msg("Ask in your own words about the open table, or type numbers or a formula. Kenzan can do these:")
    families = [
        _entry(title, tuple(each.title for each in ANALYSES if each.family == family))
        for family, title in FAMILIES.items()
    ]
    return Answer("answered", (opening, *families), options=examples(context))


def examples(context: Context) -> tuple[Option, ...]:
    questions = suggestions(context.tables[0] if context.tables else None, context.language)
    return tuple(Option(question, question=question) for question in questions)
