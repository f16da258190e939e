"""`docs`: build the book."""

import shutil
import tempfile
from argparse import Namespace
from pathlib import Path

from workbook.book import doxygen, scan
from workbook.book.pages import Manuscript
from workbook.display import console
from workbook.project import BUILD, ROOT, UserError, locked, shown

BOOK = BUILD / "output" / "book"


def docs(_: Namespace) -> int:
    manuscript = Manuscript()
    BOOK.parent.mkdir(parents=True, exist_ok=True)
    with locked("book"), tempfile.TemporaryDirectory(dir=BOOK.parent) as stage:
        site = doxygen.build_site(manuscript.pages, Path(stage))
        for picture in manuscript.pictures:
            copy = site / picture.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(picture, copy)
        pages = scan.scan(site)
        for unused in [page for page in site.glob("*.html") if page.name not in pages]:
            unused.unlink()  # Doxygen's indexes of members, for which the search stands in.
        if broken := scan.broken_links(site, pages):
            raise UserError("These links lead nowhere:\n" + "\n".join(broken))
        (site / "sections.js").write_text(scan.search_index(pages))
        shutil.rmtree(BOOK, ignore_errors=True)
        site.rename(BOOK)
    console.print(f"The book has {len(pages)} pages. Open {shown(BOOK / 'index.html')}")
    return 0
