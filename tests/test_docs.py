import re
from pathlib import Path

from installer import methods_page

ROOT = Path(__file__).parent.parent


def test_the_methods_page_is_current():
    assert methods_page.PAGE.read_text("utf-8") == methods_page.page(), "run installer/methods_page.py"


def test_links_between_the_docs_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
