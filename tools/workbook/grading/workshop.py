"""Builds one file against a kit, step by step in the sandbox."""

import json
import shutil
from pathlib import Path

from workbook.build import nvcc_path
from workbook.compiler_output import compile_verdict, instruction_verdict, local_memory_verdict
from workbook.course import Limits
from workbook.grading.audit import Symbols, audit_includes, parse_symbols
from workbook.grading.kit import KIT, OBJECT
from workbook.grading.sandbox import Sandbox, share
from workbook.grading.task import Task
from workbook.project import UserError
from workbook.verdict import Verdict

COMPILE_LIMITS = Limits(seconds=60, memory_mib=2048)
LEAST_FREE_BYTES = 128 << 20
ONLY_ONE_FILE = (
    "Only the exercise's own file is taken from a submission. It may include the course's headers, "
    "but none that holds a solution to it."
)


class Rejected(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def reject_if(verdict: Verdict | None) -> None:
    if verdict:
        raise Rejected(verdict)


class Workshop:
    """No step here runs the student's code, so what it finds in `folder` can be trusted."""

    def __init__(
        self, task: Task, kit: Path, sandbox: Sandbox, folder: Path, source: bytes
    ) -> None:
        self.task, self.kit, self.sandbox, self.code = task, kit, sandbox, source
        self.folder = folder / "work"
        self.folder.mkdir()
        self.source = share(self.folder) / task.exercise.file.name
        self.source.write_bytes(source)
        share(self.source)
        self.links: dict[str, list[str]] = json.loads((kit / "links.json").read_text())

    def _run(self, *command: str | Path) -> str:
        run = self.sandbox.run(command, COMPILE_LIMITS, [self.kit], [self.folder])
        if run.status == 0 and not run.exceeded:
            return run.output
        # These are no student's fault, and must not be recorded as that.
        if run.output.startswith(("bwrap: ", "prlimit: ")):
            raise UserError(f"The sandbox failed: {run.output.strip()}")
        if shutil.disk_usage(self.folder).free < LEAST_FREE_BYTES:
            raise UserError(f"The disk that holds {self.folder.parents[1]} is full.")
        self._audit_includes()
        output = "Killed" if run.exceeded in ("time", "memory") else run.output
        verdict = compile_verdict(output, self.source)
        if "No such file" in run.output or "file not found" in run.output:
            verdict.notes.append(ONLY_ONE_FILE)
        raise Rejected(verdict)

    def _audit_includes(self) -> None:
        def is_allowed(path: Path) -> bool:
            return path == self.source or path.is_relative_to(self.kit) or self.sandbox.shows(path)

        for listing in self.folder.glob("*.d"):
            reject_if(audit_includes(listing.read_text(errors="replace"), is_allowed))

    def _includes(self) -> list[str]:
        course = self.kit / "course"
        return [f"-I{course}/{self.task.exercise.chapter}", f"-I{course}/common/include"]

    def _in_kit(self, word: str) -> str:
        return word.replace(KIT, str(self.kit))

    def _nvcc(self, *words: str | Path) -> str:
        assert self.task.gpu is not None
        major, minor = self.task.gpu.capability
        suffix = "a" if self.task.exercise.needs == "hopper" else ""
        architecture = f"{major}{minor}{suffix}"
        flags = ["-std=c++20", "-O3", "--extended-lambda", "-Xcompiler=-fPIC"]
        flags.append(f"-gencode=arch=compute_{architecture},code=sm_{architecture}")
        return self._run(nvcc_path(), *flags, *self._includes(), self.source, *words)

    def compile(self, kind: str) -> tuple[Path, Symbols]:
        compiled = self.folder / f"{kind}.o"
        listing = compiled.with_suffix(".d")
        if kind == "sim":
            files: list[str | Path] = ["-c", self.source, "-o", compiled, "--depfile", listing]
            flags = ["-Werror=deprecated-declarations", "--headers", f"{self.kit}/include"]
            self._run(self.kit / "cusimcc", *files, *self._includes(), *flags)
        else:
            report = self._nvcc("-c", "-o", compiled, "-MD", "-MF", listing, "-Xptxas=-v")
            (self.folder / "ptxas.txt").write_text(report)
        self._audit_includes()
        return compiled, self.symbols_of([compiled])

    def symbols_of(self, objects: list[Path]) -> Symbols:
        listing = self.folder / "symbols.txt"  # It may be longer than output is allowed to be.
        self._run("sh", "-c", 'nm --portability "$@" > "$0"', listing, *objects)
        return parse_symbols(listing.read_text(errors="replace"))

    def harness_symbols(self, kind: str) -> Symbols:
        words = [self._in_kit(word) for word in self.links[kind] if word.startswith(KIT)]
        return self.symbols_of([Path(word) for word in words if word.endswith((".o", ".a"))])

    def link(self, kind: str, compiled: Path, private: set[str]) -> Path:
        """The symbols in `private` get new names, so that none can replace one of the tests'."""
        renames = self.folder / "renames.txt"
        renames.write_text("".join(f"{name} {name}.own\n" for name in sorted(private)))
        share(renames)
        changes = [f"--redefine-syms={renames}", "--remove-section=.preinit_array*"]
        self._run("objcopy", *changes, compiled)
        program = self.folder / f"program.{kind}"
        command = [compiled if word == OBJECT else self._in_kit(word) for word in self.links[kind]]
        self._run(*command, "-o", program)
        return program

    def judge_machine_code(self) -> Verdict | None:
        """What only nvcc's output shows. The file has been compiled for the GPU."""
        exercise = self.task.exercise
        if exercise.instructions:
            self._nvcc("-ptx", "-o", self.folder / "code.ptx")
            ptx = (self.folder / "code.ptx").read_text(errors="replace")
            if verdict := instruction_verdict(ptx, exercise.instructions):
                return verdict
        if exercise.limits.local_bytes is None:
            return None
        report = (self.folder / "ptxas.txt").read_text()
        return local_memory_verdict(report, exercise.limits.local_bytes)
