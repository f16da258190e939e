"""Keeps each GPU's measurements in docs/results/, with a page and a plot made from them."""

import json
import os
import re
from pathlib import Path
from typing import Any

from workbook.contests import contest_title, ratios, table
from workbook.machine import output_of
from workbook.plots import draw_figures, plan_figures
from workbook.project import ROOT, UserError, shown, write_atomically

VERSION = 1
FOLDER = ROOT / "docs" / "results"


def current_commit() -> str:
    if given := os.environ.get("WORKBOOK_COMMIT"):  # For a copy without its history.
        return given
    known, text = output_of("git", "-C", ROOT, "describe", "--always", "--dirty")
    return text.strip() if known else "unknown"


def driver_version() -> str:
    known, text = output_of("nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader")
    return text.split()[0] if known and text.split() else "unknown"


def load(path: Path) -> Any:
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        if stored["version"] == VERSION and isinstance(stored["exercises"], dict):
            return stored
    except (ValueError, KeyError, TypeError):
        pass
    raise UserError(f"{shown(path)} is damaged, or from a newer workbook. Move it out of the way.")


def without_student(contest: Any) -> Any:
    return contest | {"contestants": [c for c in contest["contestants"] if c["role"] != "yours"]}


def contests_of(stored: Any) -> dict[str, Any]:
    return {key: entry["contests"] for key, entry in stored["exercises"].items()}


def as_json(stored: Any) -> str:
    """Indented, but with each innermost list on one line."""
    text = json.dumps(stored, indent=1)
    return re.sub(r"\[\n[^][{}]*\]", lambda match: re.sub(r"\n *", "", match[0]), text) + "\n"


def device_name(about: Any) -> str:
    return str(about["gpu"] or about["cpu"])


def record(about: Any, measured: dict[str, Any], folder: Path = FOLDER) -> Path:
    """Replaces the measured exercises' entries, and keeps the others."""
    stem = re.sub(r"[^a-z0-9]+", "-", about["gpu"].lower()).strip("-") if about["gpu"] else "on-cpu"
    path = folder / f"{stem}.json"
    exercises = load(path)["exercises"] if path.exists() else {}
    origin = {
        "driver": driver_version() if about["gpu"] else None,
        "libraries": about["libraries"],
        "commit": current_commit(),
    }
    for key, contests in measured.items():
        exercises[key] = origin | {"contests": list(map(without_student, contests))}
    stored = {"version": VERSION, **about, **origin, "ratios": {}}
    stored["exercises"] = dict(sorted(exercises.items()))
    stored["ratios"] = ratios(contests_of(stored))
    write_atomically(path, as_json(stored).encode())
    draw_figures(contests_of(stored), device_name(about), path.with_suffix(""))
    write_atomically(folder / "README.md", render_page(folder).encode())
    return path


def markdown_table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> list[str]:
    return ["| " + " | ".join(row) + " |" for row in (header, ("---",) * len(header), *rows)] + [""]


def render_page(folder: Path) -> str:
    lines = [
        "# Results\n",
        "`./workbook bench` writes this page, by [this method](../benchmarks.md).",
        "Speed is relative to the solution.\n",
    ]
    for path in sorted(folder.glob("*.json")):
        stored = load(path)
        libraries = ", ".join(f"{name} {version}" for name, version in stored["libraries"].items())
        lines += [
            f"## {device_name(stored)}\n",
            f"Driver {stored['driver']}, " * bool(stored["gpu"])
            + f"{libraries}, commit {stored['commit']}.\n",
            *markdown_table(
                ("Target", "Reference's time / solution's"),
                [(f"`{target}`", f"{ratio:.3f}") for target, ratio in stored["ratios"].items()],
            ),
        ]
        measured = contests_of(stored)
        for chapter, figures in plan_figures(measured).items():
            lines.append(f"### {chapter}\n")
            lines += [f"![{name}]({path.stem}/{chapter}-{name}.png)\n" for name in figures]
            for key in (key for key in measured if key.startswith(f"{chapter}/")):
                for contest in measured[key]:
                    lines.append(f"#### {key.split('/')[1]}: {contest_title(contest)}\n")
                    lines += markdown_table(*table(contest))
    return "\n".join(lines)
