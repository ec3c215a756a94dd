import type { AnyTask, Task } from '../compute/task.ts';
import { Workspace } from '../core/workspace.ts';
import type { Bars } from '../diagram/diagram.ts';
import type { FiltrationKind } from '../diagram/filtration.ts';
import { emptyBarcode } from './barcode.ts';
import type { Computation, ComputeNotes } from './definition.ts';
import { FILTRATIONS } from './filtrations.ts';
import type { PlannedSample } from './plan.ts';

export interface SampleBars extends ComputeNotes {
  readonly bars: Bars[];
}

export interface DiagramsSetup {
  /** In bytes. */
  readonly memoryLimit: number;
  readonly kinds: readonly FiltrationKind[];
}

const computations = {} as Record<FiltrationKind, Computation>;

export async function loadComputations({ kinds }: DiagramsSetup): Promise<void> {
  for (const kind of kinds) computations[kind] ??= await FILTRATIONS[kind].load();
}

export const diagramsTask: Task<DiagramsSetup, readonly PlannedSample[], SampleBars[]> = {
  name: 'diagrams',
  load: loadComputations,
  prepare({ memoryLimit }) {
    const workspace = new Workspace();
    return (items, tick) => {
      const outcomes: SampleBars[] = [];
      const onProgress = (fraction: number): void => tick((outcomes.length + fraction) / items.length);
      for (const item of items) {
        const { reserved, remedy } = item.plan;
        workspace.begin({ name: item.sample.name, reserved, limit: memoryLimit, remedy }, onProgress);
        outcomes.push(computeItem(item, workspace));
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
  const { bars: own, subsampleError, rejected } = computations[kind].compute(item, barcode, workspace);
  const bars = own ?? Array.from(barcode.values(), (list) => list.finish());
  return { bars, subsampleError, rejected };
}
