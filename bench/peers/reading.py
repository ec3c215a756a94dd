"""Reads one file or folder by NumPy's fastest route. Replies with the time and the sum of the numbers."""
import json
import os
import sys
import time

import numpy as np

with open(sys.argv[1]) as file:
    request = json.load(file)
path = request['path']
start = time.perf_counter()
paths = [os.path.join(path, name) for name in os.listdir(path)] if os.path.isdir(path) else [path]
arrays = [np.load(path) if path.endswith('.npy') else np.loadtxt(path, **request['loadtxt']) for path in paths]
seconds = time.perf_counter() - start
print(json.dumps({'seconds': seconds, 'sum': sum(float(array.sum(dtype=float)) for array in arrays)}))
