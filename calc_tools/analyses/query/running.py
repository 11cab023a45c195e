"""Tables into DuckDB, a query under limits of time and size, and its rows back as columns."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from calc_tools.analyses.query.syntax import connect, unusable
from calc_tools.model.decimals import scaled, to_significant
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem, Progress
from calc_tools.model.table import Column, Status, Table, date_column, number_column, text_column

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MOST_ROWS = 1_000_000
MOST_SECONDS = 20
_MOST_EXACT_PLACES = 6  # each product adds the places of its factors, and a DECIMAL holds 38 digits
_NUMBER_TYPES = ("int", "decimal", "double", "float")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def run_select(query: str, tables: Sequence[Table], progress: Progress) -> list[Column]:
    import duckdb

    with connect() as database, ThreadPoolExecutor(1) as thread:
        work, deadline = thread.submit(_fetch, database, query, tables), time.monotonic() + MOST_SECONDS
        try:
            while not wait([work], 0.02).done:
                progress(0)
                if time.monotonic() > deadline:
                    text = msg("The query was stopped after {limit} seconds. Check the conditions of its joins.")
                    raise Problem(text.fill(limit=MOST_SECONDS))
            return work.result()
        except (duckdb.BinderException, duckdb.CatalogException, duckdb.ParserException) as error:
            raise unusable(str(error)) from None
        except duckdb.Error as error:
            # The rest of such a text quotes cells, and it may be handed to a model.
            raise unusable(str(error).partition(":")[0]) from None
        finally:
            while not work.done():
                database.interrupt()
                wait([work], 0.01)


def _fetch(database: DuckDBPyConnection, query: str, tables: Sequence[Table]) -> list[Column]:
    for number, table in enumerate(tables):
        _attach(database, table, f"kenzan_rows_{number}")
    found = database.sql(query)
    types = [_fetched_type(each.id) for each in found.types]
    casts = ", ".join(f"CAST(#{at + 1} AS {kind}) AS c{at}" for at, kind in enumerate(types))
    arrays = list(found.limit(MOST_ROWS + 1).project(casts).fetchnumpy().values())
    if len(arrays[0]) > MOST_ROWS:
        text = msg("The query gives more than {limit} rows. Narrow it, or check the conditions of its joins.")
        raise Problem(text.fill(limit=MOST_ROWS))
    return [_column(name, kind, array) for name, kind, array in zip(found.columns, types, arrays, strict=True)]


def _fetched_type(kind: str) -> str:
    if kind.startswith(("date", "timestamp")):
        return "TIMESTAMP"
    return "DOUBLE" if kind.endswith((*_NUMBER_TYPES, "integer")) else "VARCHAR"


def _column(name: str, kind: str, array: Any) -> Column:
    if kind == "DOUBLE":
        return number_column(name, to_significant(np.ma.filled(array, np.nan), 15))
    if kind == "TIMESTAMP":
        return date_column(name, np.ma.filled(array, np.datetime64("NaT", "ms")))
    return text_column(name, array.tolist())


def _attach(database: DuckDBPyConnection, table: Table, key: str) -> None:
    """A view of the table, without the rows and readings that the user has left out."""
    gone = [each.row_id for each in table.left_out if each.column is None]
    table = table.take(np.flatnonzero(~np.isin(table.row_ids, gone))) if gone else table
    arrays, fields = {}, []
    for at, column in enumerate(table.columns):
        left_out = np.isin(table.row_ids, [each.row_id for each in table.left_out if each.column == column.name])
        arrays[f"c{at}"], arrays[f"has{at}"] = column.values, (column.status == Status.PRESENT) & ~left_out
        if column.kind == "number":
            arrays[f"c{at}"], value = _as_typed(column, f"c{at}")
        elif column.kind == "date":
            arrays[f"c{at}"], value = column.values.astype("datetime64[us]"), f"c{at}"
        else:
            database.execute(f"SET VARIABLE {key}_{at} = ?::VARCHAR[]", [list(column.labels)])
            value = f"getvariable('{key}_{at}')[c{at} + 1]"
        fields.append(f"CASE WHEN has{at} THEN {value} END AS {quoted(column.name)}")
    database.register(key, arrays)
    database.execute(f"CREATE VIEW {quoted(table.name)} AS SELECT {', '.join(fields)} FROM {key}")


def _as_typed(column: Column, field: str) -> tuple[Any, str]:
    """Decimals stay decimals, so that 10.3 − 10.1 is 0.2 in a condition too."""
    found = scaled(to_significant(np.nan_to_num(column.values), 15))
    if found is None or found[1] > _MOST_EXACT_PLACES:
        return column.values, field
    whole, places = found
    return whole, f"CAST({field} AS DECIMAL(19, 0)) * {10.0**-places:.{places}f}" if places else field


def like_source(column: Column, source: Column) -> Column:
    """A column that came through unchanged is still that measurement, with its unit and limits."""
    kept = {name: getattr(source, name) for name in ("kind", "role", "unit", "decimals", "spec", "house_limits")}
    return replace(column, **kept)
