"""Runs clang-tidy on all C++, and on the exercises' CUDA as the simulator's headers present it."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OUT = ROOT / "build/ci-tidy"
CUDA = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
FLAGS = [
    "-std=c++20",
    "-Icommon/include",
    "-Isim",
    "-Ibuild/ci-clang/sim",
    "-DWORKBOOK_ON_SIMULATOR",
]
SIMULATOR = ["-Isim/include", "-Ibuild/ci-clang/sim/include"]
TOOLKIT = [f"-isystem{CUDA}/include"]
# Each of these folders is checked as one unit, so that the standard headers are read once.
UNITS = ["sim/runtime/engine", "sim/runtime/api", "sim/runtime/report", "sim/compiler"]
NEEDS_TOOLKIT = {"contest.cpp", "stopwatch.cpp"}

Job = tuple[Path, list[str]]


def tracked(pattern: str) -> list[Path]:
    listing = subprocess.check_output(["git", "ls-files", "-z", pattern], cwd=ROOT, text=True)
    return [Path(name) for name in listing.split("\0") if name]


def cpp_jobs() -> list[Job]:
    jobs: list[Job] = []
    units: dict[str, list[Path]] = {}
    for path in tracked("*.cpp"):
        if str(path.parent) in UNITS and path.name != "fiber_posix.cpp":
            units.setdefault(str(path.parent), []).append(path)
        else:
            headers = TOOLKIT if path.name in NEEDS_TOOLKIT else SIMULATOR
            jobs.append((path, [*headers, f"-I{path.parts[0]}"]))
    for folder, paths in units.items():
        unit = OUT / f"{Path(folder).name}.cpp"
        unit.write_text("".join(f"#include {json.dumps(str(ROOT / p))}\n" for p in paths))
        jobs.insert(0, (unit, SIMULATOR))
    return jobs


def cuda_jobs() -> list[Job]:
    """clang's own CUDA mode lags behind the toolkit, so each file is checked as plain C++."""
    words = ["__global__", "__device__", "__host__", "__constant__", "__managed__", "__noinline__"]
    prelude = OUT / "prelude.h"
    prelude.write_text(
        "#define __CUDACC__\n#include <cuda_runtime.h>\n#define __launch_bounds__(...)\n"
        + "".join(f"#undef {word}\n#define {word}\n" for word in [*words, "__shared__"])
        + "template <typename Kernel> Kernel shaped(Kernel kernel, dim3, dim3, size_t = 0);\n"
    )
    jobs = []
    for path in (
        tracked("solutions/*.cu") + tracked("[0-9]*/tests/*.cu") + tracked("sim/bench/*.cu")
    ):
        copy = OUT / path.with_suffix(".cpp")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(re.sub(r"(\w+)<<<(.*?)>>>", r"shaped(\1, \2)", (ROOT / path).read_text()))
        chapter = path.parts[1] if path.parts[0] == "solutions" else path.parts[0]
        jobs.append((copy, ["-isystemsim/include", f"-I{chapter}", "-include", str(prelude)]))
    return jobs


def tidy(job: Job) -> bool:
    path, flags = job
    command = ["clang-tidy", "--quiet", str(path), "--", *FLAGS, *flags]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    OUT.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(tidy, cpp_jobs() + cuda_jobs()))
    print(f"clang-tidy: {results.count(False)} of {len(results)} units have findings")
    sys.exit(0 if all(results) else 1)
