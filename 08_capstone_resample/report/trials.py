"""Measures each method by itself, and in a training step."""

import statistics
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import torch
from methods import Resampler, Sides, make_methods
from torch import Tensor, nn


@dataclass(frozen=True)
class Trial:
    method: str
    batch: int
    preprocess_ms: float
    step_ms: float
    utilization: float | None  # This and the peak are measured only on a GPU.
    peak_bytes: int | None
    largest_error: float
    mean_error: float

    @property
    def share(self) -> float:
        return self.preprocess_ms / self.step_ms

    @property
    def samples_per_second(self) -> float:
        return 1e3 * self.batch / self.step_ms


class Training:
    """A small 3D convolutional network that learns to tell two classes apart."""

    def __init__(self, device: str) -> None:
        widths = (1, 16, 32, 64, 128)
        layers: list[nn.Module] = []
        for narrow, wide in pairwise(widths):
            layers += [nn.Conv3d(narrow, wide, kernel_size=3, stride=2, padding=1), nn.ReLU()]
        head = nn.AdaptiveAvgPool3d(1), nn.Flatten(), nn.Linear(widths[-1], 2)
        self.network = nn.Sequential(*layers, *head).to(device)
        self.optimizer = torch.optim.Adam(self.network.parameters())

    def step(self, volumes: Tensor) -> None:
        labels = torch.arange(len(volumes), device=volumes.device) % 2
        self.optimizer.zero_grad()
        nn.functional.cross_entropy(self.network(volumes), labels).backward()
        self.optimizer.step()


def clock_ms(volumes: Tensor) -> float:
    if volumes.is_cuda:
        torch.cuda.synchronize()
    return 1e3 * time.perf_counter()


def busy_ms(run: Callable[[], Tensor]) -> float | None:
    """How long kernels ran. NVML's utilization means the same, but samples far too rarely."""
    warnings.filterwarnings("ignore", ".*Profiler clears events")  # There is only one cycle.
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        run()
        torch.cuda.synchronize()
    on_device = [e for e in profile.events() if e.device_type == torch.autograd.DeviceType.CUDA]
    return sum(e.time_range.elapsed_us() for e in on_device) / 1e3 if on_device else None


def peak_bytes(run: Callable[[], Tensor]) -> int:
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    run()
    return int(torch.cuda.max_memory_allocated() - before)


def time_step(resample: Resampler, volumes: Tensor, training: Training) -> tuple[float, float]:
    """The preprocessing's milliseconds, and the whole step's."""
    start = clock_ms(volumes)
    ready = resample(volumes)
    middle = clock_ms(volumes)
    training.step(ready)
    return middle - start, clock_ms(volumes) - start


def run_trials(volumes: Tensor, size: Sides, rounds: int, backend: str) -> list[Trial]:
    methods = make_methods(size, backend)
    training = Training(volumes.device)
    # The methods take turns. The first two rounds compile and warm up.
    turns = [
        {name: time_step(method, volumes, training) for name, method in methods.items()}
        for _ in range(2 + rounds)
    ][2:]
    exact = nn.functional.interpolate(volumes.double(), size, mode="trilinear")

    def trial_of(name: str) -> Trial:
        def run() -> Tensor:
            return methods[name](volumes)

        preprocess, step = (statistics.median(turn[name][i] for turn in turns) for i in (0, 1))
        errors = (run() - exact).abs()
        busy = busy_ms(run) if volumes.is_cuda else None
        return Trial(
            name,
            len(volumes),
            preprocess,
            step,
            utilization=None if busy is None else min(busy / preprocess, 1),
            peak_bytes=peak_bytes(run) if volumes.is_cuda else None,
            largest_error=float(errors.max()),
            mean_error=float(errors.mean()),
        )

    return [trial_of(name) for name in methods]
