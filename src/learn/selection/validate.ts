// Nested cross-validation. Each outer fold makes its own choice of view, model and settings from its training items
// alone, so the held-out predictions score the whole procedure, and not a model that was picked with their help.
import { randomLcg } from 'd3-random';
import type { Context } from '../../compute/context.ts';
import { runTask } from '../../compute/job.ts';
import type { Task } from '../../compute/task.ts';
import { InputError } from '../../core/errors.ts';
import { decide, type Estimator, estimatorOutputs, Training } from '../estimator.ts';
import { indices, matricesOf } from '../view.ts';
import { type Folding, type Scheme, type Split, splitItems } from './folds.ts';
import { type Choice, type Problem, pathTo, select, withFallback } from './select.ts';

export interface Plan {
  /** The first also chooses the final model. */
  readonly schemes: readonly Scheme[];
  readonly folds: number;
  readonly seed: number;
}

/** One scheme's folds, and each item's prediction from the fold that held it out: a target, or a class's code. */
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
  readonly scheme: Scheme;
  readonly seed: number;
}

/** Chooses and fits a model on a round's training items. It returns the test items' predictions, if there are any. */
export const validationTask: Task<Problem, Round, Trained | Float64Array> = {
  name: 'validation',
  prepare:
    (problem: Problem) =>
    ({ train, test, scheme, seed }: Round): Trained | Float64Array => {
      const choice = select(problem, train, foldingOf(problem, scheme), randomLcg(seed));
      const { view, model, bandwidth } = choice;
      const training = new Training(problem, problem.views[view].source, train);
      const estimator = training.fit(model, bandwidth, pathTo(problem, choice)).at(-1) as Estimator;
      if (test.length === 0) return { choice, estimator, references: training.references.rows };
      const predictions = [...training.cross(test).slices()].flatMap((slice) => {
        const outputs = estimatorOutputs(estimator, slice, bandwidth, problem.design);
        return [...decide(withFallback(problem, outputs, train))];
      });
      return Float64Array.from(predictions);
    },
};

/** Each worker holds its own copy of the matrices, and together they may take this much. */
const WORKER_BYTES = 2e9;
const ROUND_SECONDS_PER_ITEM = 0.002;

/** Runs every outer fold of every scheme, and fits the final model to all items. */
export async function trainAndValidate(
  context: Context,
  problem: Problem,
  { schemes, folds, seed }: Plan,
): Promise<Trained & { heldOut: HeldOut[] }> {
  const items = indices(problem.columnOf.length);
  const random = randomLcg(seed);
  const rounds = new Map<Round, HeldOut | undefined>();
  rounds.set({ train: items, test: indices(0), scheme: schemes[0], seed: random() }, undefined);
  const heldOut = schemes.map((scheme) => {
    const splits = splitItems(items, folds, foldingOf(problem, scheme), random);
    if (splits.some(({ train }) => train.length < 2)) {
      throw new InputError('holding out the largest group leaves 1 item, which is too few to fit to');
    }
    const result = { splits, predictions: new Float64Array(items.length) };
    for (const split of splits) rounds.set({ ...split, scheme, seed: random() }, result);
    return result;
  });
  const matrices = new Set(problem.views.flatMap(({ source }) => matricesOf(source)));
  const bytes = [...matrices].reduce((sum, { values }) => sum + values.byteLength, 0);
  const threads = Math.max(1, Math.min(context.threads, Math.floor(WORKER_BYTES / bytes)));
  const roundSeconds = ROUND_SECONDS_PER_ITEM * items.length;
  let trained: Trained | undefined;
  let done = 0;
  context.onProgress({ stage: 'validation', done, total: rounds.size });
  await runTask({ ...context, threads }, validationTask, {
    setup: problem,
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
  return { ...(trained as Trained), heldOut };
}

function foldingOf({ outputs, classes, design }: Problem, scheme: Scheme): Folding {
  return { scheme, strata: classes?.codes ?? outputs[0], groups: design.groups };
}
