"""A query's parse tree, from DuckDB's own parser, and what a query may hold."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.table import Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Tree = dict[str, Any]
MOST_CHARACTERS = 5000
_SETTINGS: dict[str, Any] = {
    "enable_external_access": False, "autoinstall_known_extensions": False, "autoload_known_extensions": False,
    "python_enable_replacements": False, "temp_directory": "", "memory_limit": "1GB",
    "threads": 1,  # so that the order of rows, and of sums, is the same in every run
    "lock_configuration": True,
}  # fmt: skip
_SOURCES = ("BASE_TABLE", "JOIN", "SUBQUERY", "EMPTY")
# What does not come from the tables, or differs from run to run, or is built outside the memory limit.
_BARRED: tuple[str, ...] = (
    "random",
    "uuid",
    "gen_random",
    "current_",
    "pg_",
    "get",
    "sleep",
    "json_",
    "approx_",
    "reservoir_",
)
_BARRED += ("repeat", "range", "generate_series", "lpad", "rpad", "list_resize", "array_resize", "bitstring")


def connect() -> DuckDBPyConnection:
    """An empty database in memory, which can reach no file and no network."""
    import duckdb

    return duckdb.connect(config=_SETTINGS)


def nodes(part: object) -> Iterator[Tree]:
    if isinstance(part, dict):
        yield part
        part = list(part.values())
    if isinstance(part, list):
        for each in part:
            yield from nodes(each)


def parse_select(query: str) -> Tree:
    if len(query) > MOST_CHARACTERS:
        raise Problem(msg("A query can have at most {limit} characters. Split it into steps.", limit=MOST_CHARACTERS))
    with connect() as database:
        [(text,)] = database.execute("SELECT json_serialize_sql(?::VARCHAR)", [query]).fetchall()
    try:
        parsed = json.loads(text)
        parts = list(nodes(parsed))
    except RecursionError:
        raise Problem(msg("The query is too deeply nested. Split it into steps.")) from None
    if parsed.get("error_type") == "parser":
        raise unusable(parsed["error_message"])
    sources = [each["type"] for each in parts if "sample" in each and "modifiers" not in each]
    if parsed["error"] or len(parsed["statements"]) != 1 or any(kind not in _SOURCES for kind in sources):
        raise Problem(msg("A query is one SELECT over the open tables. It can change nothing and open no file."))
    for each in parts:
        name = "SAMPLE" if each.get("sample") else each.get("function_name", "")
        if name == "SAMPLE" or name.lower().startswith(_BARRED):
            raise Problem(msg("A query cannot use {name}.", name=name))
    tree: Tree = parsed["statements"][0]["node"]
    return tree


def unusable(cause: str) -> Problem:
    return Problem(msg("The query cannot be run: {cause}", cause=" ".join(cause.split("\n\nLINE")[0].split())[:300]))


def tables_read(tree: Tree, tables: Sequence[Table]) -> list[Table]:
    """In the order in which the query names them. Any other name is refused, the database's own catalog included."""
    own = {entry["key"].lower() for each in nodes(tree) if "cte_map" in each for entry in each["cte_map"]["map"]}
    names, read = tuple(table.name for table in tables), []
    for source in (each for each in nodes(tree) if each.get("type") == "BASE_TABLE"):
        name = ".".join(filter(None, (source["catalog_name"], source["schema_name"], source["table_name"])))
        found = [table for table in tables if table.name.lower() == name.lower()]
        if not found and name.lower() not in own:
            raise Problem(msg("There is no table “{name}”. The tables are: {names}.", name=name, names=names))
        read += [table for table in found if table.name == name] or found
    if not read:
        raise Problem(msg("The query reads no table. The tables are: {names}.", names=names))
    return list(dict.fromkeys(read))


def named_expressions(tree: Tree) -> dict[str, str]:
    """What each name that the query gives stands for, so that a name cannot hide it."""
    spelled: dict[str, str] = {}
    with connect() as database:
        [(text,)] = database.execute("SELECT json_serialize_sql('SELECT 1')").fetchall()
        frame = json.loads(text)
        for each in nodes(tree):
            if "class" in each and each["alias"] and each.get("column_names", [""])[-1] != each["alias"]:
                frame["statements"][0]["node"]["select_list"] = [each | {"alias": ""}]
                [(text,)] = database.execute("SELECT json_deserialize_sql(?::JSON)", [json.dumps(frame)]).fetchall()
                spelled.setdefault(each["alias"], text.removeprefix("SELECT ").replace("count_star()", "count(*)"))
    return spelled
