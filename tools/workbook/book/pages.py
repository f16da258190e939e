"""Makes the body of each page from the project's files."""

import os
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from pathlib import Path

from workbook import results, variants
from workbook.book import code, contents, markdown
from workbook.book.contents import page_name, title_of
from workbook.book.exercises import with_folds
from workbook.course import load_course
from workbook.project import ROOT, UserError, has_solutions, shown


@dataclass
class Page:
    title: str
    body: str


def link_to(source: Path) -> str:
    is_side_page = source.parent.name != "docs" and source.stem != "README"
    style = ' class="side"' * is_side_page
    return f'<a href="{page_name(source)}.html"{style}>{escape(title_of(source))}</a>'


def navigation() -> str:
    groups = {part: list(map(link_to, pages)) for part, pages in contents.parts().items()}
    groups["API"] = ['<a href="files.html">Headers</a>', '<a href="annotated.html">Types</a>']
    return "".join(f"<b>{part}</b>{''.join(links)}\n" for part, links in groups.items())


class Manuscript:
    """The pages by name, and the pictures that they show."""

    def __init__(self) -> None:
        self.pages: dict[str, Page] = {}
        self.pictures: set[Path] = set()
        self._course = load_course()
        # A starter is shown as it is handed out, whatever the student has made of it.
        self._code = {e.file: variants.starter(e).source for e in self._course}
        if has_solutions():
            self._code |= {e.solution: variants.solution_text(e) for e in self._course}
        for source in self._code:
            self._add_listing(source)
        documents = [page for pages in contents.parts().values() for page in pages]
        for source in documents:
            self._add_document(source)
        for source, following in pairwise(documents):
            self.pages[page_name(source)].body += f'<p class="next">Next: {link_to(following)}</p>'

    def _add_listing(self, source: Path) -> None:
        text = self._code.get(source) or source.read_text("utf-8-sig")
        self.pages[page_name(source)] = Page(shown(source), code.listing(text, source.suffix[1:]))

    def _add_document(self, source: Path) -> None:
        text = source.read_text("utf-8-sig").partition("\n")[2]
        exercises = [e for e in self._course if source == ROOT / e.chapter / "README.md"]
        if exercises and (figures := sorted(results.FOLDER.glob(f"*/{source.parent.name}-*.png"))):
            text += "\n## Figures\n\n"
            text += "".join(f"![{path.stem}](../{shown(path)})\n\n" for path in figures)
        body = markdown.render(text, lambda target: self._relink(source, target))
        self.pages[page_name(source)] = Page(title_of(source), with_folds(body, exercises))

    def _relink(self, source: Path, target: str) -> str:
        if target.startswith(("#", "https://")):
            return target
        name, mark, anchor = target.partition("#")
        path = Path(os.path.normpath(source.parent / name))
        if not (path.is_file() or path in self._code):
            raise UserError(f"{shown(source)} has a link to {target}, which is no file.")
        if path.suffix == ".png":
            self.pictures.add(path)
            return shown(path)
        has_page = path.suffix == ".md" or path in self._code or path in contents.api_headers()
        if not has_page:
            self._add_listing(path)
        return f"{page_name(path)}.html{mark}{anchor}"
