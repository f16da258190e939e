"""Turns the trials into a recommendation, a page and a figure."""

from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure
from trials import Trial

COLUMNS: dict[str, Callable[[Trial], str]] = {
    "Method": lambda t: t.method,
    "Preprocessing, ms": lambda t: f"{t.preprocess_ms:.3g}",
    "Share of the step": lambda t: f"{t.share:.1%}",
    "GPU busy meanwhile": lambda t: (
        "not measured" if t.utilization is None else f"{t.utilization:.0%}"
    ),
    "Samples/s": lambda t: f"{t.samples_per_second:.1f}",
    "Largest difference": lambda t: f"{t.largest_error:.1e}",
    "Mean difference": lambda t: f"{t.mean_error:.1e}",
    "Peak MB": lambda t: "not measured" if t.peak_bytes is None else f"{t.peak_bytes / 1e6:.0f}",
}


def recommend(trials: list[Trial], most_share: float, most_error: float) -> str:
    """The rule of 11_decision. The trials are of one batch size, from the least to maintain."""
    accurate = [trial for trial in trials if trial.largest_error <= most_error]
    if not accurate:
        return f"No method is within {most_error:g} of the exact result."
    enough = [trial for trial in accurate if trial.share <= most_share]
    fastest = min(accurate, key=lambda trial: trial.preprocess_ms)
    choice = enough[0] if enough else fastest
    why = (
        "It is the simplest that keeps to" if enough else "It is the fastest, though none keeps to"
    )
    advice = (
        f"**{choice.method}**. {why} {most_share:.0%} of the step: it takes {choice.share:.1%}, "
        f"and a step is {trials[0].step_ms / choice.step_ms:.2f} times as fast as with the loop."
    )
    if fastest != choice:
        saved = (choice.preprocess_ms - fastest.preprocess_ms) / choice.step_ms
        advice += f" Going on to {fastest.method} would save only {saved:.1%} of the step."
    return advice


def render_page(setting: str, trials: list[Trial], most_share: float, most_error: float) -> str:
    lines = ["# Library, compiler or kernel?", "", setting, "", "![The sweep](report.png)"]
    for batch, group in groupby(trials, lambda trial: trial.batch):
        rows = list(group)
        table = [list(COLUMNS), ["---"] * len(COLUMNS)]
        table += [[cell(trial) for cell in COLUMNS.values()] for trial in rows]
        lines += ["", f"## A batch of {batch}", "", recommend(rows, most_share, most_error), ""]
        lines += ["| " + " | ".join(row) + " |" for row in table]
    return "\n".join(lines) + "\n"


def draw_sweep(trials: list[Trial], most_share: float, path: Path) -> None:
    figure = Figure(figsize=(12, 4), layout="constrained")
    measures: dict[str, Callable[[Trial], float]] = {
        "preprocessing, ms": lambda trial: trial.preprocess_ms,
        "share of the step, %": lambda trial: 100 * trial.share,
        "samples per second": lambda trial: trial.samples_per_second,
    }
    panels = figure.subplots(1, 3)
    batches = sorted({trial.batch for trial in trials})
    for axes, (title, measure) in zip(panels, measures.items(), strict=True):
        for method in dict.fromkeys(trial.method for trial in trials):
            values = [measure(trial) for trial in trials if trial.method == method]
            axes.plot(batches, values, "o-", label=method)
        axes.set(title=title, xlabel="batch size", xscale="log")
        axes.set_xticks(batches, map(str, batches))
        axes.minorticks_off()
    panels[0].set_yscale("log")
    panels[1].axhline(100 * most_share, color="grey", linestyle="--", label="threshold")
    figure.legend(*panels[1].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    figure.savefig(path, dpi=90)
