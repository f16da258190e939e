"""Times the grading of one chapter for a generated class, in which no two files are alike.

Run it as: PYTHONPATH=tools python3 -m workbook.measure.grading_speed [CHAPTER [STUDENTS]]
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workbook import variants
from workbook.course import Exercise, load_course, select
from workbook.project import ROOT

HANG = "\nstatic int never = [] { for (volatile int i = 0;; i = 1) {} return 0; }();\n"


def answer_to(exercise: Exercise, chance: random.Random) -> str:
    """One in 100 hangs, and 29 make a typical mistake."""
    luck = chance.random()
    if 0.01 <= luck < 0.3:
        return chance.choice(variants.mistakes(exercise)).source
    return variants.solution_text(exercise) + HANG * (luck < 0.01)


def main(chapter: str = "02_memory", students: str = "100") -> None:
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(int(students)):
            for exercise in select(load_course(), chapter):
                path = Path(folder, "class", f"student {number}", f"{exercise.id}.cu")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(f"{answer_to(exercise, chance)}\nint student_{number};\n")
        command = [str(ROOT / "workbook"), "grade", f"{folder}/class", "--out", f"{folder}/out"]
        for run in ("The first run", "With nothing changed"):
            start = time.monotonic()
            subprocess.run([*command, "--chapter", chapter, "--device", "sim"], check=True)
            print(f"{run}: {time.monotonic() - start:.0f} s", flush=True)
        (ROOT / "build/class.html").write_bytes(Path(folder, "out/class.html").read_bytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
