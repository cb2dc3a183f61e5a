"""Benchmarks the module against a no-op call, the Rust library and, if it is installed, slidingpuzzle.

Run it from the repository root, with tileslide and numpy installed.
"""

import importlib
import importlib.util
import multiprocessing
import os
import subprocess
import tempfile
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy

import tileslide


def measure_call_seconds(function: Callable[[Any], object], arguments: Sequence[Any], repeat: int = 5) -> float:
    """Returns the mean seconds per call in the fastest of `repeat` passes over `arguments`."""
    timings = timeit.repeat(lambda: [function(argument) for argument in arguments], number=1, repeat=repeat)
    return min(timings) / len(arguments)


def measure_cold_solves(size: str, count: int) -> float:
    """Returns the milliseconds for `count` calls to `solve`. Requires a new process, with no tables loaded."""
    boards = [board.rows for board in tileslide.generate(size, count, seed=1)]
    with tempfile.TemporaryDirectory() as os.environ["TILESLIDE_CACHE_DIR"]:
        return 1e3 * count * measure_call_seconds(partial(tileslide.solve, threads=1), boards, repeat=1)


def main() -> None:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for size, typical_count in [("3x3", 10_000), ("5x2", 10_000), ("4x3", 1000), ("4x4", 100)]:
            counts = [1, typical_count, 10 * typical_count]
            timings = ", ".join(f"{pool.apply(measure_cold_solves, (size, count)):.2f}" for count in counts)
            print(f"solve, {size}: 1, {typical_count:,} and {10 * typical_count:,} boards take {timings} ms")

    boards = tileslide.generate("3x3", 20_000, seed=1)
    tile_lists = [board.tiles for board in boards]
    noop_seconds = measure_call_seconds(lambda _: None, tile_lists)
    solve_seconds = measure_call_seconds(tileslide.solve, tile_lists)
    print(f"solve, 3x3 list: {1e6 * (solve_seconds - noop_seconds):.2f} microseconds more than an empty call")
    if importlib.util.find_spec("slidingpuzzle"):
        slidingpuzzle = importlib.import_module("slidingpuzzle")
        baseline_boards = [slidingpuzzle.from_rows(*board.rows) for board in boards[:20]]
        baseline_seconds = measure_call_seconds(slidingpuzzle.search, baseline_boards, repeat=1)
        print(f"slidingpuzzle takes {baseline_seconds / solve_seconds:,.0f} times as long")

    for size, count in [("3x3", 1_000_000), ("4x4", 10_000)]:
        array = numpy.array([board.rows for board in tileslide.generate(size, count, seed=1)], dtype=numpy.uint8)
        command = ["cargo", "run", "-q", "--release", "--example", "distances_time", size, str(count)]
        rust_seconds = float(subprocess.check_output(command))
        python_seconds = min(timeit.repeat(partial(tileslide.distances, array), number=1, repeat=3))
        ratio = python_seconds / rust_seconds
        print(f"distances, {count:,} {size} boards: {python_seconds:.4f} s, {ratio:.2f} times the Rust library's")


if __name__ == "__main__":
    main()
