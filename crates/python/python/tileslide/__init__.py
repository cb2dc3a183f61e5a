"""A fast solver for sliding-tile puzzles of any size and goal.

>>> import tileslide
>>> tileslide.solve([[1, 2, 3], [4, 0, 6], [7, 5, 8]])
<Solution 'dr': 2 moves, shortest>
"""

from ._native import (
    Board,
    GaveUpError,
    Solution,
    UnsolvableError,
    Verdict,
    check,
    distances,
    generate,
    heuristic,
    is_solvable,
    solve,
)
from ._prove import prove

__all__ = [
    "Board",
    "GaveUpError",
    "Solution",
    "UnsolvableError",
    "Verdict",
    "check",
    "distances",
    "generate",
    "heuristic",
    "is_solvable",
    "prove",
    "solve",
]
