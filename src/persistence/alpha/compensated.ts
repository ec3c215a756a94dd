// The in-sphere determinant with twice the digits of float64, each number being a sum of two (Dekker). On points that
// were meant to lie on one sphere or plane, float64 cannot tell its sign, and this is several times quicker than exact
// arithmetic. Its error is below 10⁴ squared roundoffs times the permanent.

import { roundingOfProduct, roundingOfSum } from '../../core/rounding.ts';

// Registers: the coordinates of four rows; the minors of x and y for each pair; each row's squared length; the minor
// without each row; and the result.
const pairMinor = (i: number, j: number): number => 12 + (j * (j - 1)) / 2 + i;
const LIFTS = 18;
const MINORS = 22;
const RESULT = 26;
const registers = /* @__PURE__ */ new Float64Array(2 * (RESULT + 1));

/** Each step is a register, two whose product is added to it, and a sign. */
const STEPS = /* @__PURE__ */ (() => {
  const steps: number[] = [];
  for (let j = 0; j < 4; j++) {
    for (let i = 0; i < j; i++) steps.push(pairMinor(i, j), 3 * i, 3 * j + 1, 1, pairMinor(i, j), 3 * j, 3 * i + 1, -1);
    for (let at = 3 * j; at < 3 * j + 3; at++) steps.push(LIFTS + j, at, at, 1);
  }
  for (let row = 0; row < 4; row++) {
    const [i, j, k] = [0, 1, 2, 3].filter((other) => other !== row);
    steps.push(MINORS + row, 3 * i + 2, pairMinor(j, k), 1);
    steps.push(MINORS + row, 3 * j + 2, pairMinor(i, k), -1);
    steps.push(MINORS + row, 3 * k + 2, pairMinor(i, j), 1);
  }
  for (let row = 0; row < 4; row++) steps.push(RESULT, LIFTS + row, MINORS + row, row % 2 ? 1 : -1);
  return Int8Array.from(steps);
})();

/**
 * Positive if e is inside the sphere through a, b, c, d, which have positive orientation. NaN if its square is not above
 * `squaredError`, unless nothing was rounded, as on a lattice of whole numbers.
 */
export function compensatedInSphere(
  xyz: Float64Array,
  a: number,
  b: number,
  c: number,
  d: number,
  e: number,
  squaredError: number,
): number {
  let rounded = 0;
  const parts = registers;
  const steps = STEPS;
  for (let at = 0; at < 12; at++) {
    const x = xyz[3 * (at < 3 ? a : at < 6 ? b : at < 9 ? c : d) + (at % 3)];
    const y = -xyz[3 * e + (at % 3)];
    parts[2 * at] = x + y;
    parts[2 * at + 1] = roundingOfSum(x, y);
    rounded += Math.abs(parts[2 * at + 1]);
  }
  for (let at = 24; at < parts.length; at++) parts[at] = 0;
  for (let at = 0; at < steps.length; at += 4) {
    const to = 2 * steps[at];
    const x = steps[at + 3] * parts[2 * steps[at + 1]];
    const xRest = steps[at + 3] * parts[2 * steps[at + 1] + 1];
    const y = parts[2 * steps[at + 2]];
    const product = x * y;
    const lost = roundingOfProduct(x, y);
    const dropped = roundingOfSum(parts[to], product);
    rounded += Math.abs(lost) + Math.abs(dropped);
    parts[to + 1] += dropped + lost + (x * parts[2 * steps[at + 2] + 1] + xRest * y);
    parts[to] += product;
  }
  const determinant = parts[2 * RESULT] + parts[2 * RESULT + 1];
  return rounded === 0 || determinant * determinant > squaredError ? determinant : Number.NaN;
}
