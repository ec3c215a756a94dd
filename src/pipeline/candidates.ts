// The kernels and homology dimensions that `fit` chooses among, with their matrices.
import type { Context } from '../compute/context.ts';
import type { Matrix } from '../core/matrix.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { type DistanceMatrix, distanceMatrix } from '../distance/index.ts';
import { combiningOrder, type DistanceSettings, distanceSettings } from '../distance/settings.ts';
import { bandwidthGrid, bandwidthRange, SAMPLED_ITEMS, spreadIndices } from '../kernel/bandwidth.ts';
import { prepareKernel } from '../kernel/gram.ts';
import { isDistanceKernel, type Kernel, type KernelParameters } from '../kernel/settings.ts';
import { submatrix } from '../learn/matrices.ts';
import { Block, type CostSource, indices, type View } from '../learn/view.ts';
import { type FitOptions, metricFor } from './fit-plan.ts';

export interface Candidate {
  readonly view: View;
  readonly settings: KernelParameters;
}

/** Homology dimensions that are taken or left together. Undefined for diagrams that do not label theirs. */
type Part = readonly number[] | undefined;

/** The octaves about the median cost that a search may reach. */
const OCTAVES_BELOW = 14;
const OCTAVES_ABOVE = 8;
/** Each bandwidth of a point-sum kernel is a whole matrix to compute and keep. */
const POINT_SUM_BANDWIDTHS = 6;

/** The distance by which a model with this kernel tells what is near its training items. */
export function domainSettings(settings: KernelParameters): DistanceSettings {
  const { kernel, dimensions, essential } = settings;
  return distanceSettings(isDistanceKernel(kernel) ? settings : { metric: 'sliced', dimensions, essential });
}

export class Candidates {
  readonly #context: Context;
  readonly #diagrams: readonly Diagram[];
  readonly #landmarks: Int32Array | undefined;
  readonly #against: readonly Diagram[] | undefined;
  readonly #options: FitOptions;
  readonly #parts: readonly Part[];
  readonly #layers = new Map<string, Matrix>();

  /** `options` already hold the settings of the `known` matrices, which are then the parts. */
  constructor(
    context: Context,
    diagrams: readonly Diagram[],
    landmarks: Int32Array | undefined,
    options: FitOptions,
    known: readonly DistanceMatrix[],
  ) {
    this.#context = context;
    this.#diagrams = diagrams;
    this.#landmarks = landmarks;
    this.#against = landmarks && Array.from(landmarks, (item) => diagrams[item]);
    this.#options = options;
    const knownParts = known.map(({ settings }) => settings.dimensions ?? dimensionsOf(diagrams));
    this.#parts = known.length > 0 ? knownParts : partsOf(diagrams, options);
    for (const [k, { settings, ...matrix }] of known.entries()) {
      const layer = landmarks ? submatrix(matrix, indices(matrix.rows), landmarks) : matrix;
      this.#layers.set(layerKey(settings, knownParts[k]), layer);
    }
  }

  /** Fewer dimensions come first, and so win a tie. */
  async list(kernels: readonly Kernel[]): Promise<Candidate[]> {
    const candidates: Candidate[] = [];
    for (const kernel of kernels) {
      // A distance over several dimensions comes free from those over each; other kernels are computed again.
      for (const parts of combinations(this.#parts, isDistanceKernel(kernel))) {
        const dimensions = parts[0] && (parts.flat() as number[]).sort((a, b) => a - b);
        candidates.push(await this.#candidate({ ...this.#options, kernel, dimensions }));
      }
    }
    return candidates;
  }

  /** The distances from all items to the reference items. */
  async distances(settings: DistanceSettings): Promise<CostSource> {
    const layers: Matrix[] = [];
    for (const dimensions of this.#parts.filter((part) => !part || settings.dimensions?.includes(part[0]))) {
      const key = layerKey(settings, dimensions);
      const options = { ...settings, ...this.#context, dimensions, against: this.#against };
      if (!this.#layers.has(key)) this.#layers.set(key, await distanceMatrix(this.#diagrams, options));
      layers.push(this.#layers.get(key) as Matrix);
    }
    return { layers, order: combiningOrder(settings), squared: false };
  }

  async #candidate(asked: FitOptions & KernelParameters): Promise<Candidate> {
    const { kernel, bandwidth } = asked;
    if (isDistanceKernel(kernel)) {
      const metric = metricFor(kernel, asked);
      const source = { ...(await this.distances(metric)), squared: kernel === 'gaussian' };
      return { settings: { kernel, ...metric }, view: this.#costView(kernel, source) };
    }
    const options = { ...asked, ...this.#context, against: this.#against, distances: undefined };
    const { settings, costs, range, gram } = await prepareKernel(this.#diagrams, options);
    if (costs) return { settings, view: this.#costView(kernel, { layers: [costs], order: 1, squared: false }) };
    const bandwidths = bandwidth === undefined ? bandwidthGrid(range, POINT_SUM_BANDWIDTHS) : [bandwidth];
    const grams = new Map<number, Matrix>();
    for (const value of bandwidths) grams.set(value, await gram(value));
    return { settings, view: { kernel, source: { grams }, bandwidths, starts: [...bandwidths.keys()] } };
  }

  #costView(kernel: Kernel, source: CostSource): View {
    const { bandwidth } = this.#options;
    if (bandwidth !== undefined) return { kernel, source, bandwidths: [bandwidth], starts: [0] };
    const sample = (count: number): Int32Array => Int32Array.from(spreadIndices(count, SAMPLED_ITEMS));
    const block = new Block(source, sample(this.#diagrams.length), sample((this.#landmarks ?? this.#diagrams).length));
    const { typical } = bandwidthRange(block.costs(1).costs);
    const bandwidths = Array.from(
      { length: OCTAVES_BELOW + OCTAVES_ABOVE + 1 },
      (_, i) => typical * 2 ** (i - OCTAVES_BELOW),
    );
    return { kernel, source, bandwidths, starts: [OCTAVES_BELOW - 2, OCTAVES_BELOW + 2] };
  }
}

function layerKey({ metric, directions }: DistanceSettings, part: Part): string {
  return `${metric} ${directions} ${part}`;
}

/** Undefined if the diagrams do not label theirs. */
function dimensionsOf([{ bars }]: readonly Diagram[]): number[] | undefined {
  return bars[0].dimension === null ? undefined : bars.map(({ dimension }) => dimension as number);
}

/** Dimensions that were asked for stay together. Otherwise each that has any bars is a part. */
function partsOf(diagrams: readonly Diagram[], { dimensions }: FitOptions): Part[] {
  const all = dimensionsOf(diagrams);
  const used = all?.filter((_, k) => diagrams.some(({ bars }) => bars[k].points.length > 0)) ?? [];
  return dimensions || used.length === 0 ? [all] : used.map((dimension) => [dimension]);
}

/** Each part alone, then pairs if asked and there are three, then all. */
function combinations(parts: readonly Part[], withPairs: boolean): (readonly Part[])[] {
  const singles = parts.map((part) => [part]);
  const pairs = withPairs && parts.length === 3 ? [2, 1, 0].map((k) => parts.toSpliced(k, 1)) : [];
  return parts.length === 1 ? singles : [...singles, ...pairs, parts];
}
