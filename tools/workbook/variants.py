"""Derives an exercise's starter and typical mistakes from its solution."""

import re
from dataclasses import dataclass, replace
from typing import Any

from workbook.course import Exercise, read_toml
from workbook.project import STARTERS, UserError, has_solutions, require_solutions

REGION = re.compile(r"^ *// BEGIN (\w+)\n(.*?)^ *// END \1\n", re.MULTILINE | re.DOTALL)
INTRO = re.compile(r"\A(//.*\n)+")
COMMENT_OR_STRING = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


@dataclass(frozen=True)
class Variant:
    """Code that the check must reject, and how."""

    name: str
    source: str
    reason: str  # Empty if any will do.
    says: str = ""
    needs_nvcc: bool = False


def read_edits(exercise: Exercise) -> dict[str, Any]:
    return read_toml(exercise.solution.parent / "edits" / f"{exercise.name}.toml")


def marked_solution(exercise: Exercise) -> str:
    require_solutions("That")
    return exercise.solution.read_text(encoding="utf-8-sig")


def solution_text(exercise: Exercise) -> str:
    return REGION.sub(r"\2", marked_solution(exercise))


def edited(source: str, edits: list[list[str]], what: str) -> str:
    for old, new in edits:
        if source.count(old) != 1:
            raise UserError(
                f"{what}: {old!r} is in the solution {source.count(old)} times, not once"
            )
        source = source.replace(old, new)
    return source


def starter(exercise: Exercise) -> Variant:
    if not has_solutions():
        stored = STARTERS / f"{exercise.id}.txt"
        return Variant("starter", stored.read_text("utf-8-sig"), reason="")
    if exercise.worked_example:
        return Variant("starter", solution_text(exercise), reason="")
    entry = read_edits(exercise)["starter"]
    if "previous" in entry:  # A step of a ladder starts from the solution of the step before.
        source = solution_text(replace(exercise, name=entry["previous"]))
        source = edited(source, entry["edits"], f"{exercise.id}, starter")
    else:
        source = marked_solution(exercise)
        if {match[1] for match in REGION.finditer(source)} != set(entry["regions"]):
            raise UserError(
                f"{exercise.id}: the solution's regions are not those in its edits file"
            )
        source = REGION.sub(lambda match: entry["regions"][match[1]], source)
    return Variant("starter", INTRO.sub(lambda _: entry["intro"], source), entry["reason"])


def mistakes(exercise: Exercise) -> list[Variant]:
    if not has_solutions():
        return []
    return [
        Variant(
            entry["name"],
            edited(solution_text(exercise), entry["edits"], f"{exercise.id}, {entry['name']}"),
            entry["reason"],
            entry.get("says", ""),
            entry.get("needs") == "nvcc",
        )
        for entry in read_edits(exercise)["mistake"]
    ]


def code_only(source: str) -> str:
    return "".join(COMMENT_OR_STRING.sub(lambda match: match[1] or "", source).split())


def is_untouched(exercise: Exercise) -> bool:
    """Whether the student's file is still the starter, apart from comments and layout."""
    if not exercise.file.is_file():
        return False
    text = exercise.file.read_text(encoding="utf-8-sig", errors="replace")
    return code_only(text) == code_only(starter(exercise).source)
