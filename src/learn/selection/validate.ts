// One round of validation for the models of a single kernel.
import { randomLcg } from 'd3-random';
import type { Task } from '../../compute/task.ts';
import { type Estimator, estimatorOutputs, fitEstimators } from '../estimator.ts';
import { fitLine, type Line, lineValues } from '../line.ts';
import { Training } from '../training.ts';
import type { HeldOutValues, Round } from './rounds.ts';
import { type Choice, pathTo, type Selection, select, withFallback } from './select.ts';

export interface Trained {
  readonly choice: Choice;
  readonly estimator: Estimator;
  /** The items that the estimator's arrays run over. */
  readonly references: Int32Array;
  readonly line?: Line;
}

export interface SingleSetup extends Selection {
  /** The estimator is fitted to what a line on the covariates leaves of the target. */
  readonly afterLine?: boolean;
}

/** Chooses a view, a model and its settings on a round's training items, and fits it. */
export const validationTask: Task<SingleSetup, Round, Trained | HeldOutValues> = {
  name: 'validation',
  prepare:
    (setup: SingleSetup) =>
    ({ train, test, folding, seed }: Round): Trained | HeldOutValues => {
      const [targets] = setup.outputs;
      const columns = setup.design.covariates.map(({ values }) => values);
      const line = setup.afterLine ? fitLine(columns, targets, train) : undefined;
      const trend = line && lineValues(line, columns, targets.length);
      const selection = trend ? { ...setup, outputs: [targets.map((target, i) => target - trend[i])] } : setup;
      const choice = select(selection, train, folding, randomLcg(seed));
      const { view, model, bandwidth } = choice;
      const training = new Training(selection, selection.views[view].source, train);
      const estimator = fitEstimators(model, training, bandwidth, pathTo(selection, choice)).at(-1) as Estimator;
      if (test.length === 0) return { choice, estimator, references: training.references.rows, line };
      const slices = [...training.cross(test).slices()].map((slice) =>
        withFallback(selection, estimatorOutputs(estimator, slice, bandwidth, selection.design), train),
      );
      const outputs = slices[0].map((_, k) => Float64Array.from(slices.flatMap((slice) => [...slice[k]])));
      return { outputs: trend ? [outputs[0].map((value, i) => value + trend[test[i]])] : outputs };
    },
};
