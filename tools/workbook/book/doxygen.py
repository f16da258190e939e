"""Runs Doxygen on the pages and on the API's headers."""

import re
import subprocess
from pathlib import Path

from workbook.book import code, contents
from workbook.book.pages import Page, navigation
from workbook.project import ROOT, UserError

ASSETS = Path(__file__).with_name("assets")
# A page's summary bar, and a hidden link for web crawlers. Both lead to Doxygen's own dead links.
UNWANTED = re.compile(
    r'<div class="summary">.*?</div>|<a href="doxygen_crawl.html"(/>|></a>)', re.DOTALL
)


def run(*words: str, given: str = "", folder: Path) -> str:
    done = subprocess.run(
        ["doxygen", *words], input=given, cwd=folder, capture_output=True, encoding="utf-8"
    )
    if done.returncode != 0 or done.stderr.strip():
        raise UserError(f"Doxygen objects:\n{done.stderr.strip()}")
    return done.stdout


def write_sources(pages: dict[str, Page], stage: Path) -> None:
    (stage / "pages").mkdir()
    comments = []
    for name, page in pages.items():
        (stage / "pages" / f"{name}.html").write_text(f'<div class="page">\n{page.body}</div>\n')
        command = "@mainpage" if name == "index" else f"@page {name}"
        comments.append(f"/** {command} {page.title}\n@htmlinclude[block] {name}.html\n*/\n")
    (stage / "pages.dox").write_text("\n".join(comments))
    header = (ASSETS / "header.html").read_text().replace("{navigation}", navigation())
    (stage / "header.html").write_text(header)
    (stage / "book.css").write_text(code.stylesheet() + "\n" + (ASSETS / "book.css").read_text())
    # Within the stage, so that no character of the project's own path needs quoting.
    (stage / "assets").symlink_to(ASSETS)
    for source in contents.api_headers():
        copy = stage / "api" / source.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(source.read_bytes())


def settings(stage: Path) -> str:
    """Without those that this version of Doxygen does not know, and would warn of."""
    known = set(re.findall(r"^\w+", run("-s", "-g", "-", folder=stage), re.MULTILINE))
    lines = (ASSETS / "Doxyfile").read_text().splitlines()
    return "\n".join(line for line in lines if line.partition(" ")[0] in known) + "\n"


def build_site(pages: dict[str, Page], stage: Path) -> Path:
    """Returns the site's folder, within `stage`. Any warning is an error."""
    write_sources(pages, stage)
    run("-", given=settings(stage), folder=stage)
    for page in (stage / "html").glob("*.html"):
        page.write_text(UNWANTED.sub("", page.read_text("utf-8")), "utf-8")
    return stage / "html"
