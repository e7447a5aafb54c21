"""Books in EPUB: a ZIP archive whose package file lists XHTML chapters in reading order. Only their text is shown."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree, html

from overhand_messages.scene import HEADING, File
from overhand_nodes.apps.media.book import Book, Leaf, paginate, tidy
from overhand_nodes.apps.media.folder import BadFile, check_size

MAX_MB, MAX_CHAPTER_MB = 500, 10
_HEADINGS = ("h1", "h2", "h3", "h4")
_BLOCKS = (*_HEADINGS, "h5", "h6", "p", "div", "br", "li", "dt", "dd", "tr", "blockquote", "section", "pre", "figure")
_BREAK = "\u2029"


def describe(path: Path) -> Book:
    check_size(path.stat().st_size, MAX_MB)
    with ZipFile(path) as archive:
        package, members = _package(archive)
        if "META-INF/encryption.xml" in archive.namelist():
            ciphers = _xml(archive, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
            if {unquote(cipher.get("URI", "")) for cipher in ciphers} & set(_chapters(archive)):
                raise BadFile("it is locked by DRM")
    covers = [meta.get("content") for meta in package.iterfind(".//{*}meta[@name='cover']")]
    covers += [item.get("id") for item in package.iterfind(".//{*}item") if "cover-image" in item.get("properties", "")]
    cover = next((File(str(path), 512, member=members[name]) for name in covers if name in members), None)
    authors = ", ".join(tidy(creator.text or "") for creator in package.iterfind(".//{*}creator"))
    return Book(path, tidy(package.findtext(".//{*}title") or path.stem), authors, cover)


def leaves(path: Path) -> Iterator[Leaf]:
    with ZipFile(path) as archive:
        for chapter in _chapters(archive):
            if (source := _read(archive, chapter)).strip():
                yield from paginate(_paragraphs(source))


def _read(archive: ZipFile, member: str) -> bytes:
    check_size(archive.getinfo(member).file_size, MAX_CHAPTER_MB)
    return archive.read(member)


def _xml(archive: ZipFile, member: str) -> Any:
    return etree.fromstring(_read(archive, member), etree.XMLParser(resolve_entities=False, recover=True))


def _package(archive: ZipFile) -> tuple[Any, dict[str, str]]:
    """The package file, and where in the archive each of its items is."""
    name = _xml(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    package, folder = _xml(archive, name), posixpath.dirname(name)
    items = package.iterfind(".//{*}item")
    return package, {i.get("id"): posixpath.normpath(posixpath.join(folder, unquote(i.get("href")))) for i in items}


def _chapters(archive: ZipFile) -> list[str]:
    package, members = _package(archive)
    return [members[entry.get("idref")] for entry in package.iterfind(".//{*}itemref")]


def _paragraphs(source: bytes) -> Iterator[str]:
    try:
        document: Any = etree.fromstring(source, etree.XMLParser(resolve_entities="internal"))  # type: ignore[arg-type]
    except etree.XMLSyntaxError:  # many books use HTML's entities, or leave tags open
        document = html.document_fromstring(source, html.HTMLParser(encoding="utf-8"))
    etree.strip_elements(document, "{*}head", "{*}script", "{*}style", etree.Comment, with_tail=False)
    for block in document.iter(*(f"{{*}}{tag}" for tag in _BLOCKS)):
        mark = HEADING if etree.QName(block).localname in _HEADINGS else ""
        block.text, block.tail = _BREAK + mark + (block.text or ""), _BREAK + (block.tail or "")
    for cell in document.iter("{*}td", "{*}th"):
        cell.tail = " " + (cell.tail or "")
    paragraphs = map(tidy, "".join(document.itertext()).split(_BREAK))
    return (paragraph for paragraph in paragraphs if paragraph != HEADING)
