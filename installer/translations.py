"""Keep the translations in step with the source, and compile them.

    python installer/translations.py [FOLDER ...]

Each source folder has one catalog for each language. This adds the messages that the named folders (or all) lack,
drops those that are gone, lists what is left to translate, and compiles. Building the wheel compiles too.
"""

import sys
from io import BytesIO
from pathlib import Path
from typing import Any
from uuid import uuid4

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent.parent
LOCALES = ROOT / "calc_tools" / "locales"
LANGUAGES = ("ja", "ko")


def source_folders() -> list[Path]:
    return sorted({path.parent for top in ("calc_tools", "gui") for path in (ROOT / top).rglob("*.py")})


def catalog_path(folder: Path, language: str) -> Path:
    name = "-".join(folder.relative_to(ROOT).parts).removeprefix("calc_tools-")
    return LOCALES / language / f"{name}.po"


def messages_in(folder: Path) -> list[str]:
    found = (
        entry for path in sorted(folder.glob("*.py")) for entry in extract_from_file("python", path, {"msg": None})
    )
    return list(dict.fromkeys(str(entry[1]) for entry in found))


def translations_in(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    catalog = read_po(BytesIO(path.read_bytes()))
    return {str(entry.id): str(entry.string) for entry in catalog if entry.id and entry.string}


def all_translations(language: str) -> dict[str, str]:
    paths = sorted((LOCALES / language).glob("*.po"))
    return {text: translated for path in paths for text, translated in translations_in(path).items()}


def as_catalog(language: str, translations: dict[str, str]) -> Catalog:
    catalog = Catalog(locale=language, fuzzy=False)
    for text, translated in translations.items():
        catalog.add(text, translated).flags.clear()
    return catalog


def update(folder: Path, language: str, elsewhere: dict[str, str]) -> list[str]:
    """Rewrite one catalog, and return its messages that have no translation."""
    path, texts = catalog_path(folder, language), messages_in(folder)
    known = elsewhere | translations_in(path)
    if not texts:
        path.unlink(missing_ok=True)
        return []
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, as_catalog(language, {text: known.get(text, "") for text in texts}), width=0, omit_header=True)
    return [text for text in texts if text not in known]


def compile_catalogs() -> None:
    for language in LANGUAGES:
        target = LOCALES / language / "LC_MESSAGES" / "kenzan.mo"
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_stem(uuid4().hex)  # a running Kenzan never sees half a file
        with draft.open("wb") as file:
            write_mo(file, as_catalog(language, all_translations(language)))
        draft.replace(target)


class CompileCatalogs(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compile_catalogs()


def main() -> None:
    folders = [Path(name).resolve() for name in sys.argv[1:]] or source_folders()
    for language in LANGUAGES:
        elsewhere = all_translations(language)
        for folder in folders:
            for text in update(folder, language, elsewhere):
                print(f"{catalog_path(folder, language).relative_to(ROOT)}: {text}")
    compile_catalogs()


if __name__ == "__main__":
    main()
