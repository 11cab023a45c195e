"""The parts of an xlsx file, as XML that can be edited. What is not touched is copied byte for byte."""

import posixpath
import zlib
from pathlib import Path
from urllib.parse import unquote
from xml.dom.minidom import Document, Element, Text, parseString
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from calc_tools.model.message import msg
from calc_tools.model.problem import Problem

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NOT_A_FORM = msg("{file} cannot be used as a form. In Excel, save it as an .xlsx workbook without a password.")
_CONTENT_TYPES = "[Content_Types].xml"
_NO_RELATIONS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_MOST_MEGABYTES, _MOST_SHEET_MEGABYTES = 200, 8


def within(node: Document | Element, name: str) -> list[Element]:
    """At any depth, whatever its namespace."""
    return list(node.getElementsByTagNameNS("*", name))


def children(element: Element, name: str | None = None) -> list[Element]:
    return [each for each in element.childNodes if isinstance(each, Element) and name in (None, each.localName)]


def text_of(element: Element) -> str:
    return "".join(each.data for each in element.childNodes if isinstance(each, Text))


def set_text(element: Element, text: str) -> None:
    assert element.ownerDocument
    for child in list(element.childNodes):
        element.removeChild(child)
    element.appendChild(element.ownerDocument.createTextNode(text))


def add_child(parent: Element, name: str, before: Element | None = None, /, **attributes: str) -> Element:
    """In the namespace of its parent."""
    assert parent.ownerDocument
    child = parent.ownerDocument.createElementNS(
        parent.namespaceURI, f"{parent.prefix}:{name}" if parent.prefix else name
    )
    for key, value in attributes.items():
        child.setAttribute(key, value)
    parent.insertBefore(child, before)
    return child


def point_to(element: Element, relation: str) -> None:
    element.setAttribute("xmlns:r", RELATIONS)
    element.setAttributeNS(RELATIONS, "r:id", relation)


class Package:
    def __init__(self, path: Path) -> None:
        try:
            with ZipFile(path) as archive:
                sizes = {each.filename: each.file_size / 1e6 for each in archive.infolist() if not each.is_dir()}
                sheets = sum(size for name, size in sizes.items() if "/worksheets/" in name)
                if sum(sizes.values()) > _MOST_MEGABYTES or sheets > _MOST_SHEET_MEGABYTES:
                    raise Problem(msg("{file} is too large for a form. Take its data sheets out.", file=path.name))
                self.parts = {name: archive.read(name) for name in sizes}
        except BadZipFile, zlib.error, RuntimeError, EOFError:
            raise Problem(NOT_A_FORM.fill(file=path.name)) from None
        except OSError as error:
            raise Problem(
                msg("The form {file} could not be opened: {cause}", file=path.name, cause=error.strerror)
            ) from None
        self._parsed: dict[str, Document] = {}

    def root(self, part: str) -> Element:
        if part not in self._parsed:
            self._parsed[part] = parseString(self.parts[part])
        found = self._parsed[part].documentElement
        assert found
        return found

    def _relations(self, part: str) -> list[Element]:
        name = _relations_of(part)
        return children(self.root(name)) if name in self.parts else []

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that a part points to, by the id of the relation. The package itself is ""."""
        return {
            each.getAttribute("Id"): posixpath.normpath(
                posixpath.join("/", posixpath.dirname(part), unquote(each.getAttribute("Target")))
            ).lstrip("/")
            for each in self._relations(part)
            if each.getAttribute("Type") == f"{RELATIONS}/{kind}" and each.getAttribute("TargetMode") != "External"
        }

    def add(self, owner: str, kind: str, pattern: str, content_type: str, content: bytes) -> tuple[str, str]:
        """A new part that `owner` points to, named by `pattern` with a free number. Gives the name and the relation."""
        name = next(
            name for number in range(1, len(self.parts) + 2) if (name := pattern.format(number)) not in self.parts
        )
        self.parts[name] = content
        add_child(self.root(_CONTENT_TYPES), "Override", PartName=f"/{name}", ContentType=content_type)
        self.parts.setdefault(_relations_of(owner), _NO_RELATIONS)
        taken = {each.getAttribute("Id") for each in self._relations(owner)}
        relation = next(each for number in range(1, len(taken) + 2) if (each := f"rId{number}") not in taken)
        target = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(owner)}")
        add_child(
            self.root(_relations_of(owner)), "Relationship", Id=relation, Type=f"{RELATIONS}/{kind}", Target=target
        )
        return name, relation

    def remove(self, owner: str, kind: str) -> None:
        for relation, name in self.related(owner, kind).items():
            self.parts.pop(name, None)
            for part, key, value in ((_relations_of(owner), "Id", relation), (_CONTENT_TYPES, "PartName", f"/{name}")):
                for entry in children(self.root(part)):
                    if entry.getAttribute(key) == value:
                        self.root(part).removeChild(entry)

    def save(self, path: Path) -> None:
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for name, content in self.parts.items():
                archive.writestr(
                    name, self._parsed[name].toxml("UTF-8", standalone=True) if name in self._parsed else content
                )


def _relations_of(part: str) -> str:
    return posixpath.join(posixpath.dirname(part), "_rels", f"{posixpath.basename(part)}.rels")
