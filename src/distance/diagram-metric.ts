import type { PackedDiagrams } from '../diagram/packed.ts';
import { Bottleneck } from './bottleneck.ts';
import { combine } from './layer/cost.ts';
import { type EssentialBars, essentialBars, essentialDistance } from './layer/essential.ts';
import { Layer } from './layer/layer.ts';
import { combiningOrder, type DistanceSettings } from './settings.ts';
import { Wasserstein } from './wasserstein/wasserstein.ts';

export type LayerMetric = Wasserstein | Bottleneck;

/** At order q, n moves are at most n^(1/q) times the longest: from here, within 3e-11 of it. Powers would soon be noise. */
const BOTTLENECK_ORDER = 1e12;

export function layerMetric({ metric, order = 2, ground = 2, tolerance }: DistanceSettings): LayerMetric {
  return metric === 'bottleneck' || order > BOTTLENECK_ORDER
    ? new Bottleneck(ground)
    : new Wasserstein(order, ground, tolerance);
}

/** Distances among the diagrams of a packed batch, each of which is prepared when first used. */
export class DiagramMetric {
  readonly packed: PackedDiagrams;
  readonly solver: LayerMetric;
  readonly order: number;
  readonly #layers: (Layer | undefined)[];
  readonly #essentials: (EssentialBars | undefined)[];

  constructor(packed: PackedDiagrams, settings: DistanceSettings, solver: LayerMetric = layerMetric(settings)) {
    this.packed = packed;
    this.solver = solver;
    this.order = combiningOrder(settings);
    this.#layers = new Array(packed.count * packed.layers).fill(undefined);
    this.#essentials = this.#layers.slice() as undefined[];
  }

  layer(diagram: number, layer: number): Layer {
    const slot = diagram * this.packed.layers + layer;
    this.#layers[slot] ??= new Layer(this.#points(slot));
    return this.#layers[slot];
  }

  essential(diagram: number, layer: number): EssentialBars {
    const slot = diagram * this.packed.layers + layer;
    this.#essentials[slot] ??= essentialBars(this.#points(slot));
    return this.#essentials[slot];
  }

  /** The part of a distance that essential bars make. */
  essentialPart(i: number, j: number): number {
    let distance = 0;
    for (let layer = 0; layer < this.packed.layers; layer++) {
      const part = essentialDistance(this.essential(i, layer), this.essential(j, layer), this.order);
      distance = combine(distance, part, this.order);
    }
    return distance;
  }

  distance(i: number, j: number): number {
    let distance = this.essentialPart(i, j);
    for (let layer = 0; layer < this.packed.layers && distance < Infinity; layer++) {
      distance = combine(distance, this.layerDistance(i, j, layer), this.order);
    }
    return distance;
  }

  /** The part of a distance that one layer's finite bars make. */
  layerDistance(i: number, j: number, layer: number): number {
    return this.solver.distance(this.layer(i, layer), this.layer(j, layer));
  }

  /** Whether the last layer took a search for a matching. */
  get searched(): boolean {
    return this.solver instanceof Wasserstein && this.solver.searched;
  }

  #points(slot: number): Float64Array {
    const { points, offsets } = this.packed;
    return points.subarray(2 * offsets[slot], 2 * offsets[slot + 1]);
  }
}
