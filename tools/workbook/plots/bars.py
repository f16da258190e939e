"""A bar for each version's time."""

import textwrap

from matplotlib.figure import Figure

from workbook.plots.panels import ROLE_COLORS, Panel, new_figure


def draw_bars(panels: list[Panel]) -> Figure:
    columns = min(len(panels), 2)
    rows = -(-len(panels) // columns)
    figure = new_figure("milliseconds (less is better)", 6.2 * columns, 1.9 * rows + 0.5)
    for number, panel in enumerate(panels, 1):
        times = [entry["median_ms"] for entry in panel.timed]
        colors = [ROLE_COLORS[entry["role"]] for entry in panel.timed]
        axes = figure.add_subplot(rows, columns, number)
        bars = axes.barh([entry["name"] for entry in panel.timed], times, color=colors)
        axes.bar_label(bars, [f"{time:.3g}" for time in times], padding=3)
        axes.set_title(textwrap.fill(panel.title, 52), loc="left", fontsize=10)
        axes.invert_yaxis()
        axes.margins(x=0.14)
        axes.spines[["top", "right"]].set_visible(False)
    return figure
