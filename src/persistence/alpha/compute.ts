import type { Workspace } from '../../core/workspace.ts';
import type { Barcode } from '../barcode.ts';
import type { ComputeNotes } from '../definition.ts';
import { periodicPersistence } from '../periodic/periodic.ts';
import { type PlannedSample, pointCount } from '../plan.ts';
import type { PointCloud } from '../sample.ts';
import { subsample } from '../subsample.ts';
import { alphaPersistence } from './alpha.ts';

export function compute(
  { sample: whole, filtration }: PlannedSample<PointCloud>,
  barcode: Barcode,
  workspace: Workspace,
): ComputeNotes {
  const { sample, subsampleError } = subsample(whole, filtration, (radius) => radius, workspace);
  if (pointCount(sample) > 0)
    (whole.cell ? periodicPersistence : alphaPersistence)(sample as PointCloud, barcode, workspace);
  return { subsampleError };
}
