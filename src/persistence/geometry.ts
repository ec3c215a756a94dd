// Height and distance from a centre, for the vertices of a mesh and the cells of an image alike.
import { InputError } from '../core/errors.ts';
import { type FiltrationSettings, vectorOf } from './options.ts';

export function checkVectors(name: string, axes: number, { toward, centre }: FiltrationSettings): void {
  const text = toward ?? centre;
  if (text !== undefined && vectorOf(text).length !== axes) {
    throw new InputError(`${name} has ${axes} axes, so ${toward ? 'toward' : 'centre'} needs ${axes} numbers`);
  }
  if (toward !== undefined && !vectorOf(toward).some(Boolean)) throw new InputError('toward must not be all zeros');
}

/** Of length 1. */
export function directionOf(axes: number, { toward }: FiltrationSettings): number[] {
  const vector = toward ? vectorOf(toward) : Array.from({ length: axes }, (_, axis) => +(axis === axes - 1));
  return vector.map((value) => value / Math.hypot(...vector));
}
