// Turns tiles into the pair descriptions that the auction shader reads, grouped by size.
import type { Tile } from '../../compute/tiles.ts';
import type { DiagramMetric } from '../diagram-metric.ts';
import { compareLayers, type Layer } from '../layer/layer.ts';
import { firstNeeded, type Problem, pairsIn } from '../problem.ts';
import { bornTogether } from '../wasserstein/alignment.ts';
import { NOT_SENT } from './result.ts';

/** The most bars in one homology dimension that the GPU takes: one scan of them must fit in a dispatch. */
export const MAX_GPU_BARS = 16_384;
/** The shader scans every bar for each bid, so the CPU's trees overtake it on layers larger than about this. */
export const SUITED_GPU_BARS = 2048;

/** Pairs of up to `bars` bars in all share a pipeline. All fit WebGPU's default limits, and compatibility mode's. */
export const BUCKETS = [
  { bars: 96, lanes: 32, resident: true },
  { bars: 256, lanes: 32, resident: true },
  { bars: 640, lanes: 64, resident: true },
  { bars: 2 * MAX_GPU_BARS, lanes: 128, resident: false },
] as const;

/** The size of the shader's `Pair`. */
export const PAIR_WORDS = 10;
/** Past this, bars lie so far apart for their length that float32 cannot tell them from the diagonal. */
const MAX_SPREAD = 1e6;

/** Where a layer's bars are in the uploaded points, which hold (value - origin) / radius. */
interface Frame {
  readonly layer: Layer;
  readonly firstPoint: number;
  readonly origin: number;
  readonly radius: number;
}

/** A growing list of the shader's `Pair`. */
export class PairList {
  count = 0;
  bars = 0;
  words: Uint32Array = new Uint32Array(64 * PAIR_WORDS);
  private floats: Float32Array = new Float32Array(this.words.buffer);

  add(rows: Frame, columns: Frame, unit: number, gapShare: number, firstResult: number): void {
    const at = this.count++ * PAIR_WORDS;
    if (at === this.words.length) {
      const grown = new Uint32Array(4 * at);
      grown.set(this.words);
      this.words = grown;
      this.floats = new Float32Array(grown.buffer);
    }
    const { words, floats } = this;
    words[at] = rows.firstPoint;
    words[at + 1] = columns.firstPoint;
    words[at + 2] = rows.layer.size;
    words[at + 3] = columns.layer.size;
    floats[at + 4] = rows.radius / unit;
    floats[at + 5] = columns.radius / unit;
    floats[at + 6] = (columns.origin - rows.origin) / unit;
    floats[at + 7] = gapShare;
    words[at + 8] = this.bars;
    words[at + 9] = firstResult;
    this.bars += rows.layer.size + columns.layer.size;
  }
}

export interface AuctionPlan {
  /** One for each of BUCKETS. */
  readonly lists: PairList[];
  /** For each tile: its offset table, and the range of result words that the offsets count from. */
  readonly tiles: { readonly offsets: Int32Array; readonly start: number; readonly end: number }[];
  readonly resultWords: number;
}

export interface PlanSettings {
  /** Whether to send all that the GPU can take, and not only what it solves faster. */
  readonly everything: boolean;
  /** The share of a matching's cost within which the auction stops. */
  readonly gapShare: number;
  readonly diagonalShare: number;
}

export class AuctionPlanner {
  /** Every layer's bars in its own order and frame, uploaded once. */
  readonly points: Float32Array;
  private readonly frames: Frame[] = [];
  private readonly problem: Problem;
  private readonly settings: PlanSettings;

  constructor(problem: Problem, metric: DiagramMetric, settings: PlanSettings) {
    const { count, layers, offsets, points } = problem.packed;
    this.problem = problem;
    this.settings = settings;
    this.points = new Float32Array(points.length);
    for (let slot = 0; slot < count * layers; slot++) {
      this.frames.push(this.place(metric.layer(Math.floor(slot / layers), slot % layers), offsets[slot]));
    }
  }

  plan(tiles: readonly Tile[]): AuctionPlan {
    const { problem, frames } = this;
    const { layers } = problem.packed;
    const lists = BUCKETS.map(() => new PairList());
    let end = 0;
    const planned = tiles.map((tile) => {
      const offsets = new Int32Array(pairsIn(problem, tile) * layers);
      const start = end;
      for (let i = 0, item = 0; i < tile.rows; i++) {
        for (let j = firstNeeded(problem, tile, i); j < tile.columns; j++) {
          for (let layer = 0; layer < layers; layer++) {
            const a = frames[(tile.row + i) * layers + layer];
            const b = frames[(problem.firstColumn + tile.column + j) * layers + layer];
            const words = this.enlist(lists, a, b, end);
            offsets[item++] = words > 0 ? end - start : NOT_SENT;
            end += words;
          }
        }
      }
      return { offsets, start, end };
    });
    return { lists, tiles: planned, resultWords: end };
  }

  /** Adds a pair to its bucket if the GPU can help with it, and returns the words that its result will take. */
  private enlist(lists: PairList[], a: Frame, b: Frame, firstResult: number): number {
    const comparison = compareLayers(a.layer, b.layer);
    const rows = comparison < 0 ? a : b;
    const columns = comparison < 0 ? b : a;
    const { everything, gapShare, diagonalShare } = this.settings;
    if (comparison === 0 || rows.layer.size === 0 || columns.layer.size > MAX_GPU_BARS) return 0;
    if (!everything && (columns.layer.size > SUITED_GPU_BARS || bornTogether(a.layer, b.layer))) return 0;
    const unit = Math.max(a.layer.longest, b.layer.longest) * diagonalShare;
    if (!((a.radius + b.radius + Math.abs(a.origin - b.origin)) / unit < MAX_SPREAD)) return 0;
    let bucket = 0;
    while (a.layer.size + b.layer.size > BUCKETS[bucket].bars) bucket++;
    lists[bucket].add(rows, columns, unit, gapShare, firstResult);
    return 1 + columns.layer.size;
  }

  private place(layer: Layer, firstPoint: number): Frame {
    const { births, deaths, siteOf, size } = layer;
    const low = births.reduce((a, b) => Math.min(a, b), Infinity);
    const high = deaths.reduce((a, b) => Math.max(a, b), -Infinity);
    const origin = low / 2 + high / 2;
    const radius = high / 2 - low / 2;
    for (let bar = 0; bar < size; bar++) {
      this.points[2 * (firstPoint + bar)] = (births[siteOf[bar]] - origin) / radius;
      this.points[2 * (firstPoint + bar) + 1] = (deaths[siteOf[bar]] - origin) / radius;
    }
    return { layer, firstPoint, origin, radius };
  }
}
