"""Prints the milliseconds that NumPy takes to re-weight ten cached columns and pick the best five."""

import statistics
import sys
import timeit

import numpy as np

rng = np.random.default_rng(0)
columns = rng.random((10, int(sys.argv[1])), dtype=np.float32)
weights = rng.random(10, dtype=np.float32)
print(1000 * statistics.median(timeit.repeat(lambda: np.argpartition(weights @ columns, -5)[-5:], number=1, repeat=21)))
