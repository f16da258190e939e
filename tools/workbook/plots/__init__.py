"""Draws benchmark results."""

from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure

from workbook.plots.bars import draw_bars
from workbook.plots.gemm import draw_ladder, draw_sizes
from workbook.plots.panels import Measured, Panel
from workbook.plots.roofline import draw_roofline
from workbook.plots.timeline import draw_timelines

# Each figure, and the contests that it shows, by their "figure" field.
FIGURES: dict[str, tuple[Callable[[list[Panel]], Figure], tuple[str, ...]]] = {
    "timeline": (draw_timelines, ("timeline",)),
    "roofline": (draw_roofline, ("roofline",)),
    "ladder": (draw_ladder, ("ladder", "sizes")),
    "sizes": (draw_sizes, ("sizes",)),
}


def plan_figures(measured: Measured) -> dict[str, dict[str, list[Panel]]]:
    """For each chapter, the figures that it gets, by name."""
    plan: dict[str, dict[str, list[Panel]]] = {}
    panels = [Panel(key, contest) for key, contests in measured.items() for contest in contests]
    for chapter, group in groupby(panels, lambda panel: panel.chapter):
        timed = [panel for panel in group if panel.timed]
        figures = {
            name: [panel for panel in timed if panel.figure in kinds]
            for name, (_, kinds) in FIGURES.items()
        }
        figures["bars"] = [panel for panel in timed if panel.figure not in ("ladder", "sizes")]
        plan[chapter] = {name: shown for name, shown in figures.items() if shown}
    return plan


def draw_figures(measured: Measured, gpu: str, folder: Path) -> list[Path]:
    paths = []
    folder.mkdir(parents=True, exist_ok=True)
    for chapter, figures in plan_figures(measured).items():
        for name, panels in figures.items():
            figure = (FIGURES[name][0] if name in FIGURES else draw_bars)(panels)
            figure.suptitle(f"{gpu}: {figure.get_label()}")
            paths.append(folder / f"{chapter}-{name}.png")
            figure.savefig(paths[-1], dpi=80)
    return paths
