"""Whether words hold a number or a verdict. In doubt they do: a sentence is easily spared, since the cards stand."""

import re
import unicodedata
from collections.abc import Sequence

from calc_tools.assistant.interpreter import numbers_in
from calc_tools.model.numbers import read_quantity
from calc_tools.model.table import Table

INDEX = re.compile(r"(?i)(?<![a-z])[cp]p[klmu]?(?![a-z])|(?<![a-z])cgk?(?![a-z])")
_NO_NUMBERS = re.compile(
    r"(?i)\b(?:which|this|that|the) one\b(?! [a-z]+s\b)|\b(?:one|two)-(?:sided|way|sample)\b|\bq[13]\b|\b[rt]²"
    r"|\b(?:first|third) quartile"
    r"|第[13一三]?四分位|四分位|四捨五入|百分率|二項分布|三角|一[般部致定方覧緒貫様連旦層]|[同均統万単唯]一|もう一度"
    r"|不?十分(?![のな]?[0-9一二三])|参[考照加]|兆候|陸上"
    r"|제[13]사분위|사분위|백분율|만일|일일|오일|사이|구조|천천히"
)
_NUMBER_WORDS = re.compile(
    r"(?i)\b(?:half|halves|twice|thrice|double[ds]?|tripled?|dozens?|(?:hundred|thousand|million|billion)(?:s|ths?)?"
    r"|(?:third|quarter|fifth|sixth|seventh|eighth|ninth|tenth)s?|per ?cent|nil|nought|unity|\w+fold|single|couple"
    r"|pair of)\b"
    r"|(?-i:\b(?!I\b)[IVX]+\b)|[%‰∞]|半[分数]|倍|パーセント|ゼロ|ぜろ|ひとつ|ふたつ|[みよむや]っつ|ダース"
    r"|(?:れい|いっ|いち|に|さん|よん|ご|ろく|なな|はっ|はち|きゅう|じゅっ)(?:てん|点)(?:れい|いち|に|さん|よん|ご"
    r"|ろく|なな|はち|きゅう)"
    r"|じゅう|ひゃく|(?:イチ|イッ|ワン|レイ)(?:テン|ポイント)|절반|퍼센트|제로"
    r"|[영일이삼사오육칠팔구] ?점 ?[영공일이삼사오육칠팔구]"
    r"|(?<![가-힣])[영일이삼사오육칠팔구십백천](?:입니다|이다|이에요|예요)"
)
_VERDICT = re.compile(
    r"(?i)\b(?:pass(?:e[sd]|ing)?|fail\w*|(?:un)?accept\w*|reject\w*|approv\w*|ok(?:ay)?|ng|(?:in)?capable"
    r"|(?:un)?stable|steady"
    r"|(?:non-?)?conform\w*|compl(?:y|ies|iant)|meets?|met|satisf\w*|exceed\w*|violat\w*|(?:in)?significan\w*"
    r"|(?:ab)?normal(?:ly)?"
    r"|(?:in|within|inside|outside|out of|off|beyond|under)(?: the| its| their)?[ -](?:spec\w*|toleran\w*|control"
    r"|limits?|range|target)"
    r"|good|bad|fine|great|excellent|poor(?:ly)?|perfect\w*|healthy|(?:un)?safe(?:ly)?|well|(?:in)?adequate"
    r"|(?:in)?sufficient|enough"
    r"|ship\w*|releas\w*|scrap\w*|(?:all|every|none|no|nothing|everything|never|most)\b|high(?:er|est)?|low(?:est)?"
    r"|lower(?! (?:spec|limit|control))"
    r"|(?:larg|small|bigg|great|wid|narrow|strong|weak|heavi|light)(?:e|er|est|ly)?|better|best|worse|worst|(?:more"
    r"|less|fewer) than|above|below"
    r"|(?:in|de)creas\w*|ris(?:e|es|ing)|fall(?:s|ing)?|improv\w*|(?:un)?(?:cor)?related|relationship|differs?"
    r"|different|same|equal|similar|consistent"
    r"|positive|negative|problems?|concerns?|reliable|ready|alright|all right|sound|clean)\b"
    r"|[合適]格|適合|合否|良[いく好品]|よ[いく]|悪[いく化]|問題|異常|正常|安定|[規格公差範囲限界基準]{2}(?:内|外|を"
    r"|に収|に入|から)|管理(?:状態|され|下|外)|満た|満足|十分|不足|有意|出荷|大丈夫|安心|安全"
    r"|[高低強弱多][いくか]|大き|小さ|少な|[上下]回|[上下]が|超え|増[加え]|減[少っり]|上昇|低下|改善|優[れ秀]|劣"
    r"|最[もも高低良悪]|すべて|全て|全数|同じ|同等|ありません|ない(?:です|。|$)|なし"
    r"|(?:相関|関係|差|能力|傾向)[がはも]?(?:あ|な|見ら|認め)|正規分布(?:に|と|で)|[○◯×✓✔✅❌👍]"
    r"|합격|적합|양호|불량입|좋|나쁘|나쁩|문제|이상[이은 ]*(?:없|있)|정상|안정|(?:규격|공차|범위|한계|기준) ?(?:내"
    r"|안|밖|외|이내|을|를)|벗어|만족|충족|충분|부족|유의|출하|괜찮|안전"
    r"|높|낮|[크큽][니다고며게]|작[습다고은]|많|적[습다]|초과|증가|감소|개선|우수|모두|모든|같[습다은]|없|(?:상관"
    r"|관계|차이|능력)\S* 있|정규 ?분포[를에]"
)
MOST_LABELS_SEARCHED = 5000  # of one column; past that they are serial numbers


