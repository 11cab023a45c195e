"""Arithmetic in words or signs, rewritten as a formula for `calculate`."""

import re
from collections.abc import Callable

from calc_tools.analyses.formula.parsing import MOST_CHARACTERS, parse
from calc_tools.analyses.formula.tree import Call
from calc_tools.assistant.interpreter.lexicon import Lexicon, Senses, idle_words, vocabulary
from calc_tools.assistant.interpreter.mentions import Mention, find_mentions
from calc_tools.assistant.interpreter.patterns import Rule, join_at
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.assistant.interpreter.sheet_words import sheet_lexicon
from calc_tools.model.problem import Problem
from calc_tools.model.units import is_unit

_MOST_MENTIONS = 80
_OPERATORS = ("infix", "function", "suffix", "percent", "action_before", "action_after", "pair", "rounding", "saved")
_OPERATORS += ("power_after", "root_after", "times_after", "fraction", "what_percent", "tenths")
_HARMLESS = ("filler", "stop", "comma", "and", "unit", "counter", "overall", "also", "together")
_ASKED = re.compile(r"=? *[?。]* *$")


def formula_in(scene: Scene) -> str | None:
    """None unless the whole message is arithmetic."""
    if len(scene.text) > MOST_CHARACTERS + 200:
        return None
    saved = Lexicon()
    for each in scene.context.conventions.formulas:
        saved.add(each.name, "saved", each)
    lexicons = [vocabulary("arithmetic"), idle_words(), sheet_lexicon(scene.table), saved]
    mentions = [_settled(each, scene) for each in find_mentions(scene.text, lexicons)]
    if not any(each.has(*_OPERATORS, "open") for each in mentions):
        return None
    if written := _as_written(mentions, scene):
        return written
    if len(mentions) > _MOST_MENTIONS or not all(each.senses for each in mentions):
        return None
    rules = _Words(scene).rules()
    # The closest-binding rule that fits is applied, and then all are tried afresh.
    while joined := next(
        filter(None, (join_at(*rule, mentions, at, scene.text) for rule in rules for at in range(len(mentions)))), None
    ):
        mentions = joined
    terms = [each for each in mentions if "term" in each and "filler" not in each]
    if len(terms) != 1 or "worked" not in terms[0]:
        return None
    formula: str = terms[0]["term"]

    def is_harmless(mention: Mention) -> bool:
        repeated = mention.get("function") or mention.get("rounding")
        return (
            mention.has(*_HARMLESS)
            and not mention.has(*_OPERATORS)
            or mention.has("filler", "stop")
            or (repeated is not None and repeated + "(" in formula)
        )

    return formula if all(each is terms[0] or is_harmless(each) for each in mentions) else None


def _settled(mention: Mention, scene: Scene) -> Mention:
    names = mention.get("column") or mention.get("alike") or mention.get("part", ())
    numeric = [name for name in names if scene.table.column(name).kind == "number"]
    if "number" in mention:
        mention.senses["term"] = f"{mention['number']:f}"
    elif len(numeric) == 1 and ("column" in mention or not mention.has("filler", *_OPERATORS)):
        mention.senses = {"term": f"[{numeric[0]}]", "is_column": True}
    elif "constant" in mention:
        mention.senses["term"] = mention["constant"]
    elif "own_unit" in mention:
        mention.senses["filler"] = True
    if mention.has("open", "close", "infix") and len(mention.text) == 1:
        mention.drop("filler", "and")
    if "level" in mention and len(mention.text) > 1:
        mention.senses = {}
    return mention


