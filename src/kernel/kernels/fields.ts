// A sum of Gaussians over n × m pairs of points, in time that does not depend on n or m.
//
// exp(-‖x-y‖²) is (4/π) ∫ exp(-2‖x-t‖²) exp(-2‖y-t‖²) dt, so the sum is the inner product of two fields, one for each
// diagram. The trapezoid rule gives each term a relative error of about exp(-π²/4h²) at spacing h, wherever its
// points lie (Trefethen and Weideman, 2014). All fields share one lattice, with axes along and across the diagonal;
// with mirror images a field is odd across it, and only the upper half is kept.
import { dot } from '../../numeric/dense.ts';
import { decay, rise } from '../../numeric/exponential.ts';
import type { Planes } from '../planes.ts';

/** The sum of exp(-(scale · ‖x-y‖)²) · f(weight of x · weight of y), where f is `rise` if mirrored and else identity. */
export interface PointSum {
  readonly planes: Planes;
  readonly scale: number;
  readonly weights: Float64Array;
  /** For each plane, whether its points have negative mirror images. */
  readonly mirrored: readonly boolean[];
}

/** Gives 3e-12 with mirror images. */
const SPACING = 0.28;
/** A point is spread this far, which loses under 2·exp(-2·REACH²) of a pair's weight. */
const REACH = 4.5;
/** A product is trusted if that loss is below 1e-11 of it. */
const LEAST_TRUSTED = 2 * Math.exp(-2 * REACH ** 2) * 1e11;
/** Further from the origin, rotating a point would cost too many digits. */
const FURTHEST = 2 ** 14;
const MOST_NODES_A_POINT = 256;
const MOST_NODES = 2 ** 20;
/** 64 MB on each thread. */
const CACHED_NODES = 2 ** 23;

export class Fields {
  readonly #sum: PointSum;
  /** For each slot: the first node and one past the last, along the diagonal and then across it. */
  readonly #boxes: Int32Array;
  /** For each slot, a bound on its total weight, or 0 if it has no field. */
  readonly #masses: Float64Array;
  readonly #fields: (Float64Array | undefined)[];
  /** Slots whose fields are held, oldest first. */
  readonly #held = new Set<number>();
  #heldNodes = 0;

  constructor(sum: PointSum) {
    const slots = sum.planes.count * sum.planes.layers;
    this.#sum = sum;
    this.#boxes = new Int32Array(4 * slots);
    this.#masses = new Float64Array(slots);
    this.#fields = new Array(slots).fill(undefined);
    for (let slot = 0; slot < slots; slot++) this.#measure(slot);
  }

  /** The size of a slot's field, or Infinity if it has none. */
  nodes(slot: number): number {
    const boxes = this.#boxes;
    const nodes = (boxes[4 * slot + 1] - boxes[4 * slot]) * (boxes[4 * slot + 3] - boxes[4 * slot + 2]);
    return this.#masses[slot] > 0 ? nodes : Infinity;
  }

  /** The sum for two slots, or 0 if fields cannot give it accurately within `budget` nodes. */
  product(a: number, b: number, budget: number): number {
    const boxes = this.#boxes;
    const mass = this.#masses[a] * this.#masses[b];
    const left = Math.max(boxes[4 * a], boxes[4 * b]);
    const width = Math.min(boxes[4 * a + 1], boxes[4 * b + 1]) - left;
    const bottom = Math.max(boxes[4 * a + 2], boxes[4 * b + 2]);
    const height = Math.min(boxes[4 * a + 3], boxes[4 * b + 3]) - bottom;
    if (mass === 0 || width <= 0 || height <= 0 || width * height > budget) return 0;
    const fieldA = this.#fields[a] ?? this.#spread(a);
    const fieldB = this.#fields[b] ?? this.#spread(b);
    const strideA = boxes[4 * a + 1] - boxes[4 * a];
    const strideB = boxes[4 * b + 1] - boxes[4 * b];
    const startA = (bottom - boxes[4 * a + 2]) * strideA + left - boxes[4 * a];
    const startB = (bottom - boxes[4 * b + 2]) * strideB + left - boxes[4 * b];
    let sum = 0;
    for (let row = 0; row < height; row++)
      sum += dot(fieldA, startA + row * strideA, fieldB, startB + row * strideB, width);
    sum *= (4 / Math.PI) * SPACING ** 2;
    return sum >= LEAST_TRUSTED * mass ? sum : 0;
  }

