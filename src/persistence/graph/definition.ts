import { InputError } from '../../core/errors.ts';
import type { Filtration } from '../../diagram/filtration.ts';
import type { FiltrationDefinition } from '../definition.ts';
import { DEFAULT_DIFFUSION_TIME, type FiltrationSettings } from '../options.ts';
import { NANOSECOND, pointCount, SAMPLE_SECONDS, type SamplePlan } from '../plan.ts';
import { isGraph } from '../prepare.ts';
import type { Sample } from '../sample.ts';
import { checkVertexFunction } from './functions.ts';
import { heatSteps } from './heat.ts';
import { type Graph, topDimension } from './skeleton.ts';

const BYTES_PER_SIMPLEX = 130;

export const lowerStar: FiltrationDefinition<Graph> = {
  settings: ['superlevel', 'function', 'diffusionTime', 'toward', 'centre'],
  leastThreshold: -Infinity,
  defaultDimensions: [0],
  prepare: prepareGraph,
  usefulDimension: topDimension,
  plan: planGraph,
  load: () => import('./compute.ts'),
};

export const extended: FiltrationDefinition<Graph> = {
  settings: ['function', 'diffusionTime', 'toward', 'centre'],
  leastThreshold: -Infinity,
  defaultDimensions: [0, 1, 2],
  prepare(sample, settings) {
    if (settings.threshold !== undefined) throw new InputError('threshold does not apply to the extended filtration');
    return prepareGraph(sample, settings);
  },
  usefulDimension: topDimension,
  plan: planGraph,
  load: () => import('./compute.ts'),
};

function prepareGraph(sample: Sample, settings: FiltrationSettings): Graph {
  if (!isGraph(sample)) {
    throw new InputError(`${sample.name} is neither a graph nor a mesh; for an edge list, give --input edges`);
  }
  checkVertexFunction(sample, settings);
  return sample;
}

export function planGraph(sample: Graph, filtration: Filtration): SamplePlan {
  const size = pointCount(sample);
  const corners = sample.kind === 'edges' ? 0 : (sample.faces?.length ?? 0);
  const edges = sample.kind === 'edges' ? sample.lengths.length : corners / 2;
  const simplices = size + edges + corners / 3;
  const steps = filtration.function === 'hks' ? heatSteps(filtration.diffusionTime ?? DEFAULT_DIFFUSION_TIME) : 0;
  // On a surface, heat reaches a disc. In another graph it may reach every edge.
  const heat = size * steps * 2 * (corners > 0 ? Math.min(edges, 3 * steps ** 2) : edges);
  const bytes = BYTES_PER_SIMPLEX * simplices;
  const seconds = SAMPLE_SECONDS + (300 * simplices + 2 * heat) * NANOSECOND;
  return { seconds, bytes, reserved: bytes, remedy: 'simplify it', search: false };
}
