// A minimum spanning forest under added edges, kept as Smirnov and Morozov's triplet merge tree: each vertex points to
// one of higher priority that it is joined to from some weight on. Scrambled priorities keep the tree shallow.
import type { Workspace } from '../../core/workspace.ts';

export class SpanningForest {
  readonly #parents: Int32Array;
  readonly #weights: Float64Array;

  constructor(size: number, workspace: Workspace) {
    this.#parents = workspace.indices(size);
    this.#weights = workspace.floats(size).fill(Infinity);
  }

  /** Returns the weight that the forest gives up, the greatest on the loop that the edge closes; Infinity if it closes none. */
  add(first: number, second: number, given: number): number {
    let [a, b, weight] = [first, second, given];
    while (weight < Infinity) {
      a = this.#leaderAt(a, weight);
      b = this.#leaderAt(b, weight);
      if (a === b) break;
      const lower = priority(a) < priority(b) ? a : b;
      // The pointer that this displaces is added again, as an edge.
      const displaced = this.#weights[lower];
      a ^= b ^ lower;
      b = this.#parents[lower];
      this.#parents[lower] = a;
      this.#weights[lower] = weight;
      weight = displaced;
    }
    return weight;
  }

  /** The vertex of highest priority among those joined to this one by edges of at most this weight. */
  #leaderAt(vertex: number, weight: number): number {
    const parents = this.#parents;
    const weights = this.#weights;
    let at = vertex;
    for (; weights[at] <= weight; at = parents[at]) {
      while (weights[parents[at]] <= weights[at]) parents[at] = parents[parents[at]];
    }
    return at;
  }
}

/** One to one. */
function priority(vertex: number): number {
  const mixed = Math.imul(vertex, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
}
