import doctest
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future
from pathlib import Path

import numpy
import pytest

import tileslide
from tileslide import Board

REPOSITORY_ROOT = Path(__file__).parents[3]
# A proof that was stopped in its last iteration, so that it is certain to have work units.
CHECKPOINT_PATH = REPOSITORY_ROOT / "crates/cli/tests/data/checkpoint-v1.jsonl"
ROWS = [[2, 3, 4], [1, 5, 0], [7, 6, 8]]
FLAT_TILES = [tile for row in ROWS for tile in row]


def generate_board_array(size, count, **options):
    return numpy.array([board.rows for board in tileslide.generate(size, count, seed=1, **options)])


@pytest.mark.parametrize(
    "board",
    [
        "2 3 4 1 5 x 7 6 8",
        FLAT_TILES,
        tuple(FLAT_TILES),
        ROWS,
        Board(ROWS),
        numpy.array(ROWS),
        list(numpy.uint8(FLAT_TILES)),
    ],
)
def test_accepts_every_board_representation(board):
    assert tileslide.solve(board).moves == "ullddrurdllurdruldr"


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ([8, 5, 6, 4, 0, 3, 4, 1, 2], "tile 4 appears twice and tile 7 is missing"),
        ([1, 2, 3 + 65536, 0], "no tile 65539"),
        ([1, 2, -3, 0], "no tile -3"),
        ([1, 2, 2**70, 0], "not a tile"),
        ([1, 2, 3.5, 0], "not a tile"),
        ([True, 2, 3, 0], "not a tile"),
        ([[1, 2], [3, 0, 4]], "expected 2 cells in each row, found 3"),
        ([[1, 2], 3, 0], "not a tile"),
        ([[1, 2], 3, 0, 4], "not a tile"),
        ([1, 2, 3, 4, 5, 0], "pass size"),
        ([], "square number of cells"),
        ("1 2 0 3\n1 2 3 0", "expected one board, found another"),
    ],
)
def test_invalid_board_raises_value_error(board, message):
    with pytest.raises(ValueError, match=message):
        tileslide.solve(board)


def test_unsolvable_board_and_exceeded_limit_raise_distinct_errors():
    with pytest.raises(tileslide.UnsolvableError, match="1 inversion"):
        tileslide.solve("2 1 3 4 5 6 7 8 x")
    with pytest.raises(tileslide.GaveUpError, match="memory"):
        tileslide.solve(tileslide.generate("4x4", seed=1)[0], algorithm="bfs", max_memory=1 << 20)


def test_applies_valid_options_and_rejects_invalid_options():
    goal = [[1, 2], [0, 3], [4, 5]]
    assert tileslide.solve([0, 2, 1, 3, 4, 5], goal, size=(2, 3)).moves == "d"
    assert len(tileslide.solve(ROWS, algorithm="astar", heuristic="manhattan")) == 19
    invalid_options = [
        {"heuristic": "manhattan"},
        {"algorithm": "dfs"},
        {"time_limit": -1},
        {"goal": goal},
        {"size": 4},
    ]
    conflicting_options = [{"algorithm": "bfs", "order": "dlru"}, {"algorithm": "astar", "weight": 2, "optimal": True}]
    for options in invalid_options + conflicting_options:
        with pytest.raises(ValueError):
            tileslide.solve(ROWS, **options)


def test_unproven_solution_is_not_marked_optimal_and_reaches_goal():
    [board] = tileslide.generate("7x5", seed=2)
    solution = tileslide.solve(board, time_limit=0)
    boards = list(solution.boards())
    assert not solution.optimal and solution.lower_bound < len(solution) == len(boards) - 1
    assert boards[0] == board and boards[-1] == board.after(solution.moves) == Board([*range(1, 35), 0], "7x5")


def test_values_round_trip_through_pickle():
    solution = tileslide.solve(ROWS, algorithm="idastar")
    for value in [Board("1 2/0 3"), solution, tileslide.check(ROWS, "r"), tileslide.check(ROWS, solution.moves)]:
        assert pickle.loads(pickle.dumps(value)) == value
    assert type(pickle.loads(pickle.dumps(tileslide.GaveUpError("message")))) is tileslide.GaveUpError


