import type { Workspace } from '../../core/workspace.ts';
import type { Filtration } from '../../diagram/filtration.ts';
import type { Barcode } from '../barcode.ts';
import type { ComputeNotes } from '../definition.ts';
import { CloudMetric, MatrixMetric } from '../metric.ts';
import { type PlannedSample, pointCount } from '../plan.ts';
import type { Grid, Sample } from '../sample.ts';
import { subsample } from '../subsample.ts';
import { traceEdges } from './critical-edges.ts';
import { allDistances, type Edges, edgesOfList, edgesOfMatrix, spanningEdges } from './edges.ts';
import { type Estimates, screenedDistances } from './estimates.ts';
import { nearbyEdges } from './nearby.ts';
import { sweepEdges } from './sweep.ts';

interface RipsInput {
  readonly sample: Exclude<Sample, Grid>;
  readonly filtration: Filtration;
  readonly search: boolean;
  readonly estimates: Estimates | undefined;
}

export function compute(
  { sample: whole, filtration, plan, estimates, simplices }: PlannedSample<Exclude<Sample, Grid>>,
  barcode: Barcode,
  workspace: Workspace,
): ComputeNotes {
  // Cosine distance is half the square of a chord, which is a metric and is at most 2.
  const bound = (radius: number): number =>
    filtration.pointMetric === 'cosine' ? 4 * Math.sqrt(2 * radius) : 2 * radius;
  const { sample, subsampleError } =
    whole.kind === 'edges'
      ? { sample: whole, subsampleError: undefined }
      : subsample(whole, filtration, bound, workspace);
  const input = { sample, filtration, search: plan.search, estimates };
  if (pointCount(sample) === 0) return { subsampleError };
  const onlyComponents = barcode.size === 1 && barcode.has(0);
  workspace.stage(onlyComponents ? 0.9 : 0.2);
  const screened = screenedEdges(input, workspace);
  const edges = screened ?? edgesOf(input, onlyComponents, workspace);
  workspace.stage(1);
  sweepEdges(edges, barcode, workspace);
  if (simplices) traceEdges(sample, filtration.pointMetric, edges, barcode, workspace);
  return { subsampleError, rejected: estimates !== undefined && !screened };
}

function screenedEdges({ sample, filtration, estimates }: RipsInput, workspace: Workspace): Edges | undefined {
  if (!estimates || sample.kind !== 'points') return undefined;
  const { threshold = Infinity, pointMetric } = filtration;
  const metric = CloudMetric.of(sample, pointMetric);
  const lower = screenedDistances(metric, estimates, threshold, workspace);
  return lower && edgesOfMatrix({ size: metric.size, lower }, threshold, true, workspace);
}

function edgesOf({ sample, filtration, search }: RipsInput, onlyComponents: boolean, workspace: Workspace): Edges {
  const { threshold = Infinity, pointMetric } = filtration;
  if (sample.kind === 'edges') return edgesOfList(sample, threshold, workspace);
  if (sample.kind === 'distances') {
    if (onlyComponents) return spanningEdges(new MatrixMetric(sample), threshold, workspace);
    return edgesOfMatrix(sample, threshold, false, workspace);
  }
  const metric = CloudMetric.of(sample, pointMetric);
  if (search) return nearbyEdges(metric, threshold, workspace);
  if (onlyComponents) return spanningEdges(metric, threshold, workspace);
  return edgesOfMatrix({ size: metric.size, lower: allDistances(metric, workspace) }, threshold, true, workspace);
}
