"""From a question to its requests, without running them. The table has a million rows, each with its own serial."""

from dataclasses import replace

import numpy as np

from calc_tools.assistant.answer import Context
from calc_tools.assistant.interpreter.answering import interpret
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.assistant.interpreter.text import normalise
from calc_tools.model.table import Column, date_column, table_of
from tests.benchmarks.timing import Timing, best_of

ROWS = 10**6
QUESTIONS = {
    "a figure": "外径の平均",
    "dates, a negation and groups": "5月の夜勤を除いて、ライン別に外径の平均と標準偏差をお願いします",
    "a spec and two requests": "Ppk of 外径 for line B, 10 +/- 0.1, and also the three highest 重量",
    "one serial of the million": "SN0765432の外径の平均",
    "a typo": "standard devation of 外径",
    "200 typed numbers": "平均 " + ", ".join(f"{10 + each / 100:.2f}" for each in range(200)),
    "arithmetic in words": "three hundred twenty times the square root of two",
}


def _text(name, labels, codes):
    return Column(name, "text", codes.astype(np.int32), np.zeros(ROWS, np.uint8), tuple(labels))


def _table(measurements):
    random, rows = np.random.default_rng(3), np.arange(ROWS)
    readings = table_of("", {"x": random.normal(10, 0.03, ROWS).round(3)}).columns[0]
    columns = [
        date_column("日付", np.datetime64("2025-01-01") + rows // 3000),
        _text("シリアル", (f"SN{each:07}" for each in range(ROWS)), rows),
        replace(_text("ロット", (f"L{each:04}" for each in range(1000)), rows // 1000), role="lot"),
        _text("ライン", "ABC", rows % 3),
        _text("シフト", ("日勤", "夜勤"), rows % 2),
        *(replace(readings, name=name) for name in measurements),
    ]
    return table_of("t", {column.name: column for column in columns})


def _understand(question, table):
    understood, _ = interpret([Scene(normalise(question), table, Context((table,)))])
    assert understood.requests, question


def _timing(job, function):
    seconds = best_of(function, 5)
    return Timing(job, seconds, "under 50 ms", seconds < 0.05)


def timings(folder):
    table = _table(["外径", "重量"])
    yield Timing(
        "the first question after start, which reads the vocabulary",
        best_of(lambda: _understand("外径の平均", table), 1),
    )
    for job, question in QUESTIONS.items():
        yield _timing(job, lambda question=question: _understand(question, table))
    wide = _table(["外径", *(f"寸法 {each}" for each in range(200))])
    for job, own in (("the first question on a table", table), ("the same, with 200 measurements", wide)):
        yield _timing(job, lambda own=own: _understand("5月の外径の平均", replace(own)))
