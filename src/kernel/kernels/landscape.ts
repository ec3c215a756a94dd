// Persistence landscapes (Bubenik, 2015), and the Gaussian kernel on them.
import { checkWhole } from '../../core/errors.ts';
import { checkOptions } from '../../core/options.ts';
import { type Diagram, type DiagramInput, toDiagrams } from '../../diagram/diagram.ts';
import { SELECT_OPTIONS, type SelectOptions, selectBars } from '../../diagram/select.ts';
import type { CostKernelDefinition } from '../definition.ts';
import { selection } from '../sides.ts';
import { type Features, rangesOf, vectorise } from './features.ts';

export interface LandscapeOptions {
  /** Samples of each level. Default: 100. */
  readonly resolution?: number;
  /** Default: 5. */
  readonly levels?: number;
  /** For each channel: the first and last filtration value sampled. Default: the data's. */
  readonly ranges?: readonly (readonly number[])[];
}

export type LandscapeSettings = Required<LandscapeOptions>;

export const landscape: CostKernelDefinition<'landscape', LandscapeOptions> = {
  name: 'landscape',
  form: 'cost',
  options: {
    resolution: { type: 'whole', value: 'count', help: 'samples of each level (default: 100)' },
    levels: { type: 'whole', value: 'count', help: 'how many levels (default: 5)' },
    ranges: { type: 'rows', help: 'the first and last value sampled' },
  },
  settle: (options, reference) => landscapeSettings(reference, options),
  features: persistenceLandscapes,
  async costs(context, { all, shape }, settings) {
    const { featureCosts } = await import('./numerics.ts');
    return featureCosts(context, persistenceLandscapes(all, settings), shape);
  },
};

/** At each sampled t, the `levels` greatest values of min(t - birth, death - t) that are above zero. */
export function persistenceLandscapes(
  inputs: readonly DiagramInput[],
  options: LandscapeOptions & SelectOptions = {},
): Features<LandscapeSettings> {
  checkOptions('persistenceLandscapes', options, [...Object.keys(landscape.options ?? {}), ...SELECT_OPTIONS]);
  const diagrams = selectBars(toDiagrams(inputs), options);
  const settings = { ...selection(diagrams, options), ...landscapeSettings(diagrams, options) };
  const { resolution, levels } = settings;
  const label = (k: number): string => `level ${Math.floor(k / resolution) + 1} sample ${(k % resolution) + 1}`;
  const draw = (points: Float64Array, place: number, landscape: Float64Array): void => {
    const range = settings.ranges[place];
    drawLandscape(points, range[0], (range[1] - range[0]) / (resolution - 1), resolution, landscape);
  };
  return { ...vectorise(diagrams, levels * resolution, label, draw), settings };
}

function landscapeSettings(diagrams: readonly Diagram[], options: LandscapeOptions): LandscapeSettings {
  const ranges = rangesOf(diagrams, options.ranges, 2, ({ first, last }) => {
    if (first === Infinity) return [0, 1];
    return [first, last > first ? last : first + Math.max(1, Math.abs(first))];
  });
  return {
    resolution: checkWhole('resolution', options.resolution ?? 100, 2),
    levels: checkWhole('levels', options.levels ?? 5, 1),
    ranges,
  };
}

/** Inserts each bar's tent into the sorted levels of the samples under it. */
function drawLandscape(
  points: Float64Array,
  first: number,
  step: number,
  samples: number,
  landscape: Float64Array,
): void {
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
