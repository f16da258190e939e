"""Reads a finished site: for links that lead nowhere, and for the search's index."""

import json
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

HEADINGS = ("h2", "h3", "h4")
UNSEARCHED = ("nav", "script", "details", "head", "footer")  # A search must not spoil a hint.


class ScannedPage(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.title = ""
        self.anchors = {""}
        self.links: list[str] = []
        self.sections = [{"anchor": "", "heading": "", "text": ""}]
        self._open: list[str] = []  # Only the elements that decide where text goes.
        self._last_anchor = ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value for name, value in attrs if value}
        if anchor := values.get("id") or (tag == "a" and values.get("name")):
            self.anchors.add(anchor)
            self._last_anchor = anchor
        self.links += [values[name] for name in ("href", "src") if name in values]
        if tag in (*HEADINGS, *UNSEARCHED, "title"):
            self._open.append(tag)
        if tag in HEADINGS:
            self.sections.append({"anchor": self._last_anchor, "heading": "", "text": ""})

    def handle_endtag(self, tag: str) -> None:
        if self._open[-1:] == [tag]:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        if "title" in self._open:
            self.title += data
        elif not set(self._open) & set(UNSEARCHED):
            self.sections[-1]["heading" if self._open else "text"] += data


def scan(site: Path) -> dict[str, ScannedPage]:
    """The pages that a reader can reach from the first."""
    pages: dict[str, ScannedPage] = {}
    waiting = ["index.html"]
    while waiting:
        name = waiting.pop()
        if name not in pages and name.endswith(".html") and (site / name).is_file():
            pages[name] = ScannedPage(site / name)
            waiting += [link.partition("#")[0] for link in pages[name].links]
    return dict(sorted(pages.items()))


def broken_links(site: Path, pages: dict[str, ScannedPage]) -> list[str]:
    def leads_somewhere(origin: str, link: str) -> bool:
        parts = urlsplit(link)
        name = unquote(parts.path) or origin
        if name in pages:
            return bool(parts.scheme) or unquote(parts.fragment) in pages[name].anchors
        return bool(parts.scheme) or (site / name).is_file()

    return [
        f"{name} links to {link}"
        for name, page in pages.items()
        for link in dict.fromkeys(page.links)
        if not leads_somewhere(name, link)
    ]


def search_index(pages: dict[str, ScannedPage]) -> str:
    """A script, which a browser loads even without a server. Doxygen's own knows only names."""
    entries = [
        {
            "link": f"{name}#{section['anchor']}",
            "page": page.title,
            "heading": " ".join(section["heading"].replace("◆", "").split()),
            "text": " ".join(section["text"].split()),
        }
        for name, page in pages.items()
        if name.startswith(("index", "lesson-", "docs-", "struct", "class", "namespace"))
        or name.endswith(("_8hpp.html", "_8cuh.html"))
        for section in page.sections
    ]
    return f"const sections = {json.dumps(entries)};\n"
