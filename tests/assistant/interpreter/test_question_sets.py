"""Whole questions on sheets, with the numbers that a right answer holds.

The set in questions/ is model-written. Its numbers were computed with pandas and scipy, not with Kenzan.
"""

import json
import math
from functools import cache
from pathlib import Path

import pytest

from calc_tools.assistant.answer import Context
from calc_tools.assistant.interpreter import answer
from calc_tools.export.json_form import report_json
from calc_tools.model.message import Translator
from calc_tools.sheets.reading import read_file

OWN = Path(__file__).parent / "questions"


def cases_in(folder):
    return json.loads((folder / "questions.json").read_text("utf-8"))


@cache
def tables_in(path):
    return tuple(read_file(path).tables)


def numbers_under(node):
    if isinstance(node, dict | list):
        return [each for child in (node.values() if isinstance(node, dict) else node) for each in numbers_under(child)]
    return [node] if isinstance(node, int | float) else []


def is_right(case, folder):
    found = answer(case["question"], Context(tables_in(folder / case["file"]) if case["file"] else ()))
    if case["status"] != "answered":
        return found.status in ("needs_input", "declined")
    results = [report_json(report, Translator()) for report in found.reports]
    got = numbers_under([[each["values"], each["tables"]] for each in results])
    return bool(got) and all(
        any(math.isclose(g, w, rel_tol=case.get("rel", 1e-9)) for g in got) for w in case["numbers"]
    )


@pytest.mark.parametrize("case", cases_in(OWN), ids=lambda case: case["id"])
def test_own_question(case):
    assert is_right(case, OWN), case["question"]


def test_shared_questions(shared):
    folder = shared / "questions"
    assert [case["question"] for case in cases_in(folder) if not is_right(case, folder)] == []
