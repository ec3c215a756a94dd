// Rough time and memory of a sample, known before any work: they decide where it runs, and whether it is refused.

import type { Filtration } from '../diagram/filtration.ts';
import type { Estimates } from './rips/estimates.ts';
import type { Grid, Sample } from './sample.ts';

export interface SamplePlan {
  /** On one thread. */
  readonly seconds: number;
  /** The peak that is expected. */
  readonly bytes: number;
  /** The part of `bytes` that the computation does not count for itself as it goes. */
  readonly reserved: number;
  readonly remedy: string;
  /** Whether Rips should search for the pairs within its threshold, instead of measuring them all. */
  readonly search: boolean;
}

/** A sample that is checked and in the form that its filtration needs. */
export interface PlannedSample<Form extends Sample = Sample> {
  readonly sample: Form;
  readonly filtration: Filtration;
  readonly dimensions: readonly number[];
  readonly plan: SamplePlan;
  /** Whether bars should carry their simplices. */
  readonly simplices?: boolean;
  readonly estimates?: Estimates;
}

export const NANOSECOND = 1e-9;
export const SAMPLE_SECONDS = 2e-5;

export function pointCount(sample: Exclude<Sample, Grid>): number {
  return sample.kind === 'points' ? sample.coordinates.length / sample.dimension : sample.size;
}

/** The plan for the points that `subsample` keeps, with the time to choose them. */
export function planSubsampled(
  sample: Exclude<Sample, Grid>,
  { subsample = Infinity }: Filtration,
  planFor: (size: number) => SamplePlan,
): SamplePlan {
  const whole = pointCount(sample);
  const size = Math.min(whole, subsample);
  const coordinates = sample.kind === 'points' ? sample.dimension : 1;
  const plan = planFor(size);
  const choosing = size < whole ? whole * size * (coordinates + 3) * NANOSECOND : 0;
  return { ...plan, seconds: SAMPLE_SECONDS + choosing + plan.seconds };
}
