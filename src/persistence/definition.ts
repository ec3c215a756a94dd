// All that there is to know of a filtration. A new one is a folder here, a line in filtrations.ts, and its name in
// `FILTRATION_KINDS`, which readers of diagram files need without the code that computes them.
import type { Workspace } from '../core/workspace.ts';
import type { Bars } from '../diagram/diagram.ts';
import type { Filtration } from '../diagram/filtration.ts';
import type { Barcode } from './barcode.ts';
import type { FiltrationSettings } from './options.ts';
import type { PlannedSample, SamplePlan } from './plan.ts';
import type { Sample } from './sample.ts';

/** `Form` is what `prepare` makes of a sample. */
export interface FiltrationDefinition<Form extends Sample = Sample> {
  /** The settings that it takes, besides `threshold` and `minPersistence`. */
  readonly settings: readonly (keyof FiltrationSettings)[];
  readonly leastThreshold: number;
  readonly defaultDimensions: readonly number[];
  /** Whether its bars can carry their simplices. */
  readonly hasSimplices?: boolean;
  /** Puts a sample in the form that the rest needs, or refuses it. */
  prepare(sample: Sample, settings: FiltrationSettings, memoryLimit: number): Form;
  /** The highest homology dimension that the sample can have, and that is cheap enough to compute unasked. */
  usefulDimension(sample: Form, settings: FiltrationSettings): number;
  /** `top` is the highest homology dimension wanted. */
  plan(sample: Form, filtration: Filtration, top: number): SamplePlan;
  /** Imports the code that computes it, which a call has no use for if it takes another filtration. */
  load(): Promise<Computation<Form>>;
}

export interface Computation<Form extends Sample = Sample> {
  /** Adds the bars to `barcode`. */
  compute(item: PlannedSample<Form>, barcode: Barcode, workspace: Workspace): ComputeNotes;
}

export interface ComputeNotes {
  /** From a filtration with channels of its own, in place of the barcode. */
  readonly bars?: Bars[];
  readonly subsampleError?: number;
  /** Whether estimates were given and found wrong. */
  readonly rejected?: boolean;
}
