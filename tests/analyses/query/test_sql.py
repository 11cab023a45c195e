import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pytest

from calc_tools.analyses.engine import run
from calc_tools.analyses.query import running
from calc_tools.model.problem import Cancelled, Problem
from calc_tools.model.request import Condition, Request
from calc_tools.model.spec import Spec
from calc_tools.model.table import LeftOut, number_column, table_of
from tests.analyses.asking import say

SIZE = replace(number_column("外径", [10.1, 10.3, None, 9.9], "mm"), spec=Spec(Decimal(9), Decimal(11)))
DAYS = [date(2027, 1, 4), date(2027, 2, 5), None, date(2027, 2, 7)]
TABLE = table_of("t", {"外径": SIZE, 'li"ne': ["A", "B'; --", None, "A"], "day": DAYS})
ENDLESS = "WITH RECURSIVE c(n) AS (SELECT count(*) FROM t UNION ALL SELECT n + 1 FROM c) SELECT max(n) FROM c"


def query(text, *tables, progress=lambda share: None, **fields):
    return run(tables or [TABLE], Request(analysis="sql", params={"query": text}, **fields), progress=progress)


def rows(report):
    table = report.new_table
    return [tuple(column.value(at) for column in table.columns) for at in range(len(table))]


def test_a_join_agrees_with_sqlite():
    chance = np.random.default_rng(1)
    left = {"k": chance.integers(0, 9, 200).tolist(), "x": np.round(chance.normal(5, 1, 200), 2).tolist()}
    right = {"k": list(range(9)), "kind": list("abcabcabc")}
    text = "SELECT kind, count(*), avg(x), max(x) FROM l JOIN r USING (k) GROUP BY kind ORDER BY kind"
    with closing(sqlite3.connect(":memory:")) as database:
        for name, columns in (("l", left), ("r", right)):
            database.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
            database.executemany(f"INSERT INTO {name} VALUES (?, ?)", zip(*columns.values(), strict=True))
        expected = database.execute(text).fetchall()
    assert rows(query(text, table_of("l", left), table_of("r", right))) == [pytest.approx(each) for each in expected]


def test_every_kind_of_value_comes_through_with_its_unit_and_spec():
    report = query("SELECT * FROM t")
    assert rows(report)[1:3] == [(10.3, "B'; --", datetime(2027, 2, 5)), (None, None, None)]
    assert (report.new_table.column("外径").unit, report.new_table.column("外径").spec) == ("mm", SIZE.spec)


@pytest.mark.parametrize(
    "text",
    [
        "SELECT 外径 * 2 AS 外径 FROM t",
        "SELECT * REPLACE (外径 * 2 AS 外径) FROM t",
        "SELECT 外径 FROM t UNION ALL SELECT year(day) FROM t",
    ],
)
def test_a_changed_column_keeps_no_spec(text):
    assert query(text).new_table.column("外径").spec is None


def test_decimals_are_exact_and_a_name_shows_its_formula():
    report = query("SELECT sum(外径 - 10.1) AS gap FROM t WHERE 外径 - 10.1 = 0.2")
    assert rows(report) == [(0.2,)]
    assert say(report.figures[0].label).startswith("gap = sum(")


def test_left_out_and_unchosen_rows_do_not_count():
    table = replace(TABLE, left_out=(LeftOut(0, "外径", "slip"), LeftOut(2, None, "blank")))
    report = query("SELECT count(*), count(外径) FROM t", table)
    assert (rows(report), len(report.checks)) == ([(3, 2)], 1)
    assert rows(query("SELECT count(*) FROM t", where=(Condition(column="外径", op="over", values=("10",)),))) == [(2,)]


def test_no_rows_and_repeated_names_still_make_a_table():
    table = query("SELECT a.day, b.day FROM t a, t b WHERE false").new_table
    assert (len(table), len({column.name for column in table.columns})) == (0, 2)


@pytest.mark.parametrize(
    "text",
    [
        "DROP VIEW t", "SELECT * FROM t; SELECT * FROM t", "COPY t TO '{file}'", "SELECT * FROM '{file}', t",
        "ATTACH '{file}'",
        "SELECT * FROM read_csv('{file}'), t", "PRAGMA version", "SET threads = 2",
        "SELECT * FROM duckdb_settings(), t",
        "SELECT * FROM information_schema.tables, t", "SELECT * FROM t, kenzan_rows_0", "SELECT random() FROM t",
        "SELECT * FROM t USING SAMPLE 2", "SELECT 1.67", "SELEC", "", "SELECT nothing FROM t", "SELECT " + "(" * 2000,
        "WITH \"{file}\" AS (SELECT * FROM \"{file}\") SELECT * FROM \"{file}\", t",
    ],
)  # fmt: skip
def test_anything_but_one_select_over_the_open_tables_is_refused(text, tmp_path):
    file = tmp_path / "other.csv"
    file.write_text("a\n1\n")
    with pytest.raises(Problem):
        query(text.format(file=file))
    assert file.read_text() == "a\n1\n"


def test_rows_and_time_have_limits_and_stop_works(monkeypatch):
    def stop(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        query(ENDLESS, progress=stop)
    monkeypatch.setattr(running, "MOST_ROWS", 15)
    with pytest.raises(Problem, match="more than 15 rows"):
        query("SELECT * FROM t a, t b")
    monkeypatch.setattr(running, "MOST_SECONDS", 0.05)
    with pytest.raises(Problem, match="was stopped"):
        query(ENDLESS)
