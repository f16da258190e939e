"""The five ways to resample a batch. All compute the same trilinear result."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import interpolate

from volresample_torch import resize

Sides = tuple[int, int, int]
Resampler = Callable[[Tensor], Tensor]


def one_slice(low: Tensor, high: Tensor, weight: Tensor, size: tuple[int, int]) -> Tensor:
    return interpolate(torch.lerp(low, high, weight)[None], size, mode="bilinear")[0]


def slice_loop(volumes: Tensor, size: Sides, step: Callable[..., Tensor]) -> Tensor:
    depth = volumes.shape[2]
    places = [max((k + 0.5) * depth / size[0] - 0.5, 0) for k in range(size[0])]
    weights = torch.tensor([place % 1 for place in places], device=volumes.device)
    out = volumes.new_empty((*volumes.shape[:2], *size))
    for n, volume in enumerate(volumes):
        for k, place in enumerate(places):
            low, high = volume[:, int(place)], volume[:, min(int(place) + 1, depth - 1)]
            out[n, :, k] = step(low, high, weights[k], size[1:])
    return out


def make_methods(size: Sides, backend: str) -> dict[str, Resampler]:
    """From the least to maintain to the most."""

    def batched(volumes: Tensor) -> Tensor:
        return interpolate(volumes, size, mode="trilinear")

    torch.compiler.reset()
    compiled = partial(torch.compile, backend=backend, dynamic=False, fullgraph=True)
    return {
        "slice loop": partial(slice_loop, size=size, step=one_slice),
        "batched": batched,
        # The loop's body is compiled. The whole loop would unroll into thousands of operations.
        "compiled loop": partial(slice_loop, size=size, step=compiled(one_slice)),
        "compiled batched": compiled(batched),
        "our kernel": partial(resize, size=size),
    }
