"""Compiles and links the starters and the benchmarks with nvcc, a chapter at a time.

nvcc spends nearly all its time on the standard headers. So one unit includes a chapter's files,
each in a namespace, and is linked with what their own programs would be. build/gpu is configured.
"""

import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from workbook import includes
from workbook.build import Subject
from workbook.build_commands import compile_command, link_command
from workbook.course import Exercise, load_course
from workbook.project import BUILD, ROOT

GPU_BUILD = BUILD / "gpu"
OUT = BUILD / "ci-bundles"
# In a namespace, its call of its own function would be ambiguous.
ALONE = ("03_occupancy",)
HARNESS = re.compile(r"\.contest\.dir|\.tests\.gpu|testing_gpu")
STAND_INS = """
#include "04_optimization/handout/collectives.cuh"
#include "05_gemm/handout/fallback.cuh"
#include "05_gemm/handout/shape.cuh"
#include "07_libraries/handout/tests/08_cnn_kernels.cu"
__global__ void reduce(float* x) { *x = warp_reduce(block_reduce(*x, Sum{}, 0), Max{}); }
void multiply(Gemm<float> g) { gemm_plainly(g), gemm_with<Shape<64, 128, 8, 8, 2>>(g); }
"""


def headers_of(path: Path) -> list[str]:
    """What the file includes, also through other .cu files, as lines that work from anywhere."""
    lines = []
    for line in re.findall(r"^#include .*", path.read_text(), re.MULTILINE):
        own = includes.included_by(path, line)
        if own and own[0].suffix == ".cu":
            lines += headers_of(own[0])
        else:
            lines.append(f'#include "{own[0]}"' if own else line)
    return lines


def unit_for(exercises: list[Exercise]) -> str:
    files = [e.file for e in exercises if e.name not in ALONE]
    files += [e.benchmark for e in exercises if e.has_benchmark]
    lines = ['#include "workbook/contest.hpp"', "void wb::run_benchmark() {}"]
    lines += dict.fromkeys(line for path in files for line in headers_of(path))
    for i, path in enumerate(files):
        lines += [
            f"namespace file{i} {{",
            "namespace wb { using namespace ::wb; void run_benchmark(); }",
        ]
        lines += [f'#include "{path}"', "}"]
    return "\n".join(lines) + "\n"


def link_inputs(exercises: list[Exercise]) -> list[str]:
    """The solutions stand for the student's code. Each test's own main and harness are left out."""
    words: dict[str, None] = {}
    for exercise in exercises:
        kind = "bench" if exercise.has_benchmark else "gpu"
        link = link_command(Subject(exercise, "solution"), kind)[1:]
        words |= dict.fromkeys(word for word in link if not HARNESS.search(word))
    return list(words)


def run(*command: str | Path) -> bool:
    done = subprocess.run(command, cwd=GPU_BUILD, capture_output=True, text=True, check=False)
    print(done.stdout + done.stderr if done.returncode else "", end="", flush=True)
    return done.returncode == 0


def build(name: str, text: str, exercises: list[Exercise]) -> bool:
    source = OUT / f"{name}.cu"
    source.write_text(text)
    timed = next(e for e in exercises if e.has_benchmark)  # Its flags include a starter's.
    flags = compile_command(Subject(timed, "student"), "bench", timed.benchmark)
    cache = (GPU_BUILD / "CMakeCache.txt").read_text()
    library_headers = set(re.findall(r"^WORKBOOK_\w+_INCLUDE:PATH=(/.*)", cache, re.MULTILINE))
    flags += [f"-Xcompiler=-idirafter{path}" for path in library_headers]
    flags += [f"-I{ROOT}/{exercises[0].chapter}/tests"]
    compiled = source.with_suffix(".o")
    if not run(*flags, "-c", source, "-o", compiled):
        return False
    group = ["-Wl,--start-group", *link_inputs(exercises), "-Wl,--end-group"]
    return run("c++", compiled, "-Wl,--allow-multiple-definition", *group, "-o", OUT / name)


def main() -> bool:
    OUT.mkdir(exist_ok=True)
    groups = defaultdict(list)
    for exercise in load_course():
        if (GPU_BUILD / "disabled" / exercise.id.replace("/", ".")).exists():
            print(f"{exercise.id} cannot be built here, and is left out.")
        else:
            groups[exercise.chapter + "_hopper" * (exercise.needs == "hopper")].append(exercise)
    exercises = [exercise for group in groups.values() for exercise in group]
    targets = [f"{Subject(e, 'solution').name}.gpu" for e in exercises]
    targets += [f"{Subject(e, 'student').name}.gpu" for e in exercises if e.name in ALONE]
    targets += [f"{path.parents[1].name}.rivals" for path in ROOT.glob("[0-9]*/bench/rivals.cu")]
    # One benchmark is built in the usual way, too.
    if not run("ninja", "02_memory.04_stencil.student.bench", *targets):
        return False

    units = [(name, unit_for(group), group) for name, group in groups.items()]
    units.append(("stand_ins", unit_for([]) + STAND_INS, groups["07_libraries"]))
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda unit: build(*unit), units))
    print(f"nvcc: {results.count(False)} of {len(results)} bundles failed")
    return all(results)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
