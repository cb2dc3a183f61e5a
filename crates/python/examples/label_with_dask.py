"""Labels a large set of 15-puzzles on a Dask cluster, here one of two local workers."""

import dask.array
import numpy
from distributed import Client

import tileslide

if __name__ == "__main__":
    boards = numpy.array([board.rows for board in tileslide.generate("4x4", 200, seed=1)], dtype=numpy.uint8)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        chunks = dask.array.from_array(boards, chunks=(50, 4, 4))
        labels = chunks.map_blocks(tileslide.distances, threads=1, drop_axis=(1, 2), dtype=numpy.int32).compute()
    print(f"{len(labels)} boards, {labels.sum()} moves")
