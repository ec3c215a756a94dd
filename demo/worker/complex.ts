// The edges and triangles of a cloud at one filtration value, as far as a picture can hold them.

/** Indices of points, two for an edge and three for a triangle. */
export interface Skeleton {
  /** How many points it has. */
  readonly size: number;
  readonly edges: Uint16Array;
  readonly triangles: Uint16Array;
  /** How many edges there are, drawn or not. */
  readonly edgeCount: number;
}

const MOST_EDGES = 8000;
const MOST_FILLED_EDGES = 1500;

export class Complex {
  readonly #size: number;
  readonly #points: readonly (readonly number[])[];
  readonly #lengths: Float64Array;
  /** Places in `#lengths`, shortest first. */
  readonly #order: Uint32Array;

  constructor(points: readonly (readonly number[])[]) {
    const size = points.length;
    const lengths = new Float64Array(size * size);
    const places: number[] = [];
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < i; j++) {
        let squared = 0;
        for (let axis = 0; axis < points[i].length; axis++) squared += (points[i][axis] - points[j][axis]) ** 2;
        lengths[i * size + j] = lengths[j * size + i] = Math.sqrt(squared);
        places.push(i * size + j);
      }
    }
    this.#size = size;
    this.#points = points;
    this.#lengths = lengths;
    this.#order = Uint32Array.from(places).sort((a, b) => lengths[a] - lengths[b]);
  }

  /** The edges no longer than `reach`. Rips fills every triangle of them, which is what closes its loops. */
  at(reach: number, filled: boolean): Skeleton {
    const edgeCount = this.#order.findLastIndex((place) => this.#lengths[place] <= reach) + 1;
    const triangles = filled
      ? this.#sample(edgeCount, MOST_FILLED_EDGES).flatMap((edge) => this.#widest(edge, reach))
      : [];
    return {
      size: this.#size,
      edges: Uint16Array.from(this.#sample(edgeCount, MOST_EDGES).flat()),
      triangles: Uint16Array.from(triangles),
      edgeCount,
    };
  }

  /** Up to `most` of the `count` shortest edges, spread evenly over their lengths, with the longest among them. */
  #sample(count: number, most: number): number[][] {
    const length = Math.min(count, most);
    return Array.from({ length }, (_, k) => {
      const place = this.#order[Math.ceil(((k + 1) * count) / length) - 1];
      return [Math.floor(place / this.#size), place % this.#size];
    });
  }

  /** The triangle on each side of an edge that has the greatest area in the first two coordinates. */
  #widest([i, j]: readonly number[], reach: number): number[] {
    const [[x, y = 0], [u, v = 0]] = [this.#points[i], this.#points[j]];
    const sides = [
      { apex: -1, area: 0 },
      { apex: -1, area: 0 },
    ];
    for (let k = 0; k < this.#size; k++) {
      if (this.#lengths[i * this.#size + k] > reach || this.#lengths[j * this.#size + k] > reach) continue;
      const apex = this.#points[k];
      const area = (u - x) * ((apex[1] ?? 0) - y) - (v - y) * (apex[0] - x);
      if (Math.abs(area) > sides[Number(area > 0)].area) sides[Number(area > 0)] = { apex: k, area: Math.abs(area) };
    }
    return sides.flatMap(({ apex }) => (apex < 0 ? [] : [i, j, apex]));
  }
}
