"""Proves one solution shortest on a Dask cluster."""

from distributed import Client

import tileslide

if __name__ == "__main__":
    board = "11 10 8 9 1 14/2 6 3 4 15 5/0 16 17 12 13 7"
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        solution = tileslide.prove(board, executor=client.get_executor(pure=False), checkpoint="proof.jsonl")
    print(len(solution), solution.optimal)
