"""The pipeline from a message to requests on one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from calc_tools.analyses.basics.describe import STATISTICS
from calc_tools.analyses.registry import ANALYSES
from calc_tools.assistant.answer import ExportFormat
from calc_tools.assistant.interpreter.clauses import Clause, split
from calc_tools.assistant.interpreter.dates import whole_number, written_dates
from calc_tools.assistant.interpreter.leftovers import asked_back, leftovers_of
from calc_tools.assistant.interpreter.lexicon import Declared, analysis_names, option_words, vocabulary
from calc_tools.assistant.interpreter.limits import offset_specs
from calc_tools.assistant.interpreter.mentions import Mention, find_mentions
from calc_tools.assistant.interpreter.phrases import join_phrases
from calc_tools.assistant.interpreter.planning import plan
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.assistant.interpreter.sheet_words import codes_in, settle, sheet_lexicon
from calc_tools.assistant.interpreter.text import key_of
from calc_tools.assistant.interpreter.typos import respelt
from calc_tools.model.message import Message, msg
from calc_tools.model.request import Request

# A remark that holds any of these may bear on the answer.
_NO_ASIDE = (
    "column", "level", "number", "time", "month", "analysis", "only", "not_before", "not_after", "export", "format",
    "order", "rate", "every", "each_after", "edge_before", "edge_after", "last", "first", "period", "quantity", "cue",
)  # fmt: skip
_NAMING = ("column", "condition", "group")
# Analyses that grammar can ask for without naming them, by the kinds of word that do so.
_UNNAMED = {"rank": ("order", "sort"), "compare": ("than", "order", "relation", "bound_after", "bound_before")}


@dataclass(frozen=True)
class Understood:
    requests: tuple[Request, ...]
    export: ExportFormat | None = None
    notes: tuple[Message, ...] = ()


def mentions_in(scene: Scene) -> tuple[Scene, list[Mention]]:
    """The mentions, and the scene with its typos mended."""
    mentions = _read_twice(scene)
    if (mended := respelt(scene.text, mentions, scene.table)) != scene.text:
        scene = replace(scene, text=mended)
        mentions = _read_twice(scene)
    settle(mentions, scene.table)
    _quieten_asides(mentions)
    return scene, _without_reasons(mentions)


def understand(scene: Scene, mentions: list[Mention]) -> Understood:
    """Raises Unclear unless every part of the message is accounted for."""
    whole = Clause(join_phrases(mentions, scene), scene)
    export, notes = _export_in(whole), _about_decimals(whole)
    clauses = split(whole.mentions, scene)
    requests: list[Request] = []
    for clause in clauses:
        requests += [each for each in plan(clause) if each not in requests]
    used = {mention for clause in clauses for mention in clause.used}
    for clause in clauses:
        if left := [each for each in leftovers_of(clause) if each not in used]:
            if not requests and (not whole.firmly("column", "group") or all(each.has(*_NAMING) for each in left)):
                return Understood(())  # small talk, or rows with nothing asked of them
            raise asked_back(left, clause, requests)
    return Understood(tuple(requests), export, notes)


def _read(scene: Scene, analyses: Sequence[str]) -> list[Mention]:
    text, table = scene.text, scene.table
    dates = written_dates(text) if any(column.kind == "date" for column in table.columns) else ()
    lexicons = [vocabulary(), analysis_names(), sheet_lexicon(table), *option_words(analyses)]
    return find_mentions(text, lexicons, [*offset_specs(text), *codes_in(text, table), *dates])


def _read_twice(scene: Scene) -> list[Mention]:
    """Once to see which analyses are named, and again with the words for their options."""
    first = _read(scene, [])
    named = [each.analysis for mention in first for each in mention.get("analysis", ())]
    hinted = [] if named or all(each.senses for each in first) else _hinted(scene)
    unnamed = [name for name, kinds in _UNNAMED.items() if any(each.has(*kinds) for each in first)]
    earlier = [] if named else [each.analysis for each in scene.previous]
    analyses = [*named, *hinted, *earlier, *unnamed, "describe", "spec_check"]
    mentions = _read(scene, analyses)
    for mention in mentions:
        _share_synonyms(mention, analyses)
    for mention in (each for each in mentions if each.has("cue", "choice") and "analysis" not in each):
        own = {each.analysis for each in mention.get("cue", ()) + mention.get("choice", ())}
        # An option's phrase may take in the word that named the analysis, as 「を予測」 does.
        inner = [each for each in first if mention.start <= each.start and each.end <= mention.end]
        heads = [head for each in inner for head in each.get("analysis", ()) if head.analysis in own]
        heads += [Declared(name) for name in hinted if name in own and mention.senses.keys() == {"cue"}]
        mention.senses |= {"analysis": tuple(heads)} if heads else {}
    return mentions


def _share_synonyms(mention: Mention, analyses: list[str]) -> None:
    """Where an analysis has a choice that is called "mean", every other word for the mean makes that choice too."""
    for figure in (each.choice for each in mention.get("analysis", ()) if each.analysis == "describe" and each.choice):
        key = key_of(STATISTICS[figure].words.of("en")[0])
        shared = [each for words in option_words(analyses) for each in words.senses.get(key, {}).get("choice", ())]
        mention.senses["choice"] = tuple(dict.fromkeys((*mention.get("choice", ()), *shared)))


def _hinted(scene: Scene) -> list[str]:
    """An analysis that is not named, but for whose categories a word is used, such as 「クレーム」."""
    pointed = {Declared(a.name, p.name) for a in ANALYSES for p in a.parameters if p.about.levels_of}
    mentions = _read(scene, [each.analysis for each in sorted(pointed)])
    cues = [cue for each in mentions if each.senses.keys() == {"cue"} for cue in each["cue"]]
    return [cue.analysis for cue in cues if cue in pointed][:1]


def _quieten_asides(mentions: list[Mention]) -> None:
    """A remark such as "My boss needs this today," is filler, so long as it names nothing and restricts nothing."""
    for _, run in groupby(mentions, lambda each: each.has("stop", "comma")):
        remark = list(run)
        names_something = any(each.has(*_NO_ASIDE) and not each.has("filler", "aside") for each in remark)
        if any("aside" in each for each in remark) and not names_something:
            for mention in remark:
                mention.senses = {"filler": True}


def _without_reasons(mentions: list[Mention]) -> list[Mention]:
    """Why a category is left out changes nothing: "skip B because it was down", 「Bは不調だったので外して」."""
    reasons: set[Mention] = set()
    for at, mention in enumerate(mentions):
        if mention.has("reason_before", "reason_after"):
            step = 1 if "reason_before" in mention else -1
            reason = list(takewhile(lambda each: not each.has("level", "stop", "comma"), mentions[at::step]))
            # What stands on the reason's either side: the category, and the word that leaves it out.
            around = mentions[at::-step][1:4]
            if step == -1:
                around += mentions[: at + 1 - len(reason)][-1:]
            leaves_out = any("level" in x for x in around) and any(x.has("not_before", "not_after") for x in around)
            if leaves_out and not any(x.has(*_NO_ASIDE) and not x.has("filler", "order") for x in reason):
                reasons.update(reason)
    return [each for each in mentions if each not in reasons]


def _export_in(clause: Clause) -> ExportFormat | None:
    """A file is asked for by "to Excel", and not by "this Excel sheet". The words that say so become filler."""

    def is_wanted(mention: Mention) -> bool:
        before, after = (next(clause.beside(mention, step), mention) for step in (-1, 1))
        return mention["format"] in ("pdf", "html") or "into_before" in before or "into_after" in after

    verbs, named = clause.having("export"), [each for each in clause.having("format") if "column" not in each]
    wanted: list[ExportFormat] = [each["format"] for each in named if verbs or is_wanted(each)]
    for mention in (*verbs, *named, *(clause.having("into_after") if wanted else ())):
        mention.senses = {"filler": True}
    return wanted[0] if wanted else "xlsx" if verbs else None


def _about_decimals(clause: Clause) -> tuple[Message, ...]:
    """Words such as "to two decimals" change no value. They become filler, and the answer says so."""
    words = [each for each in clause.having("decimals") if "column" not in each]
    numbers = [clause.next_to(word, step, "number") for word in words for step in (-1, 1)]
    digits = [each for each in numbers if each and whole_number(each, 0, 15) is not None][:1]
    for mention in (*words, *digits):
        mention.senses = {"filler": True}
    return (msg("Figures are shown with Kenzan's usual decimals. Exports hold the unrounded values."),) if words else ()
