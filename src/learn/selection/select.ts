// Chooses a view, a model and its settings by cross-validation within some items, reading no other item's target.
// Trying everything would take hundreds of eigendecompositions, so ridge regression on a few landmarks first picks
// each kernel's homology dimensions, and the full models then climb from there along the bandwidths.

import { indexOfLeast, mean, residualSquares } from '../../numeric/statistics.ts';
import { type Dataset, decide, estimatorOutputs, type ModelName, Training } from '../estimator.ts';
import { take } from '../observations.ts';
import type { Block, View } from '../view.ts';
import { type Folding, type Split, splitItems } from './folds.ts';

/** The data, and all that there is to choose from. */
export interface Problem extends Dataset {
  readonly views: readonly View[];
  /** In the order of `MODELS`. Of two that do equally well, the earlier is chosen. */
  readonly models: readonly ModelName[];
  /** A fixed λ. */
  readonly regularisation?: number;
  /** A fixed number of neighbours. */
  readonly neighbours?: number;
}

export interface Choice {
  /** A place in `views`. */
  readonly view: number;
  readonly model: ModelName;
  readonly bandwidth: number;
  /** λ, or the number of neighbours, or 0 for a smoother. */
  readonly setting: number;
}

interface Trial extends Choice {
  /** A place in the view's bandwidths. */
  readonly rung: number;
  readonly loss: number;
}

const RIDGE_REGULARISATIONS = Array.from({ length: 14 }, (_, i) => 4 ** (3 - i));
const SCREENING_REGULARISATIONS = [10, 1, 0.1, 0.01, 1e-3, 1e-4, 1e-5];
const SVM_REGULARISATIONS = [10, 1, 0.1, 0.01, 1e-3, 1e-4];
const NEIGHBOUR_COUNTS = [32, 20, 12, 8, 5, 3, 2, 1];

/** Limits on one inner fold, which keep a choice to seconds however many items there are. */
interface Limits {
  readonly references: number;
  readonly items: number;
}
const SCREENING: Limits = { references: 64, items: 1000 };
const LANDMARKS: Limits = { references: 200, items: 2000 };
const DECOMPOSING: Limits = { references: 600, items: 600 };
const AVERAGING: Limits = { references: 2000, items: 2000 };
const MOST_TEST_ITEMS = 700;
/** Up to this many items the inner loop has five folds, and above it three. */
const FEW_ITEMS = 250;
/** A kernel's second-best view is kept if screening puts its loss within this ratio of the best. */
const RIVAL_RATIO = 1.05;
/** A view is tried further only if its first full trial is within this ratio of the best first trial. */
const CONTENDER_RATIO = 1.25;
/** A climb goes on while each step multiplies the loss by less than this. */
const CLIMB_RATIO = 0.99;
/** Bandwidths are an octave apart, and kernel machines are so tolerant that they take every second one. */
const STRIDE = 2;

/** The settings to fit so as to reach `setting`. The SVM goes through the same warm starts as when it was tried. */
export function pathTo(problem: Problem, { model, setting }: Choice): readonly number[] {
  return model === 'krein-svm' ? settingsOf(problem, model).filter((lambda) => lambda >= setting) : [setting];
}

function settingsOf({ regularisation, neighbours }: Problem, model: ModelName): readonly number[] {
  if (model === 'krein-ridge') return regularisation ? [regularisation] : RIDGE_REGULARISATIONS;
  if (model === 'knn') return neighbours ? [neighbours] : NEIGHBOUR_COUNTS;
  if (model !== 'krein-svm') return [0];
  return regularisation ? [regularisation] : SVM_REGULARISATIONS;
}

export function select(problem: Problem, items: Int32Array, folding: Folding, random: () => number): Choice {
  const { models, views } = problem;
  const splits = splitItems(items, items.length <= FEW_ITEMS ? 5 : 3, folding, random);
  const decomposes = models.includes('krein-ridge') || models.includes('krein-svm');
  const limits = problem.columnOf.includes(-1) ? LANDMARKS : decomposes ? DECOMPOSING : AVERAGING;
  const shortlist = decomposes ? screen(problem, splits) : views.map((_, view) => ({ view, rung: 0 }));
  let benches = shortlist.map(({ view }) => new Bench(problem, view, splits, limits));
  const trials: Trial[] = [];
  if (decomposes) {
    const firsts = benches.map((bench, b) => bench.run(models[0], shortlist[b].rung));
    const contends = (_: unknown, b: number): boolean => firsts[b].loss <= CONTENDER_RATIO * best(firsts).loss;
    benches = benches.filter(contends);
    trials.push(...firsts.filter(contends).map((first, b) => benches[b].climb(first)));
    // The SVM costs five times as much as ridge regression and favours the same kernels, so it tries only the best.
    const top = best(trials);
    if (models.includes('krein-svm', 1)) trials.push(benches[trials.indexOf(top)].run('krein-svm', top.rung));
  }
  for (const bench of benches) {
    for (const model of models) {
      if (model === 'nadaraya-watson' || model === 'robinson') trials.push(bench.scan(model));
      else if (model === 'knn' && bench.hasDistances) trials.push(bench.run(model, 0));
    }
  }
  const { view, model, bandwidth, setting } = best(trials);
  return { view, model, bandwidth, setting };
}

