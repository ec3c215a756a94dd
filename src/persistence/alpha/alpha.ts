import { inBlocks, SHORT_BLOCK } from '../../core/blocks.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { Barcode } from '../barcode.ts';
import { reduceComplex } from '../reduction/complex.ts';
import { magnitudeOf, type Points, shuffle, sortSpatially } from '../spatial-order.ts';
import { planeComplex, spaceComplex } from './complex.ts';
import { Delaunay } from './delaunay.ts';
import { BYTES_PER_CELL } from './memory.ts';
import { areCollinear, orientation3 } from './predicates.ts';
import { AFTER_EVERYTHING, radiusSinks } from './radius-sink.ts';
import { splitByScale } from './scales.ts';

/** Adding and subtracting this rounds away digits so small that the exact predicates would underflow on them. */
const NEGLIGIBLE = 2 ** -100;
/** With so few points, any walk to the next one is short. */
const UNSORTED_POINTS = 128;
const POINTS_PER_STEP = 256;

/** Alpha persistence of at least one point, in at most three dimensions. With `sources`, bars carry their simplices. */
export function alphaPersistence(points: Points, barcode: Barcode, workspace: Workspace): void {
  for (const part of splitByScale(points)) addFiniteBars(part, barcode, workspace);
  barcode.get(0)?.addEssential(0);
}

function addFiniteBars(points: Points, barcode: Barcode, workspace: Workspace): void {
  const count = points.coordinates.length / points.dimension;
  const space = Math.max(points.dimension, 2);
  const scale = magnitudeOf(points.coordinates);
  const xyz = workspace.floats(3 * (count + space));
  const order = insertionOrder(points, count, workspace);
  copyScaled(points, order, scale, xyz);
  // Flat input is completed by spare points, one along each axis. They enter last, where they leave no bar.
  for (let axis = 0; axis < space; axis++) xyz.copyWithin(3 * (count + axis), 0, 3)[3 * (count + axis) + axis] += 1;
  const values = workspace.floats(count + space).fill(AFTER_EVERYTHING, count);

  const delaunay = new Delaunay(xyz, independentPoints(xyz, space + 1), workspace);
  workspace.stage(1 / 2);
  for (let start = 1; start < count; start += POINTS_PER_STEP) {
    inBlocks(delaunay, delaunay.insert, start, Math.min(start + POINTS_PER_STEP, count), SHORT_BLOCK);
    // In space, the number of cells can grow as the square of the number of points.
    workspace.require(BYTES_PER_CELL[space - 2] * delaunay.cellCount);
    workspace.progress(start / count);
  }
  workspace.charge(BYTES_PER_CELL[space - 2] * delaunay.cellCount);
  const { sources } = points;
  const complex = (space === 2 ? planeComplex : spaceComplex)(
    delaunay,
    { xyz, values, traced: sources !== undefined },
    workspace,
  );
  const pointsOf =
    sources &&
    ((dimension: number, cell: number) =>
      complex.verticesOf?.(dimension, cell).map((vertex) => sources[order[vertex]]) ?? []);
  reduceComplex(complex, radiusSinks(barcode, { scale, pointsOf }), workspace);
}

// Random rounds of growing size, each sorted in space: Amenta, Choi and Rote's biased randomized insertion order.
export function insertionOrder(points: Points, count: number, workspace: Workspace): Int32Array {
  const order = workspace.indices(count);
  shuffle(order);
  for (let end = count; end > UNSORTED_POINTS; end >>= 3) sortSpatially(points, order, end >> 3, end);
  return order;
}

function copyScaled({ dimension, coordinates }: Points, order: Int32Array, scale: number, xyz: Float64Array): void {
  for (let i = 0; i < order.length; i++) {
    for (let axis = 0; axis < dimension; axis++) {
      xyz[3 * i + axis] = coordinates[dimension * order[i] + axis] / scale + NEGLIGIBLE - NEGLIGIBLE;
    }
  }
}

export function independentPoints(xyz: Float64Array, wanted: number): number[] {
  const found = [0];
  for (let point = 1; found.length < wanted && 3 * point < xyz.length; point++)
    if (!liesInSpan(xyz, found, point)) found.push(point);
  return found;
}

function liesInSpan(xyz: Float64Array, found: readonly number[], point: number): boolean {
  if (found.length === 3) return orientation3(xyz, 0, found[1], found[2], point) === 0;
  if (found.length === 2) return areCollinear(xyz, 0, found[1], point);
  return xyz[3 * point] === xyz[0] && xyz[3 * point + 1] === xyz[1] && xyz[3 * point + 2] === xyz[2];
}
