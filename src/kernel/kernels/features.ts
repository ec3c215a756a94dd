// Diagrams as vectors of fixed length: persistence images (Adams et al., 2017) and landscapes (Bubenik, 2015).
// The homology dimensions follow one another in a vector.

import { checkPositive, checkWhole, InputError } from '../../core/errors.ts';
import { type NamedMatrix, zeroMatrix } from '../../core/matrix.ts';
import { type Diagram, type DiagramInput, toDiagrams } from '../../diagram/diagram.ts';
import { type SelectOptions, selectBars } from '../../diagram/select.ts';
import { combineRows } from '../../numeric/dense.ts';
import { decay } from '../../numeric/exponential.ts';
import { selection } from '../sides.ts';

export interface ImageOptions {
  /** Pixels on a side. Default: 20. */
  readonly resolution?: number;
  /** The standard deviation of each point's Gaussian. Default: the longer side of a pixel. */
  readonly smoothing?: number;
  /** For each homology dimension: least and greatest birth, then least and greatest persistence. Default: the data's. */
  readonly ranges?: readonly (readonly number[])[];
}

export interface LandscapeOptions {
  /** Samples of each level. Default: 100. */
  readonly resolution?: number;
  /** Default: 5. */
  readonly levels?: number;
  /** For each homology dimension: the first and last filtration value sampled. Default: the data's. */
  readonly ranges?: readonly (readonly number[])[];
}

/** One row for each diagram. Passing `settings` as the options gives new diagrams the same columns. */
export interface Features<Settings> extends NamedMatrix {
  readonly settings: Settings & SelectOptions;
}

export type ImageSettings = ImageOptions & Required<Pick<ImageOptions, 'resolution' | 'ranges'>>;
export type LandscapeSettings = Required<LandscapeOptions>;

const MOST_FEATURES = 2 ** 22;

/** Each point's Gaussian in the birth-persistence plane, weighted by its persistence and sampled on a grid. */
export function persistenceImages(
  inputs: readonly DiagramInput[],
  options: ImageOptions & SelectOptions = {},
): Features<ImageSettings> {
  const diagrams = selectBars(toDiagrams(inputs), options);
  const settings = { ...selection(diagrams, options), ...imageSettings(diagrams, options) };
  const side = settings.resolution;
  const label = (k: number): string => `persistence ${Math.floor(k / side) + 1} birth ${(k % side) + 1}`;
  const draw = (points: Float64Array, layer: number, image: Float64Array): void =>
    drawImage(points, settings.ranges[layer], settings, image);
  return { ...vectorise(diagrams, side * side, label, draw), settings };
}

/** At each sampled t, the `levels` greatest values of min(t - birth, death - t) that are above zero. */
export function persistenceLandscapes(
  inputs: readonly DiagramInput[],
  options: LandscapeOptions & SelectOptions = {},
): Features<LandscapeSettings> {
  const diagrams = selectBars(toDiagrams(inputs), options);
  const settings = { ...selection(diagrams, options), ...landscapeSettings(diagrams, options) };
  const { resolution, levels } = settings;
  const label = (k: number): string => `level ${Math.floor(k / resolution) + 1} sample ${(k % resolution) + 1}`;
  const draw = (points: Float64Array, layer: number, landscape: Float64Array): void =>
    drawLandscape(points, settings.ranges[layer], resolution, landscape);
  return { ...vectorise(diagrams, levels * resolution, label, draw), settings };
}

export function imageSettings(diagrams: readonly Diagram[], options: ImageOptions): ImageSettings {
  const ranges = rangesOf(diagrams, options.ranges, 4, (layer) => {
    const found = extremes(diagrams, layer);
    const longest = found.longest || 1;
    const [first, last] = found.firstBirth < Infinity ? [found.firstBirth, found.lastBirth] : [0, 0];
    // Births that are all equal, as in dimension 0, would leave the image no width.
    const margin = first < last ? 0 : longest / 2;
    return [first - margin, last + margin, 0, longest];
  });
  return {
    resolution: checkWhole('resolution', options.resolution ?? 20, 2),
    ranges,
    ...(options.smoothing !== undefined && { smoothing: checkPositive('smoothing', options.smoothing) }),
  };
}

export function landscapeSettings(diagrams: readonly Diagram[], options: LandscapeOptions): LandscapeSettings {
  const ranges = rangesOf(diagrams, options.ranges, 2, (layer) => {
    const { first, last } = extremes(diagrams, layer);
    if (first === Infinity) return [0, 1];
    return [first, last > first ? last : first + Math.max(1, Math.abs(first))];
  });
  return {
    resolution: checkWhole('resolution', options.resolution ?? 100, 2),
    levels: checkWhole('levels', options.levels ?? 5, 1),
    ranges,
  };
}

