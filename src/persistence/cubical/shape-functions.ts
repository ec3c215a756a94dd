// Filtrations of the shape in a thresholded image, after Garin and Tauzin's for MNIST. Lengths are in pixels.
import { InputError } from '../../core/errors.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { FiltrationKind } from '../../diagram/filtration.ts';
import { checkVectors, directionOf } from '../geometry.ts';
import { type FiltrationSettings, vectorOf } from '../options.ts';
import type { Grid } from '../sample.ts';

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
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    most = Math.max(most, value);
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
  for (let i = 0; i < given.length; i++)
    inside[i] = +(given[i] < Infinity && (dark ? given[i] < foreground : given[i] > foreground));
  if (settings.function === 'distance') {
    const values = squaredDistances(shape, inside, 1, workspace);
    const depths = squaredDistances(shape, inside, 0, workspace);
    for (let i = 0; i < values.length; i++) values[i] = Math.sqrt(values[i]) - Math.sqrt(depths[i]);
    return { values };
  }
  const isHeight = settings.function === 'height';
  const direction = directionOf(shape.length, settings);
  const centre = settings.centre ? vectorOf(settings.centre) : shape.map(() => 0.5);
  const values = workspace.floats(given.length);
  let stride = given.length;
  for (const [axis, length] of shape.entries()) {
    stride /= length;
    const origin = (length - 1) * (isHeight ? +(direction[axis] < 0) : centre[axis]);
    const terms = Float64Array.from(
      { length },
      (_, step) => (step - origin) * (isHeight ? direction[axis] : step - origin),
    );
    for (let i = 0; i < values.length; i++) values[i] += terms[((i / stride) | 0) % length];
  }
  if (!isHeight) for (let i = 0; i < values.length; i++) values[i] = Math.sqrt(values[i]);
  const end = 1 + values.reduce((a, b) => Math.max(a, b));
  for (let i = 0; i < values.length; i++) if (!inside[i]) values[i] = end;
  return { values, end };
}

/**
 * From each cell to the nearest on one side, or the image's diagonal if there is none. Axis by axis, it is the lower
 * envelope of parabolas (Felzenszwalb and Huttenlocher).
 */
function squaredDistances(
  shape: readonly number[],
  inside: Uint8Array,
  side: number,
  workspace: Workspace,
): Float64Array {
  const far = shape.reduce((sum, length) => sum + length * length, 0);
  const values = workspace.floats(inside.length);
  for (let i = 0; i < values.length; i++) values[i] = inside[i] === side ? 0 : far;
  let stride = values.length;
  for (const length of shape) {
    stride /= length;
    const line = workspace.floats(length);
    const apexes = workspace.ints(length);
    const starts = workspace.floats(length);
    const crossing = (a: number, b: number): number => (line[b] + b * b - line[a] - a * a) / (2 * (b - a));
    for (let row = 0; row < values.length / length; row++) {
      const first = Math.floor(row / stride) * stride * length + (row % stride);
      let top = -1;
      for (let step = 0; step < length; step++) {
        line[step] = values[first + step * stride];
        while (top >= 0 && crossing(apexes[top], step) <= starts[top]) top--;
        starts[top + 1] = top < 0 ? -Infinity : crossing(apexes[top], step);
        apexes[++top] = step;
      }
      for (let step = length - 1; step >= 0; step--) {
        while (starts[top] > step) top--;
        values[first + step * stride] = line[apexes[top]] + (step - apexes[top]) ** 2;
      }
    }
  }
  return values;
}
