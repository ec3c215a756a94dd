"""Times a peer on a sample of pairs, with one process a core, and returns its rate and its answers."""
import json
import multiprocessing
import sys
import time

launched = time.perf_counter()

import gudhi
import gudhi.hera
import numpy as np
from gudhi.wasserstein import wasserstein_distance

request = json.load(open(sys.argv[1]))
rows, columns = ([np.array(d).reshape(-1, 2) for d in json.load(open(request[k]))] for k in ("rows", "columns"))
order, ground = request.get("order", 2), float(request.get("ground", 2))


def assignment(a, b):
    """On n by n costs, where a pair may also go to the diagonal. The diagrams must be of one size."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    apart_a, apart_b = (((bars[:, 1] - bars[:, 0]) / 2**0.5) ** order for bars in (a, b))
    costs = np.minimum(cdist(a, b) ** order, apart_a[:, None] + apart_b)
    return costs[linear_sum_assignment(costs)].sum() ** (1 / order)


METHODS = {
    "scipy": assignment,
    "pot": lambda a, b: wasserstein_distance(a, b, order=order, internal_p=ground),
    "hera": lambda a, b: gudhi.hera.wasserstein_distance(a, b, order=order, internal_p=ground, delta=0.01),
    "bottleneck": gudhi.bottleneck_distance,
    "hera-bottleneck": lambda a, b: gudhi.hera.bottleneck_distance(a, b, delta=0),
}
start_seconds = time.perf_counter() - launched


def solve_share(pairs):
    method = METHODS[request["method"]]
    method(np.array([[0.0, 1.0]]), np.array([[0.0, 2.0]]))  # the first call is not timed
    answers = []
    start = time.perf_counter()
    for i, j in pairs:
        answers.append([i, j, method(rows[i], columns[j])])
        if time.perf_counter() - start > request["seconds"]:
            break
    return len(answers) / (time.perf_counter() - start), answers


def with_last_direction(mean, a, b, count):
    """GUDHI leaves out the last of its directions; this puts it back, untimed."""
    angle = np.pi * (0.5 - 1 / count)
    line = np.array([np.cos(angle), np.sin(angle)])
    joined = lambda own, other: np.sort(np.concatenate([own @ line, other.mean(axis=1) * line.sum()]))
    return ((count - 1) * mean + np.abs(joined(a, b) - joined(b, a)).sum()) / count


def sliced_share(pairs):
    from gudhi.representations import SlicedWassersteinDistance

    # The whole matrix, because GUDHI shares projections within a batch.
    count = request["directions"]
    start = time.perf_counter()
    matrix = SlicedWassersteinDistance(count).fit_transform(rows)
    rate = len(rows) * (len(rows) - 1) / 2 / (time.perf_counter() - start)
    return rate, [[i, j, with_last_direction(matrix[i, j], rows[i], rows[j], count)] for i, j in pairs[:500]]


processes = min(request["cores"], len(request["pairs"]))
with multiprocessing.get_context("fork").Pool(processes) as pool:
    work = sliced_share if request["method"] == "sliced" else solve_share
    shares = pool.map(work, [request["pairs"][k::processes] for k in range(processes)], chunksize=1)
answers = [answer for _, part in shares for answer in part]
print(json.dumps({"rate": sum(rate for rate, _ in shares), "startSeconds": start_seconds, "answers": answers}))
