"""Writes random numbers as CSV, with every digit and no names. Replies with the time."""
import json
import sys
import time

import numpy as np

with open(sys.argv[1]) as file:
    request = json.load(file)
array = np.random.default_rng(request['seed']).random((request['rows'], request['columns']))
start = time.perf_counter()
np.savetxt(request['path'], array, fmt='%.17g', delimiter=',')
print(json.dumps({'seconds': time.perf_counter() - start}))
