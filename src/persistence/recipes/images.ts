// Channels of images: the grey levels, and sweeps of the thresholded shape, which see where its parts lie.
import { middleOf } from '../cubical/shape-functions.ts';
import { asGrid, defaultKind } from '../prepare.ts';
import type { Sample } from '../sample.ts';
import type { ChannelFamily } from './family.ts';

/** Cells of all images, times channels. Each takes about 100 ns. */
const AFFORDABLE_CELLS = 3e8;
const HEIGHTS = [0, 45, 90, 135, 180, 225, 270, 315].map((degrees) => `height-${degrees}`);
const RADIALS = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((place) => `radial-${place}`);

export const imageChannels: ChannelFamily = {
  names: 'grey, distance, height-45 (or another angle), or radial-1 to radial-9',
  suits: (sample, { filtration, function: own, window, pointMetric }) =>
    (sample.kind === 'grid' || (sample.kind === 'points' && !sample.elements)) &&
    (own ?? window ?? pointMetric) === undefined &&
    (filtration ?? defaultKind(sample, {})) === 'cubical',
  defaults(samples, { threshold }) {
    if (threshold !== undefined) return [];
    const grids = samples.map((sample) => asGrid(sample, 'cubical'));
    const cells = grids.reduce((sum, { values }) => sum + values.length, 0);
    const flat = [[...HEIGHTS, ...RADIALS], HEIGHTS, HEIGHTS.filter((_, k) => k % 2 === 0)];
    const isFlat = grids.every(({ shape }) => shape.length === 2);
    const choices = [...(isFlat ? flat : []), []].map((sweeps) => ['grey', 'distance', ...sweeps]);
    return choices.find(({ length }) => length * cells * (isFlat ? 1 : 15) <= AFFORDABLE_CELLS) ?? [];
  },
  optionsOf(name, samples, options) {
    if (name === 'grey') return { filtration: 'cubical', foreground: undefined, dark: undefined };
    const shape = {
      filtration: 'cubical',
      superlevel: false,
      dark: options.dark ?? isMostlyBright(samples, options.foreground),
    } as const;
    if (name === 'distance') return { ...shape, function: 'distance' };
    const [, kind, number] = /^(height|radial)-(\d+)$/.exec(name) ?? [];
    // Anticlockwise from rightwards. Rows are the first axis, and run downwards.
    const angle = (Number(number) * Math.PI) / 180;
    const toward = [-Math.sin(angle), Math.cos(angle)].map((value) => Number(value.toFixed(6)));
    if (kind === 'height') return { ...shape, function: kind, toward };
    // A grid of three by three, row by row.
    const place = RADIALS.indexOf(name);
    return place < 0
      ? undefined
      : { ...shape, function: 'radial', centre: [Math.floor(place / 3), place % 3].map((k) => (k + 1) / 4) };
  },
};

const JUDGED_IMAGES = 32;

/** The shape is taken to be the smaller side of the threshold, as ink is on paper. */
function isMostlyBright(samples: readonly Sample[], foreground: number | undefined): boolean {
  let balance = 0;
  for (let i = 0; i < samples.length; i += Math.ceil(samples.length / JUDGED_IMAGES)) {
    const { values } = asGrid(samples[i], 'cubical');
    const level = foreground ?? middleOf(values);
    for (const value of values) balance += value > level ? 1 : -1;
  }
  return balance > 0;
}
