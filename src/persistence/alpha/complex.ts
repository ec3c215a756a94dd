// The Delaunay-Čech filtration: each Delaunay simplex enters at the radius of its smallest enclosing ball. It has the
// same persistence as the alpha filtration (Bauer and Edelsbrunner, "The Morse theory of Čech and Delaunay
// complexes"), and unlike a circumradius that radius is well conditioned on slivers. Values here are squared.

import type { Workspace } from '../../core/workspace.ts';
import type { CellComplex } from '../reduction/complex.ts';
import type { FilteredGraph } from '../reduction/union-find.ts';
import { type Delaunay, nextSlot } from './delaunay.ts';
import { centredRadius, squaredHalfLength, triangleRadius } from './radii.ts';

/** Points with three coordinates each, and the value at which each enters. */
export interface Vertices {
  readonly xyz: Float64Array;
  readonly values: Float64Array;
  /** Whether the complex should be able to name each cell's vertices. */
  readonly traced?: boolean;
}

/** The facets of the finite cells, each once. */
interface Facets {
  /** A slot of each facet. */
  readonly slots: Int32Array;
  /** The cells on the two sides of each facet in turn. The outside is the cell after the last. */
  readonly sides: Int32Array;
}

export function planeComplex(delaunay: Delaunay, vertices: Vertices, workspace: Workspace): CellComplex {
  const { slots, sides } = listFacets(delaunay, 3, workspace);
  const ends = workspace.ints(2 * slots.length);
  for (let edge = 0; edge < slots.length; edge++) {
    ends[2 * edge] = delaunay.vertices[nextSlot(slots[edge])];
    ends[2 * edge + 1] = delaunay.vertices[nextSlot(nextSlot(slots[edge]))];
  }
  const skeleton = skeletonOf(vertices, ends, workspace);
  const cellValues = triangleCellValues(delaunay, vertices.xyz, workspace);
  return {
    skeleton,
    dual: dualOf(cellValues, skeleton.linkValues, sides),
    verticesOf: vertices.traced ? vertexLister(delaunay, ends) : undefined,
  };
}

export function spaceComplex(delaunay: Delaunay, vertices: Vertices, workspace: Workspace): CellComplex {
  const { slots, sides } = listFacets(delaunay, 4, workspace);
  const facetEdges = workspace.ints(3 * slots.length);
  const lastSide = workspace.ints(vertices.values.length);
  const earlierSide = workspace.ints(facetEdges.length);
  chainSides(delaunay.vertices, slots, facetEdges, lastSide, earlierSide);
  // By Euler's formula, there are no more edges than vertices and cells.
  const ends = workspace.ints(2 * (lastSide.length + delaunay.cellCount));
  const edgeCount = numberEdges(facetEdges, lastSide, earlierSide, ends, workspace.ints(lastSide.length));
  const skeleton = skeletonOf(vertices, ends.subarray(0, 2 * edgeCount), workspace);
  const facetValues = triangleValues(facetEdges, skeleton.linkValues, workspace);
  const cellValues = tetrahedronValues(delaunay, vertices.xyz, workspace);
  return {
    skeleton,
    dual: dualOf(cellValues, facetValues, sides),
    facetEdges,
    verticesOf: vertices.traced ? vertexLister(delaunay, ends, slots) : undefined,
  };
}

function vertexLister({ vertices }: Delaunay, edges: Int32Array, facetSlots?: Int32Array): CellComplex['verticesOf'] {
  // The reduction overwrites these.
  const ends = edges.slice();
  return (dimension, cell) => {
    if (dimension < 2) return dimension === 0 ? [cell] : [ends[2 * cell], ends[2 * cell + 1]];
    if (dimension === 2 && facetSlots) return [1, 2, 3].map((corner) => vertices[facetSlots[cell] ^ corner]);
    return Array.from(vertices.subarray(4 * cell, 4 * cell + dimension + 1));
  };
}

function listFacets(delaunay: Delaunay, corners: number, workspace: Workspace): Facets {
  const { vertices, across, cellCount } = delaunay;
  const slots = workspace.ints((corners * cellCount) >> 1);
  const sides = workspace.ints(2 * slots.length);
  let count = 0;
  for (let cell = 0; cell < cellCount; cell++) {
    if (!delaunay.isFinite(cell)) continue;
    for (let slot = 4 * cell; slot < 4 * cell + corners; slot++) {
      const neighbour = across[slot] >> 2;
      const other = neighbour + (cellCount - neighbour) * +(vertices[across[slot]] < 0);
      slots[count] = slot;
      sides[2 * count] = cell;
      sides[2 * count + 1] = other;
      count += +(other > cell);
    }
  }
  return { slots: slots.subarray(0, count), sides };
}

