"""Counts and prints the selftest's outcomes."""

import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from subprocess import PIPE, STDOUT, CompletedProcess
from xml.etree import ElementTree

from workbook.display import console
from workbook.parallel import in_parallel
from workbook.project import ROOT


class Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def record(self, name: str, passed: bool, detail: str = "", failure: str = "") -> None:
        self.counts["passed" if passed else "failed"] += 1
        if passed:
            console.print(f"ok    {name} {detail}".rstrip())
        else:
            console.print(f"FAIL  {name}: {failure}", style="red")

    def skip(self, name: str, why: str) -> None:
        self.counts["skipped"] += 1
        console.print(f"skip  {name}: {why}", style="yellow")

    def add_junit(self, name: str, commands: list[list[str]], option: str) -> None:
        """Runs other test runners side by side, and counts their tests as they report them."""
        runs = in_parallel(name, lambda i: run_junit(commands[i], option), range(len(commands)))
        for done, outcomes in runs.values():
            print(done.stdout, end="", flush=True)
            self.counts += outcomes
            if (done.returncode != 0 or not outcomes) and not outcomes["failed"]:
                failure = f"ran {outcomes.total()} tests and exited with {done.returncode}"
                self.record(name, False, failure=failure)


def run_junit(command: list[str], option: str) -> tuple[CompletedProcess[str], Counter[str]]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "junit.xml")
        done = subprocess.run(
            [*command, option, report], cwd=ROOT, stdout=PIPE, stderr=STDOUT, errors="replace"
        )
        cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    return done, Counter(map(junit_outcome, cases))


def junit_outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"
