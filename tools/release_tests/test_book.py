"""`./workbook docs`, in a copy of the project."""

import html
import json
import re
import shutil
import subprocess

import pytest

from workbook.course import load_course, select_one
from workbook.project import ROOT
from workbook.variants import solution_text, starter

TILES = select_one(load_course(), "04_register_tiles")


def build(root):
    return subprocess.run([root / "workbook", "docs"], capture_output=True, text=True, timeout=300)


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    left_out = shutil.ignore_patterns(".*", "build", "__pycache__")
    copy = shutil.copytree(ROOT, tmp_path_factory.mktemp("home") / "Zoë, été", ignore=left_out)
    (copy / f"{TILES.id}.cu").write_text("// my own work\n")
    done = build(copy)
    assert done.returncode == 0, done.stderr
    return copy


def page(root, name):
    return (root / "build/output/book" / name).read_text()


def test_code_is_the_real_files(root):
    for name, wanted in (
        ("file-05-gemm-04-register-tiles-cu.html", starter(TILES).source),
        ("file-solutions-05-gemm-04-register-tiles-cu.html", solution_text(TILES)),
    ):
        shown = re.search(r'<pre class="code">(.*)</pre>', page(root, name), re.DOTALL)[1]
        assert text_of(shown) + "\n" == wanted


def test_a_solution_is_a_folded_difference_from_the_step_before(root):
    section = page(root, "lesson-05-gemm.html").split('<h2 id="04_register_tiles')[1]
    fold = re.search(r"<details><summary>Solution(.*?)</details>", section, re.DOTALL)[1]
    assert "03_shared_tiles</summary>" in fold
    before = solution_text(select_one(load_course(), "03_shared_tiles")).splitlines()
    after = solution_text(TILES).splitlines()
    for tag, has, lacks in (("ins", after, before), ("del", before, after)):
        lines = {text_of(line)[2:] for line in re.findall(f"<{tag}>(.*?)</{tag}>", fold)}
        assert set(has) - set(lacks) <= lines <= set(has)


def test_every_hint_is_folded_and_cannot_be_searched_for(root):
    sections = json.loads(page(root, "sections.js").split("=", 1)[1].rstrip(";\n"))
    searchable = " ".join(f"{section['heading']} {section['text']}" for section in sections)
    for exercise in load_course():
        lesson = page(root, f"lesson-{exercise.chapter.replace('_', '-')}.html")
        assert exercise.name in searchable
        for hint in exercise.hints:
            assert f"</summary>\n<p>{html.escape(hint)}</p></details>" in lesson
            assert hint not in searchable
    assert "resample_file()" in searchable


@pytest.mark.parametrize(
    "file, addition, says",
    [
        ("docs/route.md", "[gone](gone.md)", "docs/route.md has a link to gone.md"),
        ("docs/route.md", "[gone](commands.md#gone)", "links to docs-commands.html#gone"),
        ("02_memory/02_memory.hpp", "/// @param gone\nvoid f(int n);", "Doxygen objects"),
    ],
)
def test_a_broken_link_or_a_warning_fails_and_keeps_the_old_book(root, file, addition, says):
    before = page(root, "docs-route.html")
    (root / file).write_text(f"{(ROOT / file).read_text()}\n{addition}\n")
    done = build(root)
    shutil.copy(ROOT / file, root / file)
    assert done.returncode == 2
    assert says in done.stderr
    assert page(root, "docs-route.html") == before


def test_a_handout_has_a_book_without_solutions(tmp_path):
    subprocess.run([ROOT / "workbook", "handout", "02", "--out", tmp_path / "h"], check=True)
    done = build(tmp_path / "h")
    assert done.returncode == 0, done.stderr
    lesson = page(tmp_path / "h", "lesson-02-memory.html")
    assert "<summary>Hint 1" in lesson
    assert "<summary>Solution" not in lesson
