// Filtrations of the shape in a thresholded image, after Garin and Tauzin's for MNIST. Lengths are in pixels.
import { InputError } from '../../core/errors.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { FiltrationKind } from '../../diagram/filtration.ts';
import { checkVectors, directionOf } from '../geometry.ts';
import { type FiltrationSettings, vectorOf } from '../options.ts';
import type { Grid } from '../sample.ts';
import { squaredDistances } from './distance-transform.ts';

export function checkShapeFunction({ name, shape }: Grid, kind: FiltrationKind, settings: FiltrationSettings): void {
  if (settings.function === undefined) {
    if ((settings.foreground ?? settings.dark) === undefined) return;
    throw new InputError('foreground and dark need the function height, radial or distance');
  }
  if (kind !== 'cubical') throw new InputError(`${name} is a series, to which function does not apply`);
  if (!['height', 'radial', 'distance'].includes(settings.function)) {
    throw new InputError(
      `${name} is an image, which takes the function height, radial or distance, not ${settings.function}`,
    );
  }
  if (settings.superlevel)
    throw new InputError(`superlevel does not apply to an image's ${settings.function}; for the other side, give dark`);
  checkVectors(name, shape.length, settings);
}

/** Halfway between the least and the greatest finite value. */
export function middleOf(values: Float64Array): number {
  let least = Infinity;
  let most = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < least && values[i] > -Infinity) least = values[i];
    if (values[i] > most && values[i] < Infinity) most = values[i];
  }
  return least / 2 + most / 2;
}

/** The values to sweep. Under `height` and `radial`, the background enters last, at `end`. */
export function shapeFunction(
  grid: Grid,
  settings: FiltrationSettings,
  workspace: Workspace,
): { values: Float64Array; end?: number } {
  if (settings.function === undefined) return grid;
  const { shape, values: given } = grid;
  const { foreground = middleOf(given), dark } = settings;
  const inside = workspace.bytes(given.length);
  findInside(given, foreground, dark ? -1 : 1, inside);
  if (settings.function === 'distance') {
    const values = squaredDistances(shape, inside, 1, workspace);
    subtractRoots(values, squaredDistances(shape, inside, 0, workspace));
    return { values };
  }
  const isHeight = settings.function === 'height';
  const direction = directionOf(shape.length, settings);
  const centre = settings.centre ? vectorOf(settings.centre) : shape.map(() => 0.5);
  // Either function is a sum of one term for each axis, and a term is greatest at an end.
  let sums = workspace.floats(1);
  let greatest = 0;
  for (let axis = 0; axis < shape.length; axis++) {
    const length = shape[axis];
    const origin = (length - 1) * (isHeight ? +(direction[axis] < 0) : centre[axis]);
    const terms = workspace.floats(length);
    for (let step = 0; step < length; step++)
      terms[step] = (step - origin) * (isHeight ? direction[axis] : step - origin);
    greatest += Math.max(terms[0], terms[length - 1]);
    sums = outerSums(sums, terms, workspace.floats(sums.length * length));
  }
  const end = 1 + (isHeight ? greatest : Math.sqrt(greatest));
  endOutside(sums, inside, end, !isHeight);
  return { values: sums, end };
}

function findInside(values: Float64Array, foreground: number, sign: number, inside: Uint8Array): void {
  for (let i = 0; i < values.length; i++) inside[i] = +(values[i] < Infinity) & +(sign * values[i] > sign * foreground);
}

function subtractRoots(values: Float64Array, depths: Float64Array): void {
  for (let i = 0; i < values.length; i++) values[i] = Math.sqrt(values[i]) - Math.sqrt(depths[i]);
}

function outerSums(first: Float64Array, second: Float64Array, sums: Float64Array): Float64Array {
  for (let i = 0, at = 0; i < first.length; i++)
    for (let j = 0; j < second.length; j++) sums[at++] = first[i] + second[j];
  return sums;
}

function endOutside(values: Float64Array, inside: Uint8Array, end: number, takesRoots: boolean): void {
  for (let i = 0; i < values.length; i++) values[i] = !inside[i] ? end : takesRoots ? Math.sqrt(values[i]) : values[i];
}
