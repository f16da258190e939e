"""`hint`, `solution` and `reset`."""

import time
from argparse import Namespace
from itertools import count
from pathlib import Path

from rich.syntax import Syntax

from workbook import progress
from workbook.course import Exercise, load_course, select_one
from workbook.display import console
from workbook.project import STATE, has_solutions, locked, shown, write_atomically
from workbook.variants import solution_text, starter


def hint(options: Namespace) -> int:
    exercise = select_one(load_course(), options.exercise)
    total = len(exercise.hints)
    seen = min(progress.load().get(exercise.id, {}).get("hints", 0) + 1, total)
    progress.update({exercise.id: {"hints": seen}})
    for number, text in enumerate(exercise.hints[:seen], 1):
        console.print(f"Hint {number} of {total}: {text}")
    more = "Ask again for the next one."
    last = "That was the last."
    last += f" The solution: ./workbook solution {exercise.short_name}" * has_solutions()
    console.print(more if seen < total else last, style="dim")
    return 0


def solution(options: Namespace) -> int:
    text = solution_text(select_one(load_course(), options.exercise))
    if console.is_terminal:
        console.print(Syntax(text, "cuda", theme="ansi_dark", word_wrap=True), soft_wrap=False)
    else:
        print(text, end="")
    return 0


def back_up(exercise: Exercise) -> Path:
    stem = STATE / "backups" / f"{exercise.id}.{time.strftime('%Y%m%d-%H%M%S')}"
    names = (Path(f"{stem}-{number}.cu") for number in count(1))
    backup = next(path for path in names if not path.exists())
    write_atomically(backup, exercise.file.read_bytes())
    return backup


def reset(options: Namespace) -> int:
    exercise = select_one(load_course(), options.exercise)
    fresh = starter(exercise).source.encode()
    with locked("reset"):
        if exercise.file.exists() and exercise.file.read_bytes() != fresh:
            console.print(f"Your version is kept as {shown(back_up(exercise))}")
        write_atomically(exercise.file, fresh)
    console.print(f"{shown(exercise.file)} is the starter again.")
    return 0
