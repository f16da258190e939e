"""Which pages the book has, in which order, and what they are called in the site."""

import re
from functools import cache
from pathlib import Path

from workbook.course import load_course
from workbook.project import ROOT, shown

# A page under docs/ that is not named here comes last.
START = ("route",)
REFERENCE = (
    "commands",
    "glossary",
    "troubleshooting",
    "clusters",
    "simulator",
    "simulator-accuracy",
)
RESULTS = ("results/README", "benchmarks")
RESAMPLER = ("volresample", "volresample-torch", "results/decision/report")
INSTRUCTORS = ("teaching", "grading")


def docs(names: tuple[str, ...]) -> list[Path]:
    return [ROOT / "docs" / f"{name}.md" for name in names]


def lesson_pages(chapter: str) -> list[Path]:
    """The lesson, and then its side pages."""
    return sorted((ROOT / chapter).glob("*.md"), key=lambda page: (page.stem != "README", page))


def parts() -> dict[str, list[Path]]:
    """A handout has only some of them."""
    chapters = dict.fromkeys(exercise.chapter for exercise in load_course())
    wanted = {
        "Start": [ROOT / "README.md", *docs(START)],
        "Lessons": [page for chapter in chapters for page in lesson_pages(chapter)],
        "Reference": docs(REFERENCE),
        "Speed": docs(RESULTS),
        "The resampler": docs(RESAMPLER),
        "Instructors": docs(INSTRUCTORS),
    }
    placed = {page for pages in wanted.values() for page in pages}
    wanted["Contributors"] = sorted(set(ROOT.glob("docs/*.md")) - placed)
    present = {part: [page for page in pages if page.exists()] for part, pages in wanted.items()}
    return {part: pages for part, pages in present.items() if pages}


@cache
def api_headers() -> list[Path]:
    patterns = (
        "[0-9][0-9]_*/*.hpp",
        "[0-9][0-9]_*/*.cuh",
        "common/include/workbook/*",
        "*/volresample/include/volresample/*",
    )
    return [header for pattern in patterns for header in sorted(ROOT.glob(pattern))]


def title_of(page: Path) -> str:
    return page.read_text("utf-8-sig").split("\n", 1)[0].lstrip("# ")


def page_name(source: Path) -> str:
    """The name of the page that shows `source`, without .html."""
    if source == ROOT / "README.md":
        return "index"
    if source in api_headers():  # Doxygen chooses these.
        return source.name.replace("_", "__").replace(".", "_8")
    path = shown(source).removesuffix(".md").removesuffix("/README")
    kind = "lesson-" * path[0].isdigit() if source.suffix == ".md" else "file-"
    return kind + re.sub(r"[^a-z0-9]+", "-", path.lower())