def visible(text: str) -> str:
    """Without control and direction marks, which could hide or reorder what is read."""
    return "".join(x if x == "\n" or unicodedata.category(x)[0] != "C" else " " * x.isspace() for x in text)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def holds_number(text: str) -> bool:
    rest = _NO_NUMBERS.sub(" ", text)
    plain = _plain(rest)
    return any(map(str.isnumeric, rest + plain)) or bool(numbers_in(plain) or _NUMBER_WORDS.search(plain))


def holds_verdict(text: str) -> bool:
    return bool(_VERDICT.search(re.sub(r"(?a)(?<=[^\x00-\x7f])(?=\w)|(?<=\w)(?=[^\x00-\x7f])", " ", _plain(text))))


class Names:
    """The tables' own names and labels. Digits in them, as in 1号機 or CNC-3, are no figures."""

    def __init__(self, tables: Sequence[Table]) -> None:
        columns = [column for table in tables for column in table.columns]
        self._titles = {each.name for each in tables} | {each.name for each in columns}
        self._labels = {label for column in columns for label in column.labels[:MOST_LABELS_SEARCHED]}

    def is_known(self, text: str) -> bool:
        return text in self._titles or text in self._labels

    def without(self, text: str) -> str:
        """A cell that reads "Cpk 1.67" or "PASS" is no name, or it could lend the model its words."""
        found = [name for name in self._titles if name in text and not holds_verdict(name) and not INDEX.search(name)]
        found += [name for name in self._labels if name in text and _is_code(name)]
        for name in sorted(found, key=len, reverse=True):
            if any(map(str.isalpha, name)) and read_quantity(name) is None:
                text = re.sub(rf"(?<![0-9A-Za-z.]){re.escape(name)}(?![0-9A-Za-z]|[.,][0-9])", " ", text)
        return text


def _is_code(label: str) -> bool:
    is_short = len(label) <= 16 and len(label.split()) <= 2 and not re.search(r"[0-9][.,][0-9]|[=:%はが]", label)
    return is_short and any(map(str.isnumeric, label)) and not INDEX.search(label) and not holds_verdict(label)
