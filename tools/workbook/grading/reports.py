"""Writes the grades as CSV, JUnit XML, feedback, and Gradescope's results."""

import csv
import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

from workbook.grading.class_page import render_class_page
from workbook.grading.scores import Grade, Mark
from workbook.project import write_atomically

VERSION = 1
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    """Safe in a terminal, and allowed in XML."""
    return UNPRINTABLE.sub("?", text)


def inert(cell: str) -> str:
    """A spreadsheet takes it for text, never for a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def render_csv(grades: list[Grade]) -> str:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["student", "score", "max_score", *(m.exercise.id for m in grades[0].marks)])
    for grade in grades:
        # A ; in a name would begin a new cell where that is the separator.
        name = re.sub(r";(?=\s*[=+@-])", ";'", inert(grade.student.name))
        cells = [f"{mark.score:g}" if mark.is_graded else "not graded" for mark in grade.marks]
        writer.writerow([name, f"{grade.score:g}", f"{grade.max_score:g}", *cells])
    return table.getvalue()


def points_of(mark: Mark) -> str:
    return f" ({mark.score:g} of {mark.max_score:g})" * mark.is_graded


def render_feedback(grade: Grade) -> str:
    lines = [f"{grade.student.name}: {grade.score:g} of {grade.max_score:g} points"]
    lines += grade.student.notes
    for mark in grade.marks:
        lines += ["", f"{mark.exercise.id}: {mark.headline}{points_of(mark)}"]
        lines += [f"  {line}" for line in mark.explanation()]
    return plain("\n".join(lines)) + "\n"


def render_junit(grades: list[Grade]) -> bytes:
    root = ElementTree.Element("testsuites")
    for grade in grades:
        name = plain(grade.student.name)
        suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(len(grade.marks)))
        for mark in grade.marks:
            case = ElementTree.SubElement(suite, "testcase", classname=name, name=mark.exercise.id)
            if mark.outcome.verdict.status != "passed":
                tag = "failure" if mark.is_graded else "skipped"
                message = plain(mark.headline + points_of(mark))
                detail = ElementTree.SubElement(case, tag, message=message)
                detail.text = plain("\n".join(mark.explanation()))
        suite.set("failures", str(len(suite.findall("*/failure"))))
        suite.set("skipped", str(len(suite.findall("*/skipped"))))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def render_json(grade: Grade) -> str:
    exercises = [
        {
            "id": m.exercise.id,
            "status": m.outcome.verdict.status,
            "reason": m.outcome.verdict.reason or None,
            "score": m.score,
            "max_score": m.max_score,
            "speed": m.outcome.speed,
            "file": m.path or None,
        }
        for m in grade.marks
    ]
    totals = {"student": grade.student.name, "score": grade.score, "max_score": grade.max_score}
    return json.dumps({"version": VERSION, **totals, "exercises": exercises}, indent=1)


def write_reports(grades: list[Grade], conditions: list[str], out: Path) -> None:
    for grade in grades:
        folder = out / "feedback" / grade.student.name.encode()[:250].decode(errors="ignore")
        write_atomically(folder / "feedback.txt", render_feedback(grade).encode())
        write_atomically(folder / "junit.xml", render_junit([grade]))
        write_atomically(folder / "grade.json", render_json(grade).encode())
    write_atomically(out / "junit.xml", render_junit(grades))
    write_atomically(out / "class.html", plain(render_class_page(grades, conditions)).encode())
    write_atomically(out / "grades.csv", render_csv(grades).encode())


def gradescope_test(mark: Mark, visibility: str) -> dict[str, object]:
    test: dict[str, object] = {
        "name": mark.exercise.id,
        "score": mark.score,
        "max_score": mark.max_score,
        "output": plain("\n".join([mark.headline, *mark.explanation()])),
        "visibility": visibility,
    }
    if mark.is_graded:
        test["status"] = "passed" if mark.outcome.verdict.status == "passed" else "failed"
    return test


def write_gradescope(grade: Grade, visibility: str, path: Path) -> None:
    results = {
        "score": grade.score,
        "output": plain("\n".join(grade.student.notes)),
        "tests": [gradescope_test(mark, visibility) for mark in grade.marks],
    }
    write_atomically(path, json.dumps(results, indent=1).encode())
