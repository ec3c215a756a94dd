// Nested cross-validation. Each outer fold makes all its choices from its training items alone, so the held-out
// predictions score the whole procedure, and not a model that was picked with their help.
import { randomLcg } from 'd3-random';
import type { Context } from '../../compute/context.ts';
import { runTask } from '../../compute/job.ts';
import type { Task } from '../../compute/task.ts';
import { indices } from '../view.ts';
import { type Folding, type Split, shuffled, splitItems } from './folds.ts';

export interface ValidationPlan {
  readonly items: number;
  /** The first that is run also chooses the final model. */
  readonly foldings: readonly Folding[];
  /** How many of them to draw but not run, so that the later ones have the same folds either way. */
  readonly skipped: number;
  readonly folds: number;
  readonly seed: number;
}

/** One fold or, with no test items, the final fit. */
export interface Round extends Split {
  readonly folding: Folding;
  readonly seed: number;
}

export interface HeldOutValues {
  /** The target, or a score for each class. */
  readonly outputs: Float64Array[];
  readonly spreads?: Float64Array;
}

/** One way of folding, and each item's values from the fold that held it out. */
export interface HeldOut extends Required<HeldOutValues> {
  readonly splits: readonly Split[];
}

export interface Rounds<Setup, Final> {
  readonly task: Task<Setup, Round, Final | HeldOutValues>;
  readonly setup: Setup;
  /** What each worker holds. */
  readonly bytes: number;
  /** Whether the final fit, like the folds, takes its items in random order. */
  readonly shuffles?: boolean;
}

/** What all the workers together may hold. */
const WORKER_BYTES = 2e9;
const ROUND_SECONDS_PER_ITEM = 0.002;

/** Runs every outer fold of every folding, and fits the final model to all items. */
export async function runRounds<Setup, Final>(
  context: Context,
  { task, setup, bytes, shuffles }: Rounds<Setup, Final>,
  { items: count, foldings, skipped, folds, seed }: ValidationPlan,
): Promise<{ final: Final; heldOut: HeldOut[] }> {
  const items = indices(count);
  const random = randomLcg(seed);
  const rounds = new Map<Round, HeldOut | undefined>();
  const train = shuffles ? shuffled(items, randomLcg(seed)) : items;
  rounds.set({ train, test: indices(0), folding: foldings[skipped], seed: random() }, undefined);
  const heldOut = foldings.map((folding, k) => {
    const splits = splitItems(items, folding.count ?? folds, folding, random);
    const result = { splits, outputs: [], spreads: new Float64Array(count) };
    const drawn = splits.map((split) => ({ ...split, folding, seed: random() }));
    for (const round of k < skipped ? [] : drawn) rounds.set(round, result);
    return result;
  });
  const threads = Math.max(1, Math.min(context.threads, Math.floor(WORKER_BYTES / bytes)));
  const roundSeconds = ROUND_SECONDS_PER_ITEM * count;
  let final: Final | undefined;
  let done = 0;
  context.onProgress({ stage: 'validation', done, total: rounds.size });
  await runTask({ ...context, threads }, task, {
    setup,
    cost: { seconds: roundSeconds * rounds.size, longestChunkSeconds: roundSeconds },
    chunks: rounds.keys(),
    onResult(output: Final | HeldOutValues, round: Round): void {
      const all = rounds.get(round);
      if (all) gather(all, output as HeldOutValues, round.test);
      else final = output as Final;
      context.onProgress({ stage: 'validation', done: ++done, total: rounds.size });
    },
  });
  return { final: final as Final, heldOut: heldOut.slice(skipped) };
}

function gather(all: HeldOut, { outputs, spreads }: HeldOutValues, test: Int32Array): void {
  for (const [k, output] of outputs.entries()) {
    all.outputs[k] ??= new Float64Array(all.spreads.length);
    for (const [i, item] of test.entries()) all.outputs[k][item] = output[i];
  }
  if (spreads) for (const [i, item] of test.entries()) all.spreads[item] = spreads[i];
}
