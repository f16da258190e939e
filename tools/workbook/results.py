"""Keeps each GPU's measurements in docs/results/, with a page and a plot made from them."""

import json
import os
import re
from pathlib import Path
from typing import Any

from workbook.machine import output_of
from workbook.plots import plot_contests
from workbook.project import ROOT, UserError, shown, write_atomically

VERSION = 1
FOLDER = ROOT / "docs" / "results"
COLUMNS = ("Version", "Role", "Median ms", "Quartiles", "GB/s", "Speed")


def median_of(contest: Any, field: str, value: str) -> float | None:
    times = (c.get("median_ms") for c in contest["contestants"] if c[field] == value)
    return next(times, None)


def ratios(measured: dict[str, Any]) -> dict[str, float]:
    """For each target, its reference's time over the solution's. Shrunk sizes do not count."""
    found = {}
    for contest in (contest for contests in measured.values() for contest in contests):
        reference = median_of(contest, "name", contest["reference"])
        solution = median_of(contest, "role", "solution")
        if contest["target"] and reference and solution and not contest["shrunk"]:
            found[contest["target"]] = round(reference / solution, 3)
    return found


def contest_title(contest: Any) -> str:
    return str(contest["contest"] + " (shrunk to fit this machine)" * contest["shrunk"])


def table_rows(contest: Any) -> list[tuple[str, ...]]:
    solution = median_of(contest, "role", "solution")
    rows: list[tuple[str, ...]] = []
    for entry in contest["contestants"]:
        if "error" in entry:
            rows.append((entry["name"], entry["role"], "no time", entry["error"], "", ""))
            continue
        median = entry["median_ms"]
        quartiles = "{:.3f} to {:.3f}".format(*entry["quartiles_ms"])
        rate = f"{contest['bytes'] / median / 1e6:.0f}"
        relative = f"{solution / median:.3g}x" if solution else ""
        rows.append((entry["name"], entry["role"], f"{median:.3f}", quartiles, rate, relative))
    return rows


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


def record(about: Any, measured: dict[str, Any], folder: Path = FOLDER) -> Path:
    """Replaces the measured exercises' entries, and keeps the others."""
    path = folder / (re.sub(r"[^a-z0-9]+", "-", about["gpu"].lower()).strip("-") + ".json")
    exercises = load(path)["exercises"] if path.exists() else {}
    origin = {
        "driver": driver_version(),
        "libraries": about["libraries"],
        "commit": current_commit(),
    }
    for key, contests in measured.items():
        exercises[key] = origin | {"contests": list(map(without_student, contests))}
    stored = {"version": VERSION, "gpu": about["gpu"], **origin, "ratios": {}}
    stored["exercises"] = dict(sorted(exercises.items()))
    stored["ratios"] = ratios(contests_of(stored))
    write_atomically(path, (json.dumps(stored, indent=1) + "\n").encode())
    plot_contests(contests_of(stored), about["gpu"], path.with_suffix(".png"))
    write_atomically(folder / "README.md", render_page(folder).encode())
    return path


def markdown_table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> list[str]:
    return ["| " + " | ".join(row) + " |" for row in (header, ("---",) * len(header), *rows)] + [""]


def render_page(folder: Path) -> str:
    lines = [
        "# Results\n",
        "`./workbook bench --solutions` writes this page, by [this method](../benchmarks.md).",
        "Speed is relative to the solution.\n",
    ]
    for path in sorted(folder.glob("*.json")):
        stored = load(path)
        libraries = ", ".join(f"{name} {version}" for name, version in stored["libraries"].items())
        lines += [
            f"## {stored['gpu']}\n",
            f"Driver {stored['driver']}, {libraries}, commit {stored['commit']}.\n",
            *markdown_table(
                ("Target", "Reference's time / solution's"),
                [(f"`{target}`", f"{ratio:.3f}") for target, ratio in stored["ratios"].items()],
            ),
            f"![Bandwidth of each version]({path.stem}.png)\n",
        ]
        for key, contests in contests_of(stored).items():
            for contest in contests:
                lines.append(f"### {key}: {contest_title(contest)}\n")
                lines += markdown_table(COLUMNS, table_rows(contest))
    return "\n".join(lines)
