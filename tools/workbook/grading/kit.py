"""What it takes to build one exercise from a student's file, copied out of the project.

A kit holds headers, the simulator, and the tests as objects. It holds no solution, and no starter.
"""

import hashlib
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from workbook import includes, machine, variants
from workbook.build import Subject, digest, preset_for
from workbook.build_commands import compile_command, link_command
from workbook.course import Exercise, load_course
from workbook.grading.rubric import Rubric
from workbook.project import BUILD, ROOT, UserError, shown

SHARED_SOURCES = (
    "sim/compiler",
    "sim/include",
    "sim/runtime",
    "sim/support",
    "common",
    "cmake",
    "tools/workbook/grading",
)
KIT, OBJECT = "<kit>", "<object>"


@dataclass(frozen=True)
class Task:
    """How one exercise is graded."""

    exercise: Exercise
    kinds: tuple[str, ...]  # The programs to build: sim or gpu, and perhaps bench.
    seed: int
    private_test: Path | None
    gpu: machine.Gpu | None
    key: str  # It changes with all that an outcome depends on, apart from the student's file.

    @property
    def device(self) -> str:
        """Where the tests run: sim or gpu."""
        return self.kinds[0]


@cache
def shared_digest() -> str:
    files = (path for folder in SHARED_SOURCES for path in (ROOT / folder).rglob("*"))
    sources = sorted(p for p in (*files, *includes.chapter_headers()) if p.suffix != ".pyc")
    compiler = os.environ.get("CXX", "c++")
    _, version = machine.output_of(compiler, "-dumpfullversion", "-dumpversion")
    return version + "".join(map(digest, sources))


def task_for(exercise: Exercise, rubric: Rubric, gpu: machine.Gpu | None) -> Task:
    timed = gpu is not None and rubric.speed > 0 and exercise.has_benchmark
    kinds = ("gpu" if exercise.needs else "sim", *["bench"] * timed)
    sources = includes.closure([exercise.solution, *includes.test_sources(exercise)])
    sources |= includes.bench_sources(exercise) if timed else set()
    private = rubric.private_test(exercise)
    private_sources = [private, *sorted(private.parent.glob("*.hpp"))] if private else []
    digests = "".join(map(digest, [*sorted(sources), *private_sources]))
    gpu = gpu if kinds != ("sim",) else None
    card = gpu.name if gpu else None
    facts = (exercise.id, exercise.limits, exercise.instructions, kinds, rubric.seed, card)
    text = repr(facts) + shared_digest() + variants.starter(exercise).source + digests
    key = hashlib.sha256(text.encode()).hexdigest()
    return Task(exercise, kinds, rubric.seed, private, gpu, key)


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
