"""The pipeline from a message to requests on one table."""

from dataclasses import dataclass, replace
from itertools import groupby

from calc_tools.analyses.registry import ANALYSES
from calc_tools.assistant.answer import ExportFormat
from calc_tools.assistant.interpreter.clauses import Clause, split
from calc_tools.assistant.interpreter.dates import whole_number, written_dates
from calc_tools.assistant.interpreter.leftovers import asked_back, leftovers_of
from calc_tools.assistant.interpreter.lexicon import analysis_names, option_words, vocabulary
from calc_tools.assistant.interpreter.limits import offset_specs
from calc_tools.assistant.interpreter.mentions import Mention, find_mentions
from calc_tools.assistant.interpreter.phrases import join_phrases
from calc_tools.assistant.interpreter.planning import plan
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.assistant.interpreter.sheet_words import codes_in, respelt, settle, sheet_lexicon
from calc_tools.model.message import Message, msg
from calc_tools.model.request import Request


_NO_ASIDE = (
    "column",
    "level",
    "number",
    "time",
    "month",
    "analysis",
    "only",
    "not_before",
    "not_after",
    "export",
    "format",
)
_NO_ASIDE += (
    "order",
    "rate",
    "every",
    "each_after",
    "edge_before",
    "edge_after",
    "last",
    "first",
    "period",
    "quantity",
    "cue",
)


@dataclass(frozen=True)
class Understood:
    requests: tuple[Request, ...]
    export: ExportFormat | None = None
    notes: tuple[Message, ...] = ()


def mentions_in(scene: Scene) -> tuple[Scene, list[Mention]]:
    """Read twice: once to see which analyses are named, and again with the words for their options."""
    lexicons = [vocabulary(), analysis_names(), sheet_lexicon(scene.table)]

    def read(scene: Scene, analyses: list[str]) -> list[Mention]:
        dated = any(column.kind == "date" for column in scene.table.columns)
        by_form = [
            *offset_specs(scene.text),
            *codes_in(scene.text, scene.table),
            *(written_dates(scene.text) if dated else ()),
        ]
        return find_mentions(scene.text, [*lexicons, *option_words(analyses)], by_form)

    def named_in(mentions: list[Mention]) -> list[str]:
        return [each.analysis for mention in mentions for each in mention.get("analysis", ())]

    first = read(scene, [])
    named = named_in(first) or [each.analysis for each in scene.context.previous if each.analysis != "sql"]
    hinted = (
        []
        if named_in(first) or all(each.senses for each in first)
        else _hinted(read(scene, [each.name for each in ANALYSES]))
    )
    options = [*named, *hinted, "spec_check", *(["rank"] if any(each.has("order", "sort") for each in first) else [])]
    options += ["compare"] if any(each.has("than", "order") for each in first) else []
    mentions = read(scene, options)
    if (
        not all(each.senses for each in mentions)
        and (mended := respelt(scene.text, mentions, scene.table)) != scene.text
    ):
        scene = replace(scene, text=mended)
        first = read(scene, [])
        mentions = read(scene, options + named_in(first))
    for mention in mentions:  # an option's phrase may take in the word that named the analysis, as 「を予測」 does
        inner = [
            each for each in first if "analysis" in each and mention.start <= each.start and each.end <= mention.end
        ]
        own = {each.analysis for each in mention.get("cue", ()) + mention.get("choice", ())}
        if "analysis" not in mention and (
            heads := tuple(named for each in inner for named in each["analysis"] if named.analysis in own)
        ):
            mention.senses["analysis"] = heads
        elif hinted and own & {*hinted} and mention.senses.keys() <= {"cue", "choice"}:
            mention.senses["analysis"] = tuple(
                each._replace(parameter="", choice="") for each in mention.get("cue", ())[:1] or mention["choice"][:1]
            )
    settle(mentions, scene.table)
    _quieten_asides(mentions)
    return scene, mentions


def _quieten_asides(mentions: list[Mention]) -> None:
    """A remark such as "My boss needs this today," is filler, so long as it names nothing and restricts nothing."""
    for _, run in groupby(mentions, lambda each: each.has("stop", "comma")):
        remark = list(run)
        names_something = any(each.has(*_NO_ASIDE) and not each.has("filler", "aside") for each in remark)
        if any("aside" in each for each in remark) and not names_something:
            for mention in remark:
                mention.senses = {"filler": True}
    for mention in mentions:
        mention.senses |= {"filler": True} if "aside" in mention and not mention.has("column", "level") else {}


def _hinted(mentions: list[Mention]) -> list[str]:
    """An analysis that is not named, but of which a word is used that no other has: 「クレーム」."""
    for mention in mentions:
        own = {each.analysis for each in mention.get("cue", ())}
        if (
            len(own) == 1
            and mention.senses.keys() == {"cue"}
            and any(
                each.about.levels_of
                for each in ANALYSES_BY_NAME[min(own)].parameters
                if each.name == mention["cue"][0].parameter
            )
        ):
            return list(own)
    return []


ANALYSES_BY_NAME = {each.name: each for each in ANALYSES}


def understand(scene: Scene, mentions: list[Mention]) -> Understood:
    """Raises Unclear unless every part of the message is accounted for."""
    mentions = join_phrases(mentions, scene)
    export = _export_in(Clause(mentions))
    notes = _about_decimals(Clause(mentions))
    requests: list[Request] = []
    clauses = split(mentions, scene)
    for clause in clauses:
        requests += [each for each in plan(clause, scene) if each not in requests]
    for clause in clauses:
        if left := [
            each for each in leftovers_of(clause, scene.text) if not any(each in other.used for other in clauses)
        ]:
            if not requests and not any(
                each.has("column", "condition", "group") and "filler" not in each for each in mentions
            ):
                return Understood(())
            raise asked_back(left, clause, requests, scene)
    return Understood(tuple(requests), export, notes)


def _about_decimals(clause: Clause) -> tuple[Message, ...]:
    """ "To two decimals" changes no value. The words become filler, and the answer says that they were not followed."""
    words = [each for each in clause.having("decimals") if "column" not in each]
    numbers = [found for word in words for step in (-1, 1) if (found := clause.next_to(word, step, "number"))]
    digits = [each for each in numbers if whole_number(each, 0, 15) is not None][:1]
    for mention in (*words, *digits):
        mention.senses = {"filler": True}
    return (msg("Figures are shown with Kenzan's usual decimals. Exports hold the unrounded values."),) if words else ()


def _export_in(clause: Clause) -> ExportFormat | None:
    """ "This Excel sheet" asks for no file; "to Excel" does. The words that say so become filler."""
    verbs, named = clause.having("export"), [each for each in clause.having("format") if "column" not in each]
    wanted = [
        each
        for each in named
        if verbs
        or each["format"] in ("pdf", "html")
        or any("into_before" in other for other in list(clause.beside(each, -1))[:1])
        or any("into_after" in other for other in list(clause.beside(each, 1))[:1])
    ]
    for mention in (*verbs, *named, *(clause.having("into_after") if wanted else ())):
        mention.senses = {"filler": True} | {kind: mention[kind] for kind in ("format",) if kind in mention}
    found: ExportFormat | None = wanted[0]["format"] if wanted else "xlsx" if verbs else None
    return found
