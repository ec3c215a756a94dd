// Lower bounds on the reduced costs in each cell of one side's k-d tree. A cell keeps its box and its largest dual, as in
// Hera (Kerber, Morozov and Nigmetov, 2017).
//
// Where bars travel far, the duals are steep, and the largest says little of the rest. So under the squared Euclidean cost
// a cell first takes off the slope that best fits them. With x and y measured from its centre, and dual(y) <= top + 2 s·y,
//
//   |y - x|² - dual(y) >= |y - (x + s)|² - 2 s·x - |s|² - top.
//
// Under other costs, s is 0. The bounds stay right while the duals only fall.
import { type Cost, SQUARED_EUCLIDEAN } from '../layer/cost.ts';
import { leafStart } from '../layer/kd-order.ts';
import { FIRST_LENGTH, grow } from './growth.ts';
import { NODES, type Side } from './pairing.ts';

/** Covers the rounding of a bound and of the cost that it bounds, as a share of each term. */
const ROUNDING = 32 * Number.EPSILON;
/** Keeps a slope small across a direction in which the cell is flat. */
const RIDGE = 1e-14;

export const CELLS = {
  /** The cell's nodes are `firsts` up to `ends`. */
  firsts: new Int32Array(FIRST_LENGTH / 4),
  ends: new Int32Array(FIRST_LENGTH / 4),
  centresX: new Float64Array(FIRST_LENGTH / 4),
  centresY: new Float64Array(FIRST_LENGTH / 4),
  radiiX: new Float64Array(FIRST_LENGTH / 4),
  radiiY: new Float64Array(FIRST_LENGTH / 4),
  slopesX: new Float64Array(FIRST_LENGTH / 4),
  slopesY: new Float64Array(FIRST_LENGTH / 4),
  /** |s|² + top. */
  offsets: new Float64Array(FIRST_LENGTH / 4),
};

/** No node of the cell has a lower reduced cost from this point. */
export function cellBound(cost: Cost, cell: number, birth: number, death: number): number {
  const { centresX, centresY, radiiX, radiiY, slopesX, slopesY, offsets } = CELLS;
  const x = birth - centresX[cell];
  const y = death - centresY[cell];
  const dx = (1 - ROUNDING) * Math.abs(x + slopesX[cell]) - radiiX[cell];
  const dy = (1 - ROUNDING) * Math.abs(y + slopesY[cell]) - radiiY[cell];
  return cost.of(positivePart(dx), positivePart(dy)) - 2 * (slopesX[cell] * x + slopesY[cell] * y) - offsets[cell];
}

// Without a branch, which would be mispredicted half the time.
export function positivePart(value: number): number {
  const half = 0.5 * value;
  return half + Math.abs(half);
}

export function loadCells(side: Side, cost: Cost): void {
  const { boxes, leaves, sites } = side.layer;
  if (2 * leaves > CELLS.ends.length) grow(CELLS, 2 * leaves);
  const { firsts, ends, centresX, centresY, radiiX, radiiY, slopesX, slopesY } = CELLS;
  for (let cell = 2 * leaves - 1; cell > 0; cell--) {
    firsts[cell] = cell < leaves ? firsts[2 * cell] : side.first + leafStart(cell - leaves, leaves, sites);
    ends[cell] = cell < leaves ? ends[2 * cell + 1] : side.first + leafStart(cell - leaves + 1, leaves, sites);
    centresX[cell] = boxes[4 * cell] / 2 + boxes[4 * cell + 1] / 2;
    centresY[cell] = boxes[4 * cell + 2] / 2 + boxes[4 * cell + 3] / 2;
    slopesX[cell] = slopesY[cell] = 0;
    if (cost === SQUARED_EUCLIDEAN && cell > 1) fitSlope(cell);
    radiiX[cell] = radius(boxes[4 * cell], centresX[cell], boxes[4 * cell + 1], slopesX[cell]);
    radiiY[cell] = radius(boxes[4 * cell + 2], centresY[cell], boxes[4 * cell + 3], slopesY[cell]);
  }
  refreshCells(leaves);
}

function radius(low: number, centre: number, high: number, slope: number): number {
  return Math.max(centre - low, high - centre) + ROUNDING * Math.abs(slope);
}

/** By least squares. Any slope gives a true bound. */
function fitSlope(cell: number): void {
  const { births, deaths, duals } = NODES;
  const { firsts, ends, centresX, centresY, slopesX, slopesY } = CELLS;
  const first = firsts[cell];
  const count = ends[cell] - first;
  let [x, y, z, xx, xy, yy, xz, yz] = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let node = first; node < first + count; node++) {
    const dx = births[node] - centresX[cell];
    const dy = deaths[node] - centresY[cell];
    const dz = duals[node] - duals[first];
    x += dx;
    y += dy;
    z += dz;
    xx += dx * dx;
    xy += dx * dy;
    yy += dy * dy;
    xz += dx * dz;
    yz += dy * dz;
  }
  const ridge = RIDGE * (xx + yy);
  xx += ridge - (x * x) / count;
  xy -= (x * y) / count;
  yy += ridge - (y * y) / count;
  xz -= (x * z) / count;
  yz -= (y * z) / count;
  const twiceDeterminant = 2 * (xx * yy - xy * xy);
  const slopeX = (xz * yy - yz * xy) / twiceDeterminant;
  const slopeY = (yz * xx - xz * xy) / twiceDeterminant;
  if (!(Math.abs(slopeX) + Math.abs(slopeY) < 1e100)) return;
  slopesX[cell] = slopeX;
  slopesY[cell] = slopeY;
}

/** Makes the bounds tight again after duals have fallen. */
export function refreshCells(leaves: number): void {
  const { births, deaths, duals } = NODES;
  const { firsts, ends, centresX, centresY, radiiX, radiiY, slopesX, slopesY, offsets } = CELLS;
  for (let cell = 2; cell < 2 * leaves; cell++) {
    const slopeX = 2 * slopesX[cell];
    const slopeY = 2 * slopesY[cell];
    const centreX = centresX[cell];
    const centreY = centresY[cell];
    let top = -Infinity;
    for (let node = firsts[cell], end = ends[cell]; node < end; node = (node + 1) | 0) {
      const value = duals[node] - slopeX * (births[node] - centreX) - slopeY * (deaths[node] - centreY);
      if (value > top) top = value;
    }
    const squared = (slopeX * slopeX + slopeY * slopeY) / 4;
    const rise = Math.abs(slopeX * radiiX[cell]) + Math.abs(slopeY * radiiY[cell]);
    offsets[cell] = squared + top + ROUNDING * (squared + Math.abs(top) + rise);
  }
}
