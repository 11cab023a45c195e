"""The checks that need no window: every analysis, every export format, and the libraries that load late."""

import pkgutil
from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

import calc_tools
from calc_tools.analyses.declaration import AnyAnalysis
from calc_tools.analyses.engine import run
from calc_tools.export.files import Drawing, ExportOptions, export
from calc_tools.model.message import LANGUAGES, Language, Shown, Translator, msg
from calc_tools.model.report import Report
from calc_tools.model.request import Request
from calc_tools.model.table import table_of
from calc_tools.sheets.reading import read_file
from gui.self_test.finding import Finding, compared, confirmed

FILE_STEM = "検算 검산 test"  # every file of the self-test has a name that a careless library would trip on
_LEGACY_TEXT = "ロット,外径(㎜),備考\r\nA1,10.01,髙さを測定しました\r\nA2,10.03,①の刃具を交換しました\r\n"


def check_analysis(analysis: AnyAnalysis, reports: list[Report], subject: Shown) -> Iterator[Finding]:
    """Adds its report to `reports`, for the exports."""
    example = analysis.example
    report = run([table_of("t", example.columns)], Request(analysis=analysis.name, params=dict(example.params)))
    yield from compared(subject, report, example.expected)
    reports.append(report)


def check_export(
    path: Path, reports: Sequence[Report], language: Language, drawing: Drawing, subject: Shown
) -> Iterator[Finding]:
    export(path, reports, ExportOptions(language), drawing)
    if path.suffix == ".pdf":
        content = path.read_bytes()
        whole = content.startswith(b"%PDF-") and content.rstrip().endswith(b"%%EOF") and b"/FontFile" in content
        yield confirmed(subject, msg("The file is whole and holds its fonts"), whole)
        return
    say, text = Translator(language), _text_of(path)
    held = sum(say(report.verdict) in text for report in reports)
    yield Finding(subject, msg("Verdicts read back from the file"), len(reports), held, held == len(reports))


def _text_of(path: Path) -> str:
    if path.suffix == ".xlsx":
        from python_calamine import CalamineWorkbook

        with CalamineWorkbook.from_path(path) as book:
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]
        return "\n".join(str(cell) for sheet in sheets for row in sheet for cell in row)
    from html import unescape

    text = path.read_text("utf-8-sig")
    return unescape(text) if path.suffix == ".html" else text.replace('""', '"')


def check_legacy_text(folder: Path, subject: Shown) -> Iterator[Finding]:
    path = folder / f"{FILE_STEM} cp932.csv"
    path.write_bytes(_LEGACY_TEXT.encode("cp932"))
    _, measured, remarks = read_file(path).tables[0].columns
    right = measured.values.tolist() == [10.01, 10.03] and remarks.shown(0) == "髙さを測定しました"
    yield confirmed(subject, msg("A Shift-JIS CSV file is read correctly"), right)


def check_program(subject: Shown) -> Iterator[Finding]:
    modules = [each.name for each in pkgutil.walk_packages(calc_tools.__path__, "calc_tools.")]
    yield confirmed(subject, msg("Every part loads"), all(map(import_module, modules)))
    words = {Translator(language)(msg("Self-test")) for language in LANGUAGES}
    yield Finding(subject, msg("Languages"), len(LANGUAGES), len(words), len(words) == len(LANGUAGES))


def check_model_libraries(subject: Shown) -> Iterator[Finding]:
    """Makes a client and gives it a tool. It sends nothing, and reads no key."""
    from langchain_openai import ChatOpenAI
    from pydantic import SecretStr

    client = ChatOpenAI(model="none", api_key=SecretStr("none"), base_url="https://model.invalid/v1")
    bound = client.bind_tools([Request])
    yield confirmed(subject, msg("The libraries load (nothing is sent)"), getattr(bound, "kwargs", {}).get("tools"))
    stores = [each.load() for each in entry_points(group="keyring.backends")]
    yield confirmed(subject, msg("The library that keeps keys loads"), stores)
