"""Works through many items on several threads, behind a progress bar."""

import os
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from workbook.display import progress_bar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    title: str, work: Callable[[Item], Result], items: Collection[Item], jobs: int = 0
) -> dict[Item, Result]:
    results = {}
    pool = ThreadPoolExecutor(jobs or min(len(os.sched_getaffinity(0)), 8))
    try:
        with progress_bar(title) as show:
            for item, result in zip(items, pool.map(work, items), strict=True):
                results[item] = result
                show(len(results), len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return results
