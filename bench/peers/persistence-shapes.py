"""Times GUDHI on a padded cell, or on the extended persistence of a graph or mesh. Reading and padding are not timed."""
import itertools
import json
import sys
import time

import gudhi
import numpy as np

request = json.load(open(sys.argv[1]))


def padded(sample):
    """The images within the widest simplex of the cell, but no more than 3 x 3 x 3 cells."""
    cell = np.reshape(sample["cell"], (3, 3))
    inverse = np.linalg.inv(cell)
    fractions = np.reshape(sample["coordinates"], (-1, 3)) @ inverse % 1
    margins = np.minimum(2 * request["padding"] * np.linalg.norm(inverse, axis=0), 1)
    steps = itertools.product(*[range(-int(m) - 1, int(m) + 2) for m in margins])
    images = np.concatenate([fractions + step for step in steps])
    return images[(abs(images - 0.5) <= 0.5 + margins).all(axis=1)] @ cell


def alpha(complex_type, points):
    complex_type(points=points, precision="fast").create_simplex_tree().compute_persistence(2)
    return 0


def extended(values, simplices):
    tree = gudhi.SimplexTree()
    tree.insert_batch(np.arange(len(values))[None], values)
    tree.insert_batch(simplices.T, values[simplices].max(axis=1))
    tree.extend_filtration()
    return sum(abs(d - b) for bars in tree.extended_persistence(2, 1e-12) for _, (b, d) in bars)


def timed(route, inputs):
    start = time.perf_counter()
    total = sum(route(*arguments) for arguments in inputs)
    return {"seconds": time.perf_counter() - start, "total": total}


samples = request["samples"]
if "cell" in samples[0]:
    clouds = [padded(sample) for sample in samples]
    runs = [timed(alpha, [(kind, cloud) for cloud in clouds]) for kind in (gudhi.AlphaComplex, gudhi.DelaunayCechComplex)]
else:
    simplices = lambda s: np.reshape(s["faces"], (-1, 3)) if "faces" in s else np.reshape(s["ends"], (-1, 2))
    runs = [timed(extended, [(np.array(s["vertexValues"], float), simplices(s)) for s in samples]) for _ in range(2)]
print(json.dumps(min(runs, key=lambda run: run["seconds"])))
