"""One request: a warp's lanes, drawn against the sectors or banks that they touch."""

from typing import Any

LANES = 32
BANKS = 32
WORD_BYTES = 4
SECTOR_BYTES = 32
CELL = 28
MARGIN = 56
WIDTH = MARGIN + LANES * CELL + 4
LANE_BOTTOM = 24
MEMORY_TOP = 70


def rect(x: float, y: float, width: float, height: float, style: str, tip: str = "") -> str:
    return (
        f'<rect class="{style}" x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}">'
        f"<title>{tip}</title></rect>"
    )


def label(x: float, y: float, text: object, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{text}</text>'


def wire(lane: int, x: float) -> str:
    start = MARGIN + (lane + 0.5) * CELL
    return f'<line x1="{start:g}" y1="{LANE_BOTTOM}" x2="{x:g}" y2="{MEMORY_TOP}"/>'


def draw_lanes(offsets: list[int]) -> list[str]:
    parts = [label(0, 18, "lane", "start")]
    for lane, offset in enumerate(offsets):
        x = MARGIN + lane * CELL
        style, tip = ("lane", f"byte {offset}") if offset >= 0 else ("idle", "inactive")
        parts += [rect(x + 1, 4, CELL - 2, 20, style, tip), label(x + CELL / 2, 18, lane)]
    return parts


def draw_sectors(active: dict[int, int], size: int) -> tuple[list[str], int]:
    sectors = sorted({offset // SECTOR_BYTES for offset in active.values()})
    width = min(LANES * CELL / len(sectors), 8 * CELL)
    byte = (width - 4) / SECTOR_BYTES
    left = {sector: MARGIN + i * width + 2 for i, sector in enumerate(sectors)}
    parts = [label(0, MEMORY_TOP + 15, "sector", "start")]
    for i, sector in enumerate(sectors):
        parts.append(rect(left[sector], MEMORY_TOP, width - 4, 22, "wasted", f"sector {sector}"))
        if len(str(sector)) * 7 <= width or i % 2 == 0:
            parts.append(label(left[sector] + width / 2 - 2, MEMORY_TOP + 36, sector))
    for lane, offset in active.items():
        x = left[offset // SECTOR_BYTES] + offset % SECTOR_BYTES * byte
        parts += [rect(x, MEMORY_TOP, size * byte, 22, "used"), wire(lane, x + size * byte / 2)]
    key = "Blue bytes are wanted. Orange ones are moved for nothing."
    return [*parts, label(MARGIN, MEMORY_TOP + 54, key, "start")], MEMORY_TOP + 62


def draw_banks(active: dict[int, int], size: int, conflict: bool) -> tuple[list[str], int]:
    words = {(at + byte) // WORD_BYTES for at in active.values() for byte in range(size)}
    stacks = [sorted(word for word in words if word % BANKS == bank) for bank in range(BANKS)]
    depth = max(map(len, stacks))
    row = 14 if depth <= 8 else 5
    parts = [
        label(0, MEMORY_TOP + 14, "bank", "start"),
        label(0, MEMORY_TOP + 34, "words", "start"),
    ]
    for bank, stack in enumerate(stacks):
        x = MARGIN + bank * CELL
        parts.append(rect(x + 1, MEMORY_TOP, CELL - 2, 20, "idle"))
        parts.append(label(x + CELL / 2, MEMORY_TOP + 14, bank))
        for level, word in enumerate(stack):
            style = "wasted" if level > 0 and conflict else "used"
            y = MEMORY_TOP + 23 + level * row
            parts.append(rect(x + 1, y, CELL - 2, row - 1, style, f"word {word}"))
    for lane, offset in active.items():
        parts.append(wire(lane, MARGIN + (offset // WORD_BYTES % BANKS + 0.5) * CELL))
    bottom = MEMORY_TOP + 23 + depth * row
    key = "A bank delivers one word per pass." + " Orange words have to wait." * conflict
    return [*parts, label(MARGIN, bottom + 16, key, "start")], bottom + 24


def draw_request(access: Any) -> str:
    offsets = access["worst_offsets"]
    active = {lane: offset for lane, offset in enumerate(offsets) if offset >= 0}
    memory: list[str]
    if access["space"] == "constant" or not active:
        memory, height = [], LANE_BOTTOM + 4
    elif access["space"] == "shared":
        conflict = access["worst_cost"] > access["worst_ideal_cost"]
        memory, height = draw_banks(active, access["bytes_per_lane"], conflict)
    else:
        memory, height = draw_sectors(active, access["bytes_per_lane"])
    return (
        f'<svg role="img" aria-label="Lanes and the memory they touch" width="{WIDTH}" '
        f'height="{height}">{"".join(draw_lanes(offsets) + memory)}</svg>'
    )
