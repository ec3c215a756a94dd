// The parts of fitting a mixture that run on workers.
import type { Task } from '../../compute/task.ts';
import { mean } from '../../numeric/statistics.ts';
import { moments } from '../line.ts';
import { take } from '../observations.ts';
import type { HeldOutValues, Round } from '../selection/rounds.ts';
import {
  applyProcess,
  type FittedProcess,
  fitProcess,
  leftOutValues,
  type MixtureData,
  type Process,
  type ProcessOptions,
} from './process.ts';

export interface MixtureSetup extends ProcessOptions {
  readonly data: MixtureData;
  readonly outputs: readonly Float64Array[];
}

/** Learns the line, the weights and the coefficients from a round's training items alone. */
export const mixtureTask: Task<MixtureSetup, Round, FittedProcess | HeldOutValues> = {
  name: 'mixture',
  prepare:
    ({ data, outputs, ...options }: MixtureSetup) =>
    ({ train, test }: Round): FittedProcess | HeldOutValues => {
      const fitted = fitProcess(data, outputs, train, options);
      return test.length === 0 ? fitted : applyProcess(data, fitted, test);
    },
};

/** A second process, which predicts how large an item's error is in units of its spread. */
export interface Unevenness {
  readonly process: Process;
  /** For each training item, from the others. */
  readonly heldOut: Float64Array;
}

export const LEAST_FOR_UNEVENNESS = 30;
export const MOST_FOR_UNEVENNESS = 600;
/** It is kept if it beats a constant by this many standard errors. */
const LEAST_EVIDENCE = 1;

/** The one output is the errors' sizes, and the chunk is the reference items to learn from. */
export const unevennessTask: Task<MixtureSetup, Int32Array, Unevenness | undefined> = {
  name: 'unevenness',
  prepare:
    ({ data, outputs }: MixtureSetup) =>
    (items: Int32Array): Unevenness | undefined => {
      const sizes = take(outputs[0], items);
      const fitted = fitProcess(data, outputs, items);
      const leftOut = leftOutValues(data, fitted, outputs[0]);
      const level = mean(sizes);
      const gain = moments(sizes.map((size, i) => (size - level) ** 2 - (size - leftOut[i]) ** 2));
      if (!(gain.centre * Math.sqrt(items.length) > LEAST_EVIDENCE * gain.deviation)) return undefined;
      const [heldOut] = applyProcess(data, fitted, Int32Array.from(data.sizes.keys())).outputs;
      for (const [i, item] of items.entries()) heldOut[item] = leftOut[i];
      return { process: fitted.process, heldOut };
    },
};
