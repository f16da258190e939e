"""Chooses the files of a handout and of an autograder. What is not chosen here stays out."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from workbook import includes
from workbook.course import Exercise, load_course
from workbook.handout.starters import handout_starter
from workbook.project import ROOT, STARTERS

Files = dict[Path, bytes]  # By the path from the root.

TEMPLATES = Path(__file__).with_name("templates")
MACHINERY = (
    "workbook",
    "CMakeLists.txt",
    "CMakePresets.json",
    "environment.yml",
    "LICENSE",
    ".gitignore",
    ".clang-format",
)
MACHINERY_FOLDERS = (
    "cmake",
    "common",
    "tools/workbook",
    "sim/compiler",
    "sim/include",
    "sim/runtime",
    "sim/support",
)
# The simulator's other tests and its benchmarks are whole kernels, some of them like solutions.
MACHINERY_FILES = (
    "tools/setup.sh",
    "sim/CMakeLists.txt",
    "sim/toolchain.hpp.in",
    "sim/tests/CMakeLists.txt",
    "sim/tests/rewriter_test.cpp",
    "sim/tests/rewriter_fuzzer.cpp",
)
STUDENT_DOCS = (
    "route.md",
    "commands.md",
    "glossary.md",
    "troubleshooting.md",
    "clusters.md",
    "simulator.md",
    "simulator-accuracy.md",
    "benchmarks.md",
)
OWN_SOLUTION = r'namespace solution \{{\n#include "{}\.cu"\n\}}.*\n\n'


def files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"]


def read_all(paths: Iterable[Path]) -> Files:
    return {path.relative_to(ROOT): path.read_bytes() for path in paths if path.is_file()}


def machinery() -> Files:
    paths = [ROOT / name for name in MACHINERY + MACHINERY_FILES]
    return read_all(paths + [path for name in MACHINERY_FOLDERS for path in files_in(ROOT / name)])


def is_solution(path: Path) -> bool:
    return path.is_relative_to(ROOT / "solutions")


def benchmark_without_solution(exercise: Exercise) -> Files:
    """It then times the student's code beside the naive version and the library. One that needs
    more of the solutions than the exercise's own function is left out."""
    bench = exercise.benchmark
    sources = includes.bench_sources(exercise) - includes.closure([exercise.solution])
    if not exercise.has_benchmark or any(map(is_solution, sources)):
        return {}
    text, blocks = re.subn(OWN_SOLUTION.format(exercise.id), "", bench.read_text())
    contract = "".join(path.read_text() for path in (ROOT / exercise.chapter).glob("*.hpp"))
    if blocks != 1 or any(
        f" {name}(" not in contract for name in re.findall(r"solution::(\w+)", text)
    ):
        return {}
    headers = {path for path in includes.closure([exercise.solution]) if not is_solution(path)}
    needed = "".join(
        f'#include "{os.path.relpath(path, bench.parent)}"\n'
        for path in sorted(headers)
        if path.suffix == ".hpp"
    )
    return read_all(path for path in sources if not includes.stand_in(path)) | {
        bench.relative_to(ROOT): (needed + text.replace("solution::", "::")).encode()
    }


def unlink_absent(page: Path, text: str, files: Files) -> str:
    present = set(files) | {folder for path in files for folder in path.parents}

    def keep_or_unlink(link: re.Match[str]) -> str:
        return link[0] if Path(os.path.normpath(page.parent / link[2])) in present else link[1]

    return re.sub(r"!?\[([^\]]*)\]\(([\w./-]+)(?:#[\w-]+)?\)", keep_or_unlink, text)


def handout_files(exercises: list[Exercise], given: Collection[str]) -> Files:
    chapters = list(dict.fromkeys(exercise.chapter for exercise in exercises))
    files = machinery() | read_all(ROOT / "docs" / name for name in STUDENT_DOCS)
    files |= read_all(path for path in files_in(ROOT / "docs/results") if path.suffix != ".json")
    sources = [path for exercise in exercises for path in includes.test_sources(exercise)]
    sources += [path for path in includes.chapter_headers() if path.parent.name in chapters]
    starters = {exercise: handout_starter(exercise, given) for exercise in exercises}
    for exercise, starter in starters.items():
        files |= benchmark_without_solution(exercise)
        sources += includes.included_by(exercise.file, starter)

    for path in includes.closure(sources, handout=True):
        chapter = path.relative_to(ROOT).parts[0]
        is_given = path.suffix == ".cuh" and all(
            e.id in given for e in load_course() if e.chapter == chapter
        )
        files[path.relative_to(ROOT)] = (
            (not is_given and includes.stand_in(path)) or path
        ).read_bytes()
    for exercise, starter in starters.items():
        files[Path(f"{exercise.id}.cu")] = starter.encode()
        files[(STARTERS / f"{exercise.id}.txt").relative_to(ROOT)] = starter.encode()
    for chapter in chapters:
        files |= read_all([ROOT / chapter / "chapter.toml", *(ROOT / chapter).glob("*.md")])

    lessons = "\n".join(f"- [{chapter}]({chapter}/README.md)" for chapter in chapters)
    files[Path("README.md")] = (
        (TEMPLATES / "README.md").read_text().replace("{lessons}", lessons).encode()
    )
    files[Path(".github/workflows/check.yml")] = (TEMPLATES / "check.yml").read_bytes()
    for page in (path for path in files if path.suffix == ".md"):
        files[page] = unlink_absent(page, files[page].decode(), files).encode()
    assert not any(is_solution(ROOT / path) for path in files)
    return files


def grader_files(exercises: list[Exercise]) -> Files:
    """The chapters that are graded, with their solutions, and what those include."""
    chapters = {exercise.chapter for exercise in exercises}
    whole = [exercise for exercise in load_course() if exercise.chapter in chapters]
    sources = [
        path for exercise in whole for path in (exercise.solution, *includes.test_sources(exercise))
    ]
    paths = includes.closure([*sources, *includes.chapter_headers()])
    paths |= {path for header in includes.chapter_headers() if (path := includes.stand_in(header))}
    for chapter in chapters:
        paths |= {
            ROOT / chapter / "chapter.toml",
            *files_in(ROOT / "solutions" / chapter / "edits"),
        }
    return machinery() | read_all(paths)
