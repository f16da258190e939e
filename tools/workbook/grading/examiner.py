"""Takes a file through building, testing and timing. The solution and the starter go first."""

import json
import secrets
import signal
import threading
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from workbook import contests, variants
from workbook.course import Limits
from workbook.grading.audit import Symbols, audit_symbols
from workbook.grading.records import Outcome
from workbook.grading.sandbox import Sandbox, open_folder, share
from workbook.grading.task import Task
from workbook.grading.workshop import Rejected, Workshop, reject_if
from workbook.limits import Run
from workbook.project import UserError
from workbook.run_tests import completed, interrupted, limits_on, read_json
from workbook.verdict import Verdict

BENCH_LIMITS = Limits(1200, 1 << 16)
UNFINISHED = "The benchmark did not finish."
GPU_LOCK = threading.Lock()  # One program at a time has the GPU.


@dataclass
class Standard:
    """What the solution and the starter showed."""

    solution: dict[str, Symbols] = field(default_factory=dict)
    harness: dict[str, Symbols] = field(default_factory=dict)
    tests: list[str] = field(default_factory=list)
    contests: int = 0  # In the benchmark, with both the student's code and the solution.
    starts_correct: bool = False


def tests_run(report: Any) -> list[str]:
    tests = (test for suite in report["testsuites"] for test in suite["testsuite"])
    return [f"{t['classname']}.{t['name']}" for t in tests if t["result"] == "COMPLETED"]


def sealed_races(output: str, seal: str) -> list[Any]:
    """The harness's own contests that have both the student's code and the solution."""
    races = []
    for line in output.splitlines():
        try:
            contest = json.loads(line)
        except (ValueError, RecursionError):
            continue
        is_sealed = isinstance(contest, dict) and contest.get("seal") == seal
        if is_sealed and {"yours", "solution"} <= {c["role"] for c in contest["contestants"]}:
            races.append(contest)
    return races


def speed_of(races: list[Any], expected: int) -> tuple[float, str]:
    """The solution's time over the student's, and if that is 0, why."""
    if len(races) != expected:
        return 0, UNFINISHED
    ratios = []
    for race in races:
        yours, solution = (contests.median_of(race, "role", role) for role in ("yours", "solution"))
        if not yours or not solution:
            error = next((c["error"] for c in race["contestants"] if "error" in c), "")
            return 0, f"There is no time for {race['contest']}. {error}"
        ratios.append(solution / yours)
    return round(geometric_mean(ratios), 3), ""


