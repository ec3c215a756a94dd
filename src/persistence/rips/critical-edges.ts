// The sweep never lists simplices. But a Rips simplex enters with its longest edge, which its value identifies.
import type { Workspace } from '../../core/workspace.ts';
import type { PointMetric } from '../../diagram/filtration.ts';
import type { Barcode } from '../barcode.ts';
import { CloudMetric, MatrixMetric, type PointSpace } from '../metric.ts';
import type { Grid, Sample } from '../sample.ts';
import type { Points } from '../spatial-order.ts';
import type { Edges } from './edges.ts';

/** Gives each birth and death the two ends of an edge of that length. After a search, only its edges are tried. */
export function traceEdges(
  sample: Exclude<Sample, Grid> & Pick<Points, 'sources'>,
  pointMetric: PointMetric | undefined,
  swept: Edges,
  barcode: Barcode,
  workspace: Workspace,
): void {
  const edges = new Map<number, number[]>();
  let longest = 0;
  for (const { values } of barcode.values()) {
    for (const value of values) {
      if (value === 0 || value === Infinity) continue;
      edges.set(value, []);
      longest = Math.max(longest, value);
    }
  }
  const listed = sample.kind === 'edges' ? sample : swept.points && swept;
  const pointAt = (end: number): number => swept.points?.[end] ?? end;
  if (listed) {
    for (let i = 0; i < listed.lengths.length; i++) {
      const edge = edges.get(listed.lengths[i]);
      if (!edge) continue;
      const a = Math.max(pointAt(listed.ends[2 * i]), pointAt(listed.ends[2 * i + 1]));
      const b = Math.min(pointAt(listed.ends[2 * i]), pointAt(listed.ends[2 * i + 1]));
      // Of equal pairs, a search gives the one that would come first in a matrix.
      if (edge.length === 0 || (swept.points && (a - edge[0] || b - edge[1]) < 0)) edge.splice(0, 2, a, b);
    }
  } else if (sample.kind !== 'edges') {
    const metric = sample.kind === 'points' ? CloudMetric.of(sample, pointMetric) : new MatrixMetric(sample);
    for (let a = 1; a < metric.size; a++) {
      workspace.progress(1);
      offerRow(metric, a, longest, edges);
    }
  }
  for (const list of barcode.values()) {
    for (const [place, value] of list.values.entries()) {
      list.trace(place, edges.get(value)?.map((point) => sample.sources?.[point] ?? point) ?? []);
    }
  }
}

function offerRow(metric: PointSpace, a: number, longest: number, edges: Map<number, number[]>): void {
  for (let b = 0; b < a; b++) {
    const length = metric.between(a, b);
    const edge = length <= longest ? edges.get(length) : undefined;
    if (edge?.length === 0) edge.push(a, b);
  }
}
