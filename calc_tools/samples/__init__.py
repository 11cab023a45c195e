"""Sheets to try, in each language. The readings are random numbers, from no real plant."""

from dataclasses import dataclass
from pathlib import Path

from calc_tools.model.message import Language, Message, msg


@dataclass(frozen=True)
class Sample:
    name: str
    title: Message

    def path(self, language: Language) -> Path:
        return Path(__file__).parent / language / f"{self.name}.xlsx"


SAMPLES = (
    Sample("inspection", msg("Inspection report")),
    Sample("subgroups", msg("Subgroup sheet (X̄-R)")),
    Sample("defects", msg("Defect log")),
    Sample("gauge", msg("Gauge study")),
)
