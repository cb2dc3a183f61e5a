from collections.abc import Iterator, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, final, type_check_only

import numpy
from numpy.typing import ArrayLike, NDArray

__all__ = [
    "Board",
    "GaveUpError",
    "Proof",
    "Solution",
    "UnsolvableError",
    "Verdict",
    "check",
    "distances",
    "generate",
    "heuristic",
    "is_solvable",
    "run_unit",
    "solve",
]

@type_check_only
class _Array(Protocol):
    def tolist(self) -> Any: ...

_Cell: TypeAlias = int | str | None
_Board: TypeAlias = Board | str | Sequence[_Cell] | Sequence[Sequence[_Cell]] | _Array
_Size: TypeAlias = str | int | tuple[int, int]
_Notation: TypeAlias = Literal["blank", "tile", "number"]
_Metric: TypeAlias = Literal["stm", "mtm"]
_Heuristic: TypeAlias = Literal["misplaced", "manhattan", "linear-conflict", "pattern"]

class UnsolvableError(Exception): ...
class GaveUpError(Exception): ...

@final
class Board:
    def __new__(cls, board: _Board, size: _Size | None = None, labelled: bool = False) -> Board: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def tiles(self) -> list[int]: ...
    @property
    def rows(self) -> list[list[int]]: ...
    @property
    def labels(self) -> list[list[str]]: ...
    def after(self, moves: str, notation: _Notation = "blank", metric: _Metric = "stm") -> Board: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __getnewargs__(self) -> tuple[str | list[list[str]], None, bool]: ...

@final
class Solution:
    @property
    def metric(self) -> _Metric: ...
    @property
    def moves(self) -> str: ...
    @property
    def optimal(self) -> bool: ...
    @property
    def lower_bound(self) -> int: ...
    @property
    def stats(self) -> dict[str, int]: ...
    def format(self, notation: _Notation) -> str: ...
    def boards(self) -> Iterator[Board]: ...
    def __len__(self) -> int: ...
    def __bool__(self) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Verdict:
    def __new__(cls, reason: str | None) -> Verdict: ...
    @property
    def reason(self) -> str | None: ...
    def __bool__(self) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __getnewargs__(self) -> tuple[str | None]: ...

def solve(
    board: _Board,
    goal: _Board | None = None,
    *,
    size: _Size | None = None,
    metric: _Metric = "stm",
    algorithm: Literal["auto", "bfs", "table", "bidirectional", "astar", "idastar"] = "auto",
    heuristic: _Heuristic | None = None,
    index: Literal["cantor", "hash"] | None = None,
    weight: float | None = None,
    order: str | None = None,
    time_limit: float | None = None,
    optimal: bool = False,
    threads: int | None = None,
    max_memory: int | None = None,
) -> Solution: ...
def is_solvable(board: _Board, goal: _Board | None = None, *, size: _Size | None = None) -> bool: ...
def heuristic(
    board: _Board, name: _Heuristic, goal: _Board | None = None, *, size: _Size | None = None, metric: _Metric = "stm"
) -> int: ...
def check(
    board: _Board,
    answer: str,
    goal: _Board | None = None,
    *,
    size: _Size | None = None,
    metric: _Metric = "stm",
    notation: _Notation = "blank",
    shortest: bool = False,
) -> Verdict: ...
def generate(
    size: _Size | None = None,
    count: int = 1,
    *,
    seed: int | None = None,
    goal: _Board | None = None,
    metric: _Metric = "stm",
    distance: int | None = None,
    any: bool = False,
) -> list[Board]: ...
def distances(
    boards: ArrayLike,
    goal: _Board | None = None,
    *,
    metric: _Metric = "stm",
    threads: int | None = None,
    max_memory: int | None = None,
) -> NDArray[numpy.int32]: ...

@final
class Proof:
    def __new__(
        cls,
        board: _Board,
        goal: _Board | None,
        size: _Size | None,
        checkpoint: str | PathLike[str] | None,
        max_memory: int | None,
    ) -> Proof: ...
    def list_pending_units(self) -> list[str]: ...
    def record_result(self, result: str) -> bool: ...
    def save_checkpoint(self) -> None: ...
    def to_solution(self) -> Solution: ...

def run_unit(unit: str, max_memory: int | None) -> str: ...
