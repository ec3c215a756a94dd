import type { AnyTask, Task } from '../compute/task.ts';
import { Workspace } from '../core/workspace.ts';
import type { Bars } from '../diagram/diagram.ts';
import { emptyBarcode } from './barcode.ts';
import type { ComputeNotes } from './definition.ts';
import { FILTRATIONS } from './filtrations.ts';
import type { PlannedSample } from './plan.ts';

export interface SampleBars extends ComputeNotes {
  readonly bars: Bars[];
}

export interface TaskLimits {
  /** In bytes. */
  readonly memoryLimit: number;
  /** A chunk stops after this many seconds, and returns the outcomes that it has. */
  readonly patience: number;
}

const OUT_OF_PATIENCE = new Error('the chunk took too long');

export const diagramsTask: Task<TaskLimits, readonly PlannedSample[], SampleBars[]> = {
  name: 'diagrams',
  prepare({ memoryLimit, patience }) {
    const workspace = new Workspace();
    return (items, tick) => {
      const deadline = performance.now() + 1000 * patience;
      const onProgress = (fraction: number): void => {
        if (performance.now() > deadline) throw OUT_OF_PATIENCE;
        if (items.length === 1) tick(fraction);
      };
      const outcomes: SampleBars[] = [];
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

function computeItem(item: PlannedSample, workspace: Workspace): SampleBars {
  const { kind, threshold, superlevel, minPersistence = 0 } = item.filtration;
  const end = threshold === undefined ? Infinity : superlevel ? -threshold : threshold;
  const barcode = emptyBarcode(
    { dimensions: item.dimensions, threshold: end, minPersistence, simplices: item.simplices },
    workspace,
  );
  const { bars: own, subsampleError, rejected } = FILTRATIONS[kind].compute(item, barcode, workspace);
  const bars = own ?? Array.from(barcode.values(), (list) => list.finish());
  return { bars, subsampleError, rejected };
}