  #measure(slot: number): void {
    const { planes, weights, mirrored } = this.#sum;
    const isMirrored = mirrored[slot % planes.layers];
    const count = planes.offsets[slot + 1] - planes.offsets[slot];
    let [left, right, bottom, top, mass] = [Infinity, -Infinity, Infinity, -Infinity, 0];
    for (let i = planes.offsets[slot]; i < planes.offsets[slot + 1]; i++) {
      left = Math.min(left, this.#along(i));
      right = Math.max(right, this.#along(i));
      bottom = Math.min(bottom, this.#across(i));
      top = Math.max(top, this.#across(i));
      // At height t, a mirror image leaves less than 4 · weight · t of a point's field.
      mass += isMirrored ? Math.min(1, 5 * REACH * weights[i]) : weights[i];
    }
    if (count === 0 || Math.max(-left, right, -bottom, top) > FURTHEST) return;
    const box = [
      firstNode(left),
      endNode(right),
      Math.max(firstNode(bottom), isMirrored ? 1 : -Infinity),
      endNode(top),
    ];
    if ((box[1] - box[0]) * (box[3] - box[2]) > Math.min(MOST_NODES, MOST_NODES_A_POINT * count)) return;
    this.#boxes.set(box, 4 * slot);
    this.#masses[slot] = mass;
  }

  #spread(slot: number): Float64Array {
    const { planes, weights, mirrored } = this.#sum;
    const isMirrored = mirrored[slot % planes.layers] === true;
    const [left, right, bottom] = this.#boxes.subarray(4 * slot);
    const field = new Float64Array(this.nodes(slot));
    const profile = new Float64Array(Math.ceil((2 * REACH) / SPACING) + 1);
    for (let i = planes.offsets[slot]; i < planes.offsets[slot + 1]; i++) {
      const along = this.#along(i);
      const across = this.#across(i);
      const first = firstNode(along);
      const width = endNode(along) - first;
      for (let k = 0; k < width; k++) profile[k] = decay(2 * (along - (first + k) * SPACING) ** 2);
      for (let row = Math.max(bottom, firstNode(across)), end = endNode(across); row < end; row++) {
        const height = row * SPACING;
        const factor = decay(2 * (across - height) ** 2) * (isMirrored ? rise(8 * across * height) : weights[i]);
        const start = (row - bottom) * (right - left) + first - left;
        for (let k = 0; k < width; k++) field[start + k] += factor * profile[k];
      }
    }
    this.#hold(slot, field);
    return field;
  }

  #hold(slot: number, field: Float64Array): void {
    this.#fields[slot] = field;
    this.#held.add(slot);
    this.#heldNodes += field.length;
    for (const oldest of this.#held) {
      if (this.#heldNodes <= CACHED_NODES) break;
      this.#heldNodes -= this.nodes(oldest);
      this.#fields[oldest] = undefined;
      this.#held.delete(oldest);
    }
  }

  #along(point: number): number {
    const { planes, scale } = this.#sum;
    return (planes.points[2 * point + 1] + planes.points[2 * point]) * scale * Math.SQRT1_2;
  }

  #across(point: number): number {
    const { planes, scale } = this.#sum;
    return (planes.points[2 * point + 1] - planes.points[2 * point]) * scale * Math.SQRT1_2;
  }
}

function firstNode(position: number): number {
  return Math.ceil((position - REACH) / SPACING);
}

function endNode(position: number): number {
  return Math.floor((position + REACH) / SPACING) + 1;
}
