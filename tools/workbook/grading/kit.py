"""What it takes to build one exercise from a student's file, copied out of the project.

A kit holds headers, the simulator, and the tests as objects. It holds no solution, and no starter.
"""

import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

from workbook import includes
from workbook.build import Subject, preset_for
from workbook.build_commands import compile_command, link_command
from workbook.course import Exercise, load_course
from workbook.grading.task import Task
from workbook.project import BUILD, ROOT, UserError, shown

KIT, OBJECT = "<kit>", "<object>"


@cache
def first_user(header: Path) -> str:
    users = (e.id for e in load_course() if header in includes.closure([e.solution]))
    return next(users, "")


def copy_headers(exercise: Exercise, kit: Path) -> None:
    """One that holds solution code is kept from the exercises before the first that uses it."""
    for header in (*includes.chapter_headers(), *ROOT.glob("common/include/workbook/*")):
        if not includes.stand_in(header) or first_user(header) <= exercise.id:
            copy = kit / "course" / header.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(header, copy)


def compile_private_test(task: Task, source: Path, kind: str, output: Path) -> None:
    """With the flags of the exercise's own tests."""
    exercise = task.exercise
    public = includes.test_sources(exercise)[0]
    flags = compile_command(Subject(exercise, "solution"), kind, public)
    command = [*flags, f"-I{public.parent}", "-c", str(source), "-o", str(output)]
    done = subprocess.run(command, cwd=BUILD / preset_for(kind), capture_output=True, text=True)
    if done.returncode != 0:
        raise UserError(f"The private test {shown(source)} does not compile:\n{done.stderr[:3000]}")


def copy_link_inputs(task: Task, kind: str, kit: Path) -> list[str]:
    """Returns the link command, with KIT and OBJECT standing for those paths."""
    subject = Subject(task.exercise, "solution")
    command = []
    for word in link_command(subject, kind):
        built = BUILD / preset_for(kind) / word
        if f"/{subject.name}." in word and word.endswith(".o"):
            command.append(OBJECT)
        elif not Path(word).is_absolute() and built.is_file():
            name = f"lib/{built.name}" if built.suffix == ".so" else f"{kind}/{built.name}"
            (kit / name).parent.mkdir(exist_ok=True)
            shutil.copy(built, kit / name)
            command.append(f"{KIT}/{name}")
        elif "$ORIGIN" not in word:
            command.append(word)
    if task.private_test and kind != "bench":
        compile_private_test(task, task.private_test, kind, kit / kind / "private.o")
        last_object = max(i for i, word in enumerate(command) if word.endswith(".o"))
        command.insert(last_object + 1, f"{KIT}/{kind}/private.o")
    return [*command, "-Xlinker", "-rpath", "-Xlinker", f"{KIT}/lib"]


def assemble(task: Task, kit: Path) -> None:
    """The solution's programs have been built, and the caller holds the build lock."""
    copy_headers(task.exercise, kit)
    (kit / "lib").mkdir()
    if "sim" in task.kinds:
        for folder in (ROOT / "sim/include", BUILD / "sim/sim/include"):
            shutil.copytree(folder, kit / "include", dirs_exist_ok=True)
        shutil.copy(BUILD / "sim/sim/cusimcc", kit)
    links = {kind: copy_link_inputs(task, kind, kit) for kind in task.kinds}
    (kit / "links.json").write_text(json.dumps(links))
    for path in (kit, *kit.rglob("*")):  # Whatever the instructor's umask is.
        path.chmod(0o755)
