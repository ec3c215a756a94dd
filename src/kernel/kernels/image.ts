// Persistence images (Adams and others, 2017), and the Gaussian kernel on them.
import { checkPositive, checkWhole } from '../../core/errors.ts';
import { checkOptions } from '../../core/options.ts';
import { type Diagram, type DiagramInput, toDiagrams } from '../../diagram/diagram.ts';
import { SELECT_OPTIONS, type SelectOptions, selectBars } from '../../diagram/select.ts';
import { dot } from '../../numeric/dense.ts';
import { decay } from '../../numeric/exponential.ts';
import type { CostKernelDefinition } from '../definition.ts';
import { selection } from '../sides.ts';
import { type Features, rangesOf, vectorise } from './features.ts';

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
  const drawers = settings.ranges.map((range) => drawerFor(range, settings));
  const draw = (points: Float64Array, place: number, image: Float64Array): void => drawers[place](points, image);
  return { ...vectorise(diagrams, side * side, label, draw), settings };
}

function imageSettings(diagrams: readonly Diagram[], options: ImageOptions): ImageSettings {
  const ranges = rangesOf(diagrams, options.ranges, 4, (found) => {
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

/** Bars drawn together. */
const BATCH = 64;

/** An essential bar is drawn at the edge of the image. */
function drawerFor(
  range: readonly number[],
  settings: ImageSettings,
): (points: Float64Array, image: Float64Array) => void {
  const [left, right, bottom, top] = range;
  const side = settings.resolution;
  const width = (right - left) / (side - 1);
  const height = (top - bottom) / (side - 1);
  const smoothing = settings.smoothing ?? (Math.max(width, height) || 1);
  const scale = Math.SQRT1_2 / smoothing;
  const density = 1 / (2 * Math.PI * smoothing * smoothing);
  // The Gaussian factorises, so an image is a sum of products of a profile along birth and one along persistence.
  const [births, persistences, peaks] = [0, 1, 2].map(() => new Float64Array(BATCH));
  const [across, up] = [0, 1].map(() => new Float64Array(BATCH * side));
  const ones = new Float64Array(BATCH).fill(1);
  const place = (points: Float64Array, first: number, count: number): void => {
    for (let i = 0, at = 2 * first; i < count; i++, at += 2) {
      const length = points[at + 1] - points[at];
      const persistence = length === Infinity ? top : length;
      births[i] = points[at] === -Infinity ? 0 : points[at] - left;
      persistences[i] = persistence - bottom;
      peaks[i] = density * persistence;
    }
  };
  return (points, image) => {
    for (let first = 0; 2 * first < points.length; first += BATCH) {
      const count = Math.min(BATCH, points.length / 2 - first);
      place(points, first, count);
      sampleGaussians(births, ones, count, width, scale, across);
      sampleGaussians(persistences, peaks, count, height, scale, up);
      addProducts(image, up, across, count, side);
    }
  };
}

/** `profiles` has a row for each pixel, and a column for each bar of the batch. */
function sampleGaussians(
  centres: Float64Array,
  peaks: Float64Array,
  count: number,
  step: number,
  scale: number,
  profiles: Float64Array,
): void {
  for (let k = 0; k * BATCH < profiles.length; k++) {
    for (let i = 0; i < count; i++) {
      const offset = (centres[i] - k * step) * scale;
      profiles[k * BATCH + i] = peaks[i] * decay(offset * offset);
    }
  }
}

function addProducts(image: Float64Array, up: Float64Array, across: Float64Array, count: number, side: number): void {
  for (let row = 0, at = 0; row < side; row++) {
    for (let k = 0; k < side; k++) image[at++] += dot(up, row * BATCH, across, k * BATCH, count);
  }
}
