// Chooses a view, a model and its settings by cross-validation within some items, reading no other item's target.
// Trying everything would take hundreds of eigendecompositions, so ridge regression on a few landmarks first picks
// each kernel's homology dimensions, and the full models then climb from there along the bandwidths.

import { indexOfLeast, mean, residualSquares } from '../../numeric/statistics.ts';
import type { EstimatorOptions } from '../definition.ts';
import { decide, estimatorDefinition, estimatorOutputs, fitEstimators, type ModelName } from '../estimator.ts';
import { take } from '../observations.ts';
import { type LearningData, Training } from '../training.ts';
import type { KernelBlock } from '../view.ts';
import { BandwidthSearch, leastLoss, type Scored } from './bandwidth-search.ts';
import type { View } from './candidate.ts';
import { type Folding, type Split, splitItems } from './folds.ts';

/** The data, and all that there is to choose from. Options that are given fix their setting. */
export interface Selection extends LearningData, EstimatorOptions {
  readonly views: readonly View[];
  /** In the order of `MODELS`. Of two that do equally well, the earlier is chosen. */
  readonly models: readonly ModelName[];
}

export interface Choice extends Scored {
  /** A place in `views`. */
  readonly view: number;
  readonly model: ModelName;
  /** The estimator's own setting, such as λ, or 0 if it has none. */
  readonly setting: number;
}

const SCREENING_REGULARISATIONS = [10, 1, 0.1, 0.01, 1e-3, 1e-4, 1e-5];

/** Limits on one inner fold, which keep a choice to seconds however many items there are. */
interface FoldLimits {
  readonly references: number;
  readonly items: number;
}
const SCREENING: FoldLimits = { references: 64, items: 1000 };
const LANDMARKS: FoldLimits = { references: 200, items: 2000 };
const DECOMPOSING: FoldLimits = { references: 600, items: 600 };
const AVERAGING: FoldLimits = { references: 2000, items: 2000 };
const MOST_TEST_ITEMS = 700;
/** Up to this many items the inner loop has five folds, and above it three. */
const FEW_ITEMS = 250;
/** A kernel's second-best view is kept if screening puts its loss within this ratio of the best. */
const RIVAL_RATIO = 1.05;
/** A view is tried further only if its first full trial is within this ratio of the best first trial. */
const CONTENDER_RATIO = 1.25;
/** Bandwidths are an octave apart, and kernel machines are so tolerant that they take every second one. */
const STRIDE = 2;

/** The settings to fit so as to reach the chosen one, through the same warm starts as when it was tried. */
export function pathTo(selection: Selection, { model, setting }: Choice): readonly number[] {
  if (!estimatorDefinition(model).warmStarts) return [setting];
  const settings = settingsOf(selection, model, Infinity);
  return settings.slice(0, settings.indexOf(setting) + 1);
}

function settingsOf(selection: Selection, model: ModelName, references: number): readonly number[] {
  return estimatorDefinition(model).settings?.(selection, references) ?? [0];
}

export function select(selection: Selection, items: Int32Array, folding: Folding, random: () => number): Choice {
  const { models, views } = selection;
  const splits = splitItems(items, items.length <= FEW_ITEMS ? 5 : 3, folding, random);
  const [leader, ...followers] = models.filter((model) => estimatorDefinition(model).uses === 'machine');
  const limits = selection.columnOf.includes(-1) ? LANDMARKS : leader ? DECOMPOSING : AVERAGING;
  const shortlist = leader ? screen(selection, splits) : views.map((_, view) => ({ view, bandwidth: 0 }));
  let benches = shortlist.map(({ view }) => new Bench(selection, view, splits, limits));
  const trials: Choice[] = [];
  if (leader) {
    const searches = benches.map((bench) => bench.search(leader));
    const firsts = searches.map((search, b) => search.at(shortlist[b].bandwidth));
    const contends = (_: unknown, b: number): boolean => firsts[b].loss <= CONTENDER_RATIO * leastLoss(firsts).loss;
    benches = benches.filter(contends);
    trials.push(
      ...searches.filter(contends).map((search, b) => search.climb(benches[b].ladder, benches[b].stride).best()),
    );
    // The SVM costs five times as much as ridge regression and favours the same kernels, so it tries only the best.
    const top = leastLoss(trials);
    const bench = benches[trials.indexOf(top)];
    for (const model of followers) trials.push(bench.search(model).at(top.bandwidth));
  }
  for (const bench of benches) {
    for (const model of models) {
      const { uses } = estimatorDefinition(model);
      // A smoother's curve has several dips, so it cannot be climbed.
      if (uses === 'smoother') trials.push(bench.search(model).scan(bench.ladder, bench.stride).best());
      else if (uses === 'ranks' && bench.hasDistances) trials.push(bench.search(model).at(bench.ladder[0]));
    }
  }
  return leastLoss(trials);
}