@pytest.mark.parametrize(("size", "count"), [("3x3", 20_000), ("2x5", 200), ("4x3", 30)])
def test_distances_matches_solve_for_every_dtype_and_layout(size, count):
    boards = generate_board_array(size, count, any=True)
    expected = [len(tileslide.solve(b, "snail")) if tileslide.is_solvable(b, "snail") else -1 for b in boards]
    layouts = [numpy.asfortranarray(boards), boards.repeat(2, axis=2)[:, :, ::2], boards.tolist()]
    for array in layouts + [boards.astype(dtype) for dtype in ["u1", "i1", "u2", ">i2", "i4", ">u4", "u8", "q"]]:
        assert tileslide.distances(array, "snail").tolist() == expected
    assert tileslide.distances(boards[:0]).shape == (0,)


def test_distances_rejects_invalid_arrays_and_reports_first_invalid_index():
    boards = generate_board_array("3x3", 40_000)
    boards[[20_001, 39_999], 0, 0] += 256
    for array, message in [
        (boards, "board 20001: a 3x3 board has no tile 2"),
        (boards.astype(float), "integers"),
        (boards[0], "shape"),
        (numpy.ma.masked_equal(boards[:5], 1), "masked"),
    ]:
        with pytest.raises(ValueError, match=message):
            tileslide.distances(array)


@pytest.mark.parametrize(
    "run_search",
    [
        lambda board: tileslide.solve(board, optimal=True),
        lambda board: tileslide.distances([board.rows] * 2, threads=2),
    ],
)
def test_search_releases_gil_and_stops_on_sigint(run_search):
    [intractable_board] = tileslide.generate("8x8", seed=1)
    # A background process inherits SIG_IGN for SIGINT, so restore the default handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer thread can send the signal only if the search has released the GIL.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        run_search(intractable_board)


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_worker_processes_match_parent_process(start_method):
    boards = tileslide.generate("4x4", 4, seed=3)
    expected = [tileslide.solve(board).moves for board in boards]
    with multiprocessing.get_context(start_method).Pool(2) as pool:
        assert [solution.moves for solution in pool.map(tileslide.solve, boards)] == expected


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_dask_example_runs_with_empty_cache(start_method, tmp_path):
    environment = {
        "TILESLIDE_CACHE_DIR": str(tmp_path),
        "DASK_DISTRIBUTED__WORKER__MULTIPROCESSING_METHOD": start_method,
    }
    example_path = REPOSITORY_ROOT / "crates/python/examples/label_with_dask.py"
    output = subprocess.check_output([sys.executable, example_path], env=os.environ | environment, text=True)
    assert output == f"200 boards, {tileslide.distances(generate_board_array('4x4', 200)).sum()} moves\n"
    assert {path.suffix for path in tmp_path.iterdir()} == {".tileslide-table"}
    assert example_path.read_text().split('"""\n\n')[1] in (REPOSITORY_ROOT / "docs/python.md").read_text()


def test_dask_proof_example_runs_and_writes_checkpoint(tmp_path):
    example_path = REPOSITORY_ROOT / "crates/python/examples/prove_with_dask.py"
    shutil.copy(CHECKPOINT_PATH, tmp_path / "proof.jsonl")
    assert subprocess.check_output([sys.executable, example_path], cwd=tmp_path, text=True) == "81 True\n"
    assert '"lower_bound":81' in (tmp_path / "proof.jsonl").read_text()
    assert example_path.read_text().split('"""\n\n')[1] in (REPOSITORY_ROOT / "docs/python.md").read_text()


class UnreliableExecutor(Executor):
    """Fails every `failure_period`-th unit, and answers every fifth with the result of an earlier one."""

    def __init__(self, failure_period):
        self.failure_period, self.call_count, self.last_result = failure_period, 0, None

    def submit(self, function, /, *arguments):
        self.call_count += 1
        future = Future()
        if self.call_count % self.failure_period == 0:
            future.set_exception(ConnectionError("the worker is lost"))
        else:
            self.last_result = self.last_result if self.call_count % 5 == 0 else function(*arguments)
            future.set_result(self.last_result)
        return future


