import { InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import { rowNamesOf } from '../learn/observations.ts';

/** Allows for a matrix that another program computed in single precision. */
const ASYMMETRY = 1e-6;
/** Rows read together, so that their mirror images share cache lines. */
const BLOCK = 32;

/**
 * Refuses all but the distances of some items among themselves. `finiteFor` names a method that needs them finite.
 * Returns whether the matrix is symmetric to the last bit.
 */
export function checkAllPairs(distances: Matrix, finiteFor?: string): boolean {
  const { rows: size, columns, values } = distances;
  if (!(size > 0) || columns !== size || values.length !== size * size) {
    throw new InputError(`the distance matrix is ${size} × ${columns}, but must be square and not empty`);
  }
  let isExact = true;
  const check = (i: number, j: number): void => {
    isExact &&= values[i * size + j] === values[j * size + i];
    const problem = problemWith(values[i * size + j], values[j * size + i], i === j, finiteFor);
    if (!problem) return;
    const names = rowNamesOf(distances);
    throw new InputError(`the distance from ${names[i]} to ${names[j]} is ${values[i * size + j]}, ${problem}`);
  };
  for (let first = 0; first < size; first += BLOCK) {
    for (let i = first; i < size; i++) {
      const end = Math.min(first + BLOCK, i);
      if (!isPlain(values, size, i, first, end)) for (let j = first; j < end; j++) check(i, j);
    }
  }
  for (let i = 0; i < size; i++) check(i, i);
  return isExact;
}

/** Whether part of a row is finite, not negative, and equal to its mirror image. */
function isPlain(values: Float64Array, size: number, row: number, first: number, end: number): boolean {
  for (let at = row * size + first, last = row * size + end, back = first * size + row; at < last; at++, back += size) {
    const there = values[at];
    if (!(there === values[back] && there >= 0 && there < Infinity)) return false;
  }
  return true;
}

function problemWith(there: number, back: number, ownDistance: boolean, finiteFor?: string): string | undefined {
  if (ownDistance && there !== 0) return 'not 0; give distances, not a kernel matrix';
  if (!(there >= 0)) return 'which is not a distance';
  if (there !== back && !(Math.abs(there - back) <= ASYMMETRY * Math.min(there, back))) {
    return `but ${back} the other way; give the matrix of the items among themselves`;
  }
  if (finiteFor && there === Infinity) return `but ${finiteFor} needs finite distances; drop or cap the essential bars`;
  return undefined;
}
