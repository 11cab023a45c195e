"""Export reports to a file, in the format that its name asks for."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from calc_tools.export.atomic import replacing
from calc_tools.export.document import prepare, tables_of
from calc_tools.export.options import Drawing, ExportOptions
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem, Progress, no_progress
from calc_tools.model.report import Report

__all__ = ["FORMATS", "Drawing", "ExportOptions", "export", "format_of", "refuse_source"]

FORMATS: dict[str, Message] = {
    "xlsx": msg("Excel workbook"),
    "pdf": msg("PDF document"),
    "html": msg("Web page (HTML)"),
    "csv": msg("CSV text"),
}


def format_of(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        endings = tuple(f".{each}" for each in FORMATS)
        raise Problem(
            msg("{file} cannot be exported. End its name with one of: {endings}", file=path.name, endings=endings)
        )
    return kind


def refuse_source(path: Path, reports: Sequence[Report]) -> None:
    """An export must not take the place of the readings that it was made from."""
    for file in {source.file for table in tables_of(reports) for source in table.sources if source.file}:
        with suppress(OSError):  # either may not exist
            if path.samefile(file):
                raise Problem(
                    msg("{file} is the source of these results. Give the export another name.", file=path.name)
                )


def export(
    path: Path, reports: Sequence[Report], options: ExportOptions, drawing: Drawing, progress: Progress = no_progress
) -> None:
    """Safe to call off the GUI thread. A Problem, or Cancelled from `progress`, leaves an older file as it was."""
    refuse_source(path, reports)
    kind, document = format_of(path), prepare(reports, options, progress)
    with replacing(path) as draft:
        if kind == "xlsx":
            from calc_tools.export.xlsx.workbook import write_workbook

            write_workbook(draft, document, drawing)
        elif kind == "html":
            from calc_tools.export.web_page import web_page

            draft.write_text(web_page(document, drawing), encoding="utf-8")
        elif kind == "csv":
            from calc_tools.export.delimited import write_csv

            write_csv(draft, document)
        else:
            drawing.pdf(draft, document)
