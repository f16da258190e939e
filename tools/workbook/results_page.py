"""Writes the one page of results from the stored measurements."""

from pathlib import Path
from typing import Any

from workbook.contests import Row, contest_title, table
from workbook.plots import plan_figures
from workbook.project import write_atomically
from workbook.results import contests_of, device_name, load_all
from workbook.targets import TARGETS

INTRODUCTION = """# Results

`./workbook bench` writes this page, by [this method](../benchmarks.md).

## Targets

A ratio is the reference's time over the solution's, in one run. A mean is geometric. One in bold
falls short of its Must.
"""


def markdown_table(header: Row, rows: list[Row]) -> list[str]:
    return ["| " + " | ".join(row) + " |" for row in (header, ("---",) * len(header), *rows)] + [""]


def targets_table(machines: list[Any]) -> list[str]:
    rows: list[Row] = []
    for name, target in TARGETS.items():
        measured = {device_name(m): m["ratios"][name] for m in machines if name in m["ratios"]}
        ratios = "; ".join(
            (f"{ratio:.3f}" if ratio >= target.must else f"**{ratio:.3f}**") + f" on {device}"
            for device, ratio in measured.items()
        )
        aims = (f"{target.must:.2f}", f"{target.goal:.2f}")
        task = (target.work, target.reference, f"`{target.command}`")
        rows.append((f"`{name}`", ratios or "not measured", *aims, *task))
    return markdown_table(("Target", "Ratio", "Must", "Goal", "Work", "Reference", "Command"), rows)


def machine_section(stem: str, stored: Any) -> list[str]:
    facts = [f"driver {stored['driver']}"] * bool(stored["gpu"])
    facts += [f"{name} {version}" for name, version in stored["libraries"].items()]
    commits = dict.fromkeys(entry["commit"] for entry in stored["exercises"].values())
    lines = [
        f"## {device_name(stored)}\n",
        f"With {', '.join(facts)}, at commit {' and '.join(commits)}.",
        "Speed is relative to the solution.\n",
    ]
    measured = contests_of(stored)
    for chapter, figures in plan_figures(measured).items():
        lines.append(f"### {chapter}\n")
        lines += [f"![{name}]({stem}/{chapter}-{name}.png)\n" for name in figures]
        for key in (key for key in measured if key.startswith(f"{chapter}/")):
            for contest in measured[key]:
                lines.append(f"#### {key.split('/')[1]}: {contest_title(contest)}\n")
                lines += markdown_table(*table(contest))
    return lines


def render_page(folder: Path) -> str:
    machines = load_all(folder)
    lines = [INTRODUCTION, *targets_table(list(machines.values()))]
    for stem, stored in machines.items():
        lines += machine_section(stem, stored)
    return "\n".join(lines)


def write_page(folder: Path) -> None:
    write_atomically(folder / "README.md", render_page(folder).encode())
