"""Write docs/methods.md from the analyses' declarations: `python installer/methods_page.py`."""

from pathlib import Path

from calc_tools.analyses.declaration import FAMILIES, AnyAnalysis, Parameter
from calc_tools.analyses.registry import ANALYSES
from calc_tools.model.message import Translator

PAGE = Path(__file__).resolve().parent.parent / "docs" / "methods.md"
MARK = "<!-- The rest is written by installer/methods_page.py from the declarations. -->"
say = Translator()


def _flag(parameter: Parameter) -> str:
    choices = "\\|".join(parameter.about.choices)
    default = "" if parameter.default in (None, "", (), False) else say(parameter.default)
    flag = f"--{parameter.name.replace('_', '-')} {choices or parameter.type.upper()}".removesuffix(" FLAG")
    return f"| `{flag}`{' …' * parameter.many} | {say(parameter.about.label)} | {default} |"


def _section(analysis: AnyAnalysis) -> str:
    flags = "\n".join(["| flag | meaning | default |", "| --- | --- | --- |", *map(_flag, analysis.parameters)])
    return (
        f"### `{analysis.name}`: {say(analysis.title)}\n\n*{say(analysis.question)}* {analysis.method}\n\n"
        f"Checked against: {analysis.checked_against}\n\n<details><summary>Flags</summary>\n\n{flags}\n\n</details>"
    )


def page() -> str:
    parts = [PAGE.read_text("utf-8").partition(MARK)[0] + MARK]
    for family, title in FAMILIES.items():
        parts += [f"## {say(title)}", *(_section(analysis) for analysis in ANALYSES if analysis.family == family)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
