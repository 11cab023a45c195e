"""One user's settings, and the site's. Neither ever holds a key."""

from pathlib import Path
from typing import Any, Literal

from platformdirs import site_data_path
from pydantic import Field, ValidationError

from calc_tools.export.atomic import replacing
from calc_tools.model.conventions import Conventions, Record, SavedFormula
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.sheets.corrections import Corrections
from calc_tools.workspace.home import home


class Settings(Record):
    format: Literal[1] = 1
    formulas: tuple[SavedFormula, ...] = ()
    corrections: dict[str, Corrections] = Field(default_factory=dict)  # by the form that they were made for


class SiteSettings(Record):
    """The one file that a quality manager hands to every PC."""

    format: Literal[1] = 1
    conventions: Conventions = Conventions()
    allow_remote_models: bool = True


def read_record[R: Record](path: Path, kind: type[R]) -> R:
    """A faulty file is never passed over for the defaults: the site's rules would then be silently off."""
    try:
        return kind.model_validate_json(path.read_text("utf-8-sig"))
    except ValidationError as failure:
        error = failure.errors()[0]
        entry = ".".join(map(str, error["loc"])) or error["msg"]
    except (OSError, UnicodeError) as failure:
        entry = str(failure)
    text = msg("The settings in {file} cannot be read ({entry}). Correct the file, or replace or delete it.")
    raise Problem(text.fill(file=str(path), entry=entry))


def write_record(path: Path, record: Record) -> None:
    with replacing(path) as draft:
        draft.write_text(record.model_dump_json(indent=2), "utf-8")


def load_settings() -> Settings:
    path = home() / "settings.json"
    return read_record(path, Settings) if path.exists() else Settings()


def update_settings(**fields: Any) -> None:
    """Reads the file first, since another window may have changed it."""
    write_record(home() / "settings.json", load_settings().model_copy(update=fields))


def site_settings_path() -> Path:
    """A file that an administrator put in place for the whole PC stands over the user's own copy."""
    for_all = site_data_path("Kenzan", appauthor=False) / "site.json"
    return for_all if for_all.exists() else home() / "site.json"


def load_site_settings() -> SiteSettings:
    path = site_settings_path()
    return read_record(path, SiteSettings) if path.exists() else SiteSettings()


def save_site_settings(settings: SiteSettings) -> None:
    write_record(site_settings_path(), settings)


def default_conventions() -> Conventions:
    """What new work starts with: the site's conventions and formulas, and the user's own formulas."""
    site = load_site_settings().conventions
    formulas = {each.name.casefold(): each for each in (*load_settings().formulas, *site.formulas)}
    return site.model_copy(update={"formulas": tuple(formulas.values())})