function rangesOf(
  diagrams: readonly Diagram[],
  given: ImageOptions['ranges'],
  length: number,
  fromData: (layer: number) => number[],
): readonly (readonly number[])[] {
  const layers = diagrams[0]?.bars.length ?? given?.length ?? 0;
  if (!given) return Array.from({ length: layers }, (_, layer) => fromData(layer));
  const isRange = (range: readonly number[]): boolean =>
    range?.length === length && range.every((end, i) => Number.isFinite(end) && (i % 2 === 0 || end >= range[i - 1]));
  if (given.length === layers && given.every(isRange)) return given;
  throw new InputError(
    `ranges must hold ${length} finite numbers, as low and high ends, for each of the ${layers} homology dimensions`,
  );
}

/** The extremes of the finite values of the bars that have some length. With none, a least is Infinity. */
function extremes(
  diagrams: readonly Diagram[],
  layer: number,
): Record<'firstBirth' | 'lastBirth' | 'first' | 'last' | 'longest', number> {
  let [firstBirth, lastBirth, firstDeath, lastDeath, longest] = [Infinity, -Infinity, Infinity, -Infinity, 0];
  for (const { bars } of diagrams) {
    const { points } = bars[layer];
    for (let i = 0; i < points.length; i += 2) {
      const birth = points[i];
      const death = points[i + 1];
      if (birth === death) continue;
      if (birth < firstBirth && birth > -Infinity) firstBirth = birth;
      if (birth > lastBirth) lastBirth = birth;
      if (death < firstDeath) firstDeath = death;
      if (death > lastDeath && death < Infinity) lastDeath = death;
      if (death - birth > longest && death - birth < Infinity) longest = death - birth;
    }
  }
  return {
    firstBirth,
    lastBirth,
    first: Math.min(firstBirth, firstDeath),
    last: Math.max(lastBirth, lastDeath),
    longest,
  };
}

function vectorise(
  diagrams: readonly Diagram[],
  length: number,
  label: (index: number) => string,
  draw: (points: Float64Array, layer: number, part: Float64Array) => void,
): NamedMatrix {
  if (length > MOST_FEATURES) {
    throw new InputError(
      `${length} features for each dimension is above the limit of ${MOST_FEATURES}; lower the resolution`,
    );
  }
  const layers = diagrams[0]?.bars ?? [];
  const matrix = zeroMatrix(diagrams.length, layers.length * length);
  for (const [slot, { points }] of diagrams.flatMap(({ bars }) => bars).entries()) {
    draw(points, slot % layers.length, matrix.values.subarray(slot * length, (slot + 1) * length));
  }
  const columnNames = layers.flatMap(({ dimension }) =>
    Array.from({ length }, (_, k) => (dimension === null ? label(k) : `H${dimension} ${label(k)}`)),
  );
  return { ...matrix, rowNames: diagrams.map(({ name }) => name), columnNames };
}

/** An essential bar is drawn at the edge of the image. */
function drawImage(points: Float64Array, range: readonly number[], settings: ImageSettings, image: Float64Array): void {
  const [left, right, bottom, top] = range;
  const side = settings.resolution;
  const width = (right - left) / (side - 1);
  const height = (top - bottom) / (side - 1);
  const smoothing = settings.smoothing ?? (Math.max(width, height) || 1);
  const scale = Math.SQRT1_2 / smoothing;
  // The Gaussian factorises, so a row of the image is a weighted sum of the points' profiles along birth.
  const count = points.length / 2;
  const profiles = { rows: count, columns: side, values: new Float64Array(count * side) };
  const persistences = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    const birth = points[2 * i] === -Infinity ? left : points[2 * i];
    const persistence = points[2 * i + 1] - points[2 * i];
    persistences[i] = persistence === Infinity ? top : persistence;
    for (let k = 0; k < side; k++) {
      const across = (birth - left - k * width) * scale;
      profiles.values[i * side + k] = decay(across * across);
    }
  }
  const weights = new Float64Array(count);
  const density = 1 / (2 * Math.PI * smoothing * smoothing);
  for (let row = 0; row < side; row++) {
    for (let i = 0; i < count; i++) {
      const up = (persistences[i] - bottom - row * height) * scale;
      weights[i] = density * persistences[i] * decay(up * up);
    }
    combineRows(profiles, weights, image.subarray(row * side, (row + 1) * side));
  }
}

/** Inserts each bar's tent into the sorted levels of the samples under it. */
function drawLandscape(points: Float64Array, range: readonly number[], samples: number, landscape: Float64Array): void {
  const [first, last] = range;
  const step = (last - first) / (samples - 1);
  for (let i = 0; i < points.length; i += 2) {
    // A bar that is infinite both ways would have no height at all, so it starts with the range.
    const birth = points[i] === -Infinity && points[i + 1] === Infinity ? first : points[i];
    const death = points[i + 1];
    for (let k = Math.max(0, Math.floor((birth - first) / step) || 0); k < samples; k++) {
      const t = first + k * step;
      if (t >= death) break;
      const tent = Math.min(t - birth, death - t);
      let at = landscape.length - samples + k;
      if (tent <= landscape[at]) continue;
      for (; at >= samples && landscape[at - samples] < tent; at -= samples) landscape[at] = landscape[at - samples];
      landscape[at] = tent;
    }
  }
}
