import type { Workspace } from '../../core/workspace.ts';
import { radiusSinks } from '../alpha/radius-sink.ts';
import type { Barcode } from '../barcode.ts';
import type { PointCloud } from '../sample.ts';
import { magnitudeOf, type Points } from '../spatial-order.ts';
import { latticeOf } from './lattice.ts';
import { quotientComplex } from './quotient.ts';
import { reducePeriodic } from './reduction.ts';
import { JITTER, triangulate } from './triangulation.ts';

const BYTES_PER_TILE = 260;

/** Alpha persistence of the infinite crystal, counted for the cloud's cell. No bar is essential. */
export function periodicPersistence(cloud: PointCloud & Points, barcode: Barcode, workspace: Workspace): void {
  const { xyz, vectors, heights, ...rest } = latticeOf(cloud);
  const scale = magnitudeOf(Float64Array.of(vectors.reduce((sum, vector) => sum + Math.hypot(...vector), 0)));
  const scaled = (value: number): number => value / scale;
  workspace.stage(3 / 4);
  const tiling = triangulate(
    {
      ...rest,
      xyz: xyz.map(scaled),
      vectors: vectors.map((vector) => vector.map(scaled)),
      heights: heights.map(scaled),
    },
    workspace,
  );
  workspace.charge((BYTES_PER_TILE * tiling.corners.length) / 4);
  const complex = quotientComplex(tiling, xyz.length / 3, workspace);
  const { sources } = cloud;
  const pointsOf =
    sources &&
    ((dimension: number, cell: number) => complex.verticesOf(dimension, cell).map((point) => sources[point]));
  workspace.stage(1);
  const rules = { scale, pointsOf, noise: 16 * JITTER * scale, lastBirth: rest.reach };
  reducePeriodic(complex, radiusSinks(barcode, rules), workspace);
}
