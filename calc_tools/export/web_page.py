"""Results as one HTML file that needs no network, and as the HTML of a clipboard."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from calc_tools.export import outline, palette
from calc_tools.export.document import Document, chart_rows
from calc_tools.export.fonts import FONT_FAMILIES
from calc_tools.export.options import Drawing
from calc_tools.model.chart import Chart
from calc_tools.model.message import msg

_MOST_ROWS = 5000
_WIDTH, _HEIGHT = 860, 290


@cache
def templates() -> Environment:
    folder = FileSystemLoader(Path(__file__).parent / "templates")
    found = Environment(loader=folder, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    found.globals |= {"outline": outline, "palette": palette}
    return found


def web_page(document: Document, drawing: Drawing) -> str:
    def picture(chart: Chart, beside: int) -> str:
        return b64encode(drawing.svg(chart, document.say, (_WIDTH // beside, _HEIGHT))).decode()

    page = templates().get_template("page.html")
    return page.render(
        document=document,
        say=document.say,
        fonts=FONT_FAMILIES[document.say.language],
        chart_rows=chart_rows,
        picture=picture,
        most_rows=_MOST_ROWS,
        contents=msg("Contents"),
    )
