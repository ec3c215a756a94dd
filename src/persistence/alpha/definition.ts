import { InputError } from '../../core/errors.ts';
import type { FiltrationDefinition } from '../definition.ts';
import { latticeOf } from '../periodic/lattice.ts';
import { withoutVacuum } from '../periodic/vacuum.ts';
import { NANOSECOND, planSubsampled, type SamplePlan } from '../plan.ts';
import { preparePoints } from '../prepare.ts';
import type { PointCloud } from '../sample.ts';
import { BYTES_PER_CELL } from './memory.ts';

export const alpha: FiltrationDefinition<PointCloud> = {
  settings: ['window', 'delay', 'stride', 'subsample', 'elements', 'vacuum'],
  leastThreshold: 0,
  defaultDimensions: [1],
  hasSimplices: true,
  prepare(sample, settings, memoryLimit) {
    const { vacuum } = settings;
    const hasCell = sample.kind === 'points' && sample.cell && sample.dimension <= 3;
    const cloud = preparePoints(
      vacuum && hasCell ? withoutVacuum(sample, vacuum) : sample,
      'alpha',
      settings,
      memoryLimit,
    );
    if (cloud.dimension <= 3 && cloud.cell) latticeOf(cloud);
    if (cloud.dimension <= 3) return cloud;
    throw new InputError(
      `${cloud.name} has points in ${cloud.dimension} dimensions, and alpha takes at most 3; use rips`,
    );
  },
  usefulDimension: ({ dimension }) => dimension - 1,
  plan: (cloud, filtration) =>
    planSubsampled(cloud, filtration, (size) => (cloud.cell ? planPeriodic(size) : planAlpha(size, cloud.dimension))),
  load: () => import('./compute.ts'),
};

function planAlpha(size: number, dimension: number): SamplePlan {
  const inSpace = dimension === 3;
  const reserved = size * (inSpace ? 300 : 120);
  const bytes = reserved + size * (inSpace ? 6.8 * BYTES_PER_CELL[1] : 2 * BYTES_PER_CELL[0]);
  const seconds = size * (inSpace ? (size > 200 ? 12_000 : 4000) : 2000) * NANOSECOND;
  return { seconds, bytes, reserved, remedy: 'subsample the points', search: false };
}

/** The atoms with about two layers of images around them. */
function planPeriodic(size: number): SamplePlan {
  return { ...planAlpha((Math.cbrt(size) + 4) ** 3, 3), remedy: 'take a smaller cell' };
}