// Chains the sides of the facets by their lower vertex, counting sides from 1, and notes each one's higher vertex.
function chainSides(
  vertices: Int32Array,
  slots: Int32Array,
  higher: Int32Array,
  last: Int32Array,
  earlier: Int32Array,
): void {
  for (let facet = 0, side = 0; facet < slots.length; facet++) {
    let a = vertices[slots[facet] ^ 3];
    for (let corner = 1; corner <= 3; corner++) {
      const b = vertices[slots[facet] ^ corner];
      const lower = a ^ ((a ^ b) * +(b < a));
      higher[side] = a ^ b ^ lower;
      earlier[side] = last[lower];
      last[lower] = ++side;
      a = b;
    }
  }
}

// Replaces each side's higher vertex by the number of its edge, fills `ends`, and returns the number of edges.
// `edgeTo` keeps one more than the latest edge to each vertex.
function numberEdges(
  sides: Int32Array,
  last: Int32Array,
  earlier: Int32Array,
  ends: Int32Array,
  edgeTo: Int32Array,
): number {
  let count = 0;
  for (let lower = 0; lower < last.length; lower++) {
    const before = count;
    for (let side = last[lower] - 1; side >= 0; side = earlier[side] - 1) {
      const higher = sides[side];
      const isNew = +(edgeTo[higher] <= before);
      ends[2 * count] = lower;
      ends[2 * count + 1] = higher;
      count += isNew;
      edgeTo[higher] += isNew * (count - edgeTo[higher]);
      sides[side] = edgeTo[higher] - 1;
    }
  }
  return count;
}

function skeletonOf({ xyz, values }: Vertices, ends: Int32Array, workspace: Workspace): FilteredGraph {
  const linkValues = workspace.floats(ends.length / 2);
  for (let edge = 0; edge < linkValues.length; edge++) {
    const a = ends[2 * edge];
    const b = ends[2 * edge + 1];
    linkValues[edge] = Math.max(squaredHalfLength(xyz, a, b), values[a], values[b]);
  }
  return { nodeValues: values, linkValues, ends };
}

export function triangleValues(facetEdges: Int32Array, edgeValues: Float64Array, workspace: Workspace): Float64Array {
  const values = workspace.floats(facetEdges.length / 3);
  for (let facet = 0; facet < values.length; facet++) {
    const at = 3 * facet;
    values[facet] = triangleRadius(
      edgeValues[facetEdges[at]],
      edgeValues[facetEdges[at + 1]],
      edgeValues[facetEdges[at + 2]],
    );
  }
  return values;
}

function triangleCellValues(delaunay: Delaunay, xyz: Float64Array, workspace: Workspace): Float64Array {
  const values = workspace.floats(delaunay.cellCount + 1);
  for (let cell = 0; cell < delaunay.cellCount; cell++) {
    if (!delaunay.isFinite(cell)) continue;
    const a = delaunay.vertices[4 * cell];
    const b = delaunay.vertices[4 * cell + 1];
    const c = delaunay.vertices[4 * cell + 2];
    values[cell] = triangleRadius(
      squaredHalfLength(xyz, b, c),
      squaredHalfLength(xyz, c, a),
      squaredHalfLength(xyz, a, b),
    );
  }
  return values;
}

function tetrahedronValues(delaunay: Delaunay, xyz: Float64Array, workspace: Workspace): Float64Array {
  const { vertices, cellCount } = delaunay;
  const values = workspace.floats(cellCount + 1);
  for (let cell = 0, at = 0; cell < cellCount; cell++, at += 4) {
    if (!delaunay.isFinite(cell)) continue;
    values[cell] = centredRadius(xyz, vertices[at], vertices[at + 1], vertices[at + 2], vertices[at + 3]);
  }
  return values;
}

// Raises each cell to the latest of its facets.
export function dualOf(cellValues: Float64Array, facetValues: Float64Array, sides: Int32Array): FilteredGraph {
  cellValues[cellValues.length - 1] = Infinity;
  for (let i = 0; i < 2 * facetValues.length; i++) {
    cellValues[sides[i]] = Math.max(cellValues[sides[i]], facetValues[i >> 1]);
  }
  return { nodeValues: cellValues, linkValues: facetValues, ends: sides };
}
