"""What people write in place of a reading: verdict marks, and marks for missing, censored and repeated values."""

import re
from typing import Literal

from calc_tools.model.numbers import narrow

Mark = Literal["pass", "fail", "caution", "missing", "error", "below", "above", "ditto"]
VERDICTS: tuple[Mark, ...] = ("pass", "fail", "caution")

_WORDS: dict[str, dict[Mark, str]] = {
    "signs": {
        "pass": "○ 〇 ◯ ◎ ✓ ✔ ☑ √",
        "fail": "× ✕ ✖ ✗ ✘ ☓",
        "caution": "△ ▲",
        "missing": "/ \\ ? * … ･ ・ .",
        "ditto": '〃 ″ " 々 ↑',
    },
    "ja": {
        "pass": "合 合格 良 良好 良品 可 適 適合 レ ﾚ 異常なし 異常無し 問題なし 正常",
        "fail": "否 不 不合格 不良 不良品 不可 不適 不適合 異常 異常あり 規格外",
        "caution": "保留 要注意 特採",
        "missing": "欠測 欠 欠損 休 休み 休日 休止 停止 未測定 未測 未 未実施 未記入"
        " 測定不可 測定不能 測定なし 該当なし 対象外",
        "below": "検出せず 不検出 未検出 検出限界以下 検出限界未満 定量下限未満 検出下限未満",
        "above": "オーバー レンジオーバー",
        "ditto": "同上 同左 仝",
    },
    "en": {
        "pass": "ok o.k. pass passed good go accept accepted i.o. io",
        "fail": "ng n.g. nok fail failed bad nogo no-go reject rejected n.i.o. nio",
        "caution": "hold",
        "missing": "na n/a n.a. nan null missing notmeasured nodata tbd",
        "error": "burnout err error",
        "below": "nd n.d. n.d <lod <loq <dl bdl notdetected under -over",
        "above": "over +over o.l. ol overrange tntc",
        "ditto": "ditto",
    },
    "ko": {
        "pass": "합 합격 양 양호 양품 적합 정상 이상없음 이상무",
        "fail": "불 불합격 불량 부적합",
        "caution": "보류 주의 특채",
        "missing": "결측 미측정 휴 휴무 휴일 비가동 측정불가 해당없음",
        "below": "불검출 미검출",
        "ditto": "상동",
    },
}
_MARKS = {word: mark for words in _WORDS.values() for mark, line in words.items() for word in line.split()}
DITTO_MARKS = frozenset(word for word, mark in _MARKS.items() if mark == "ditto")
_DASHES = re.compile(r"[-―—ーｰ─━_]+")
# Excel's errors, and what instruments send for a reading that they could not take.
_ERROR = re.compile(
    r"#(div/0!|n/a|name\?|null!|num!|ref!|value!|spill!|calc!|#+)|[+-]?(f{4,}|x{4,}|e+\.e+|\*{3,}|inf)|\+{3,}"
)


def read_mark(text: str) -> Mark | None:
    """What the whole text stands for, if it is a mark."""
    if len(text) > 24:
        return None
    plain = narrow(text).replace(" ", "").casefold()
    return _MARKS.get(plain) or (
        "missing" if _DASHES.fullmatch(plain) else "error" if _ERROR.fullmatch(plain) else None
    )