@dataclass
class Examiner:
    task: Task
    kit: Path
    sandbox: Sandbox
    standard: Standard

    def calibrate(self) -> None:
        exercise = self.task.exercise
        outcome = self.examine(variants.solution_text(exercise).encode(), calibrating=True)
        if outcome.verdict.status != "passed" or outcome.speed == 0:
            problem = outcome.verdict.message or " ".join(outcome.verdict.notes)
            raise UserError(
                f"The solution of {exercise.id} fails here, so nobody can be graded: {problem}"
            )
        if not exercise.worked_example:
            starter = variants.starter(exercise).source.encode()
            self.standard.starts_correct = self.examine(starter).verdict.slow

    def examine(self, source: bytes, *, calibrating: bool = False) -> Outcome:
        speed = None
        with open_folder() as folder:
            workshop = Workshop(self.task, self.kit, self.sandbox, folder, source)
            try:
                verdict = self._test(workshop, calibrating)
            except Rejected as rejection:
                verdict = rejection.verdict
            has_contests = "bench" in self.task.kinds and (calibrating or self.standard.contests)
            if verdict.status == "passed" and has_contests:
                speed, why = self._time(workshop, calibrating)
                verdict.notes += [why] * bool(why)
        return self._outcome(verdict, speed, workshop)

    def _outcome(self, verdict: Verdict, speed: float | None, workshop: Workshop) -> Outcome:
        """It is kept, so it is short and names no temporary folder."""
        message = verdict.message
        for place in (workshop.folder, self.kit / "course", self.kit):
            message = message.replace(f"{place}/", "")
        lines = workshop.code.decode(errors="replace").split("\n")
        in_own_file = Path(verdict.file) == workshop.source and 0 < verdict.line <= len(lines)
        line = verdict.line if in_own_file else 0
        checks_counters = any(name.startswith("Efficiency.") for name in self.standard.tests)
        return Outcome(
            replace(verdict, message=message[:2000], file="", line=line, device=self.task.device),
            quote=lines[line - 1].strip()[:200] if line else "",
            speed=speed,
            starts_correct=self.standard.starts_correct,
            has_efficiency=checks_counters or bool(self.task.exercise.instructions),
            is_timed=self.standard.contests > 0,
        )

    def _build(self, workshop: Workshop, kind: str, calibrating: bool) -> Path:
        compiled, own = workshop.compile(kind)
        if calibrating:
            self.standard.solution[kind] = own
            self.standard.harness[kind] = workshop.harness_symbols(kind)
        solution, harness = self.standard.solution[kind], self.standard.harness[kind]
        reject_if(audit_symbols(own, harness, solution, timed=kind == "bench"))
        return workshop.link(kind, compiled, own.defined - (solution.exported & harness.needed))

    def _run(
        self, command: list[str | Path], limits: Limits, files: list[Path], gpu: bool
    ) -> tuple[Run, str]:
        """Also returns the run's secret. It may write `files`, the last for the simulator."""
        seal = secrets.token_hex(16)
        env = {"WORKBOOK_GRADING": "1", "WORKBOOK_SEED": str(self.task.seed)}
        env |= {"CUSIM_REPORT": str(files[-1])} if files else {}
        readable = [Path(command[0]), self.kit / "lib"]
        with GPU_LOCK if gpu else nullcontext():
            run = self.sandbox.run(
                command, limits, readable, files, env=env, stdin=seal.encode(), gpu=gpu
            )
        return run, seal

    def _test(self, workshop: Workshop, calibrating: bool) -> Verdict:
        device = self.task.device
        program = self._build(workshop, device, calibrating)
        # The program may write to these two files, but cannot replace them with links.
        test_report = workshop.folder.with_name("tests.json")
        simulator_report = workshop.folder.with_name("simulator.json")
        files = [test_report, simulator_report]
        for file in files:
            file.touch()
            share(file)
        limits = limits_on(device, self.task.exercise.limits)
        limits = replace(limits, seconds=2 * limits.seconds)  # There are two passes.
        flags = [f"--gtest_output=json:{test_report}", "--gtest_fail_fast"]
        run, seal = self._run([program, *flags], limits, files, device == "gpu")

        report = read_json(test_report)
        is_sealed = isinstance(report, dict) and report.get("seal") == seal
        if not is_sealed or run.exceeded or run.status not in (0, 1):
            return self._explain_ending(run, limits, simulator_report)
        # The notes are for someone at work, and may name files that are gone.
        verdict, ran = replace(completed(report), notes=[]), tests_run(report)
        if calibrating:
            self.standard.tests = ran
        stopped_at_failure = verdict.status == "failed"
        if ran != (self.standard.tests[: len(ran)] if stopped_at_failure else self.standard.tests):
            return Verdict("failed", "early-exit", "Some of the tests did not run.")
        passed_on_gpu = verdict.status == "passed" and device == "gpu"
        if passed_on_gpu and (slow := workshop.judge_machine_code()):
            return replace(slow, slow=True)
        return verdict

    @staticmethod
    def _explain_ending(run: Run, limits: Limits, simulator_report: Path) -> Verdict:
        if run.status == -signal.SIGKILL and not run.exceeded:
            run = replace(run, exceeded="time")  # It ignored the warning of its time.
        # The student's code may have written that report, so it can hold anything.
        try:
            found = interrupted(run, limits, read_json(simulator_report))
            reason, message = str(found.reason)[:40], str(found.message)
            return Verdict("failed", reason, message, str(found.file), int(found.line))
        except (LookupError, TypeError, ValueError, OverflowError):
            return interrupted(run, limits, None)

    def _time(self, workshop: Workshop, calibrating: bool) -> tuple[float | None, str]:
        with open_folder() as folder:  # A new one: the student's code has run.
            fresh = Workshop(self.task, self.kit, self.sandbox, folder, workshop.code)
            try:
                program = self._build(fresh, "bench", calibrating)
                reject_if(fresh.judge_machine_code())
            except Rejected as rejection:
                return 0, f"It was not timed. {rejection.verdict.message}"
            run, seal = self._run([program, "--yours"], BENCH_LIMITS, [], gpu=True)
        if run.status != 0:
            return 0, UNFINISHED
        races = sealed_races(run.output, seal)
        if calibrating:
            self.standard.contests = len(races)
            if not races:
                return None, ""
        return speed_of(races, self.standard.contests)
