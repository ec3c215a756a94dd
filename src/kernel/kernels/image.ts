// Persistence images (Adams and others, 2017), and the Gaussian kernel on them.
import { checkPositive, checkWhole } from '../../core/errors.ts';
import { checkOptions } from '../../core/options.ts';
import { type Diagram, type DiagramInput, toDiagrams } from '../../diagram/diagram.ts';
import { SELECT_OPTIONS, type SelectOptions, selectBars } from '../../diagram/select.ts';
import { combineRows } from '../../numeric/dense.ts';
import { decay } from '../../numeric/exponential.ts';
import type { CostKernelDefinition } from '../definition.ts';
import { selection } from '../sides.ts';
import { extremes, type Features, rangesOf, vectorise } from './features.ts';

export interface ImageOptions {
  /** Pixels on a side. Default: 20. */
  readonly resolution?: number;
  /** The standard deviation of each point's Gaussian. Default: the longer side of a pixel. */
  readonly smoothing?: number;
  /** For each channel: least and greatest birth, then least and greatest persistence. Default: the data's. */
  readonly ranges?: readonly (readonly number[])[];
}

export type ImageSettings = ImageOptions & Required<Pick<ImageOptions, 'resolution' | 'ranges'>>;

export const image: CostKernelDefinition<'image', ImageOptions> = {
  name: 'image',
  form: 'cost',
  options: {
    resolution: { type: 'whole', value: 'count', help: 'pixels on a side (default: 20)' },
    smoothing: { type: 'number', value: 'width', help: "the width of each point's Gaussian" },
    ranges: { type: 'rows', help: 'the births and persistences that the image spans' },
  },
  settle: (options, reference) => imageSettings(reference, options),
  features: persistenceImages,
  async costs(context, { all, shape }, settings) {
    const { featureCosts } = await import('./numerics.ts');
    return featureCosts(context, persistenceImages(all, settings), shape);
  },
};

/** Each point's Gaussian in the birth-persistence plane, weighted by its persistence and sampled on a grid. */
export function persistenceImages(
  inputs: readonly DiagramInput[],
  options: ImageOptions & SelectOptions = {},
): Features<ImageSettings> {
  checkOptions('persistenceImages', options, [...Object.keys(image.options ?? {}), ...SELECT_OPTIONS]);
  const diagrams = selectBars(toDiagrams(inputs), options);
  const settings = { ...selection(diagrams, options), ...imageSettings(diagrams, options) };
  const side = settings.resolution;
  const label = (k: number): string => `persistence ${Math.floor(k / side) + 1} birth ${(k % side) + 1}`;
  const draw = (points: Float64Array, place: number, image: Float64Array): void =>
    drawImage(points, settings.ranges[place], settings, image);
  return { ...vectorise(diagrams, side * side, label, draw), settings };
}

function imageSettings(diagrams: readonly Diagram[], options: ImageOptions): ImageSettings {
  const ranges = rangesOf(diagrams, options.ranges, 4, (place) => {
    const found = extremes(diagrams, place);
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
