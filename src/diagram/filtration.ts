import type { OptionDefinitions } from '../core/options.ts';

export const FILTRATION_KINDS = ['alpha', 'rips', 'cubical', 'sublevel', 'extended'] as const;
export type FiltrationKind = (typeof FILTRATION_KINDS)[number];

export const POINT_METRICS = ['euclidean', 'manhattan', 'chebyshev', 'cosine'] as const;
export type PointMetric = (typeof POINT_METRICS)[number];

export const FUNCTIONS = ['degree', 'hks', 'values', 'height', 'radial', 'distance'] as const;
export type FunctionName = (typeof FUNCTIONS)[number];

/** The kinds of bar in extended persistence, in GUDHI's order. Each is a channel. */
export const EXTENDED_KINDS = ['ordinary', 'relative', 'extended+', 'extended-'] as const;

/**
 * Everything, besides the data and the homology dimensions, that decides a diagram. Values are plain strings,
 * numbers and booleans so that files can store them as columns. A setting at its default is left out.
 */
export interface Filtration {
  readonly kind: FiltrationKind;
  /** The filtration stops here; bars still alive end at it and are marked as cut off. */
  readonly threshold?: number;
  readonly pointMetric?: PointMetric;
  /** The bars are those of the negated values, so that no birth follows its death. */
  readonly superlevel?: boolean;
  readonly window?: number;
  readonly delay?: number;
  readonly stride?: number;
  readonly subsample?: number;
  /** The chemical symbols kept, sorted and separated by spaces. */
  readonly elements?: string;
  readonly minPersistence?: number;
  readonly vacuum?: number;
  readonly function?: FunctionName;
  readonly diffusionTime?: number;
  /** Numbers separated by spaces, as is the next. */
  readonly toward?: string;
  readonly centre?: string;
  readonly foreground?: number;
  readonly dark?: boolean;
}

type SettingName = Exclude<keyof Filtration, 'kind'>;

/** Each setting as an option. A filtration's definition says which of them it takes. */
export const FILTRATION_SETTING_OPTIONS: OptionDefinitions<Pick<Filtration, SettingName>> = {
  threshold: { type: 'number', value: 'value', help: 'stop the filtration here' },
  pointMetric: { type: POINT_METRICS, help: 'the distance between points, for rips' },
  superlevel: { type: 'boolean', help: 'sweep an image or series from high values to low' },
  window: { type: 'whole', value: 'count', help: 'embed a series as windows of this many values' },
  delay: { type: 'whole', value: 'steps', help: 'steps between the values of a window' },
  stride: { type: 'whole', value: 'steps', help: 'steps between windows' },
  subsample: { type: 'whole', value: 'count', help: 'use this many farthest points' },
  elements: { type: 'words', value: 'symbols', help: 'use only these atoms, such as C,N' },
  minPersistence: { type: 'number', value: 'length', help: 'drop shorter bars' },
  vacuum: { type: 'number', value: 'width', help: 'a cell does not repeat across a wider empty layer (fit: 7)' },
  function: { type: FUNCTIONS, help: 'what to sweep a graph, mesh or thresholded image by' },
  diffusionTime: { type: 'number', value: 't', help: 'for hks (default: 10)' },
  toward: { type: 'words', value: 'vector', help: 'the direction of height (default: the last axis)' },
  centre: { type: 'words', value: 'point', help: 'for radial; in an image, in parts of each side' },
  foreground: { type: 'number', value: 'level', help: "threshold an image here (default: its range's middle)" },
  dark: { type: 'boolean', help: 'the shape in an image is below that level' },
};

/** The type in which files store each setting. */
export const FILTRATION_SETTINGS = /* @__PURE__ */ (() =>
  Object.fromEntries(
    Object.entries(FILTRATION_SETTING_OPTIONS).map(([name, { type }]) => [
      name,
      type === 'boolean' ? type : type === 'number' || type === 'whole' ? 'number' : 'string',
    ]),
  ))() as Readonly<Record<SettingName, 'number' | 'string' | 'boolean'>>;

/** One line such as `rips (threshold 2)`. Two filtrations are the same exactly when their descriptions are. */
export function describeFiltration({ kind, ...settings }: Filtration): string {
  const parts = Object.entries(settings)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key} ${value}`)
    .sort();
  return parts.length > 0 ? `${kind} (${parts.join(', ')})` : kind;
}
