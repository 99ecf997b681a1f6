#!/usr/bin/python3
"""PageRank on a random graph: an ordinary PyOpenCL program, which knows nothing of kanalyze.

    kanalyze profile --gpu hd7970 -- /usr/bin/python3 samples/profile/pagerank.py
"""
from pathlib import Path

import numpy as np
import pyopencl as cl

PAGES, ROUNDS, BINS = 1 << 17, 20, 8

random = np.random.default_rng(1)
row_starts = np.concatenate([[0], np.cumsum(random.geometric(1 / 12, PAGES))]).astype(np.int32)
links = random.integers(0, PAGES, row_starts[-1], dtype=np.int32)

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
source = Path(__file__).with_suffix(".cl").read_text()
program = cl.Program(context, source).build(["-DDAMPING=0.85f", f"-DBINS={BINS}"])


def to_device(array: np.ndarray) -> cl.Buffer:
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)


graph = to_device(row_starts), to_device(links)
degrees = to_device(np.bincount(links, minlength=PAGES).astype(np.int32))
ranks, shares = to_device(np.ones(PAGES, np.float32)), to_device(np.zeros(PAGES, np.float32))
for _ in range(ROUNDS):
    program.share_rank(queue, (PAGES,), (256,), ranks, degrees, shares)
    program.gather_rank(queue, (PAGES,), (256,), *graph, shares, ranks, np.int32(PAGES))

counts = np.zeros(BINS, np.int32)
counts_on_device = to_device(counts)
program.count_ranks(queue, (PAGES,), (256,), ranks, counts_on_device)
cl.enqueue_copy(queue, counts, counts_on_device)
print(f"On {context.devices[0].name}, the pages by their rank: {counts.tolist()}")
