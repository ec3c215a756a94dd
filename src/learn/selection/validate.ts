// Nested cross-validation. Each outer fold makes its own choice of view, model and settings from its training items
// alone, so the held-out predictions score the whole procedure, and not a model that was picked with their help.
import { randomLcg } from 'd3-random';
import type { Context } from '../../compute/context.ts';
import { runTask } from '../../compute/job.ts';
import type { Task } from '../../compute/task.ts';
import { decide, type Estimator, estimatorOutputs, fitEstimators } from '../estimator.ts';
import { Training } from '../training.ts';
import { indices, matricesOf } from '../view.ts';
import { type Folding, type Split, splitItems } from './folds.ts';
import { type Choice, pathTo, type Selection, select, withFallback } from './select.ts';

export interface ValidationPlan {
  /** The first that is run also chooses the final model. */
  readonly foldings: readonly Folding[];
  /** How many of them to draw but not run, so that the later ones have the same folds either way. Default: 0. */
  readonly skipped?: number;
  readonly folds: number;
  readonly seed: number;
}

/** One way of folding, and each item's prediction from the fold that held it out: a target, or a class's code. */
export interface HeldOut {
  readonly splits: readonly Split[];
  readonly predictions: Float64Array;
}

export interface Trained {
  readonly choice: Choice;
  readonly estimator: Estimator;
  /** The items that the estimator's arrays run over. */
  readonly references: Int32Array;
}

interface Round extends Split {
  readonly folding: Folding;
  readonly seed: number;
}

/** Chooses and fits a model on a round's training items. It returns the test items' predictions, if there are any. */
export const validationTask: Task<Selection, Round, Trained | Float64Array> = {
  name: 'validation',
  prepare:
    (selection: Selection) =>
    ({ train, test, folding, seed }: Round): Trained | Float64Array => {
      const choice = select(selection, train, folding, randomLcg(seed));
      const { view, model, bandwidth } = choice;
      const training = new Training(selection, selection.views[view].source, train);
      const estimator = fitEstimators(model, training, bandwidth, pathTo(selection, choice)).at(-1) as Estimator;
      if (test.length === 0) return { choice, estimator, references: training.references.rows };
      const predictions = [...training.cross(test).slices()].flatMap((slice) => {
        const outputs = estimatorOutputs(estimator, slice, bandwidth, selection.design);
        return [...decide(withFallback(selection, outputs, train))];
      });
      return Float64Array.from(predictions);
    },
};

/** Each worker holds its own copy of the matrices, and together they may take this much. */
const WORKER_BYTES = 2e9;
const ROUND_SECONDS_PER_ITEM = 0.002;

/** Runs every outer fold of every folding, and fits the final model to all items. */
export async function trainAndValidate(
  context: Context,
  selection: Selection,
  { foldings, skipped = 0, folds, seed }: ValidationPlan,
): Promise<Trained & { heldOut: HeldOut[] }> {
  const items = indices(selection.columnOf.length);
  const random = randomLcg(seed);
  const rounds = new Map<Round, HeldOut | undefined>();
  rounds.set({ train: items, test: indices(0), folding: foldings[skipped], seed: random() }, undefined);
  const heldOut = foldings.map((folding, k) => {
    const splits = splitItems(items, folds, folding, random);
    const result = { splits, predictions: new Float64Array(items.length) };
    const drawn = splits.map((split) => ({ ...split, folding, seed: random() }));
    for (const round of k < skipped ? [] : drawn) rounds.set(round, result);
    return result;
  });
  const matrices = new Set(selection.views.flatMap(({ source }) => matricesOf(source)));
  const bytes = [...matrices].reduce((sum, { values }) => sum + values.byteLength, 0);
  const threads = Math.max(1, Math.min(context.threads, Math.floor(WORKER_BYTES / bytes)));
  const roundSeconds = ROUND_SECONDS_PER_ITEM * items.length;
  let trained: Trained | undefined;
  let done = 0;
  context.onProgress({ stage: 'validation', done, total: rounds.size });
  await runTask({ ...context, threads }, validationTask, {
    setup: selection,
    cost: { seconds: roundSeconds * rounds.size, longestChunkSeconds: roundSeconds },
    chunks: rounds.keys(),
    onResult(output: Trained | Float64Array, round: Round): void {
      if (output instanceof Float64Array) {
        const { predictions } = rounds.get(round) as HeldOut;
        for (const [i, item] of round.test.entries()) predictions[item] = output[i];
      } else {
        trained = output;
      }
      context.onProgress({ stage: 'validation', done: ++done, total: rounds.size });
    },
  });
  return { ...(trained as Trained), heldOut: heldOut.slice(skipped) };
}
