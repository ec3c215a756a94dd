// The Delaunay-Čech complex of a crystal, with one translate of each simplex. Values are squared radii.
import type { Workspace } from '../../core/workspace.ts';
import { dualOf, triangleValues } from '../alpha/complex.ts';
import { centredRadius, squaredHalfLength } from '../alpha/radii.ts';
import { MISSING, TupleTable } from '../reduction/tuple-table.ts';
import type { PeriodicComplex } from './reduction.ts';
import type { Tiling } from './triangulation.ts';

export function quotientComplex(tiling: Tiling, pointCount: number, workspace: Workspace): PeriodicComplex {
  const { corners, neighbours, neighbourShifts, points, shifts, xyz } = tiling;
  const tiles = corners.length / 4;
  // On a torus, Euler's formula gives these counts.
  const facetCount = 2 * tiles;
  const edgeCount = pointCount + tiles;
  const ends = workspace.ints(2 * edgeCount);
  const edgeShifts = workspace.ints(edgeCount);
  const edgeValues = workspace.floats(edgeCount);
  const sides = workspace.ints(2 * facetCount);
  const facetShifts = workspace.ints(facetCount);
  const facetSlots = workspace.ints(facetCount);
  const facetEdges = workspace.ints(3 * facetCount);
  const sideShifts = workspace.ints(3 * facetCount);
  const isReversed = workspace.bytes(3 * facetCount);
  const edges = new TupleTable(3, edgeCount, workspace);
  const key = new Int32Array(3);
  let edgesFound = 0;
  let facet = 0;
  for (let slot = 0; slot < corners.length; slot++) {
    if ((neighbours[slot] - (slot >> 2) || neighbourShifts[slot]) < 0) continue;
    sides[2 * facet] = slot >> 2;
    sides[2 * facet + 1] = neighbours[slot];
    facetShifts[facet] = neighbourShifts[slot];
    facetSlots[facet] = slot;
    for (let corner = 1, side = 3 * facet, a = corners[slot ^ 3]; corner <= 3; corner++, side++) {
      const b = corners[slot ^ corner];
      isReversed[side] = +((points[a] - points[b] || shifts[a] - shifts[b]) > 0);
      const from = isReversed[side] ? b : a;
      const to = a ^ b ^ from;
      key[0] = points[from];
      key[1] = points[to];
      key[2] = shifts[to] - shifts[from];
      let edge = edges.get(key);
      if (edge === MISSING) {
        edge = edgesFound++;
        edges.add(key, edge);
        ends[2 * edge] = key[0];
        ends[2 * edge + 1] = key[1];
        edgeShifts[edge] = key[2];
        edgeValues[edge] = squaredHalfLength(xyz, a, b);
      }
      facetEdges[side] = edge;
      sideShifts[side] = shifts[from];
      a = b;
    }
    facet++;
  }
  if (facet !== facetCount || edgesFound !== edgeCount) throw new Error('the periodic triangulation is not a torus');
  const cellValues = workspace.floats(tiles + 1);
  for (let at = 0; at < corners.length; at += 4) {
    cellValues[at >> 2] = centredRadius(xyz, corners[at], corners[at + 1], corners[at + 2], corners[at + 3]);
  }
  const nodeValues = workspace.floats(pointCount + 1).fill(-Infinity, pointCount);
  return {
    skeleton: { nodeValues, linkValues: edgeValues, ends, shifts: edgeShifts },
    dual: { ...dualOf(cellValues, triangleValues(facetEdges, edgeValues, workspace), sides), shifts: facetShifts },
    facetEdges,
    sideShifts,
    isReversed,
    verticesOf(dimension, cell) {
      if (dimension === 1) return [ends[2 * cell], ends[2 * cell + 1]];
      const slots =
        dimension === 2 ? [1, 2, 3].map((k) => facetSlots[cell] ^ k) : [0, 1, 2, 3].map((k) => 4 * cell + k);
      return slots.map((slot) => points[corners[slot]]);
    },
  };
}
