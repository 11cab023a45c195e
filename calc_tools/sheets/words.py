"""The words with which forms label things, for each language. Structure is tried first; these settle the rest.

Each entry is a regular expression for a whole label in lower case, without spaces, brackets or a unit.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from calc_tools.model.message import Language
from calc_tools.model.numbers import narrow

_WORDS: dict[str, dict[str, str]] = {
    "signs": {
        "upper": r"usl|utl|su",
        "lower": r"lsl|ltl|sl",
        "upper_offset": r"\+",
        "lower_offset": r"-",
        "tolerance": r"±|\+/-",
        "mean": r"x̄|x̅|x̿|x-?bar|μ",
        "sum": r"σx",
        "range": r"r",
        "sd": r"[σs]|σn-1|σn|sd",
        "count": r"n",
        "cp": r"[cp]p",
        "cpk": r"[cp]pk",
        "statistic": r"[cp]p[ulm]|[3-6]σ|cv%?|r̄|r̅|r-?bar|rs|mr|[ul]?cl=?|x̄?[+-]3σ|[+-]3σ",
        "verdict": r"ok/ng|○/?×",
        "number": r"#|№",
        "replicate": r"[xn#№][=_-]?\d+|[①-⑳]|\d+",
    },
    "ja": {
        "house_upper": r"(管理|社内|警戒).*(上限|上側).*|上限管理値",
        "house_lower": r"(管理|社内|警戒).*(下限|下側).*|下限管理値",
        "house": r"管理(値|幅|範囲)|社内(規格|基準)値?",
        "upper_offset": r"(上限?|上側|プラス|\+側?)の?(公差|許容差|寸法許容差)|(公差|許容差)(上限?|上側|\+側?)",
        "lower_offset": r"(下限?|下側|マイナス|-側?)の?(公差|許容差|寸法許容差)|(公差|許容差)(下限?|下側|-側?)",
        "upper": r"(.*(規格|基準|許容|判定|仕様|寸法)値?)?上限(規格|基準)?値?|(規格|基準|許容)値?(最大値?|max|上)|上側規格.*|最大許容.*",
        "lower": r"(.*(規格|基準|許容|判定|仕様|寸法)値?)?下限(規格|基準)?値?|(規格|基準|許容)値?(最小値?|min|下)|下側規格.*|最小許容.*",
        "tolerance": r"(寸法)?(公差|許容差)±?|±公差|許容(幅|誤差)",
        "nominal": r"(基準|図面|設計|呼び|公称|目標|狙い|ねらい|中心|標準|設定|指示|称呼)(値|寸法)|呼び|目標|狙い|規格(中心|中央)値?|ノミナル",
        "spec": r".{0,4}(規格|基準|仕様|スペック)(値|寸法|範囲|幅|限界)?|(許容|正常|適正|合格)(値|範囲)|規定値?|要求値",
        "unit": r"(測定)?単位",
        "item": r".{0,4}項目名?|.{0,2}特性名?|(測定|検査|点検|確認)(箇所|個所|部位|内容|名)|要素名?|成分名?|寸法名",
        "method": r".{0,2}(測定|計測|検査|試験|点検|確認)(機?器具?|具|方法|工具|機|頻度)|方法|計器|頻度|周期|重要度|ゲージ|使用機器",
        "mean": r".{0,5}平均値?(x.{0,3})?|xバー",
        "sum": r".*(合計|小計|総計|累計)値?|.{0,4}[月週日期班]計|計(σx)?",
        "max": r"最[大高]値?(max)?",
        "min": r"最[小低]値?(min)?",
        "range": r"範囲r?|レンジ|最大-最小",
        "sd": r".{0,2}標準偏差[σs]?",
        "count": r"(データ|サンプル|試料|測定|n)数n?|個数|件数",
        "statistic": r"中央値|分散|変動係数|(ばらつき|バラツキ)幅?|工程能力.*|移動範囲.*|規格外数|.*管理限界.*",
        "deviation": r"偏差|誤差|差|ずれ量?|ズレ量?",
        "verdict": r".{0,2}判定(結果)?|合否.*|良否|評価",
        "remark": r"備考欄?|摘要|記事|特記(事項)?|コメント|メモ|所見|処置",
        "signature": r".{0,3}(者|員)(印|名)?|.{0,2}(印|サイン)|承認|確認|担当|作成|審査|検査",
        "reading": r"(測定|実測|計測|検査|試験|分析)(値|結果|データ|寸法)|実測|測定|データ|結果|値|実績値?",
        "subgroup": r"(群|組|サブグループ)の?(番号|no)?",
        "lot": r".{0,4}(ロット|バッチ|チャージ)(番号|no|名)?",
        "number": r".*(番号|コード|№|品番|型番|図番)|連番|通番|号機|試料|サンプル|シリアル|ショット|キャビ(ティ)?|回数?目|回|部品|試行|順番?",
        "date": r".{0,4}(日付|日時|年月日)|(測定|検査|試験|製造|生産|作成|調査|点検|採取|実施|受入)日|月/?日|日|年月",
        "time": r".{0,2}時刻|時間",
        "shift": r"[昼夜朝夕]勤?|日勤|午[前後]|[1-3一二三]直|[早遅]番|[始終]業時?",
        "weekday": r"[月火水木金土日](曜日?)?",
        "replicate": r"(測定値?|実測値?|試料|サンプル|試験片|データ|検体|ワーク|個体)(no)?[\d①-⑳]+|第?\d+(回目?|[個本枚点台]目)",
        "part": r"(製|部|商)?品名称?|製品|品種",
        "part_number": r"品番|部品番号|図番|図面番号|型番|型式|製品番号",
        "machine": r"(機械|設備|装置)(番号|名|no)?|号機|ライン名?",
        "process": r"工程名?",
        "customer": r"(客先|顧客|納入先|得意先)名?",
        "amount": r".{0,3}(数量?|室温|湿度|気温)|室温|湿度",
        "setting": r"レンジ|測定間隔|スケーリング|入力|モード",
        "end": r"-*以下余白-*|以上",
    },
    "en": {
        "house_upper": r"upper(warning|action).*",
        "house_lower": r"lower(warning|action).*",
        "house": r"(warning|action)limits?",
        "upper_offset": r"(upper|up|plus|\+|hi|high|u)tol(erance)?|tol(erance)?(\+|upper|plus)|o(bere)?tol(eranz)?",
        "lower_offset": r"(lower|low?|minus|-|l)tol(erance)?|tol(erance)?(-|lower|minus)|untere?tol(eranz)?",
        "upper": r"(upper|high|hi)(spec(ification)?)?(limit)?|max(imum)?(spec|limit|allowed)|(spec|limits?)(max|upper|high)|o[gs][wg]",
        "lower": r"(lower|low?)(spec(ification)?)?(limit)?|min(imum)?(spec|limit|allowed)|(spec|limits?)(min|lower|low)|u[gs][wg]",
        "tolerance": r"(±|\+/-)?tol(erance|eranz)?(±|\+/-)?",
        "nominal": r"(nom(inal)?|target|design)(value|size)?|setpoint|soll(wert|maß|mass)?|nennma(ß|ss)",
        "spec": r"spec(ification)?s?(limits?|range)?|requirements?|(acceptance)?(criteri(a|on)|limits?)|standard|(acceptable|allowed|normal)range",
        "unit": r"units?|uom|einheit",
        "item": r"(check|test|inspection)?(item|characteristic|feature|parameter|dimension|property|analyte)s?(name)?|description|test|check(point)?|merkmal",
        "method": r"(test|inspection|measuring)?(method|instrument|tool|equipment|gauge|gage)|frequency",
        "mean": r"(grand|overall|daily|weekly|monthly|lot)?(mean|average|avg|ave)(x.{0,3})?|mittelwert",
        "sum": r".*(sub|grand)total|.{0,12}total|total.{0,12}|sum|summe",
        "max": r"max(imum)?",
        "min": r"min(imum)?",
        "range": r"ranger?|spannweite",
        "sd": r"st(an)?d(ard)?(dev(iation)?|abw(eichung)?)?[sp]?|stdev[sp]?|sigma",
        "count": r"count|samplesize",
        "statistic": r"median|variance|movingrange|.*controllimits?|%?rsd",
        "deviation": r"dev(iation)?|diff(erence)?|outtol|abweichung",
        "verdict": r"judge?ment|judge|verdict|status|pass/fail|disposition",
        "remark": r"remarks?|notes?|comments?|bemerkung(en)?",
        "signature": r"inspector|operator|initials|sign(ature|ed)?|(checked|approved|inspected)by|prüfer",
        "reading": r"(actual|measured|observed|test)?(value|result|reading|measurement|observation|data)s?|actual|meas(ured)?|ist(wert|maß)?|messwerte?",
        "subgroup": r"sub-?group(no|number|id|#)?|group(no|number|#)",
        "lot": r"(lot|batch|heat|charge)(no|nr|number|id|#|code)?",
        "number": r"no|nr|id|s/?n|index|seq|row|.*(serial|number|#)|serial|sample|part|trial|run|shot|piece|specimen|cavity|subject",
        "date": r".{0,14}date|date/?time|timestamp|day|datum",
        "time": r"time|zeit",
        "shift": r"day|night|[ap]m|morning|afternoon|evening",
        "weekday": r"mon?|tue?|wed?|thu?|fri?|sat?|sun?|[mtwfs]",
        "replicate": r"(no|s|sample|piece|pc|part|unit|trial|rep(licate)?|reading|meas(urement)?|obs(ervation)?|value|test|specimen|run|messung|probe)[#_-]?\d+|\d+(st|nd|rd|th)",
        "part": r"(part|product)(name)?",
        "part_number": r"(part|drawing|dwg)(no|number|#)|p/n",
        "machine": r"(machine|line)(no|id)?",
        "process": r"process|operation",
        "customer": r"customer",
        "amount": r"qty|quantity|lotsize|rev(ision)?|page",
        "setting": r"ratio|offset|scaling|mode|ch|channel|interval|sampling.*|trigger.*",
        "end": r"-*(endof.*|nothingfollows)-*",
    },
    "ko": {
        "house_upper": r"관리.*상한.*|상한관리.*",
        "house_lower": r"관리.*하한.*|하한관리.*",
        "house": r"관리(치|값|범위)|사내(규격|기준)",
        "upper_offset": r"(상한?|\+)(공차|허용차)|(공차|허용차)(상한?|\+)",
        "lower_offset": r"(하한?|-)(공차|허용차)|(공차|허용차)(하한?|-)",
        "upper": r"(규격|기준|허용)?상한(규격|치|값)?|(규격|기준)(최대|max)",
        "lower": r"(규격|기준|허용)?하한(규격|치|값)?|(규격|기준)(최소|min)",
        "tolerance": r"(허용)?공차|허용오?차",
        "nominal": r"(기준|목표|설계|도면|중심|공칭|설정)(치|값|치수)|목표",
        "spec": r".{0,4}(규격|기준|사양|스펙)(치|값|범위|한계)?|허용(범위|치)",
        "unit": r"(측정)?단위",
        "item": r".{0,4}항목명?|.{0,2}특성명?|(측정|검사|점검)(부위|개소|내용)",
        "method": r"(측정|계측|검사|시험|점검)(기기?|기구|구|방법|장비|주기)|방법|주기",
        "mean": r".{0,4}평균[값치]?(x.{0,3})?",
        "sum": r".*(합계|소계|총계|누계)|계",
        "max": r"최[대댓고][값치]?",
        "min": r"최[소솟저][값치]?",
        "range": r"범위r?",
        "sd": r"표준편차[σs]?",
        "count": r"(시료|데이터|샘플)수|개수",
        "statistic": r"중앙값|분산|.*관리한계.*|공정능력.*",
        "deviation": r"편차|오차",
        "verdict": r".{0,2}판정(결과)?|합부.*",
        "remark": r"비고|특기사항|메모|적요",
        "signature": r"(검사|점검|작업|측정|확인|담당)[자원]|서명|확인|승인|작성|검토",
        "reading": r"(측정|실측|검사|시험)(값|치|결과|데이터)|데이터|결과|값",
        "subgroup": r"(부분)?군(번호|no)?",
        "lot": r".{0,2}(로트|롯트|배치)(번호|no)?|lot번호",
        "number": r".*(번호|코드|품번)|순번|연번|호기|시료|샘플|회차?|부품|반복",
        "date": r".{0,4}(일자|일시|날짜)|(측정|검사|시험|제조|생산|작성|점검)일|월/?일|일",
        "time": r".{0,2}시각|시간",
        "shift": r"[주야]간?|오[전후]|[1-3]조",
        "weekday": r"[월화수목금토일](요일)?",
        "replicate": r"(측정[값치]?|시료|샘플|시편)\d+|\d+(회차?|차|번)",
        "part": r"(제|부)?품명",
        "part_number": r"품번|도번|도면번호|부품번호",
        "machine": r"설비(명|번호)?|호기|라인",
        "process": r"공정명?",
        "customer": r"고객[사명]?|납품처",
        "amount": r".{0,3}수량|로트크기",
        "end": r"-*이하여백-*",
    },
}
_NAMES: dict[Language, dict[str, str]] = {
    "ja": {"reading": "測定値", "lot": "ロット", "subgroup": "群", "sample": "試料", "date": "日付", "shift": "直", "sheet": "シート", "file": "ファイル"},
    "en": {"reading": "Value", "lot": "Lot", "subgroup": "Subgroup", "sample": "Sample", "date": "Date", "shift": "Shift", "sheet": "Sheet", "file": "File"},
    "ko": {"reading": "측정값", "lot": "로트", "subgroup": "부분군", "sample": "시료", "date": "날짜", "shift": "근무조", "sheet": "시트", "file": "파일"},
}  # fmt: skip

SPEC_PARTS = ("house_upper", "house_lower", "house", "upper_offset", "lower_offset", "upper", "lower", "tolerance", "nominal", "spec")  # fmt: skip
STATISTICS = ("mean", "sum", "max", "min", "range", "sd", "count", "cp", "cpk", "statistic")
FACTS = ("part", "part_number", "lot", "date", "machine", "process", "customer", "item", "unit", "signature")

_IGNORED = str.maketrans("", "", " \n\r\t.:()[]【】〔〕<>〈〉《》・_■□●◆※")
_BRACKETED = re.compile(r"[(\[【〔][^(\[【〔]*[)\]】〕]")
_NUMBER_SUFFIX = re.compile(r"(?:[^A-Za-z]|[a-z](?=[NI]))(?i:no|nr|id|code)\.?$")
_FORM_WORDS = re.compile(
    r"[(（][^(（]*用[)）]|\b(?:x\W{0,2}|x-?bar) ?[-－–/] ?(?:rs?|s)(?![a-z])|[■□●◆【】]"
    r"|管理図|データシート|工程能力(調査)?|(測定|検査|点検)?(記録|データ|結果|日報|成績)[表書簿]?|チェックシート|管理表|調査表|表$"
    r"|\b(control chart|chart|data ?sheet|check ?sheet|sheet|record|log|report|data|capability study)\b"
    r"|관리도|데이터 ?시트|(측정|검사|점검)? ?(기록|데이터|일지)[표지서]?|체크 ?시트",
    re.I,
)
_LONGEST_LABEL = 40


@lru_cache(maxsize=64)
def _pattern(meaning: str) -> re.Pattern[str]:
    return re.compile("|".join(words[meaning] for words in _WORDS.values() if meaning in words))


@lru_cache(maxsize=8192)
def _spellings(label: str) -> tuple[str, ...]:
    """The label whole, without what it has in brackets, and each half of a label in two languages."""
    plain = narrow(label)
    halves = re.fullmatch(r"([぀-鿿가-힣 ]{2,})[\s/]*([A-Za-z][A-Za-z .]+)", plain)
    forms = (plain, _BRACKETED.sub("", plain), *(halves.groups()[:1] if halves else ()))
    return tuple(dict.fromkeys(filter(None, (form.lower().translate(_IGNORED) for form in forms))))


def meaning(label: str, among: Iterable[str]) -> str:
    """The first of these meanings that the label has, or ""."""
    if not label or len(label) > _LONGEST_LABEL:
        return ""
    among = tuple(among)
    for spelling in _spellings(label):
        for each in among:
            if _pattern(each).fullmatch(spelling):
                return each
    return "number" if "number" in among and _NUMBER_SUFFIX.search(narrow(label)) else ""


def means(label: str, *among: str) -> bool:
    return bool(meaning(label, among))


def without_form_words(title: str) -> str:
    """What a title is about: 外径 X̄-R管理図 gives 外径."""
    return _FORM_WORDS.sub(" ", title).strip(" \u3000-–—:：")


def language_of(texts: Iterable[str]) -> Language:
    joined = "".join(texts)
    return "ko" if re.search("[가-힣]", joined) else "ja" if re.search("[぀-ヿ一-鿿]", joined) else "en"


def column_name(what: str, language: Language) -> str:
    """The name of a column that the sheet does not name, in the sheet's own language."""
    return _NAMES[language][what]
