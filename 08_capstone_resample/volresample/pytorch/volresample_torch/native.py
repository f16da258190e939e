"""Calls the compiled kernels. pytorch/call.hpp has the other side."""

import ctypes
import math
import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import torch

VOXEL = 1 << 40
LIBRARY = ctypes.CDLL(
    os.environ.get("VOLRESAMPLE_LIBRARY")
    or str(Path(__file__).with_name("libvolresample_torch.so"))
)
LIBRARY.volresample_run.restype = ctypes.c_char_p
LIBRARY.volresample_line.restype = None

Mapping = list[int]  # An Affine of coordinates.hpp: the origin and three steps, each as x, y, z.


class Call(ctypes.Structure):
    _fields_ = (
        ("coarse", ctypes.c_void_p),
        ("sampled", ctypes.c_void_p),
        ("stream", ctypes.c_void_p),
        ("map", ctypes.c_int64 * 12),
        ("count", ctypes.c_int),
        ("source", ctypes.c_int * 3),
        ("target", ctypes.c_int * 3),
        ("gpu", ctypes.c_int),
        ("threads", ctypes.c_int),
        ("fill", ctypes.c_float),
        ("clamps", ctypes.c_bool),
        ("half", ctypes.c_bool),
        ("backward", ctypes.c_bool),
    )


def scaling(source: Sequence[int], target: Sequence[int], align_corners: bool) -> Mapping:
    mapping = [0] * 12
    line = (ctypes.c_int64 * 2)()
    for axis in range(3):
        LIBRARY.volresample_line(
            source[-1 - axis], target[-1 - axis], ctypes.c_bool(align_corners), line
        )
        mapping[axis], mapping[3 + 4 * axis] = line
    return mapping


def affine(matrix: Sequence[float]) -> Mapping:
    """`matrix` has three rows of four, in PyTorch's order of axes."""
    return [
        math.ceil(matrix[4 * row + column] * VOXEL) for column in (3, 2, 1, 0) for row in (2, 1, 0)
    ]


def run(
    coarse: torch.Tensor,
    sampled: torch.Tensor,
    mapping: Mapping,
    fill: float | None,
    *,
    backward: bool,
) -> None:
    """Both tensors are contiguous. Without `fill`, the mapping only scales, and it clamps."""
    on_gpu = coarse.is_cuda
    with torch.cuda.device(coarse.device) if on_gpu else nullcontext():
        call = Call(
            coarse.data_ptr(),
            sampled.data_ptr(),
            torch.cuda.current_stream().cuda_stream if on_gpu else None,
            tuple(mapping),
            math.prod(coarse.shape[:-3]),
            tuple(coarse.shape[-3:])[::-1],
            tuple(sampled.shape[-3:])[::-1],
            coarse.device.index if on_gpu else -1,
            torch.get_num_threads(),
            fill or 0,
            fill is None,
            sampled.dtype == torch.float16,
            backward,
        )
        if message := LIBRARY.volresample_run(ctypes.byref(call)):
            raise RuntimeError(message.decode())
