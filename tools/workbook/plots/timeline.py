"""When each copy and kernel ran, with a row for each stream."""

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from workbook.plots.panels import Panel, new_figure

KIND_COLORS = {"upload": "#e0a030", "kernel": "#2a7ab9", "download": "#3d9a5b", "copy": "#8c8c8c"}


def draw_timelines(panels: list[Panel]) -> Figure:
    figure = new_figure("each stream over time, in milliseconds", 12, 2.6 * len(panels) + 0.8)
    kinds = set()
    for number, panel in enumerate(panels, 1):
        axes = figure.add_subplot(len(panels), 1, number)
        row = 0.0
        labels = {}
        for entry in (entry for entry in panel.timed if "timeline" in entry):
            streams = list(dict.fromkeys(span[1] for span in entry["timeline"]))
            labels[row + (len(streams) - 1) / 2] = entry["name"]
            for kind, stream, start, end in entry["timeline"]:
                kinds.add(kind)
                place = row + streams.index(stream)
                axes.barh(place, end - start, left=start, color=KIND_COLORS[kind])
            row += len(streams) + 0.7
        axes.set_yticks(list(labels), list(labels.values()))
        axes.set_title(panel.title, loc="left", fontsize=10)
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    legend = [Patch(color=color, label=k) for k, color in KIND_COLORS.items() if k in kinds]
    figure.axes[0].legend(handles=legend, loc="lower right")
    return figure
