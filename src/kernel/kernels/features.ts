// What the kernels on vectors of fixed length share. The channels follow one another in a vector.

import { InputError } from '../../core/errors.ts';
import { type NamedMatrix, zeroMatrix } from '../../core/matrix.ts';
import { channelKey } from '../../diagram/channel.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import type { SelectOptions } from '../../diagram/select.ts';
import { checkMagnitudes } from '../magnitudes.ts';

/** One row for each diagram. Passing `settings` as the options gives new diagrams the same columns. */
export interface Features<Settings> extends NamedMatrix {
  readonly settings: Settings & SelectOptions;
}

const MOST_FEATURES = 2 ** 22;

/** The grid of each channel: the given ones once checked, or else those that cover the diagrams. */
export function rangesOf(
  diagrams: readonly Diagram[],
  given: readonly (readonly number[])[] | undefined,
  length: number,
  fromData: (found: Extremes) => number[],
): readonly (readonly number[])[] {
  const channels = diagrams[0]?.bars.length ?? given?.length ?? 0;
  if (!given) {
    const found = Array.from({ length: channels }, (_, place) => extremes(diagrams, place));
    checkMagnitudes(diagrams, true, found);
    return found.map(fromData);
  }
  const isRange = (range: readonly number[]): boolean =>
    range?.length === length && range.every((end, i) => Number.isFinite(end) && (i % 2 === 0 || end >= range[i - 1]));
  if (given.length === channels && given.every(isRange)) return given;
  throw new InputError(
    `ranges must hold ${length} finite numbers, as low and high ends, for each of the ${channels} channels`,
  );
}

/** Of the finite values of the bars that have some length. With none, a least is Infinity. */
export type Extremes = Record<'firstBirth' | 'lastBirth' | 'first' | 'last' | 'longest', number>;

function extremes(diagrams: readonly Diagram[], place: number): Extremes {
  const found = Float64Array.of(Infinity, -Infinity, Infinity, -Infinity, 0);
  for (const { bars } of diagrams) widen(found, bars[place].points);
  const [firstBirth, lastBirth, firstDeath, lastDeath, longest] = found;
  return {
    firstBirth,
    lastBirth,
    first: Math.min(firstBirth, firstDeath),
    last: Math.max(lastBirth, lastDeath),
    longest,
  };
}

/** `found` is the first and last birth, the first and last death, and the greatest length. */
function widen(found: Float64Array, points: Float64Array): void {
  for (let i = 0; i < points.length; i += 2) {
    const birth = points[i];
    const death = points[i + 1];
    if (birth === death) continue;
    if (birth < found[0] && birth > -Infinity) found[0] = birth;
    if (birth > found[1]) found[1] = birth;
    if (death < found[2]) found[2] = death;
    if (death > found[3] && death < Infinity) found[3] = death;
    if (death - birth > found[4] && death - birth < Infinity) found[4] = death - birth;
  }
}

export function vectorise(
  diagrams: readonly Diagram[],
  length: number,
  label: (index: number) => string,
  draw: (points: Float64Array, place: number, part: Float64Array) => void,
): NamedMatrix {
  if (length > MOST_FEATURES) {
    throw new InputError(
      `${length} features for each channel is above the limit of ${MOST_FEATURES}; lower the resolution`,
    );
  }
  const channels = diagrams[0]?.bars ?? [];
  const matrix = zeroMatrix(diagrams.length, channels.length * length);
  for (const [slot, { points }] of diagrams.flatMap(({ bars }) => bars).entries()) {
    draw(points, slot % channels.length, matrix.values.subarray(slot * length, (slot + 1) * length));
  }
  const columnNames = channels.flatMap((channel) =>
    Array.from({ length }, (_, k) => `${channelKey(channel)} ${label(k)}`.trimStart()),
  );
  return { ...matrix, rowNames: diagrams.map(({ name }) => name), columnNames };
}
