"""Tell a table's rows of readings from its spec rows, summaries and footnotes."""

import re

import numpy as np

from calc_tools.model.decimals import Mask, shown_places
from calc_tools.model.grid import Indexes
from calc_tools.model.marks import read_mark
from calc_tools.model.numbers import read_quantity
from calc_tools.sheets.layout.frame import Frame
from calc_tools.sheets.layout.headers import is_unit_row
from calc_tools.sheets.layout.labels import unit_in
from calc_tools.sheets.layout.sheet import BLANK, DATE, MARK, NUMBER, SPEC, TEXT, Sheet, indexes
from calc_tools.sheets.layout.strays import drop_text_rows, odd_labels, settle_end
from calc_tools.sheets.statistics import statistic_shown
from calc_tools.sheets.words import SPEC_PARTS, STATISTICS, meaning, means

DESCRIBING = (*SPEC_PARTS, "unit", "method")
SUMMING_UP = (*STATISTICS, "verdict", "deviation")
_ROLES = ("statistic", *DESCRIBING, *SUMMING_UP)
_NEAR_AN_END = 25
_COMPARED = 2000
_AGGREGATE = re.compile(
    r"\b(AVERAGEA?|SUM|SUBTOTAL|MAX|MIN|STDEV[.\w]*|MEDIAN|COUNTA?|VAR[.\w]*)\(\$?([A-Z]+)\$?(\d+):\$?([A-Z]+)\$?(\d+)\)"
)
_FUNCTIONS = {"AVE": "mean", "SUM": "sum", "MAX": "max", "MIN": "min", "STD": "sd", "COU": "count"}


def role_of(labels: list[str]) -> str:
    """What a row is, from its labels: the last says most, and 規格 | 最大 says more than either."""
    pair = meaning("".join(labels[-2:]), SPEC_PARTS) if len(labels) > 1 else ""
    if len(labels) > 1 and not pair and means(labels[-2], "spec", "tolerance"):
        pair = {"max": "upper", "min": "lower"}.get(meaning(labels[-1], ("max", "min")), "")
    return pair or next(filter(None, (meaning(label, _ROLES) for label in labels[::-1])), "")


def sort_lines(frame: Frame) -> None:
    """Move all that is not a reading out of the body of a table that stands as it does in the file."""
    sheet, body = frame.sheet, frame.body
    usual = sheet.usual_sorts(body, frame.columns)
    valued = [x for x in frame.columns if usual[x] in (NUMBER, DATE)]
    part = sheet.part(body, valued)
    odd = (part == TEXT).any(1) | ~part.any(1)
    odd[:_NEAR_AN_END] = odd[-_NEAR_AN_END:] = True
    odd |= _has_total_label(sheet, body, [x for x in frame.columns if usual[x] == TEXT][:3])
    labels = {row: _labels(sheet, row, frame.columns) for row in body[odd][-20_000:].tolist()}
    found = {row: role for row, cells in labels.items() if (role := role_of([sheet.label(row, x) for x in cells]))}
    for row in body[:6].tolist() if frame.head and valued else ():
        if row not in found:
            if not (role := _role_by_content(frame, row, valued, found.get(row - 1, ""))):
                break
            found[row], labels[row] = role, []
    ends = [
        _run_of(found, body[:_NEAR_AN_END].tolist(), sheet, valued),
        _run_of(found, body[: -_NEAR_AN_END - 1 : -1].tolist(), sheet, valued),
    ]
    plain = body[~np.isin(body, list(found))]
    usual = sheet.usual_sorts(plain, frame.columns)
    frame.roles = {
        row: role for row, role in found.items() if _is_believable(frame, row, role, labels[row], usual, ends, plain)
    }
    frame.body = body[~np.isin(body, list(frame.roles))]
    drop_text_rows(frame)
    naming = [x for x in frame.columns[:1] if usual[x] != BLANK and _is_label(frame, x, usual[x])]
    settle_end(frame, naming, at_top=True)
    find_unlabelled_summaries(frame, naming)
    settle_end(frame, naming, at_top=False)


def _labels(sheet: Sheet, row: int, columns: list[int]) -> list[int]:
    """The text cells before the row's first value. A row of text alone has its label first."""
    seen = list({sheet.anchor(row, x): x for x in columns[::-1] if sheet.sort(row, x) != BLANK}.values())[::-1]
    sorts = [sheet.sort(row, x) for x in seen]
    values = [index for index, sort in enumerate(sorts) if sort in (NUMBER, SPEC, MARK)]
    stop = values[0] if values else 1
    if stop == 0 and sorts[1:2] == [TEXT] and means(sheet.label(row, seen[1]), "sum", "mean"):
        stop = 2
    return [x for x, sort in zip(seen[:stop], sorts, strict=False) if sort == TEXT or (sort == SPEC and stop == 1)][-3:]


