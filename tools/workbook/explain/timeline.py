"""Operations by stream, each drawn as early as what it waits for allows."""

from html import escape
from typing import Any

from workbook.explain.lanes import label, rect

MOST_OPERATIONS = 200
NAMES_WIDTH = 120
STEP = 150
BOX = 126
ROW = 48
MOST_LETTERS = 18


def draw_timeline(operations: list[Any]) -> str:
    drawn = operations[:MOST_OPERATIONS]
    streams = list(dict.fromkeys(operation["stream"] for operation in drawn))
    corners: dict[int, tuple[int, int]] = {}
    arrows, boxes = [], []
    for operation in drawn:
        before = [corners[id_] for id_ in operation["after"] if id_ in corners]
        x = max((left + STEP for left, _ in before), default=NAMES_WIDTH)
        y = 8 + streams.index(operation["stream"]) * ROW
        corners[operation["id"]] = (x, y)
        for left, top in before:
            start = f"M{left + BOX},{top + 14}"
            arrows.append(f'<path d="{start} H{x - 20} L{x},{y + 14}"/>')
        name = operation["name"]
        caption = operation["direction"] or name
        tip = escape(f"{name}, line {operation['line']}, {operation['bytes']} bytes")
        boxes.append(rect(x, y, BOX, 28, "lane" if operation["kind"] == "kernel" else "idle", tip))
        boxes.append(label(x + BOX / 2, y + 18, escape(caption[:MOST_LETTERS])))
    names = [label(0, 26 + i * ROW, escape(stream), "start") for i, stream in enumerate(streams)]
    width = max(x for x, _ in corners.values()) + STEP
    omitted = len(operations) - len(drawn)
    remark = f" The last {omitted} are not shown." if omitted else ""
    return (
        "<p>A line joins an operation to what it waits for. Operations that no chain of lines "
        f"joins may overlap on a GPU.{remark}</p>"
        f'<div class="scroll"><svg role="img" aria-label="Streams" width="{width}" '
        f'height="{len(streams) * ROW}">{"".join(names + arrows + boxes)}</svg></div>'
    )
