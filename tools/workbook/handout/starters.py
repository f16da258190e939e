"""A starter that holds an earlier exercise's solution is emptied for a handout."""

import re
from collections.abc import Collection

from workbook import variants
from workbook.course import Exercise
from workbook.project import ROOT

DEFINITION = re.compile(r"^(\w[\w:<>*&]*) (\w+)(\([^{};]*\)) \{", re.MULTILINE)


def handout_starter(exercise: Exercise, given: Collection[str] = ()) -> str:
    """`given` has the ids of solutions that students may see."""
    source = variants.starter(exercise).source
    entry = {} if exercise.worked_example else variants.read_edits(exercise)["starter"]
    earlier = entry.get("previous") or entry.get("gives_away")
    if not earlier or f"{exercise.chapter}/{earlier}" in given:
        return source

    contract = (ROOT / exercise.chapter / f"{exercise.chapter}.hpp").read_text()
    lines = [
        f"// Begin with your own answer to {earlier}: copy its code here, under the name below.",
        "// In the full workbook, this file starts as that step's solution, and says:",
        *(line.replace("//", "//  ", 1) for line in entry["intro"].splitlines()),
        *re.findall(r"^#include .*", source, re.MULTILINE),
    ]
    for result, name, parameters in DEFINITION.findall(source):
        if re.search(rf"^{re.escape(result)} {name}\(", contract, re.MULTILINE):
            body = ["  // TODO"] + ["  return {};"] * (result != "void")
            lines += ["", f"{result} {name}{parameters} {{", *body, "}"]
    return "\n".join(lines) + "\n"