def _has_total_label(sheet: Sheet, body: Indexes, columns: list[int]) -> Mask:
    texts = sheet.grid.texts
    totals = [
        code
        for code in (*range(min(len(texts), 1000)), *range(max(len(texts) - 50, 0), len(texts)))
        if means(texts[code], "sum", "mean")
    ]
    found = np.zeros(len(body), bool)
    for column in columns if totals else ():
        found |= np.isin(sheet.grid.codes[body, column], totals)
    return found


def _role_by_content(frame: Frame, row: int, valued: list[int], role_above: str) -> str:
    sheet, columns = frame.sheet, frame.columns
    sorts = sheet.sorts[row, valued].tolist()
    if (
        role_above == "tolerance"
        and sheet.sorts[row, columns[0]] == BLANK
        and sheet.sorts[row + 1 : row + 2, columns[0]].any()
    ):
        return role_above
    if NUMBER in sorts or DATE in sorts:
        return ""
    if any(sheet.sorts[row, x] == SPEC and not _is_censored(frame, row, x) for x in valued):
        return "spec"
    return "unit" if is_unit_row(sheet, row, valued) else ""


def _is_censored(frame: Frame, row: int, column: int) -> bool:
    """0.01未満 over readings that are all larger is one of them, and no spec."""
    text = frame.sheet.grid.text(row, column)
    if read_mark(text) or text[0] in "<>＜＞":
        return True
    bound, readings = read_quantity(text), frame.sheet.numbers(frame.body[:_COMPARED], column)
    return bool(bound and bound.side and not (bound.side * (readings - float(bound.value)) > 0).any())


def _run_of(found: dict[int, str], rows: list[int], sheet: Sheet, valued: list[int]) -> set[int]:
    """The labelled rows at one end of the body, before the first row of readings."""
    run = set()
    for row in rows:
        if row in found:
            run.add(row)
        elif NUMBER in sheet.sorts[row, valued] and TEXT not in sheet.sorts[row, valued]:
            break
    return run


def _is_believable(
    frame: Frame, row: int, role: str, cells: list[int], usual: dict[int, int], ends: list[set[int]], plain: Indexes
) -> bool:
    """In a column of names, Max may be a person and Low a level."""
    sheet = frame.sheet
    cells = [x for x in cells if means(sheet.label(row, x), *_ROLES)] or cells
    if not cells:
        return True
    everyday = means(sheet.label(row, cells[-1]), "everyday")
    codes, compared = sheet.grid.codes, frame.body[:_COMPARED]
    once = all(np.count_nonzero(codes[compared, x] == codes[row, x]) <= 1 for x in cells)
    mostly_such = 2 * len(plain) < len(frame.body) and usual[cells[-1]] in (BLANK, TEXT)
    if everyday and mostly_such and (role in SPEC_PARTS or len(cells) > 1 or not once):
        return False
    if any(usual[x] != TEXT for x in cells):
        return True
    keys = [x for x in frame.columns if usual[x] == DATE or (x == frame.columns[0] and usual[x] == NUMBER)]
    if keys and all(sheet.sorts[row, x] == usual[x] for x in keys):  # it has a date or a number of its own
        return role == "sum" and not everyday and _adds_up(frame, row, role, plain, usual)
    if not everyday and role in ("sum", "mean"):
        return True
    run = next((each for each in ends if row in each), set())
    named_too = any(
        usual[x] == TEXT == sheet.sorts[row, x] and not unit_in(sheet.grid.text(row, x))
        for x in frame.columns
        if x > cells[-1] or (x < cells[-1] and len(run) < 3)
    )
    supported = (
        (len(run) > 1 and len(plain) > 1 and not named_too)
        or bool(keys)
        or (role in SPEC_PARTS and SPEC in sheet.sorts[row, frame.columns])
    )
    return bool(run and once) and (not everyday or supported or _adds_up(frame, row, role, plain, usual))


def _adds_up(frame: Frame, row: int, role: str, plain: Indexes, usual: dict[int, int]) -> bool:
    columns = [x for x in frame.columns[1:] if usual[x] == NUMBER]
    above = plain[plain < row]
    joined = above[np.flatnonzero(np.diff(above, prepend=-9) > 1)[-1] :] if len(above) else above
    return any(_statistic(frame.sheet, row, rows, columns, False, fewest=1) == role for rows in (above, joined))


