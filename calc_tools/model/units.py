"""Units of measure: which texts are units, and how to convert between those of one kind."""

import re
import unicodedata
from decimal import Decimal

_SIMPLE = (
    r"[kMGmcdhnµμup]?(?:m|g|N|Pa|V|A|W|Wh|Ah|Hz|Ω|Ω|ohm|J|L|l|ℓ|s|S|F|bar|mol|gf|P|St|cal|T)"
    r"|MM|KG|Kg|[kKM]?(?:PA|pa)|Nm|Ncm|mNm|kgfcm|inch|in|ft|mil|lbf?|oz|psi|t|ton|sec|min|hrs?|h|rpm|dB|dBA|deg|rad|cc|cps"
    r"|lx|lm|Torr|pcs|ea|EA|ppm|ppb|PPM|(?:wt|vol|mass)?%(?:RH)?|‰|°[CF]?|[℃℉]|deg[CF]|K|HR[ABC]|H[VBSW]|HBW|Brix|°Bx|NTU"
    r"|CFU|cfu|USD|EUR|JPY|KRW|[€$円원]|[㌀-㍗㎀-㏟]|[個本枚件点台秒分度]|時間|ミリ|개|건|점|초|분|도|시간"
)
UNIT = rf"(?:(?:{_SIMPLE})[23²³]?(?:[/·・･.*-](?=[^\d\s.*+-])|(?![A-Za-z]))){{1,3}}"
_UNIT = re.compile(UNIT)
_SPELLINGS = {"um": "μm", "MM": "mm", "ミリ": "mm", "°C": "℃", "degC": "℃", "KG": "kg", "Kg": "kg"}
_ALIKE = {
    each: line.split()[0]
    for line in (
        "$ USD",
        "€ EUR",
        "¥ 円 JPY \\",
        "₩ 원 KRW",
        "s sec 秒 초",
        "min 分 분",
        "h hr hrs 時間 시간",
        "° deg 度 도",
        "L l",
        "mL ml cc",
        "pcs ea EA 個 개",
        "N·m Nm N・m N.m N-m",
        "% wt% mass% vol% %RH",
    )
    for each in line.split()
}
_ONE = Decimal(1)
_POWERS = {"G": 9, "M": 6, "k": 3, "": 0, "c": -2, "m": -3, "μ": -6, "n": -9}
_PREFIXED = re.compile(r"([GMkcmμn]?)(m|g|N|Pa|V|A|W|Hz|Ω|L|s)")


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text))


def plain_unit(unit: str) -> str:
    """One spelling for ㎜, mm and MM."""
    plain = unit if "²" in unit or "³" in unit else unicodedata.normalize("NFKC", unit)
    return _SPELLINGS.get(plain, plain)


def unit_factor(source: str, target: str) -> Decimal | None:
    """What a value in `source` is multiplied by to be in `target`, or None if that is not known."""
    if not source or not target:
        return _ONE
    source, target = plain_unit(source), plain_unit(target)
    if _ALIKE.get(source, source) == _ALIKE.get(target, target) or {source, target} == {"度", "℃"}:
        return _ONE
    first, second = _PREFIXED.fullmatch(source), _PREFIXED.fullmatch(target)
    if first and second and first[2] == second[2]:
        return Decimal(1).scaleb(_POWERS[first[1]] - _POWERS[second[1]])
    return None
