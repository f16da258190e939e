"""Runs clang-tidy on all C++, and on the exercises' CUDA rewritten as plain C++."""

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
FLAGS = ["-xc++", "-std=c++20", "-Icommon/include", "-Isim", "-Ibuild/ci-clang/sim"]
SIMULATOR = ["-DWORKBOOK_ON_SIMULATOR", "-Isim/include", "-Ibuild/ci-clang/sim/include"]
SIMULATOR_AS_SYSTEM = ["-D__CUDACC__", "-isystemsim/include", "-isystembuild/ci-clang/sim/include"]
TOOLKIT = [f"-isystem{CUDA}/include", "-DWORKBOOK_WITH_CUPTI", "-DWORKBOOK_WITH_CUDNN"]
TOOLKIT += [f"-idirafter{p}/include" for p in os.environ.get("CMAKE_PREFIX_PATH", "").split(":")]
# Each of these folders is checked as one unit, so that the standard headers are read once.
UNITS = ["sim/runtime/engine", "sim/runtime/api", "sim/runtime/report", "sim/compiler"]
NEEDS_TOOLKIT = {"contest.cpp", "contest_report.cpp", "stopwatch.cpp", "trace.cpp"}
LIBRARIES = "07_libraries"
CAPSTONE = "08_capstone_resample"
RESAMPLER = f"{CAPSTONE}/volresample"
RESAMPLER_FLAGS = ['-DVOLUMES=""', f"-I{RESAMPLER}/include", f"-I{RESAMPLER}/src", f"-I{CAPSTONE}"]
# Their tests and solutions are read with the toolkit's headers.
ON_GPU = ("07_textures", "08_separable")
# Only a CUDA compiler can read CUB. The other file only joins files that are checked by themselves.
LEFT_OUT = {"09_thrust_cub.cu", "08_cnn_kernels.cu"}
# Inside a namespace, its call of its own function would be ambiguous.
CHECKED_ALONE = {"03_occupancy.cu"}

# Declarations that stand in for launches, inline PTX and the toolkit's built-in functions.
PRELUDE = """
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <cmath>
#undef __launch_bounds__
#define __launch_bounds__(...)
#define asm
#define volatile(...)
size_t __cvta_generic_to_shared(const void*);
void launch_shape(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
#ifndef __CUDACC__
template <typename T> T atomicAdd(T*, T);
template <typename T> T tex3D(cudaTextureObject_t, float, float, float);
#endif
"""
KEYWORDS = ["global", "device", "host", "constant", "managed", "noinline", "shared"]

Job = tuple[Path, list[str]]


def tracked(pattern: str) -> list[Path]:
    listing = subprocess.check_output(["git", "ls-files", "-z", pattern], cwd=ROOT, text=True)
    return [Path(name) for name in listing.split("\0") if name and Path(name).name not in LEFT_OUT]


def write_unit(name: str, paths: list[Path], apart: bool) -> Path:
    """One file that includes them all. With `apart`, each gets a namespace, behind all headers."""
    lines = [f"#include {json.dumps(str(ROOT / path))}" for path in paths]
    if apart:
        texts = "".join((ROOT / path).read_text() for path in paths)
        headers = dict.fromkeys(re.findall(r"^#include .*", texts, re.MULTILINE))
        lines = [*headers, *(f"namespace file{i} {{\n{line}\n}}" for i, line in enumerate(lines))]
    unit = OUT / f"{name.replace('/', '_')}.cpp"
    unit.write_text("\n".join(lines) + "\n")
    return unit


def cpp_jobs() -> list[Job]:
    jobs: list[Job] = []
    folders: dict[str, list[Path]] = {}
    resampler: dict[bool, list[Path]] = {True: [], False: []}
    for path in tracked("*.cpp"):
        is_in_unit = str(path.parent) in UNITS and "posix" not in path.name
        if path.is_relative_to(f"{RESAMPLER}/example"):  # It has a main of its own.
            jobs.append((path, RESAMPLER_FLAGS))
        elif path.is_relative_to(RESAMPLER):
            resampler[path.parent.name == "tests"].append(path)
        elif path.stem in ON_GPU:
            folders.setdefault(f"{CAPSTONE}/tests_on_gpu", []).append(path)
        elif is_in_unit or path.match("[0-9]*/tests/*"):
            folders.setdefault(str(path.parent), []).append(path)
        else:
            jobs.append((path, TOOLKIT if path.name in NEEDS_TOOLKIT else SIMULATOR))
    for folder, paths in folders.items():
        unit = write_unit(folder, paths, apart=folder not in UNITS)
        headers = TOOLKIT if folder.startswith(LIBRARIES) or "on_gpu" in folder else SIMULATOR
        chapter = Path(folder).parent
        jobs.insert(0, (unit, [*headers, f"-I{chapter}/tests", f"-I{chapter}"]))
    for is_test, paths in resampler.items():
        unit = write_unit(f"volresample{'_tests' * is_test}", paths, apart=False)
        jobs.insert(0, (unit, SIMULATOR + RESAMPLER_FLAGS))
    return jobs


def as_cpp(path: Path) -> Path:
    """clang's own CUDA mode lags behind the toolkit, so each file is checked as plain C++."""
    copy = OUT / path
    copy.parent.mkdir(parents=True, exist_ok=True)
    launch = re.compile(r"(\w+(?:<[^<>;]*>)?)\s*<<<(.*?)>>>", re.DOTALL)
    text = launch.sub(r"launch_shape(\2), \1", (ROOT / path).read_text())
    copy.write_text(text.replace("<cuda.h>", f'"{CUDA}/include/cuda.h"'))
    return copy


def cuda_jobs() -> list[Job]:
    prelude = OUT / "prelude.h"
    prelude.write_text(PRELUDE + "".join(f"#undef __{w}__\n#define __{w}__\n" for w in KEYWORDS))
    for header in tracked("[0-9]*.cuh") + tracked("[0-9]*.hpp"):
        as_cpp(header)
    groups: dict[tuple[str, str], list[Path]] = {}
    for path in tracked("solutions/*.cu"):
        group = path.stem if path.name in CHECKED_ALONE else "solutions"
        group = "on_gpu" if path.stem in ON_GPU else group
        groups.setdefault((path.parts[1], group), []).append(as_cpp(path))
    sources = []
    for (chapter, group), paths in groups.items():
        sources.append((chapter, write_unit(f"{chapter}/{group}", paths, apart=len(paths) > 1)))
    for path in tracked("[0-9]*/tests/*.cu") + tracked("sim/bench/*.cu"):
        sources.append((path.parts[0], as_cpp(path)))
    for path in tracked("solutions/*/handout/*.cuh"):
        sources.append((path.parts[1], as_cpp(path)))

    jobs = []
    with_prelude = ["-include", str(prelude)]
    for chapter, source in sources:
        needs_toolkit = chapter == LIBRARIES or "on_gpu" in source.name
        headers = TOOLKIT if needs_toolkit else SIMULATOR_AS_SYSTEM
        jobs.append((source, [*headers, f"-I{OUT / chapter}", *with_prelude]))
    folders = (CAPSTONE, f"{RESAMPLER}/src", f"{RESAMPLER}/include", "solutions")
    flags = [*SIMULATOR_AS_SYSTEM, *(f"-I{OUT / folder}" for folder in folders), *with_prelude]
    return jobs + [(as_cpp(path), flags) for path in tracked(f"{RESAMPLER}/*.cu")]


def tidy(job: Job) -> bool:
    path, flags = job
    command = ["clang-tidy", "--quiet", str(path), "--", *flags, *FLAGS]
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