def _as_written(mentions: list[Mention], scene: Scene) -> str | None:
    """What is left without the politeness at either end, if it is a formula as it stands."""
    inner = [
        each for each in mentions if not each.has("filler", "stop", "comma") or each.has("number", "suffix", "saved")
    ]
    if not inner:
        return None
    start, end = inner[0].start, inner[-1].end
    start -= scene.text[start - 1 : start] == "["
    written = _ASKED.sub("", scene.text[start : end + (scene.text[end : end + 1] == "]")])
    if not re.search(r"[-+*/^×÷√!(²³%]", written) or re.search(
        r"^[^%]*[-+] ?[\d.]+%$|\n|\d[ ,]+[-+]\d|^\d{4}[-/]\d\d?[-/]\d\d?$", written
    ):
        return None
    try:
        node = parse(written, scene.table, scene.context.conventions.formulas)
    except Problem:
        # A formula of nothing but signs and numbers is passed on, so that its own message says what is wrong.
        return written if re.fullmatch(r"[\d\s.+*/^×÷()-]+", written) and re.search(r"[*^×÷(]", written) else None
    return (
        written
        if isinstance(node, Call)
        and not re.fullmatch(r"(?i)(mean|average|avg|sum|min|max|stdev) ?\(\D[^(),]*\)", written)
        else None
    )


def _term(formula: str, *, loose: bool = False) -> Senses:
    return {"term": formula, "worked": True} | ({"loose": True} if loose else {})


def _tight(term: Mention) -> str:
    formula: str = term["term"]
    return f"({formula})" if "loose" in term or formula.startswith("-") else formula


def _call(name: str, term: Mention) -> Senses:
    return _term(f"{name}({term['term']})", loose=not name[-1].isalnum())


