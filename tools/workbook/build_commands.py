"""Reads from Ninja how CMake would build a program, to do the same with another file."""

import shlex
import subprocess
from pathlib import Path

from workbook.build import Subject, preset_for
from workbook.project import BUILD


def commands_for(subject: Subject, kind: str) -> list[list[str]]:
    query = ["ninja", "-t", "commands", f"{subject.name}.{kind}"]
    lines = subprocess.check_output(query, cwd=BUILD / preset_for(kind), text=True).splitlines()
    return [[word for word in shlex.split(line) if word not in (":", "&&")] for line in lines]


def without_options(words: list[str], *options: str) -> list[str]:
    """Leaves out each option, and the word after it."""
    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if not {before, word} & set(options)]


def compile_command(subject: Subject, kind: str, source: Path) -> list[str]:
    """For one of the program's sources, without that and without the outputs."""
    command = next(words for words in commands_for(subject, kind) if str(source) in words)
    flags = without_options(command, "-o", "-c", "-MF", "-MT", "-x")
    return [word for word in flags if word != "-MD"]


def link_command(subject: Subject, kind: str) -> list[str]:
    """Without the output."""
    command = without_options(commands_for(subject, kind)[-1], "-o")
    return [word for word in command if "--dependency-file" not in word]
