// The sweep never lists simplices. But a Rips simplex enters with its longest edge, which its value identifies.
import type { Workspace } from '../../core/workspace.ts';
import type { PointMetric } from '../../diagram/filtration.ts';
import type { Barcode } from '../barcode.ts';
import { CloudMetric, MatrixMetric } from '../metric.ts';
import type { Grid, Sample } from '../sample.ts';
import type { Points } from '../spatial-order.ts';

/** Gives each birth and death the two ends of an edge of that length. */
export function traceEdges(
  sample: Exclude<Sample, Grid> & Pick<Points, 'sources'>,
  pointMetric: PointMetric | undefined,
  barcode: Barcode,
  workspace: Workspace,
): void {
  const edges = new Map<number, number[]>();
  for (const { values } of barcode.values())
    for (const value of values) if (value > 0 && value < Infinity) edges.set(value, []);
  const offer = (length: number, a: number, b: number): void => {
    const edge = edges.get(length);
    if (edge?.length === 0) edge.push(sample.sources?.[a] ?? a, sample.sources?.[b] ?? b);
  };
  if (sample.kind === 'edges') {
    for (const [i, length] of sample.lengths.entries()) offer(length, sample.ends[2 * i], sample.ends[2 * i + 1]);
  } else {
    const metric = sample.kind === 'points' ? CloudMetric.of(sample, pointMetric) : new MatrixMetric(sample);
    for (let a = 1; a < metric.size; a++) {
      workspace.progress(1);
      for (let b = 0; b < a; b++) offer(metric.between(a, b), a, b);
    }
  }
  for (const list of barcode.values())
    for (const [place, value] of list.values.entries()) list.trace(place, edges.get(value) ?? []);
}