class _Words:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def rules(self) -> list[Rule]:
        def only_numbers(join: Callable[..., Senses]) -> Callable[..., Senses | None]:
            return lambda first, *others: join(first, *others) if "number" in first and "worked" not in first else None

        return [
            ("term .nth", only_numbers(lambda number, _: number.senses)),
            ("term .suffix .term .minutes|fraction .term? .seconds?", self.sexagesimal),
            ("term .fraction .term", lambda under, _, over: _term(f"({over['term']} / {under['term']})")),
            ("term .tenths .change", lambda term, _, change: {"factor": f"(1 {change['change']} {term['term']} / 10)"}),
            ("term .tenths", lambda term, _: _term(f"({term['term']} / 10)") | {"share": True}),
            ("term .percent .change", lambda term, _, change: {"factor": f"(1 {change['change']} {term['term']}%)"}),
            ("term .percent", lambda term, _: _term(f"{_tight(term)}%") | {"share": True}),
            ("term .of? .term .power_after", lambda base, _, power, __: _term(f"{_tight(base)}^{_tight(power)}")),
            (
                "term .of? .term .root_after",
                lambda base, _, degree, __: _term(f"root({base['term']}, {degree['term']})"),
            ),
            ("term .root_after .of .term", self.nth_root),
            ("term .of? .suffix", self.suffixed),
            ("term .unit|counter", self.without_unit),
            ("open .term .close", lambda _, term, __: term.senses if "loose" not in term else _term(_tight(term))),
            ("term .pair .term", lambda n, pair, k: _term(f"{pair['pair']}({n['term']}, {k['term']})")),
            ("function base_before term term", lambda name, _, base, term: self.logarithm(name, term, base)),
            ("function term base_before term", lambda name, term, _, base: self.logarithm(name, term, base)),
            ("term base_after term function", lambda base, _, term, name: self.logarithm(name, term, base)),
            ("base_before term term function", lambda _, base, term, name: self.logarithm(name, term, base)),
            ("term .of .function", lambda term, of, name: None if of.text == "of" else _call(name["function"], term)),
            ("function term", lambda name, term: _call(name["function"], term)),
            ("term function", lambda term, name: _call(name["function"], term)),
            ("term .of .term .times_after", lambda first, _, second, __: self.binary(first, "*", second)),
            ("term factor", lambda term, factor: _term(f"{_tight(term)} * {factor['factor']}", loose=True)),
            ("term .of .term", self.share_of),
            ("term .infix .negative? .term .power_after?", self.infix),
            ("negative .term", lambda _, term: _term(f"-{_tight(term)}")),
            ("term and|source|means? term means|source? action_after", self.action_after),
            ("action_before term and|source? term", self.action_before),
            (
                "term and? also? action_before term",
                lambda first, _, __, action, second: self.binary(first, action["action_before"], second),
            ),
            ("term among term what_percent", lambda whole, _, part, __: self.percentage(part, whole)),
            ("term out_of term what_percent", lambda part, _, whole, __: self.percentage(part, whole)),
            ("what_percent term out_of term", self.what_percent_first),
            ("term what_percent .of term", lambda part, _, __, whole: self.percentage(part, whole)),
            ("what_percent .of term term", lambda _, __, whole, part: self.percentage(part, whole)),
            ("term term .of .what_percent", lambda part, whole, _, __: self.percentage(part, whole)),
            (
                "term what_percent",
                lambda term, word: (
                    _term(f"100 * {term['term']}", loose=True)
                    if " / " in term["term"] and "100 *" not in term["term"]
                    else None
                ),
            ),
            ("term and|comma|stop? term stop|comma? defect_rate", lambda a, _, b, __, word: self.defect_rate(a, b)),
            ("rounding term term .places", lambda how, term, digits, _: self.rounded(term, how, digits, 0)),
            ("term rounding? term .places up_to|means|source? rounding?", self.rounded_after),
            ("rounding term", lambda how, term: _call(how["rounding"], term)),
            ("term rounding", lambda term, how: _call(how["rounding"], term)),
            ("term and|comma? term? and|comma? term? saved", lambda a, _, b, __, c, name: self.saved(name, a, b, c)),
            ("saved term? and|comma? term? and|comma? term?", lambda name, a, _, b, __, c: self.saved(name, a, b, c)),
        ]

    def sexagesimal(
        self, whole: Mention, sign: Mention, minutes: Mention, _: Mention, seconds: Mention | None, mark: Mention | None
    ) -> Senses | None:
        if sign["suffix"] != "°" or bool(seconds) != bool(mark):
            return None
        return _term(f"{whole['term']}°{minutes['term']}′" + (f"{seconds['term']}″" if seconds else ""))

    def nth_root(self, degree: Mention, word: Mention, _: Mention, term: Mention) -> Senses | None:
        return _term(f"root({term['term']}, {degree['term']})") if word.text.isascii() else None

    def suffixed(self, term: Mention, _: Mention | None, suffix: Mention) -> Senses | None:
        if suffix["suffix"] == "!" and not re.fullmatch(r"\d+", term["term"]):
            return None
        is_angle = suffix["suffix"] in ("°", " rad")
        return {"term": term["term"] + suffix["suffix"]} if is_angle else _term(_tight(term) + suffix["suffix"])

    def without_unit(self, term: Mention, unit: Mention) -> Senses | None:
        """Units are dropped, so two different ones, as in 2 m + 30 cm, stop the reading."""
        if (
            "number" not in term
            or unit.has("places", "percent", "infix", "pair", "fraction", "of", "out_of", "minutes")
            and not unit.has("counter")
            or unit.has("places")
        ):
            return None
        return {"term": term["term"], "in_unit": unit.text if is_unit(unit.text) and "counter" not in unit else ""}

    def logarithm(self, name: Mention, term: Mention, base: Mention) -> Senses | None:
        return _term(f"log({term['term']}, {base['term']})") if name["function"] == "log" else None

    def binary(self, first: Mention, sign: str, second: Mention) -> Senses | None:
        if sign in "+-" and len({each.get("in_unit") for each in (first, second)} - {None, ""}) > 1:
            return None
        if sign in ("combin", "permut"):
            return _term(f"{sign}({first['term']}, {second['term']})")
        return _term(f"{_tight(first)} {sign} {_tight(second)}", loose=True)

    def share_of(self, first: Mention, of: Mention, second: Mention) -> Senses | None:
        share = first if of.text.isascii() else second
        return self.binary(first, "*", second) if "share" in share or " / " in share["term"] else None

    def infix(
        self, first: Mention, sign: Mention, minus: Mention | None, second: Mention, _: Mention | None
    ) -> Senses | None:
        if not self.binary(first, sign["infix"], second) or (
            sign.text == "over" and "is_column" in first and "is_column" not in second
        ):
            return None
        if sign["infix"] in "+-" and "share" in second and "share" not in first:
            return _term(f"{_tight(first)} * (1 {sign['infix']} {second['term']})", loose=True)
        # Left as one run, so that times still binds before plus.
        sides = [each["term"] if "run" in each else _tight(each) for each in (first, second)]
        return _term(f"{sides[0]} {sign['infix']} {'-' if minus else ''}{sides[1]}", loose=True) | {"run": True}

    def action_after(
        self, first: Mention, one: Mention | None, second: Mention, other: Mention | None, action: Mention
    ) -> Senses | None:
        sign = action["action_after"]
        turned = (sign == "-" and other and "source" in other) or (sign == "/" and one and "means" in one)
        if (
            "is_column" in first
            and "is_column" in second
            and action.text in ("差", "차이")
            and re.search("ある|あり|있|検定|有意", self.scene.text)
        ):
            return None
        return self.binary(second, sign, first) if turned else self.binary(first, sign, second)

    def action_before(self, action: Mention, first: Mention, link: Mention | None, second: Mention) -> Senses | None:
        sign = action["action_before"]
        if "is_column" in first and "is_column" in second and re.search("(?i)is there|any ", self.scene.text):
            return None
        return (
            self.binary(second, sign, first)
            if link and "source" in link and sign == "-"
            else self.binary(first, sign, second)
        )

    def percentage(self, part: Mention, whole: Mention) -> Senses | None:
        if (
            "is_column" in part
            or "is_column" in whole
            or re.search("(?i)yield|歩留|수율", self.scene.text)
            and re.search("(?i)reject|defect|bad|scrap|fail|不良|ng|불량", self.scene.text)
        ):
            return None
        return _term(f"100 * {_tight(part)} / {_tight(whole)}", loose=True)

    def defect_rate(self, first: Mention, second: Mention) -> Senses | None:
        """Of two counts the smaller is the defects, unless good pieces are spoken of."""
        if not (first["term"] + second["term"]).isdecimal() or re.search(
            "(?i)(?<!不)良品|양품|good|ok", self.scene.text
        ):
            return None
        return self.percentage(*sorted((first, second), key=lambda each: int(each["term"])))

    def what_percent_first(self, word: Mention, part: Mention, _: Mention, whole: Mention) -> Senses | None:
        return self.percentage(part, whole)

    def rounded(self, term: Mention, how: Mention, digits: Mention, fewer: int) -> Senses | None:
        return (
            _term(f"{how['rounding']}({term['term']}, {int(digits['term']) - fewer})")
            if digits["term"].isdecimal()
            else None
        )

    def rounded_after(
        self,
        term: Mention,
        before: Mention | None,
        digits: Mention,
        places: Mention,
        link: Mention | None,
        after: Mention | None,
    ) -> Senses | None:
        """第2位まで keeps two decimals; 第2位で四捨五入 rounds the second away."""
        how = before or after or Mention(0, 0, "", {"rounding": "round"})
        is_place = places.text.endswith(("位", "目")) or "째" in places.text
        if not places.text.isascii() and not re.search("小数|소수", self.scene.text):
            return None
        return self.rounded(term, how, digits, int(is_place and after is not None and not (link and "up_to" in link)))

    def saved(self, name: Mention, *given: Mention | None) -> Senses | None:
        formula = name["saved"]
        arguments = [each["term"] for each in given if each]
        if not arguments and not any(char.isdecimal() for char in self.scene.text.replace(name.text, "")):
            arguments = [f"[{each}]" for each in formula.parameters if self.scene.table.find(each)]
        return _term(f"{formula.name}({', '.join(arguments)})") if len(arguments) == len(formula.parameters) else None
