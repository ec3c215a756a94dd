import { InputError } from '../../core/errors.ts';
import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { Bars } from '../../diagram/diagram.ts';
import { EXTENDED_KINDS, type Filtration } from '../../diagram/filtration.ts';
import { emptyBarcode } from '../barcode.ts';
import type { FiltrationDefinition } from '../definition.ts';
import { DEFAULT_DIFFUSION_TIME, type FiltrationSettings } from '../options.ts';
import { NANOSECOND, type PlannedSample, pointCount, SAMPLE_SECONDS, type SamplePlan } from '../plan.ts';
import { isGraph } from '../prepare.ts';
import type { EdgeList, PointCloud, Sample } from '../sample.ts';
import { checkVertexFunction, vertexFunction } from './functions.ts';
import { heatSteps } from './heat.ts';
import { skeletonOf } from './skeleton.ts';
import { sweep } from './sweep.ts';

type Graph = EdgeList | PointCloud;

const BYTES_PER_SIMPLEX = 130;
/** Vertices that are alike differ in their heat kernel signatures by less than this, from rounding. */
const HEAT_NOISE = 1e-13;

/** Places in `EXTENDED_KINDS`, in the order of a diagram's channels. */
const KINDS_BY_NAME = [2, 3, 0, 1];

const topDimension = ({ kind }: Graph): number => (kind === 'edges' ? 1 : 2);

export const lowerStar: FiltrationDefinition<Graph> = {
  settings: ['superlevel', 'function', 'diffusionTime', 'toward', 'centre'],
  leastThreshold: -Infinity,
  defaultDimensions: [0],
  prepare: prepareGraph,
  usefulDimension: topDimension,
  plan: planGraph,
  compute(item, barcode, workspace) {
    sweepValues(item, workspace, (dimension, birth, death, isOldest) => {
      if (isOldest) barcode.get(0)?.addEssential(birth);
      else barcode.get(dimension)?.add(birth, death);
    });
    return {};
  },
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
  compute(item, _barcode, workspace) {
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
    return { bars };
  },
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
