// What `compare` tabulates and `fit` chooses among.
import type { Matrix } from '../../core/matrix.ts';
import {
  type BandwidthRange,
  bandwidthGrid,
  bandwidthRange,
  SAMPLED_ITEMS,
  spreadIndices,
} from '../../kernel/bandwidth.ts';
import { type CostSource, KernelBlock, type KernelSource } from '../view.ts';

/** One way to compare items: a kernel on some homology dimensions. */
export interface Candidate {
  readonly kernel: string;
  readonly source: KernelSource | GramMaker;
}

/** A kernel whose whole matrix must be computed for each bandwidth. */
export interface GramMaker {
  readonly range: BandwidthRange;
  gram(bandwidth: number): Promise<Matrix>;
  /** The same kernel among some of the items. */
  among(items: Int32Array): Promise<GramMaker>;
}

/** A candidate with its bandwidths decided, as plain data that a worker can be sent. */
export interface View {
  readonly kernel: string;
  readonly source: KernelSource;
  /** The bandwidths to choose from, ascending. */
  readonly bandwidths: readonly number[];
  /** Those to try first. */
  readonly starts: readonly number[];
}

/** The octaves about the median cost that a search may reach. */
const OCTAVES_BELOW = 14;
const OCTAVES_ABOVE = 8;
/** Each bandwidth of a `GramMaker` is a whole matrix to keep. */
const KEPT_GRAMS = 6;

export async function viewOf({ kernel, source }: Candidate, fixed?: number): Promise<View> {
  if ('parts' in source) {
    if (fixed !== undefined) return { kernel, source, bandwidths: [fixed], starts: [fixed] };
    const typical = typicalCost(source);
    const length = OCTAVES_BELOW + OCTAVES_ABOVE + 1;
    const bandwidths = Array.from({ length }, (_, i) => typical * 2 ** (i - OCTAVES_BELOW));
    return { kernel, source, bandwidths, starts: [typical / 4, typical * 4] };
  }
  if ('grams' in source)
    return { kernel, source, bandwidths: [...source.grams.keys()], starts: [...source.grams.keys()] };
  const grams = new Map<number, Matrix>();
  for (const bandwidth of fixed === undefined ? bandwidthGrid(source.range, KEPT_GRAMS) : [fixed]) {
    grams.set(bandwidth, await source.gram(bandwidth));
  }
  return viewOf({ kernel, source: { grams } });
}

function typicalCost(source: CostSource): number {
  const sample = (count: number): Int32Array => Int32Array.from(spreadIndices(count, SAMPLED_ITEMS));
  const [{ rows, columns }] = source.parts;
  return bandwidthRange(new KernelBlock(source, sample(rows), sample(columns)).costs(1).costs).typical;
}
