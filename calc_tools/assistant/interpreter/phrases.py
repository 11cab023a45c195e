"""Step 3, join mentions into phrases: limits, dates, categories and groups. The order of the rules matters."""

from functools import partial

from calc_tools.assistant.interpreter.categories import Categories
from calc_tools.assistant.interpreter.dates import Dates
from calc_tools.assistant.interpreter.groups import Groups
from calc_tools.assistant.interpreter.lexicon import Senses
from calc_tools.assistant.interpreter.limits import UNITS, limit_rules
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.negation import negation_rules, spread_negation
from calc_tools.assistant.interpreter.patterns import Rule, apply
from calc_tools.assistant.interpreter.scene import Scene, is_measured
from calc_tools.assistant.interpreter.text import key_of

_GRAMMAR = ("analysis", "order", "period", "each_after", "bound_before", "bound_after")


def join_phrases(mentions: list[Mention], scene: Scene) -> list[Mention]:
    asked = {each.analysis for mention in mentions for each in mention.get("analysis", ())}
    about_specs = any("spec" in mention for mention in mentions) or bool(asked & {"capability", "spec_check", "count"})
    categories, groups = Categories(scene), Groups(scene, mentions)
    rules: list[Rule] = [
        *UNITS,
        ("column|part column|part", partial(_one_name, scene)),
        ("column kind_of", lambda column, _: column.senses if categories.unmeasured(column) else None),
        *Dates(scene, "compare" in asked).rules(),
        *categories.end_rules(),
        *limit_rules(about_specs),
        *groups.period_rules(),
        *categories.rules(),
        *groups.rules(),
        *negation_rules(scene.text, about_specs=any(each.has("spec", "plus_minus", "to") for each in mentions)),
    ]
    mentions = apply(rules, mentions, scene.text)
    spread_negation(mentions)
    _complete_lists(mentions, scene)
    return mentions


def _complete_lists(mentions: list[Mention], scene: Scene) -> None:
    """In "top and bottom thickness" and 「表と裏の膜厚」 the first word names a column too."""
    for first, link, second in zip(mentions, mentions[1:], mentions[2:], strict=False):
        if "and" in link and len(first.get("part", ())) == 1 and len(second.get("column", ())) == 1:
            own, other = key_of(first["part"][0]), key_of(second["column"][0])
            rest = own.replace(key_of(first.text), "")
            if own != other and rest and rest in other:
                first.senses = {"column": first["part"]}


def _one_name(scene: Scene, first: Mention, second: Mention) -> Senses | None:
    """Two words for one column, as in "diameter of the shaft"."""
    pair = (first, second)
    is_grammar = any("column" not in each and each.has(*_GRAMMAR) for each in pair)
    if is_grammar or not any("part" in each for each in pair):
        return None
    firsts, seconds = scene.columns(first), scene.columns(second)
    if shared := tuple(column.name for column in firsts if column in seconds):
        return {"column": shared, "part": shared} | ({"filler": True} if all("filler" in each for each in pair) else {})
    if scene.text[first.end : second.start].strip():
        return None
    if "defects" in first and not any(map(is_measured, seconds)):
        return second.senses  # "scrap reasons"
    qualifies = all(key_of(column.name).startswith(key_of(first.text)) for column in firsts)
    both_partial = all("part" in each and "filler" not in each for each in pair)
    # "Outer diameter" is neither Outer length nor Inner diameter.
    return {"quantity": True} if qualifies and both_partial and all(map(is_measured, firsts + seconds)) else None
