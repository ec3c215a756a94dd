// The Fréchet mean of Turner, Mileyko, Mukherjee and Harer: match each diagram to the mean, then move each bar of the
// mean to the centre of its partners. We move after every diagram, not after all of them. A bar that one diagram
// adds is then there for the next to match, and few passes are needed.

import { randomLcg } from 'd3-random';
import { COMPUTE_OPTIONS, type ComputeOptions, withContext } from '../compute/context.ts';
import { runTask } from '../compute/job.ts';
import type { Task } from '../compute/task.ts';
import { checkWhole, InputError } from '../core/errors.ts';
import { checkOptions, pick } from '../core/options.ts';
import type { Tick } from '../core/tick.ts';
import { type Diagram, type DiagramInput, toDiagrams } from '../diagram/diagram.ts';
import { commonFiltration, SELECT_OPTIONS, type SelectOptions, selectBars } from '../diagram/select.ts';
import { distanceMatrix } from '../distance/index.ts';
import { essentialBars } from '../distance/layer/essential.ts';
import { shuffled } from '../learn/selection/folds.ts';
import { mean } from '../numeric/statistics.ts';
import { Grouping } from './grouping.ts';

export interface FrechetOptions extends SelectOptions, ComputeOptions {
  /** How many searches to run, each taking the diagrams in another random order. The best is kept. Default: 2. */
  readonly starts?: number;
  /** Default: 1. */
  readonly seed?: number;
}

export interface FrechetMean {
  readonly mean: Diagram;
  /** The mean of the squared Wasserstein distances, with order 2 and Euclidean ground, from `mean` to the diagrams. */
  readonly variance: number;
}

/** One search, in one homology dimension. */
interface Search {
  readonly layer: number;
  readonly order: Int32Array;
}

interface Found {
  readonly points: Float64Array;
  readonly energy: number;
}

/** A pass over the diagrams that gains less than this share of the energy is the last. */
const LEAST_GAIN = 1e-4;
const SECONDS_A_BAR = 5e-5;

/** A diagram at a local minimum of the mean squared Wasserstein distance to the given ones. */
export function frechetMean(inputs: readonly DiagramInput[], options: FrechetOptions = {}): Promise<FrechetMean> {
  return withContext(options, async (context) => {
    checkOptions('frechetMean', options, ['starts', 'seed', ...SELECT_OPTIONS, ...COMPUTE_OPTIONS]);
    if (inputs.length === 0) throw new InputError('the Fréchet mean needs at least 1 diagram');
    const diagrams = selectBars(toDiagrams(inputs), options);
    const essential = diagrams[0].bars.map((_, layer) => essentialMean(diagrams, layer));
    const finite = essential.map((_, layer) => diagrams.map(({ bars }) => finiteBars(bars[layer].points)));
    const random = randomLcg(checkWhole('seed', options.seed ?? 1, 0));
    const searches = Array.from({ length: checkWhole('starts', options.starts ?? 2, 1) }).flatMap(() =>
      finite.map((_, layer) => ({ layer, order: shuffled([...diagrams.keys()], random) })),
    );
    const seconds = searches.map(({ layer }) =>
      finite[layer].reduce((sum, { length }) => sum + SECONDS_A_BAR * length, 0),
    );
    const found = new Map<Search, Found>();
    const fractions = new Map<Search, number>();
    const onTick = (fraction: number, search: Search): void => {
      const done = [...fractions.set(search, fraction).values()].reduce((sum, part) => sum + part);
      context.onProgress({ stage: 'mean', done, total: searches.length });
    };
    await runTask(context, meanTask, {
      setup: finite,
      cost: { seconds: seconds.reduce((a, b) => a + b), longestChunkSeconds: seconds.reduce((a, b) => Math.max(a, b)) },
      chunks: searches,
      onTick,
      onResult(result, search) {
        found.set(search, result);
        onTick(1, search);
      },
    });
    const bars = diagrams[0].bars.map((channel, layer) => {
      const results = searches.filter((search) => search.layer === layer).map((search) => found.get(search) as Found);
      const best = results.reduce((a, b) => (b.energy < a.energy ? b : a));
      return {
        ...pick(channel, ['channel', 'dimension', 'filtration']),
        points: Float64Array.from([...best.points, ...essential[layer]]),
      };
    });
    const filtration = commonFiltration(diagrams);
    const centre = { name: 'mean', bars, ...(filtration && { filtration }) };
    const { values } = await distanceMatrix([centre], { ...context, against: diagrams });
    return { mean: centre, variance: mean(values.map((distance) => distance ** 2)) };
  });
}

export const meanTask: Task<Float64Array[][], Search, Found> = {
  name: 'frechet-mean',
  prepare: (layers) => (search, tick) =>
    descend(
      Array.from(search.order, (i) => layers[search.layer][i]),
      tick,
    ),
};

function descend(diagrams: readonly Float64Array[], tick: Tick): Found {
  const grouping = new Grouping(diagrams);
  for (let pass = 0, previous = Infinity; ; pass++) {
    for (const i of diagrams.keys()) {
      grouping.match(i);
      // The number of passes is not known in advance.
      tick(1 - 0.9 ** (pass + i / diagrams.length));
    }
    const energy = grouping.energy();
    if (!(energy < previous * (1 - LEAST_GAIN))) return { points: grouping.mean(), energy };
    previous = energy;
  }
}

function finiteBars(points: Float64Array): Float64Array {
  return points.filter((_, i) => Number.isFinite(points[i]) && Number.isFinite(points[i ^ 1]));
}

/** Essential bars match in sorted order, so theirs is the plain mean at each rank. */
function essentialMean(diagrams: readonly Diagram[], layer: number): number[] {
  const all = diagrams.map(({ bars }) => essentialBars(bars[layer].points));
  const odd = all.findIndex((kinds) => kinds.some(({ length }, kind) => length !== all[0][kind].length));
  if (odd >= 0) {
    throw new InputError(
      `${diagrams[0].name} and ${diagrams[odd].name} have different numbers of essential bars, so they have no mean; drop or cap them with the essential option`,
    );
  }
  const { points } = diagrams[0].bars[layer];
  return all[0].flatMap((bars, kind) =>
    bars.flatMap(({ index }, rank) => {
      const end = mean(all.map((kinds) => kinds[kind][rank].end));
      return [points[2 * index], points[2 * index + 1]].map((value) => (Number.isFinite(value) ? end : value));
    }),
  );
}
