import type { Workspace } from '../../core/workspace.ts';
import type { Barcode } from '../barcode.ts';
import type { ComputeNotes } from '../definition.ts';
import type { PlannedSample } from '../plan.ts';
import type { Grid } from '../sample.ts';
import { imagePersistence } from './image.ts';
import { shapeFunction } from './shape-functions.ts';
import { volumePersistence } from './volume.ts';

export function compute(
  { sample, filtration }: PlannedSample<Grid>,
  barcode: Barcode,
  workspace: Workspace,
): ComputeNotes {
  const { shape } = sample;
  const { superlevel } = filtration;
  const { values, end } = shapeFunction(sample, filtration, workspace);
  if (end !== undefined) barcode.get(0)?.endEssentialAt(end);
  const sign = superlevel ? -1 : 1;
  const columns = shape.at(-1) ?? 1;
  if (shape.length === 3) volumePersistence({ values, shape, sign }, barcode, workspace);
  else imagePersistence({ values, rows: (values.length / columns) | 0, columns, sign }, barcode, workspace);
  return {};
}
