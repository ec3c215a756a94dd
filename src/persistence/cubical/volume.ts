// Sublevel persistence of a volume whose voxels are closed cubes: a face, edge or vertex enters with the first voxel
// that holds it.

import type { Workspace } from '../../core/workspace.ts';
import type { Barcode } from '../barcode.ts';
import { type CellComplex, reduceComplex } from '../reduction/complex.ts';
import { lowest } from './image.ts';

export const BYTES_PER_VOXEL = 360;

export function volumePersistence(
  values: Float64Array,
  shape: readonly number[],
  barcode: Barcode,
  workspace: Workspace,
): void {
  reduceComplex(cubicalComplex(values, shape, workspace), [barcode.get(0), barcode.get(1), barcode.get(2)], workspace);
  barcode.get(0)?.addEssential(lowest(values));
}

// The volume is framed by voxels at Infinity. Each site stands for a voxel and the cells at its highest corner, so
// a cell's value is the least over its site and those one step further along the axes that it does not span.
function cubicalComplex(values: Float64Array, shape: readonly number[], workspace: Workspace): CellComplex {
  const [depth, rows, columns] = shape;
  const steps = [(rows + 2) * (columns + 2), columns + 2, 1];
  const sites = (depth + 2) * steps[0];
  const voxels = workspace.floats(sites).fill(Infinity);
  for (let line = 0; line < depth * rows; line++) {
    const site = (Math.floor(line / rows) + 1) * steps[0] + ((line % rows) + 1) * steps[1] + 1;
    voxels.set(values.subarray(line * columns, (line + 1) * columns), site);
  }
  const faces = steps.map((step) => leastWithNext(voxels, step, workspace));
  const edges = steps.map((_, axis) => leastWithNext(faces[(axis + 1) % 3], steps[(axis + 2) % 3], workspace));
  const vertices = leastWithNext(edges[0], steps[0], workspace);

  const skeleton = { nodeValues: vertices, linkValues: workspace.floats(3 * sites), ends: workspace.ints(6 * sites) };
  const edgeAt = workspace.ints(3 * sites);
  let edgeCount = 0;
  for (let site = 0; site < sites; site++) {
    for (let axis = 0; axis < 3; axis++) {
      if (edges[axis][site] === Infinity) continue;
      skeleton.ends[2 * edgeCount] = site;
      skeleton.ends[2 * edgeCount + 1] = site - steps[axis];
      skeleton.linkValues[edgeCount] = edges[axis][site];
      edgeAt[3 * site + axis] = edgeCount++;
    }
  }
  const dual = { nodeValues: voxels, linkValues: workspace.floats(3 * sites), ends: workspace.ints(6 * sites) };
  const facetEdges = workspace.ints(12 * sites);
  let faceCount = 0;
  for (let site = 0; site < sites; site++) {
    for (let axis = 0; axis < 3; axis++) {
      if (faces[axis][site] === Infinity) continue;
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      dual.ends[2 * faceCount] = voxels[site] === Infinity ? 0 : site;
      dual.ends[2 * faceCount + 1] = voxels[site + steps[axis]] === Infinity ? 0 : site + steps[axis];
      facetEdges[4 * faceCount] = edgeAt[3 * site + u];
      facetEdges[4 * faceCount + 1] = edgeAt[3 * (site - steps[v]) + u];
      facetEdges[4 * faceCount + 2] = edgeAt[3 * site + v];
      facetEdges[4 * faceCount + 3] = edgeAt[3 * (site - steps[u]) + v];
      dual.linkValues[faceCount++] = faces[axis][site];
    }
  }
  return {
    skeleton: { ...skeleton, linkValues: skeleton.linkValues.subarray(0, edgeCount) },
    dual: { ...dual, linkValues: dual.linkValues.subarray(0, faceCount) },
    facetEdges: facetEdges.subarray(0, 4 * faceCount),
  };
}

function leastWithNext(values: Float64Array, step: number, workspace: Workspace): Float64Array {
  const least = workspace.floats(values.length).fill(Infinity, -step);
  for (let site = 0; site < values.length - step; site++) least[site] = Math.min(values[site], values[site + step]);
  return least;
}
