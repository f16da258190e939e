"""Draws benchmark results."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

ROLE_COLORS = {
    "naive": "#c9702e",
    "yours": "#8a4fb5",
    "solution": "#2a7ab9",
    "library": "#3d9a5b",
    "ceiling": "#8c8c8c",
    "cpu": "#c4c4c4",
}


def plot_contests(measured: dict[str, Any], gpu: str, path: Path) -> None:
    """One panel for each contest, with a bar for each version's useful bytes per second."""
    panels = [(key, contest) for key, contests in measured.items() for contest in contests]
    columns = min(len(panels), 2)
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(6.2 * columns, 1.75 * rows + 0.5), layout="constrained")
    figure.suptitle(f"{gpu}: useful GB/s (more is better)")
    for number, (key, contest) in enumerate(panels, 1):
        timed = [entry for entry in contest["contestants"] if "median_ms" in entry]
        rates = [contest["bytes"] / entry["median_ms"] / 1e6 for entry in timed]
        colors = [ROLE_COLORS[entry["role"]] for entry in timed]
        axes = figure.add_subplot(rows, columns, number)
        bars = axes.barh([entry["name"] for entry in timed], rates, color=colors)
        axes.bar_label(bars, [f"{rate:.{0 if rate > 99 else 1}f}" for rate in rates], padding=3)
        axes.set_title(f"{key.split('/')[1]}: {contest['contest']}", loc="left", fontsize=10)
        axes.invert_yaxis()
        axes.margins(x=0.12)
        axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=80)
