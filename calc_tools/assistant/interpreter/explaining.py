"""Questions about Kenzan and its terms: "What is Cpk?" and "What can you do?"."""

from functools import cache

from calc_tools.analyses.declaration import FAMILIES
from calc_tools.analyses.registry import ANALYSES
from calc_tools.assistant.answer import Answer, Context, Option
from calc_tools.assistant.glossary import ENTRIES
from calc_tools.assistant.interpreter.lexicon import Lexicon, phrases_of, vocabulary
from calc_tools.assistant.interpreter.mentions import find_mentions
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.assistant.interpreter.suggesting import suggestions
from calc_tools.model.message import msg

_LONGEST = 120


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
    asking = [at for at, each in enumerate(mentions) if "meaning" in each]
    if entries and asking:
        # "What is the mean?" asks for a number; "What does Cpk mean?" does not ask about the mean.
        if mentions[asking[0]].text.lower().startswith("what do") and len(entries) > 1 and entries[-1].key == "mean":
            entries.pop()
        elif (
            len(asking) == 1
            and [each.text.lower() for each in mentions[asking[0] + 1 : asking[0] + 2]]
            in (["the"], ["our"], ["my"], ["its"])
            and mentions[asking[0]].text.lower().startswith("what")
            and scene.table.columns
        ):
            return None
        texts = tuple(msg("{name}: {value}", name=each.title, value=each.text) for each in dict.fromkeys(entries))
        return Answer("answered", texts)
    if not entries and any("help" in each for each in mentions):
        families = (
            msg("{name}: {value}", name=title, value=tuple(each.title for each in ANALYSES if each.family == family))
            for family, title in FAMILIES.items()
        )
        opening = msg("Ask in your own words about the open table, or type numbers or a formula. Kenzan can do these:")
        return Answer("answered", (opening, *families), options=examples(scene.context))
    return None


def examples(context: Context) -> tuple[Option, ...]:
    questions = suggestions(context.tables[0] if context.tables else None, context.language)
    return tuple(Option(question, question=question) for question in questions)