def _statistic(sheet: Sheet, row: int, above: Indexes, columns: list[int], marked: bool, fewest: int = 2) -> str:
    """The statistic of the rows above that this row equals. Chance is ruled out, unless the row is `marked` out."""
    own = sheet.numbers(row, indexes(columns))
    places = indexes(columns)[np.isfinite(own)]
    if len(above) < 2 or len(places) < (1 if marked else fewest):
        return ""
    own = own[np.isfinite(own)]
    sample = sheet.numbers(above[None, :1000], places[:, None])
    finer = shown_places(own) > shown_places(sample.ravel())
    if len(above) > 1000 and not (marked or finer or (np.abs(own) > 10 * np.fmax.reduce(np.abs(sample), 1)).any()):
        return ""
    readings = sheet.numbers(above[None, :], places[:, None])
    what = statistic_shown(own, readings)
    if marked or finer:
        return what
    with np.errstate(invalid="ignore"):
        return (
            what
            if (what == "sum" or (what == "range" and len(places) > 2))
            and len(above) > 2
            and (own != 0).all()
            and not (own[:, None] == readings).any()
            else ""
        )


def _is_label(frame: Frame, column: int, sort: int) -> bool:
    name = frame.sheet.label(frame.head[-1], column) if frame.head else ""
    numbers = frame.sheet.numbers(frame.body[:12], column)
    steps = np.diff(numbers[np.isfinite(numbers)])
    return len(frame.columns) > 1 and (
        sort != NUMBER or means(name, "number", "lot", "subgroup") or bool((steps[:-1] == 1).all())
    )


def find_unlabelled_summaries(frame: Frame, labels: list[int]) -> None:
    """Summaries under a word that is not known, or under none, show by their formulas and their values."""
    sheet, body = frame.sheet, frame.body
    if len(body) < 3:
        return
    label = labels[-1] if labels else None
    usual = sheet.usual_sorts(body, frame.columns)
    columns = [x for x in frame.columns if usual[x] == NUMBER and x not in labels]
    by_formula = {
        row: what
        for (row, x), text in sheet.grid.formulas.items()
        if x in columns and (what := _aggregates(sheet, row, x, text))
    }
    found = {row: by_formula[row] for row in body[np.isin(body, list(by_formula))].tolist()}
    marked = np.zeros(len(body), bool) if label is None else _marked_out(frame, label, usual[label])
    short = len(body) < 5000
    last = max(len(body) - (8 if short else 1), 2)
    for position in sorted({*(np.flatnonzero(marked)[-200:].tolist() if short else ()), *range(last, len(body))}):
        row = int(body[position])
        own = BLANK if label is None else sheet.sorts[row, label]
        if row in found or (own in (NUMBER, DATE) and not marked[position]):
            continue
        unclaimed = ~np.isin(body[:position], list(found))
        above = body[:position][unclaimed]
        since = above[above > max([x for x in (*found, *frame.roles) if x < row], default=-1)]
        worded = bool(marked[position]) and own == TEXT
        apart = own == BLANK and position > 2 and not sheet.sorts[row - 1, frame.columns].any()
        sure = worded or (position >= last and (apart or marked[position])) or (marked[position] and len(columns) > 1)
        for rows in (above, since, body[:position][unclaimed & ~marked[:position]]):
            what = _statistic(sheet, row, rows, columns, bool(sure))
            # A reading may well equal the largest or the rounded mean, so those need a word, more digits or company.
            if what and (
                what == "sum" or worded or row - 1 in found or _statistic(sheet, row, rows, columns, False, 1)
            ):
                found[row] = what
                break
    frame.roles |= found
    frame.inferred = sorted(found)
    frame.body = body[~np.isin(body, list(found))]


def _marked_out(frame: Frame, column: int, usual: int) -> Mask:
    """The rows whose label is unlike the others'. A blank counts only where few are blank."""
    sorts = frame.sheet.sorts[frame.body, column]
    marked: Mask = sorts != usual
    if marked.mean() >= 0.35:
        marked &= sorts == TEXT
    marked[-_NEAR_AN_END:] |= odd_labels(frame, column, frame.body[-_NEAR_AN_END:])
    return marked


def _aggregates(sheet: Sheet, row: int, column: int, formula: str) -> str:
    """What a formula makes of the cells above it. A running total or moving mean fills its column, and is not meant."""
    found = _AGGREGATE.search(formula)
    if not found or (found[3] == found[5] if not sheet.grid.turned else found[2] == found[4]):
        return ""
    own = re.fullmatch(r"([A-Z]+)(\d+)", sheet.grid.address(row, column))
    assert own
    if not (found[3] == found[5] == own[2] if sheet.grid.turned else found[2] == found[4] == own[1]):
        return ""
    return _FUNCTIONS.get(found[1][:3], "statistic") if found[0] == formula else "statistic"