def test_proof_survives_lost_and_repeated_units(tmp_path):
    board, checkpoint = "11 10 8 9 1 14/2 6 3 4 15 5/0 16 17 12 13 7", tmp_path / "proof"
    shutil.copy(CHECKPOINT_PATH, checkpoint)
    with pytest.raises(ConnectionError):
        tileslide.prove(board, executor=UnreliableExecutor(1), checkpoint=checkpoint)
    solution = tileslide.prove(board, executor=UnreliableExecutor(3), checkpoint=checkpoint)
    assert (len(solution), solution.optimal) == (81, True)
    assert tileslide.check(board, solution.moves)
    assert tileslide.prove(board, executor=UnreliableExecutor(1), checkpoint=checkpoint).moves == solution.moves
    assert len(tileslide.prove(board)) == 81


def test_doctests_pass():
    for results in [
        doctest.testfile(str(REPOSITORY_ROOT / "docs/python.md"), module_relative=False),
        doctest.testmod(tileslide),
    ]:
        assert results.attempted and not results.failed


def test_uses_labelled_goal_from_text():
    text = "start = [[1, 2, 3],\n [4, 5, 6],\n [7, 8, None]]\ngoal = [[1, 2, 3], [4, None, 6], [7, 5, 8]]"
    assert tileslide.solve(text).moves == "lu"
    assert tileslide.check(text, "['Left', 'Up']")
    with pytest.raises(ValueError, match="expected one board"):
        tileslide.Board(text)


def test_counts_pushes_in_multi_tile_metric():
    board = tileslide.Board("0 2 3/1 5 6/4 7 8")
    solution = tileslide.solve(board, metric="mtm")
    for actual in [solution, pickle.loads(pickle.dumps(solution))]:
        assert (actual.moves, len(actual), actual.lower_bound, actual.metric) == ("ddrr", 2, 2, "mtm")
        assert (actual.format("number"), len(list(actual.boards()))) == ("4 8", 3)
    assert board.after("4 8", "number", "mtm") == tileslide.Board("1 2 3/4 5 6/7 8 0")
    assert tileslide.check(board, "4 8", notation="number", metric="mtm", shortest=True)
    assert tileslide.heuristic(board, "manhattan", metric="mtm") == 2
    boards = tileslide.generate("4x3", 3, seed=1, distance=12, metric="mtm")
    assert tileslide.distances([board.rows for board in boards], metric="mtm").tolist() == [12] * 3
    with pytest.raises(ValueError, match="mtm"):
        tileslide.solve(board, metric="qtm")


@pytest.mark.parametrize(
    ("start", "goal"),
    [
        ("N O O/_ N X", "N O O/N X _"),
        ([["#", "O", "O"], [None, "#", "X"]], [["?", "?", "?"], ["#", "X", "?"]]),
        ([[1, 1, 2], [0, 2, 3]], numpy.array([[1, 1, 2], [2, 3, 0]])),
        ("3 2 1/0 5 4", "rows"),
    ],
)
def test_solves_labelled_puzzle(start, goal):
    solution = tileslide.solve(start, goal)
    assert (solution.moves, solution.optimal) == ("rr", True)
    assert tileslide.check(start, solution.format("number"), goal, notation="number", shortest=True)
    assert pickle.loads(pickle.dumps(solution)) == solution
    board = next(solution.boards())
    assert pickle.loads(pickle.dumps(board)) == board == tileslide.Board(start, labelled=True)


def test_generates_and_measures_boards_for_partial_goal():
    goal = "1 2 3/? ? ?/? ? ?"
    boards = tileslide.generate(count=3, seed=1, goal=goal, distance=9)
    assert list(tileslide.distances([board.rows for board in boards], goal)) == [9, 9, 9]
    top_row, bottom_row = tileslide.generate(goal="A A/B _")[0].labels
    assert sorted(top_row + bottom_row) == ["A", "A", "B", "_"]
    with pytest.raises(ValueError, match="but the goal has 2 `A`"):
        tileslide.solve("A B/B _", "A A/B _")
