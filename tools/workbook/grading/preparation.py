"""Makes each exercise's examiner once, and keeps it in build/ from run to run."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

from workbook.build import Subject, exclusive_builder
from workbook.grading.audit import Symbols
from workbook.grading.examiner import Examiner, Standard
from workbook.grading.kit import assemble
from workbook.grading.sandbox import Sandbox
from workbook.grading.task import Task
from workbook.parallel import in_parallel
from workbook.project import BUILD, UserError, write_atomically


def home_of(task: Task) -> Path:
    return BUILD / "grading" / task.exercise.id / task.key[:16]


def save_standard(standard: Standard, path: Path) -> None:
    write_atomically(path, json.dumps(asdict(standard), default=sorted).encode())


def load_standard(path: Path) -> Standard:
    stored = json.loads(path.read_text())
    for side in ("solution", "harness"):
        stored[side] = {
            kind: Symbols(**{name: set(names) for name, names in lists.items()})
            for kind, lists in stored[side].items()
        }
    return Standard(**stored)


def prepare(tasks: list[Task], sandbox: Sandbox, stage: Path, jobs: int) -> dict[Task, Examiner]:
    """The kits are copied into `stage`, where the sandbox's user can reach them."""

    def examiner_for(task: Task) -> Examiner:
        home = home_of(task)
        if task in new:
            shutil.rmtree(home.parent, ignore_errors=True)
            assemble(task, home / "kit")
        kit = Path(shutil.copytree(home / "kit", stage / task.key[:16]))
        if task not in new:
            return Examiner(task, kit, sandbox, load_standard(home / "standard.json"))
        examiner = Examiner(task, kit, sandbox, Standard())
        examiner.calibrate()
        save_standard(examiner.standard, home / "standard.json")
        return examiner

    with exclusive_builder() as builder:
        new = [task for task in tasks if not (home_of(task) / "standard.json").exists()]
        programs = [(Subject(t.exercise, "solution"), kind) for t in new for kind in t.kinds]
        failed = builder.build(programs)
        for (subject, _), output in failed.items():
            raise UserError(f"The solution of {subject.exercise.id} does not build:\n{output}")
        return in_parallel("Preparing", examiner_for, tasks, jobs)
