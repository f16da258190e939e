"""Which students this process grades. volresample's command/shard.cpp has the same rules."""

import os
import re

from workbook.project import UserError

# MPI comes first, because it may run inside a Slurm job.
LAUNCHERS = (
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
    ("SLURM_PROCID", "SLURM_NTASKS"),
)


def parse(text: str, source: str) -> tuple[int, int]:
    if (match := re.fullmatch(r"([0-9]+)/([0-9]+)", text)) and int(match[1]) < int(match[2]):
        return int(match[1]), int(match[2])
    raise UserError(f"{source} gives the shard {text}. It must be I/N, with I from 0 to N - 1.")


def choose_shard(given: str | None) -> tuple[int, int]:
    if given:
        return parse(given, "--shard")
    env = os.environ
    # A batch script sees the number of tasks, but is only one process.
    is_script = "SLURM_JOB_ID" in env and not env.get("SLURM_STEP_ID", "").isdigit()
    for rank, size in LAUNCHERS:
        if env.get(rank) and env.get(size) and not (rank.startswith("SLURM") and is_script):
            return parse(f"{env[rank]}/{env[size]}", rank)
    return 0, 1