/** The best view or two of each kernel, each with the bandwidth to climb from. */
function screen(problem: Problem, splits: readonly Split[]): { view: number; rung: number }[] {
  const { views } = problem;
  const trials = views.map(({ starts }, view) => {
    const bench = new Bench({ ...problem, spectrum: 'flip' }, view, splits, SCREENING);
    return best(starts.map((rung) => bench.run('krein-ridge', rung, SCREENING_REGULARISATIONS)));
  });
  return [...new Set(views.map(({ kernel }) => kernel))].flatMap((kernel) => {
    const ranked = trials.filter(({ view }) => views[view].kernel === kernel).sort((a, b) => a.loss - b.loss);
    return ranked.slice(0, ranked[1]?.loss < RIVAL_RATIO * ranked[0].loss ? 2 : 1);
  });
}

function best(trials: readonly Trial[]): Trial {
  return trials[indexOfLeast(trials.map(({ loss }) => loss))];
}

/** Scores models on the inner folds of one view. */
class Bench {
  readonly hasDistances: boolean;
  readonly #problem: Problem;
  readonly #view: number;
  readonly #bandwidths: readonly number[];
  readonly #stride: number;
  readonly #folds: { training: Training; cross: Block }[];

  constructor(problem: Problem, view: number, splits: readonly Split[], limits: Limits) {
    const { source, bandwidths } = problem.views[view];
    this.#problem = problem;
    this.#view = view;
    this.#bandwidths = bandwidths;
    this.hasDistances = 'layers' in source;
    this.#stride = this.hasDistances ? STRIDE : 1;
    this.#folds = splits.map(({ train, test }) => {
      const training = new Training(problem, source, train, limits.references, limits.items);
      return { training, cross: training.cross(test.subarray(0, MOST_TEST_ITEMS)) };
    });
  }

  /** The best setting at one bandwidth. */
  run(model: ModelName, rung: number, settings = settingsOf(this.#problem, model)): Trial {
    const problem = this.#problem;
    const bandwidth = this.#bandwidths[rung];
    const losses = settings.map(() => 0);
    for (const { training, cross } of this.#folds) {
      for (const [s, estimator] of training.fit(model, bandwidth, settings).entries()) {
        const outputs = estimatorOutputs(estimator, cross, bandwidth, problem.design);
        losses[s] += lossOf(problem, withFallback(problem, outputs, training.items), cross.rows);
      }
    }
    const s = indexOfLeast(losses);
    return { view: this.#view, model, bandwidth, setting: settings[s], rung, loss: losses[s] };
  }

  /** Steps to wider bandwidths while that pays, or else to narrower ones. */
  climb(start: Trial): Trial {
    let top = start;
    for (const step of [this.#stride, -this.#stride]) {
      for (let paid = true; paid && top.rung + step in this.#bandwidths; ) {
        const next = this.run(top.model, top.rung + step);
        paid = next.loss < CLIMB_RATIO * top.loss;
        top = best([top, next]);
      }
      if (top !== start) break;
    }
    return top;
  }

  /** Tries the whole range and then the octaves beside the best, since a smoother's curve has several dips. */
  scan(model: ModelName): Trial {
    const rungs = [...this.#bandwidths.keys()];
    const coarse = best(rungs.filter((rung) => rung % this.#stride === 0).map((rung) => this.run(model, rung)));
    const beside = rungs.filter((rung) => rung !== coarse.rung && Math.abs(rung - coarse.rung) < this.#stride);
    return best([coarse, ...beside.map((rung) => this.run(model, rung))]);
  }
}

/** Where a model has nothing to say about a held-out item, it is scored as if it had given the training mean. */
export function withFallback({ outputs }: Dataset, given: Float64Array[], train: Int32Array): Float64Array[] {
  if (!given[0].includes(Number.NaN)) return given;
  return given.map((output, c) => {
    const fallback = mean(take(outputs[c], train));
    return output.map((value) => (Number.isNaN(value) ? fallback : value));
  });
}

/** Squared error; or the count of wrong classes, plus less than one half for the scores' error, to settle ties. */
function lossOf({ outputs, classes }: Dataset, given: readonly Float64Array[], items: Int32Array): number {
  const squares = given.reduce((sum, output, c) => sum + residualSquares(take(outputs[c], items), output), 0);
  if (!classes) return squares;
  const wrong = decide(given).filter((code, i) => code !== classes.codes[items[i]]).length;
  return wrong + (0.1 * squares) / (squares + items.length);
}
