// Every candidate with every smoother, each at its best bandwidth. This is the table of `compare`.
import type { Context } from '../../compute/context.ts';
import { runTask } from '../../compute/job.ts';
import type { Task } from '../../compute/task.ts';
import { bandwidthGrid, spreadIndices } from '../../kernel/bandwidth.ts';
import { gramCostRows, symmetricRows } from '../cost-rows.ts';
import { lowerTriangle, sharedFloats } from '../matrices.ts';
import { hasLinearPart, take, takeDesign } from '../observations.ts';
import { wholeCosts } from '../view.ts';
import { BandwidthSearch } from './bandwidth-search.ts';
import type { Candidate, GramMaker } from './candidate.ts';
import { LeaveOneOut, SMOOTHERS, type SmootherFit, type SmootherTask } from './leave-one-out.ts';

export interface Tabulated {
  readonly fits: SmootherFit[];
  /** Sentences that a reader of the table needs. */
  readonly notes: string[];
}

/** A kernel whose costs are a symmetric matrix, or its squares. */
interface PackedCandidate {
  readonly kernel: string;
  readonly triangle: Float64Array;
  readonly squared: boolean;
}

const SEARCH_SECONDS_PER_ENTRY = 5e-7;
const GRAM_GRID_SIZE = 7;
/** Steps of the grid to try beside the best: two that matter only if it lies at an end, and then two halvings. */
const GRAM_STEPS = [1, 1, 1 / 2, 1 / 4];
const MOST_SEARCHED_ITEMS = 1000;

export const searchTask: Task<SmootherTask, PackedCandidate, SmootherFit[]> = {
  name: 'bandwidth-search',
  prepare:
    (task: SmootherTask) =>
    ({ kernel, triangle, squared }: PackedCandidate): SmootherFit[] =>
      new LeaveOneOut(symmetricRows(triangle, task.names.length, squared), task)
        .search()
        .map((fit) => ({ kernel, ...fit })),
};

/** The fits come in the order of the candidates, and then of the models. */
export async function tabulate(
  context: Context,
  candidates: readonly Candidate[],
  data: Omit<SmootherTask, 'models'>,
): Promise<Tabulated> {
  const task = { ...data, models: SMOOTHERS.slice(0, hasLinearPart(data.design) ? 2 : 1) };
  const results: Tabulated[] = [];
  for (const { kernel, source } of candidates)
    if ('among' in source) results.push(await searchGrams(kernel, source, task));
  const chunks = packCosts(candidates);
  const seconds = SEARCH_SECONDS_PER_ENTRY * task.names.length ** 2;
  let done = 0;
  context.onProgress({ stage: 'bandwidths', done, total: chunks.length });
  await runTask(context, searchTask, {
    setup: task,
    cost: { seconds: seconds * chunks.length, longestChunkSeconds: seconds },
    chunks,
    onResult(fits: SmootherFit[]): void {
      results.push({ fits, notes: [] });
      context.onProgress({ stage: 'bandwidths', done: ++done, total: chunks.length });
    },
  });
  const fits = results.flatMap(({ fits }) => fits);
  return {
    fits: candidates.flatMap(({ kernel }) => fits.filter((fit) => fit.kernel === kernel)),
    notes: results.flatMap(({ notes }) => notes),
  };
}

/** Kernels on one matrix share its triangle, and so do the workers where the runtime has shared memory. */
function packCosts(candidates: readonly Candidate[]): PackedCandidate[] {
  const triangles = new Map<Float64Array, Float64Array>();
  return candidates.flatMap(({ kernel, source }) => {
    if (!('parts' in source)) return [];
    const costs = wholeCosts({ ...source, squared: false });
    const triangle = triangles.get(costs.values) ?? lowerTriangle(costs, sharedFloats);
    triangles.set(costs.values, triangle);
    return { kernel, triangle, squared: source.squared };
  });
}

/** Each bandwidth costs a whole matrix, so few are tried, and on a sample if there are many items. */
async function searchGrams(kernel: string, maker: GramMaker, task: SmootherTask): Promise<Tabulated> {
  const whole = new GramTrials(maker, task);
  if (task.names.length <= MOST_SEARCHED_ITEMS) {
    await whole.search();
    return whole.result(kernel, []);
  }
  const items = Int32Array.from(spreadIndices(task.names.length, MOST_SEARCHED_ITEMS));
  const sample = new GramTrials(await maker.among(items), {
    models: task.models,
    names: Array.from(items, (item) => task.names[item]),
    targets: take(task.targets, items),
    design: takeDesign(task.design, items),
    units: items.map((item) => task.units[item]),
  });
  await sample.search();
  await whole.tryAll(sample.best());
  return whole.result(kernel, [`The ${kernel} kernel's bandwidth was sought on ${MOST_SEARCHED_ITEMS} of the items.`]);
}

/** One search for each model. Every matrix that is computed serves them all. */
class GramTrials {
  readonly #maker: GramMaker;
  readonly #task: SmootherTask;
  /** Empty where some item had no weight on any other. */
  readonly #fits = new Map<number, Omit<SmootherFit, 'kernel'>[]>();
  readonly #searches: BandwidthSearch[];
  #unreached = 'some item';

  constructor(maker: GramMaker, task: SmootherTask) {
    this.#maker = maker;
    this.#task = task;
    this.#searches = task.models.map(
      (_, m) => new BandwidthSearch((bandwidth) => ({ bandwidth, loss: this.#fit(bandwidth, m).looRss })),
    );
  }

  async search(): Promise<void> {
    const grid = bandwidthGrid(this.#maker.range, GRAM_GRID_SIZE);
    await this.tryAll(grid);
    for (const steps of GRAM_STEPS) {
      const ratio = (grid[1] / grid[0]) ** steps;
      await this.tryAll(this.best().flatMap((bandwidth) => [bandwidth / ratio, bandwidth * ratio]));
    }
  }

  async tryAll(bandwidths: readonly number[]): Promise<void> {
    for (const bandwidth of bandwidths) {
      if ([...this.#fits.keys()].some((tried) => Math.abs(tried / bandwidth - 1) < 1e-9)) continue;
      const scorer = new LeaveOneOut(gramCostRows(await this.#maker.gram(bandwidth)), this.#task);
      const unreached = scorer.firstUnreached();
      this.#fits.set(bandwidth, unreached < 0 ? scorer.at(1) : []);
      if (unreached < 0) for (const search of this.#searches) search.at(bandwidth);
      else this.#unreached = this.#task.names[unreached];
    }
  }

  /** For each model; empty if no bandwidth reaches every item. */
  best(): number[] {
    return this.#searches.flatMap((search) => search.best()?.bandwidth ?? []);
  }

  result(kernel: string, notes: string[]): Tabulated {
    const fits = this.best().map((bandwidth, m) => ({
      ...this.#fit(bandwidth, m),
      kernel,
      bandwidth,
      curve: this.#searches[m].curve(),
    }));
    const leftOut = `The ${kernel} kernel is left out: it is zero between ${this.#unreached} and every other item.`;
    return { fits, notes: fits.length > 0 ? notes : [leftOut] };
  }

  #fit(bandwidth: number, model: number): Omit<SmootherFit, 'kernel'> {
    return this.#fits.get(bandwidth)?.[model] as Omit<SmootherFit, 'kernel'>;
  }
}