/** The best view or two of each kernel, each with the bandwidth to climb from. */
function screen(selection: Selection, splits: readonly Split[]): Choice[] {
  const { views } = selection;
  const trials = views.map(({ starts }, view) => {
    const bench = new Bench({ ...selection, spectrum: 'flip' }, view, splits, SCREENING);
    return bench.search('krein-ridge', SCREENING_REGULARISATIONS).tryAll(starts).best();
  });
  return [...new Set(views.map(({ kernel }) => kernel))].flatMap((kernel) => {
    const ranked = trials.filter(({ view }) => views[view].kernel === kernel).sort((a, b) => a.loss - b.loss);
    return ranked.slice(0, ranked[1]?.loss < RIVAL_RATIO * ranked[0].loss ? 2 : 1);
  });
}

/** Scores models on the inner folds of one view. */
class Bench {
  readonly hasDistances: boolean;
  readonly ladder: readonly number[];
  readonly stride: number;
  readonly #selection: Selection;
  readonly #view: number;
  readonly #folds: { training: Training; cross: KernelBlock }[];

  constructor(selection: Selection, view: number, splits: readonly Split[], limits: FoldLimits) {
    const { source, bandwidths } = selection.views[view];
    this.#selection = selection;
    this.#view = view;
    this.ladder = bandwidths;
    this.hasDistances = 'parts' in source;
    this.stride = this.hasDistances ? STRIDE : 1;
    this.#folds = splits.map(({ train, test }) => {
      const training = new Training(selection, source, train, limits.references, limits.items);
      return { training, cross: training.cross(test.subarray(0, MOST_TEST_ITEMS)) };
    });
  }

  /** A search in which each bandwidth is scored at its best setting. */
  search(model: ModelName, given?: readonly number[]): BandwidthSearch<Choice> {
    const selection = this.#selection;
    const references = Math.max(...this.#folds.map(({ training }) => training.references.rows.length));
    const settings = given ?? settingsOf(selection, model, references);
    return new BandwidthSearch((bandwidth) => {
      const losses = settings.map(() => 0);
      for (const { training, cross } of this.#folds) {
        for (const [s, estimator] of fitEstimators(model, training, bandwidth, settings).entries()) {
          const outputs = estimatorOutputs(estimator, cross, bandwidth, selection.design);
          losses[s] += lossOf(selection, withFallback(selection, outputs, training.items), cross.rows);
        }
      }
      const s = indexOfLeast(losses);
      return { view: this.#view, model, bandwidth, setting: settings[s], loss: losses[s] };
    });
  }
}

/** Where a model has nothing to say about a held-out item, it is scored as if it had given the training mean. */
export function withFallback({ outputs }: LearningData, given: Float64Array[], train: Int32Array): Float64Array[] {
  if (!given[0].includes(Number.NaN)) return given;
  return given.map((output, c) => {
    const fallback = mean(take(outputs[c], train));
    return output.map((value) => (Number.isNaN(value) ? fallback : value));
  });
}

/** Squared error; or the count of wrong classes, plus less than one half for the scores' error, to settle ties. */
function lossOf({ outputs, classes }: LearningData, given: readonly Float64Array[], items: Int32Array): number {
  const squares = given.reduce((sum, output, c) => sum + residualSquares(take(outputs[c], items), output), 0);
  if (!classes) return squares;
  const wrong = decide(given).filter((code, i) => code !== classes.codes[items[i]]).length;
  return wrong + (0.1 * squares) / (squares + items.length);
}
