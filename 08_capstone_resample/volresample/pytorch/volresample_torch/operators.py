"""torch.ops.volresample.sample and its transpose. Each is the other's gradient."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from volresample_torch import native

LONGEST_AXIS = 1 << 21
LARGEST_SLICE = 1 << 29


def check(volumes: Tensor, size: Sequence[int]) -> None:
    if volumes.dim() < 3 or len(size) != 3:
        raise ValueError(
            f"Expected a tensor of shape (..., D, H, W) and a size (D, H, W), "
            f"not {tuple(volumes.shape)} and {tuple(size)}."
        )
    if volumes.dtype not in (torch.float32, torch.float16):
        raise TypeError(f"Expected float32 or float16, not {volumes.dtype}.")


def mapping_for(
    source: Sequence[int],
    target: Sequence[int],
    matrix: Sequence[float] | None,
    align_corners: bool,
) -> native.Mapping:
    for sides in (source, target):
        if min(sides) < 1 or max(sides) > LONGEST_AXIS or sides[1] * sides[2] > LARGEST_SLICE:
            raise ValueError(
                f"An axis may have 1 to 2^21 voxels, and a slice 2^29, not {tuple(sides)}."
            )
    if matrix is None:
        return native.scaling(source, target, align_corners)
    if len(matrix) != 12:
        raise ValueError("The matrix must have three rows of four.")
    reach = sum(abs(entry) * (*target, 1)[i % 4] for i, entry in enumerate(matrix))
    if not reach < 2 * LONGEST_AXIS:  # A NaN fails this too.
        raise ValueError("The matrix is not finite, or reaches millions of voxels away.")
    return native.affine(matrix)


def working(values: Tensor) -> Tensor:
    """The CPU's loops take only float32."""
    if math.prod(values.shape[:-3]) >= 1 << 31:
        raise ValueError("A batch may have at most 2^31 - 1 volumes.")
    return (values if values.is_cuda else values.float()).contiguous()


@torch.library.custom_op("volresample::sample", mutates_args=(), device_types=("cpu", "cuda"))
def sample(
    volumes: Tensor,
    size: Sequence[int],
    align_corners: bool,
    matrix: Sequence[float] | None,
    fill: float,
) -> Tensor:
    check(volumes, size)
    mapping = mapping_for(volumes.shape[-3:], size, matrix, align_corners)
    source = working(volumes)
    result = source.new_empty((*volumes.shape[:-3], *size))
    native.run(source, result, mapping, None if matrix is None else fill, backward=False)
    return result.to(volumes.dtype)


@torch.library.custom_op("volresample::spread", mutates_args=(), device_types=("cpu", "cuda"))
def spread(
    gradient: Tensor, size: Sequence[int], align_corners: bool, matrix: Sequence[float] | None
) -> Tensor:
    check(gradient, size)
    if gradient.is_cuda:  # The order of the atomic additions varies.
        torch._prims_common.alert_not_deterministic("volresample::spread")
    mapping = mapping_for(size, gradient.shape[-3:], matrix, align_corners)
    sums = gradient.new_zeros((*gradient.shape[:-3], *size), dtype=torch.float32)
    native.run(sums, working(gradient), mapping, None if matrix is None else 0, backward=True)
    return sums.to(gradient.dtype)


def result_like(volumes: Tensor, size: Sequence[int], *_: object) -> Tensor:
    check(volumes, size)
    return volumes.new_empty((*volumes.shape[:-3], *size))


def remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.arguments = list(inputs[0].shape[-3:]), inputs[2], inputs[3]


def sample_backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    return spread(gradient, *ctx.arguments), None, None, None, None


def spread_backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    return sample(gradient, *ctx.arguments, 0.0), None, None, None


for operator, backward in ((sample, sample_backward), (spread, spread_backward)):
    operator.register_fake(result_like)
    operator.register_autograd(backward, setup_context=remember)
