import type { Workspace } from '../../core/workspace.ts';
import { pointCount } from '../plan.ts';
import { MISSING, TupleTable } from '../reduction/tuple-table.ts';
import type { EdgeList, PointCloud } from '../sample.ts';

export type Graph = EdgeList | PointCloud;

export const topDimension = ({ kind }: Graph): number => (kind === 'edges' ? 1 : 2);

/** A graph or mesh as a simplicial complex, with each simplex once. */
export interface Skeleton {
  readonly size: number;
  readonly ends: Int32Array;
  /** Of the edges. Default: 1. */
  readonly weights?: Float64Array;
  /** The three edges of each triangle in turn. */
  readonly faceEdges: Int32Array;
}

export function skeletonOf(sample: Graph, workspace: Workspace): Skeleton {
  const size = pointCount(sample);
  if (sample.kind === 'edges')
    return { size, ends: sample.ends, weights: sample.lengths, faceEdges: workspace.ints(0) };
  const { faces = workspace.ints(0) } = sample;
  const ends = workspace.ints(2 * faces.length);
  const faceEdges = workspace.ints(faces.length);
  const pairs = new TupleTable(2, faces.length / 2, workspace);
  const triangles = new TupleTable(2, faces.length / 3, workspace);
  const key = new Int32Array(2);
  let edgeCount = 0;
  const edgeOf = (low: number, high: number): number => {
    if (low === high) return MISSING;
    key[0] = low;
    key[1] = high;
    const known = pairs.get(key);
    if (known !== MISSING) return known;
    pairs.add(key, edgeCount);
    ends[2 * edgeCount] = low;
    ends[2 * edgeCount + 1] = high;
    return edgeCount++;
  };
  let length = 0;
  for (let at = 0; at < faces.length; at += 3) {
    const low = Math.min(faces[at], faces[at + 1], faces[at + 2]);
    const high = Math.max(faces[at], faces[at + 1], faces[at + 2]);
    const middle = faces[at] ^ faces[at + 1] ^ faces[at + 2] ^ low ^ high;
    faceEdges[length] = edgeOf(low, middle);
    faceEdges[length + 1] = edgeOf(middle, high);
    faceEdges[length + 2] = edgeOf(low, high);
    key[0] = faceEdges[length];
    key[1] = high;
    // A triangle with a repeated corner is only an edge, and a two-sided one is listed twice.
    if (low === middle || middle === high || triangles.get(key) !== MISSING) continue;
    triangles.add(key, 0);
    length += 3;
  }
  return { size, ends: ends.subarray(0, 2 * edgeCount), faceEdges: faceEdges.subarray(0, length) };
}
