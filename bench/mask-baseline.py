"""The mask as three matrix products in numpy. Prints the median time in milliseconds and the number of ones."""
import sys
import time

import numpy as np

size = int(sys.argv[2])
# Single precision is exact for counts of this size, and is numpy's fastest way to multiply.
graph = np.fromfile(sys.argv[1], dtype=np.uint8).reshape(size, -1).astype(np.float32)
gz, ga = np.ascontiguousarray(graph[:, :size]), np.ascontiguousarray(graph[:, size:])

times = []
for _ in range(5):
    start = time.perf_counter()
    mask = np.ones((size, size), dtype=bool)
    for s in (gz, gz.T, ga):
        mask &= s @ (1 - s).T == 0
    times.append(time.perf_counter() - start)
print(1000 * np.median(times), mask.sum())
