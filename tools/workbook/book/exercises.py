"""What the book adds under each exercise of a lesson: hints, the solution and our timings."""

import re
from dataclasses import replace
from functools import cache
from html import escape
from typing import Any

from workbook import results, variants
from workbook.book import code, markdown
from workbook.book.contents import page_name
from workbook.contests import contest_title, table
from workbook.course import Exercise
from workbook.project import has_solutions
from workbook.results_page import markdown_table


def fold(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>\n{body}</details>\n"


def step_before(exercise: Exercise) -> tuple[str, str]:
    """Its name and its code: on a ladder the solution before, and otherwise the starter."""
    if previous := variants.read_edits(exercise)["starter"].get("previous"):
        return previous, variants.solution_text(replace(exercise, name=previous))
    return "the starter", variants.starter(exercise).source


def solution_fold(exercise: Exercise) -> str:
    if exercise.worked_example or not has_solutions():
        return ""
    name, before = step_before(exercise)
    changes = code.difference(before, variants.solution_text(exercise))
    whole = f'<p><a href="{page_name(exercise.solution)}.html">The whole file</a></p>\n'
    return fold(f"Solution, as changes to {name}", changes + whole)


@cache
def stored_results() -> list[Any]:
    return list(results.load_all(results.FOLDER).values())


def timings_fold(exercise: Exercise) -> str:
    lines = []
    for stored in stored_results():
        for contest in results.contests_of(stored).get(exercise.id, ()):
            lines.append(f"{results.device_name(stored)}: {contest_title(contest)}\n")
            lines += markdown_table(*table(contest))
    return fold("Our timings", markdown.render("\n".join(lines))) if lines else ""


def folds(exercise: Exercise) -> str:
    hints = (
        fold(f"Hint {number}", f"<p>{escape(hint)}</p>")
        for number, hint in enumerate(exercise.hints, 1)
    )
    return "".join(hints) + solution_fold(exercise) + timings_fold(exercise)


def with_folds(lesson: str, exercises: list[Exercise]) -> str:
    """`lesson` is HTML, in which each exercise has a section."""
    sections = re.split(r"(?=<h2 )", lesson)
    for exercise in exercises:
        heading = f'<h2 id="{exercise.name}-'
        sections = [s + folds(exercise) if s.startswith(heading) else s for s in sections]
    return "".join(sections)
