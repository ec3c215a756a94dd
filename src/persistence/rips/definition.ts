import { InputError } from '../../core/errors.ts';
import type { FiltrationDefinition } from '../definition.ts';
import { planSubsampled, pointCount } from '../plan.ts';
import { FORM_NAMES, preparePoints } from '../prepare.ts';
import type { Grid, PointCloud, Sample } from '../sample.ts';
import { planRips } from './plan.ts';

/** H2 takes time in the fourth power of the points, and beyond this it would outweigh the rest of a fit. */
export const MOST_POINTS_FOR_H2 = 100;

export const rips: FiltrationDefinition<Exclude<Sample, Grid>> = {
  settings: ['pointMetric', 'window', 'delay', 'stride', 'subsample', 'elements'],
  leastThreshold: 0,
  defaultDimensions: [1],
  hasSimplices: true,
  prepare(sample, settings, memoryLimit) {
    if (sample.kind === 'points' || sample.kind === 'grid') {
      const cloud = preparePoints(sample, 'rips', settings, memoryLimit);
      if (settings.pointMetric === 'cosine') checkDirections(cloud);
      return cloud;
    }
    const refused = ['pointMetric', 'window', 'elements', ...(sample.kind === 'edges' ? ['subsample'] : [])];
    const setting = refused.find((key) => key in settings);
    if (setting)
      throw new InputError(`${sample.name} is ${FORM_NAMES[sample.kind]}, to which ${setting} does not apply`);
    return sample;
  },
  usefulDimension: (sample, { subsample = Infinity }) =>
    Math.min(pointCount(sample), subsample) > MOST_POINTS_FOR_H2 ? 1 : 2,
  plan: (sample, filtration, top) =>
    planSubsampled(sample, filtration, (size) => planRips(sample, size, filtration, top)),
  load: () => import('./rips.ts'),
};

function checkDirections({ name, dimension, coordinates }: PointCloud): void {
  for (let start = 0; start < coordinates.length; start += dimension) {
    if (coordinates.subarray(start, start + dimension).every((value) => value === 0)) {
      throw new InputError(`${name}: point ${start / dimension + 1} is the origin, which has no cosine distance`);
    }
  }
}
