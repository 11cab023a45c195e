"""The one reader of typed dates."""

from datetime import datetime


def read_date(text: str) -> datetime | None:
    """The day or moment that the whole text spells, or None."""
    try:
        return datetime.fromisoformat(text.strip().replace("/", "-"))
    except ValueError:
        return None
