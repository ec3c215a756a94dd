import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { Bars } from '../../diagram/diagram.ts';
import { EXTENDED_KINDS } from '../../diagram/filtration.ts';
import { type Barcode, emptyBarcode } from '../barcode.ts';
import type { ComputeNotes } from '../definition.ts';
import type { PlannedSample } from '../plan.ts';
import { vertexFunction } from './functions.ts';
import { type Graph, skeletonOf, topDimension } from './skeleton.ts';
import { sweep } from './sweep.ts';

/** Vertices that are alike differ in their heat kernel signatures by less than this, from rounding. */
const HEAT_NOISE = 1e-13;

/** Places in `EXTENDED_KINDS`, in the order of a diagram's channels. */
const KINDS_BY_NAME = [2, 3, 0, 1];

export function compute(item: PlannedSample<Graph>, barcode: Barcode, workspace: Workspace): ComputeNotes {
  if (item.filtration.kind === 'extended') return { bars: extendedBars(item, workspace) };
  sweepValues(item, workspace, (dimension, birth, death, isOldest) => {
    if (isOldest) barcode.get(0)?.addEssential(birth);
    else barcode.get(dimension)?.add(birth, death);
  });
  return {};
}

function extendedBars(item: PlannedSample<Graph>, workspace: Workspace): Bars[] {
  const top = topDimension(item.sample);
  const { minPersistence = 0 } = item.filtration;
  // Bars that rise cannot be in the top dimension, nor those that fall in dimension 0.
  const barcodes = EXTENDED_KINDS.map((_, kind) => {
    const dimensions = item.dimensions.filter((dimension) =>
      kind % 2 ? dimension > 0 && dimension <= top : dimension < top,
    );
    return emptyBarcode({ dimensions, threshold: Infinity, minPersistence }, workspace);
  });
  sweepValues(item, workspace, (dimension, birth, death, _isOldest, crosses) => {
    const kind = 2 * +crosses + +(birth > death);
    barcodes[kind].get(dimension)?.add(Math.min(birth, death), Math.max(birth, death));
  });
  const bars: Bars[] = [];
  for (const kind of KINDS_BY_NAME) {
    for (const list of barcodes[kind].values()) bars.push({ channel: EXTENDED_KINDS[kind], ...list.finish() });
  }
  return bars;
}

/** `crosses` says that a bar is born on the way up and dies on the way down. */
type ValueSink = (dimension: number, birth: number, death: number, isOldest: boolean, crosses: boolean) => void;

function sweepValues({ sample, filtration }: PlannedSample<Graph>, workspace: Workspace, report: ValueSink): void {
  const skeleton = skeletonOf(sample, workspace);
  const { size } = skeleton;
  const isHeat = filtration.function === 'hks';
  workspace.stage(isHeat ? 0.9 : 0);
  const given = vertexFunction(sample, skeleton, filtration, workspace);
  const values = filtration.superlevel ? given.map((value) => -value) : given;
  const order = sortedOrder(values, workspace);
  const ranks = workspace.ints(size);
  for (let rank = 0; rank < size; rank++) ranks[order[rank]] = rank;
  const valueAt = (step: number): number =>
    step === Infinity ? step : values[order[Math.min(step, 2 * size - 1 - step)]];
  workspace.stage(1);
  const sink = (dimension: number, first: number, last: number): void => {
    if (first === last) return;
    const birth = valueAt(first);
    const death = valueAt(last);
    if (Math.abs(death - birth) <= (isHeat ? HEAT_NOISE : 0)) return;
    report(dimension, birth, death, dimension === 0 && first === 0, first < size && last >= size);
  };
  sweep(skeleton, ranks, filtration.kind === 'extended', sink, workspace);
}
