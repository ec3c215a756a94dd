import type { AnyTask, Task } from '../compute/task.ts';
import { Workspace } from '../core/workspace.ts';
import type { Bars } from '../diagram/diagram.ts';
import type { Filtration } from '../diagram/filtration.ts';
import { alphaPersistence } from './alpha/alpha.ts';
import { type Barcode, emptyBarcode } from './barcode.ts';
import { imagePersistence } from './cubical/image.ts';
import { volumePersistence } from './cubical/volume.ts';
import { type Plan, pointCount } from './plan.ts';
import type { Estimates } from './rips/estimates.ts';
import { ripsPersistence } from './rips/rips.ts';
import type { Grid, Sample } from './sample.ts';
import { subsample } from './subsample.ts';

/** A sample that is checked and in the form that its filtration needs. */
export interface Item {
  readonly sample: Sample;
  readonly filtration: Filtration;
  readonly dimensions: readonly number[];
  readonly plan: Plan;
  readonly estimates?: Estimates;
}

export interface Outcome {
  readonly bars: Bars[];
  readonly subsampleError: number | undefined;
  /** Whether estimates were given and found wrong. */
  readonly rejected: boolean;
}

export interface Limits {
  /** In bytes. */
  readonly memoryLimit: number;
  /** A chunk stops after this many seconds, and returns the outcomes that it has. */
  readonly patience: number;
}

const OUT_OF_PATIENCE = new Error('the chunk took too long');

export const diagramsTask: Task<Limits, readonly Item[], Outcome[]> = {
  name: 'diagrams',
  prepare({ memoryLimit, patience }) {
    const workspace = new Workspace();
    return (items, tick) => {
      const deadline = performance.now() + 1000 * patience;
      const onProgress = (fraction: number): void => {
        if (performance.now() > deadline) throw OUT_OF_PATIENCE;
        if (items.length === 1) tick(fraction);
      };
      const outcomes: Outcome[] = [];
      try {
        for (const item of items) {
          const { reserved, remedy } = item.plan;
          workspace.begin({ name: item.sample.name, reserved, limit: memoryLimit, remedy }, onProgress);
          outcomes.push(computeItem(item, workspace));
        }
      } catch (error) {
        if (error !== OUT_OF_PATIENCE) throw error;
      }
      return outcomes;
    };
  },
};

export const persistenceTasks: readonly AnyTask[] = [diagramsTask];

function computeItem({ sample: whole, filtration, dimensions, plan, estimates }: Item, workspace: Workspace): Outcome {
  const { threshold, superlevel, minPersistence = 0 } = filtration;
  const end = threshold === undefined ? Infinity : superlevel ? -threshold : threshold;
  const barcode = emptyBarcode({ dimensions, threshold: end, minPersistence }, workspace);
  let sample = whole;
  let subsampleError: number | undefined;
  let screened = false;
  if (filtration.subsample !== undefined && (whole.kind === 'points' || whole.kind === 'distances')) {
    workspace.stage(1 / 2);
    ({ sample, error: subsampleError } = subsample(whole, filtration.subsample, filtration, workspace));
  }
  if (sample.kind === 'grid') {
    gridPersistence(
      superlevel ? { ...sample, values: sample.values.map((value) => -value) } : sample,
      barcode,
      workspace,
    );
  } else if (pointCount(sample) > 0) {
    if (filtration.kind === 'alpha' && sample.kind === 'points') alphaPersistence(sample, barcode, workspace);
    else screened = ripsPersistence({ sample, filtration, search: plan.search, estimates }, barcode, workspace);
  }
  const bars: Bars[] = [];
  for (const list of barcode.values()) bars.push(list.finish());
  return { bars, subsampleError, rejected: estimates !== undefined && !screened };
}

function gridPersistence({ shape, values }: Grid, barcode: Barcode, workspace: Workspace): void {
  if (shape.length === 3) volumePersistence(values, shape, barcode, workspace);
  else imagePersistence(values, shape.at(-1) ?? 1, barcode, workspace);
}
