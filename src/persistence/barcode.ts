import type { Workspace } from '../core/workspace.ts';
import { SIMPLEX_WIDTH } from '../diagram/columns.ts';
import type { Bars } from '../diagram/diagram.ts';

/** The value of a cell that never enters. It is finite because the reducers keep Infinity for their own use. */
export const NEVER = Number.MAX_VALUE;

/** Which bars are kept. */
export interface BarRules {
  readonly dimensions: readonly number[];
  readonly threshold: number;
  readonly minPersistence: number;
  readonly simplices?: boolean;
}

/** Collects the bars of one homology dimension, applying the threshold and the least persistence. */
export class BarList {
  readonly #dimension: number;
  readonly #threshold: number;
  readonly #minPersistence: number;
  readonly #workspace: Workspace;
  readonly #cutOff: number[] = [];
  /** If they are wanted: the points behind each of `values`, each plus 1, and then zeros. */
  #simplices: Int32Array | undefined;
  /** Bars that came in bulk and needed no check. They go before the others. */
  readonly #bulk: Float64Array[] = [];
  #points: Float64Array;
  #length = 0;
  #essentialEnd = Infinity;

  constructor(dimension: number, rules: BarRules, workspace: Workspace) {
    this.#dimension = dimension;
    this.#threshold = rules.threshold;
    this.#minPersistence = rules.minPersistence;
    this.#workspace = workspace;
    this.#simplices = rules.simplices ? workspace.ints(64 * SIMPLEX_WIDTH) : undefined;
    this.#points = workspace.floats(64);
  }

  /** Adds a bar. One that outlives the filtration dies at Infinity. */
  add(birth: number, death: number): void {
    const end = Math.min(death === NEVER ? Infinity : death, this.#threshold);
    if (end <= birth || birth === NEVER || end - birth < this.#minPersistence) return;
    if (this.#threshold < death) this.#cutOff.push(this.#length / 2);
    this.#push(birth, end);
  }

  /** Adds bars of positive length, with no -0. The array must not change before `finish`. */
  addAll(points: Float64Array): void {
    if (this.#threshold === Infinity && this.#minPersistence === 0 && !this.#simplices && !points.includes(NEVER)) {
      this.#bulk.push(points);
    } else {
      for (let i = 0; i < points.length; i += 2) this.add(points[i], points[i + 1]);
    }
  }

  /** As `add`, with the points of the simplices that create and kill the bar. */
  addTraced(birth: number, death: number, birthPoints: readonly number[], deathPoints: readonly number[]): void {
    const before = this.#length;
    this.add(birth, death);
    if (this.#length === before) return;
    this.trace(before, birthPoints);
    if (death <= this.#threshold) this.trace(before + 1, deathPoints);
  }

  /** The births and deaths that `add` has kept, in turn. */
  get values(): Float64Array {
    return this.#points.subarray(0, this.#length);
  }

  /** Notes the points behind one of `values`. */
  trace(place: number, points: readonly number[]): void {
    const simplices = this.#simplices;
    if (!simplices) return;
    const first = SIMPLEX_WIDTH * place;
    for (let i = 0; i < points.length; i++) {
      let at = first + i;
      for (; at > first && simplices[at - 1] > points[i] + 1; at--) simplices[at] = simplices[at - 1];
      simplices[at] = points[i] + 1;
    }
  }

  /** Adds the oldest component, which no later step could end, so that no threshold cuts it off. */
  addEssential(birth: number): void {
    if (this.#essentialEnd < Infinity) this.add(birth, this.#essentialEnd);
    else if (birth <= this.#threshold && birth < NEVER) this.#push(birth, Infinity);
  }

  /** For a filtration whose last step is artificial: the oldest component will end there too. */
  endEssentialAt(value: number): void {
    this.#essentialEnd = value;
  }

  finish(): Bars {
    const parts = [...this.#bulk, this.values];
    const points = new Float64Array(parts.reduce((sum, { length }) => sum + length, 0));
    for (let i = 0, at = 0; i < parts.length; at += parts[i++].length) points.set(parts[i], at);
    let bars: Bars = { dimension: this.#dimension, points };
    if (this.#simplices) bars = { ...bars, ...simplexColumns(this.#simplices, this.#length / 2) };
    if (this.#cutOff.length === 0) return bars;
    const cutOff = new Uint8Array(this.#length / 2);
    for (const bar of this.#cutOff) cutOff[bar] = 1;
    return { ...bars, cutOff };
  }

  #push(birth: number, death: number): void {
    if (this.#length === this.#points.length) {
      this.#points = this.#workspace.grown(this.#points, 0);
      this.#simplices &&= this.#workspace.grown(this.#simplices, 0);
    }
    // Adding zero turns -0 into 0.
    this.#points[this.#length++] = birth + 0;
    this.#points[this.#length++] = death + 0;
  }
}

function simplexColumns(simplices: Int32Array, count: number): Pick<Bars, 'birthPoints' | 'deathPoints'> {
  const birthPoints = new Int32Array(SIMPLEX_WIDTH * count);
  const deathPoints = new Int32Array(SIMPLEX_WIDTH * count);
  for (let i = 0; i < birthPoints.length; i++) {
    const at = 2 * i - (i % SIMPLEX_WIDTH);
    birthPoints[i] = simplices[at] - 1;
    deathPoints[i] = simplices[at + SIMPLEX_WIDTH] - 1;
  }
  return { birthPoints, deathPoints };
}

/** A list for each homology dimension that was asked for. */
export type Barcode = ReadonlyMap<number, BarList>;

export function emptyBarcode(rules: BarRules, workspace: Workspace): Barcode {
  const barcode = new Map<number, BarList>();
  for (const dimension of rules.dimensions) barcode.set(dimension, new BarList(dimension, rules, workspace));
  return barcode;
}
