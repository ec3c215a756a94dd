// Smoothers on a kernel, such as the scale-space kernel, whose whole matrix must be computed for each bandwidth.
import type { Context } from '../compute/context.ts';
import type { Matrix } from '../core/matrix.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { bandwidthGrid, spreadIndices } from '../kernel/bandwidth.ts';
import { type KernelFamily, prepareKernel } from '../kernel/gram.ts';
import type { Kernel } from '../kernel/settings.ts';
import { take, takeDesign } from '../learn/observations.ts';
import { bestBandwidth, toCurve } from '../learn/selection/bandwidth-search.ts';
import { fitSmoothers, type SmootherData, type SmootherFit, type SmootherName } from '../learn/selection/smoother.ts';
import { costsOfGram } from '../learn/view.ts';

const GRID_SIZE = 7;
const EXTENSIONS = 2;
const HALVINGS = 2;
const MOST_SEARCHED_ITEMS = 1000;

interface Found {
  readonly fits: SmootherFit[];
  readonly notes: string[];
}

/** A kernel that is an exponential of fixed costs gives only those, for the cheaper search that they allow. */
export async function searchKernel(
  context: Context,
  kernel: Kernel,
  diagrams: readonly Diagram[],
  data: SmootherData,
  models: readonly SmootherName[],
): Promise<Found & { readonly costs?: Matrix }> {
  const family = await prepareKernel(diagrams, { kernel, ...context });
  if (family.costs) return { costs: family.costs, fits: [], notes: [] };
  const whole = new GramFits(family, data, models);
  if (diagrams.length <= MOST_SEARCHED_ITEMS) {
    await whole.search();
    return whole.result();
  }
  const items = Int32Array.from(spreadIndices(diagrams.length, MOST_SEARCHED_ITEMS));
  const sample = Array.from(items, (item) => diagrams[item]);
  const sampleData = {
    names: sample.map(({ name }) => name),
    targets: take(data.targets, items),
    design: takeDesign(data.design, items),
  };
  const sampleFamily = await prepareKernel(sample, { ...family.settings, ...context });
  await whole.fitAt(await new GramFits(sampleFamily, sampleData, models).search());
  const { fits, notes } = whole.result();
  const note = `The ${family.settings.kernel} kernel's bandwidth was sought on ${MOST_SEARCHED_ITEMS} of the items.`;
  return { fits, notes: fits.length > 0 ? [note] : notes };
}

/** The models at each bandwidth tried so far. */
class GramFits {
  readonly #family: KernelFamily;
  readonly #data: SmootherData;
  readonly #models: readonly SmootherName[];
  /** Undefined where some item had no weight on any other. */
  readonly #fits = new Map<number, Omit<SmootherFit, 'kernel'>[] | undefined>();
  #unreached = '';

  constructor(family: KernelFamily, data: SmootherData, models: readonly SmootherName[]) {
    this.#family = family;
    this.#data = data;
    this.#models = models;
  }

  /** Tries a grid, going past an end if the best is there, and then halves its step about the best. */
  async search(): Promise<number[]> {
    const grid = bandwidthGrid(this.#family.range, GRID_SIZE);
    await this.fitAt(grid);
    const step = grid[1] / grid[0];
    const fitBeside = (ratio: number): Promise<void> =>
      this.fitAt(this.#best().flatMap((bandwidth) => [bandwidth / ratio, bandwidth * ratio]));
    // These compute nothing unless the best lies at an end.
    for (let extension = 0; extension < EXTENSIONS; extension++) await fitBeside(step);
    for (let halving = 1; halving <= HALVINGS; halving++) await fitBeside(step ** (2 ** -halving));
    return this.#best();
  }

  async fitAt(bandwidths: readonly number[]): Promise<void> {
    for (const bandwidth of bandwidths) {
      if ([...this.#fits.keys()].some((tried) => Math.abs(tried / bandwidth - 1) < 1e-9)) continue;
      const costs = costsOfGram(await this.#family.gram(bandwidth));
      const unreached = firstUnreached(costs);
      if (unreached >= 0) this.#unreached = this.#data.names[unreached];
      this.#fits.set(bandwidth, unreached < 0 ? fitSmoothers(costs, this.#data, this.#models, 1) : undefined);
    }
  }

  result(): Found {
    const { kernel } = this.#family.settings;
    const fits = this.#best().map((bandwidth, m) => {
      const fit = this.#fits.get(bandwidth)?.[m] as SmootherFit;
      return { ...fit, kernel, bandwidth, curve: this.#curve(m) };
    });
    const note = `The ${kernel} kernel is left out: it is zero between ${this.#unreached} and every other item.`;
    return { fits, notes: fits.length > 0 ? [] : [note] };
  }

  #curve(model: number): SmootherFit['curve'] {
    return toCurve([...this.#fits].flatMap(([bandwidth, fits]) => (fits ? [[bandwidth, fits[model].looRss]] : [])));
  }

  /** Empty if no bandwidth reaches every item. */
  #best(): number[] {
    return [...this.#fits.values()].some(Boolean) ? this.#models.map((_, m) => bestBandwidth(this.#curve(m))) : [];
  }
}

function firstUnreached({ rows, columns, values }: Matrix): number {
  for (let i = 0; i < rows; i++) {
    if (!values.subarray(i * columns, (i + 1) * columns).some((cost, j) => j !== i && cost < Infinity)) return i;
  }
  return -1;
}
