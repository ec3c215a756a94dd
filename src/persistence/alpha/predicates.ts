// Exact orientation and in-sphere tests on points stored with three coordinates each. Each is first tried in float64
// against an error bound, here, where no coordinate has to be boxed for a call; doubtful ones go to robust-predicates.
// Only signs mean anything.
import { incircle, insphere, orient2d, orient3d } from 'robust-predicates';
import { compensatedInSphere } from './compensated.ts';

// Shewchuk's bounds are at most 16 roundoffs times the permanent, which the rows' norms bound in turn. This is above
// the square of every resulting factor.
const SQUARED_ERROR = 1e-28;
/** Likewise, for `compensatedInSphere`. */
const COMPENSATED_SQUARED_ERROR = 1e-52;

/** Positive if a, b, c turn anticlockwise. */
export function orientation2(xyz: Float64Array, a: number, b: number, c: number): number {
  const left = (xyz[3 * a] - xyz[3 * c]) * (xyz[3 * b + 1] - xyz[3 * c + 1]);
  const right = (xyz[3 * a + 1] - xyz[3 * c + 1]) * (xyz[3 * b] - xyz[3 * c]);
  const determinant = left - right;
  if (determinant * determinant > SQUARED_ERROR * left * left) return determinant > 0 ? 1 : -1;
  // The library's y axis points down.
  return -Math.sign(orient2d(xyz[3 * a], xyz[3 * a + 1], xyz[3 * b], xyz[3 * b + 1], xyz[3 * c], xyz[3 * c + 1])) | 0;
}

/** 1 if d is strictly inside the circle through a, b, c, which have positive orientation; else 0. */
export function insideCircle(xyz: Float64Array, a: number, b: number, c: number, d: number): number {
  const x = xyz[3 * d];
  const y = xyz[3 * d + 1];
  const ax = xyz[3 * a] - x;
  const ay = xyz[3 * a + 1] - y;
  const bx = xyz[3 * b] - x;
  const by = xyz[3 * b + 1] - y;
  const cx = xyz[3 * c] - x;
  const cy = xyz[3 * c + 1] - y;
  const aa = ax * ax + ay * ay;
  const bb = bx * bx + by * by;
  const cc = cx * cx + cy * cy;
  const determinant = aa * (bx * cy - cx * by) + bb * (cx * ay - ax * cy) + cc * (ax * by - bx * ay);
  if (determinant * determinant > aa * bb * cc * (aa + bb + cc) * SQUARED_ERROR) return +(determinant > 0);
  return +(incircle(xyz[3 * a], xyz[3 * a + 1], xyz[3 * b], xyz[3 * b + 1], xyz[3 * c], xyz[3 * c + 1], x, y) > 0);
}

/** The sign of the determinant of a - d, b - d and c - d. */
export function orientation3(xyz: Float64Array, a: number, b: number, c: number, d: number): number {
  const x = xyz[3 * d];
  const y = xyz[3 * d + 1];
  const z = xyz[3 * d + 2];
  const ax = xyz[3 * a] - x;
  const ay = xyz[3 * a + 1] - y;
  const az = xyz[3 * a + 2] - z;
  const bx = xyz[3 * b] - x;
  const by = xyz[3 * b + 1] - y;
  const bz = xyz[3 * b + 2] - z;
  const cx = xyz[3 * c] - x;
  const cy = xyz[3 * c + 1] - y;
  const cz = xyz[3 * c + 2] - z;
  const determinant = az * (bx * cy - cx * by) + bz * (cx * ay - ax * cy) + cz * (ax * by - bx * ay);
  const norms = (ax * ax + ay * ay + az * az) * (bx * bx + by * by + bz * bz) * (cx * cx + cy * cy + cz * cz);
  if (determinant * determinant > norms * SQUARED_ERROR) return determinant > 0 ? 1 : -1;
  return exactOrientation3(xyz, 3 * a, 3 * b, 3 * c, 3 * d);
}

/** 1 if e is strictly inside the sphere through a, b, c, d, which have positive orientation; else 0. */
export function insideSphere(xyz: Float64Array, a: number, b: number, c: number, d: number, e: number): number {
  const x = xyz[3 * e];
  const y = xyz[3 * e + 1];
  const z = xyz[3 * e + 2];
  const ax = xyz[3 * a] - x;
  const ay = xyz[3 * a + 1] - y;
  const az = xyz[3 * a + 2] - z;
  const bx = xyz[3 * b] - x;
  const by = xyz[3 * b + 1] - y;
  const bz = xyz[3 * b + 2] - z;
  const cx = xyz[3 * c] - x;
  const cy = xyz[3 * c + 1] - y;
  const cz = xyz[3 * c + 2] - z;
  const dx = xyz[3 * d] - x;
  const dy = xyz[3 * d + 1] - y;
  const dz = xyz[3 * d + 2] - z;
  const ab = ax * by - bx * ay;
  const bc = bx * cy - cx * by;
  const cd = cx * dy - dx * cy;
  const da = dx * ay - ax * dy;
  const ac = ax * cy - cx * ay;
  const bd = bx * dy - dx * by;
  const aa = ax * ax + ay * ay + az * az;
  const bb = bx * bx + by * by + bz * bz;
  const cc = cx * cx + cy * cy + cz * cz;
  const dd = dx * dx + dy * dy + dz * dz;
  const determinant =
    dd * (az * bc - bz * ac + cz * ab) -
    cc * (dz * ab + az * bd + bz * da) +
    (bb * (cz * da + dz * ac + az * cd) - aa * (bz * cd - cz * bd + dz * bc));
  const norms = aa * bb * cc * dd * (aa + bb + cc + dd);
  if (determinant * determinant > norms * SQUARED_ERROR) return +(determinant > 0);
  const closer = compensatedInSphere(xyz, a, b, c, d, e, norms * COMPENSATED_SQUARED_ERROR);
  if (!Number.isNaN(closer)) return +(closer > 0);
  return +exactInsideSphere(xyz, 3 * a, 3 * b, 3 * c, 3 * d, 3 * e);
}

/** Whether three points lie on one line. */
export function areCollinear(xyz: Float64Array, a: number, b: number, c: number): boolean {
  for (let x = 0; x < 3; x++) {
    const y = (x + 1) % 3;
    if (orient2d(xyz[3 * a + x], xyz[3 * a + y], xyz[3 * b + x], xyz[3 * b + y], xyz[3 * c + x], xyz[3 * c + y])) {
      return false;
    }
  }
  return true;
}

function exactOrientation3(p: Float64Array, a: number, b: number, c: number, d: number): number {
  // biome-ignore format: one point a group
  return Math.sign(orient3d(
    p[a], p[a + 1], p[a + 2], p[b], p[b + 1], p[b + 2], p[c], p[c + 1], p[c + 2], p[d], p[d + 1], p[d + 2],
  )) | 0;
}

function exactInsideSphere(p: Float64Array, a: number, b: number, c: number, d: number, e: number): boolean {
  // biome-ignore format: one point a group
  return insphere(
    p[a], p[a + 1], p[a + 2], p[b], p[b + 1], p[b + 2], p[c], p[c + 1], p[c + 2],
    p[d], p[d + 1], p[d + 2], p[e], p[e + 1], p[e + 2],
  ) < 0;
}
