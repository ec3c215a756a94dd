// The functions on the vertices of a graph or mesh.
import { InputError } from '../../core/errors.ts';
import type { Workspace } from '../../core/workspace.ts';
import { checkVectors, directionOf } from '../geometry.ts';
import { DEFAULT_DIFFUSION_TIME, type FiltrationSettings, vectorOf } from '../options.ts';
import type { EdgeList, PointCloud } from '../sample.ts';
import { degreesOf, heatSignature } from './heat.ts';
import type { Skeleton } from './skeleton.ts';

const LONGEST_DIFFUSION = 1e6;

export function checkVertexFunction(sample: EdgeList | PointCloud, settings: FiltrationSettings): void {
  const { name } = sample;
  const own = [
    'degree',
    'hks',
    ...(sample.vertexValues ? ['values'] : []),
    ...(sample.kind === 'points' ? ['height', 'radial'] : []),
  ];
  if (!own.includes(settings.function ?? '')) {
    const advice = settings.function === 'values' ? '; name its values with --vertex-column' : '';
    throw new InputError(`${name} has the functions ${own.join(', ')}, and not ${settings.function}${advice}`);
  }
  if ((settings.diffusionTime ?? 0) > LONGEST_DIFFUSION)
    throw new InputError(`diffusionTime must be at most ${LONGEST_DIFFUSION}`);
  if (sample.kind === 'points') checkVectors(name, sample.dimension, settings);
  if (!(sample.kind === 'points' ? sample.coordinates : sample.lengths).every((value) => Math.abs(value) < 1e150)) {
    throw new InputError(
      `${name}: a ${sample.kind === 'points' ? 'coordinate' : 'weight'} is infinite or beyond 1e150`,
    );
  }
}

export function vertexFunction(
  sample: EdgeList | PointCloud,
  skeleton: Skeleton,
  settings: FiltrationSettings,
  workspace: Workspace,
): Float64Array {
  if (settings.function === 'values' && sample.vertexValues) return sample.vertexValues;
  if (settings.function === 'hks')
    return heatSignature(skeleton, settings.diffusionTime ?? DEFAULT_DIFFUSION_TIME, workspace);
  if (settings.function === 'degree' || sample.kind === 'edges') return degreesOf(skeleton, workspace);
  const { dimension, coordinates } = sample;
  const values = workspace.floats(skeleton.size);
  if (settings.function === 'height') {
    const direction = directionOf(dimension, settings);
    for (let i = 0; i < coordinates.length; i++)
      values[(i / dimension) | 0] += coordinates[i] * direction[i % dimension];
    return values;
  }
  const centre = settings.centre ? vectorOf(settings.centre) : new Float64Array(dimension);
  for (let i = 0; !settings.centre && i < coordinates.length; i++)
    centre[i % dimension] += coordinates[i] / values.length;
  for (let i = 0; i < coordinates.length; i++)
    values[(i / dimension) | 0] += (coordinates[i] - centre[i % dimension]) ** 2;
  return values.map(Math.sqrt);
}
