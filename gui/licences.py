"""The licences of the libraries that Kenzan runs on. The packages' builder uses this too, so it needs no Qt."""

import re
from importlib.metadata import Distribution, PackageNotFoundError, PackagePath, distribution
from pathlib import Path

FILE_NAME = "LICENCES.txt"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def licence_name(library: Distribution) -> str:
    about = library.metadata
    classes = [line.rpartition(":: ")[2] for line in about.get_all("Classifier", []) if line.startswith("License ::")]
    named = about.get_all("License-Expression") or classes or about.get_all("License", [""])
    return ", ".join(name.partition("\n")[0] for name in named)


def notice(name: str, licence: str, sources: list[str], texts: list[str]) -> str:
    return "\n".join(["=" * 78, name, licence, *sources, "=" * 78, "", *(f"{text.strip()}\n" for text in texts)])


def licence_files(library: Distribution) -> list[PackagePath]:
    return [x for x in library.files or () if x.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(str(x))]


def library_notice(library: Distribution) -> str:
    texts = [file.read_binary().decode("utf-8", "replace").replace("\r\n", "\n") for file in licence_files(library)]
    source = f"https://pypi.org/project/{library.name}/{library.version}/"
    return notice(f"{library.name} {library.version}", licence_name(library), [source], texts)


def licences_text() -> str:
    """A package has a file that also covers Python and Qt. Any other installation bundles nothing but is told alike."""
    runtime = Path(__file__).parents[2]
    if runtime.name == "runtime" and (packaged := runtime.with_name(FILE_NAME)).exists():
        return packaged.read_text("utf-8-sig")
    found: dict[str, Distribution] = {}
    _add_requirements(distribution("kenzan"), found)
    return "\n".join(library_notice(found[name]) for name in sorted(found, key=str.lower))


def _add_requirements(library: Distribution, found: dict[str, Distribution]) -> None:
    for requirement in (each for each in library.requires or () if not re.search(r"extra\s*==", each)):
        try:
            needed = distribution(re.split(r"[^\w.-]", requirement)[0])
        except PackageNotFoundError:  # it is for another system
            continue
        if needed.name not in found:
            found[needed.name] = needed
            _add_requirements(needed, found)
