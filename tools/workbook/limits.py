"""Runs a program that may loop, flood its output or eat all memory."""

import os
import resource
import select
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbook.course import Limits

MOST_OUTPUT_BYTES = 1 << 20
MOST_FILE_BYTES = 64 << 20
POLL_SECONDS = 0.02
GRACE_SECONDS = 3  # After SIGTERM, in which the simulator reports where the program was.


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    exceeded: str | None  # "time", "memory" or "output"


def resident_mib(pid: int) -> float:
    """Of the process and its descendants."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
    except OSError:
        return 0
    return pages * resource.getpagesize() / (1 << 20) + sum(map(resident_mib, children))


def cap_resources(pid: int, limits: Limits) -> None:
    with suppress(OSError, ValueError):  # It has finished, or lower limits are in force.
        resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (MOST_FILE_BYTES,) * 2)
        # This one still holds if the workbook itself is killed.
        resource.prlimit(pid, resource.RLIMIT_CPU, (int(4 * limits.seconds) + 5,) * 2)


def run_limited(command: list[str], limits: Limits, folder: Path, env: dict[str, str]) -> Run:
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        try:
            cap_resources(process.pid, limits)
            output, exceeded = supervise(process, limits)
            if exceeded == "time":
                process.terminate()
            if exceeded in (None, "time"):
                with suppress(subprocess.TimeoutExpired):
                    process.wait(GRACE_SECONDS)
        finally:
            process.kill()
    return Run(process.returncode, output.decode(errors="replace"), exceeded)


def supervise(process: subprocess.Popen[bytes], limits: Limits) -> tuple[bytearray, str | None]:
    """Collects output until the program ends or passes a limit."""
    assert process.stdout is not None
    deadline = time.monotonic() + limits.seconds
    output = bytearray()
    pipes = [process.stdout.fileno()]
    while True:
        ended = process.poll() is not None
        if select.select(pipes, [], [], 0 if ended else POLL_SECONDS)[0]:
            chunk = os.read(pipes[0], 1 << 16)
            output += chunk
            pipes = pipes if chunk else []
        elif ended:
            return output, None
        if len(output) > MOST_OUTPUT_BYTES:
            return output, "output"
        if resident_mib(process.pid) > limits.memory_mib:
            return output, "memory"
        if time.monotonic() > deadline:
            return output, "time"
