"""Proofs on any `concurrent.futures.Executor`."""

from __future__ import annotations

import os
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, as_completed
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from ._native import Solution, _Board, _Size

# A round submits every pending unit. After this many in a row without a result, the last error is raised.
_MAX_FAILED_ROUNDS = 3


def prove(
    board: _Board,
    goal: _Board | None = None,
    *,
    size: _Size | None = None,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    max_memory: int | None = None,
) -> Solution:
    """Returns a proven shortest solution. The work units of a long proof run on `executor`, or else on threads.

    A unit that fails or is cancelled is submitted again. `checkpoint` is a file that records the progress, and from
    which the same call resumes. `max_memory` applies to each process.
    """
    if executor is None:
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            return prove(board, goal, size=size, executor=threads, checkpoint=checkpoint, max_memory=max_memory)
    proof = _native.Proof(board, goal, size, checkpoint, max_memory)
    failed_round_count = 0
    try:
        while units := proof.list_pending_units():
            error = _run_round(proof, units, executor, max_memory)
            failed_round_count = 0 if error is None else failed_round_count + 1
            if error is not None and failed_round_count == _MAX_FAILED_ROUNDS:
                raise error
    finally:
        proof.save_checkpoint()
    return proof.to_solution()


def _run_round(
    proof: _native.Proof, units: list[str], executor: Executor, max_memory: int | None
) -> BaseException | None:
    """Runs `units` until all have ended or one shortens the solution. Returns an error only if none had a result."""
    futures: list[Future[str]] = []
    last_error: BaseException | None = None
    has_result = False
    try:
        futures.extend(executor.submit(_run_unit, unit, max_memory) for unit in units)
        for future in as_completed(futures):
            last_error = CancelledError() if future.cancelled() else future.exception()
            if last_error is None:
                has_result = True
                if proof.record_result(future.result()):
                    break
    finally:
        for future in futures:
            future.cancel()
    return None if has_result else last_error


def _run_unit(unit: str, max_memory: int | None) -> str:
    return _native.run_unit(unit, max_memory)
