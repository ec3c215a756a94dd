import { COMPUTE_OPTIONS, type ComputeOptions } from '../compute/context.ts';
import { checkAtLeast, checkChoice, checkPositive, checkWhole, InputError } from '../core/errors.ts';
import {
  FILTRATION_KINDS,
  FILTRATION_SETTINGS,
  type Filtration,
  type FiltrationKind,
  FUNCTIONS,
  type FunctionName,
  POINT_METRICS,
  type PointMetric,
} from '../diagram/filtration.ts';

/** Everything, besides the data and the homology dimensions, that decides a diagram. */
export interface FiltrationOptions {
  /** Default: `alpha` for Euclidean points in 2 or 3 dimensions, `cubical` for images, `sublevel` for series, `extended` for unweighted graphs, else `rips`. */
  readonly filtration?: FiltrationKind;
  /** Stops the filtration at this radius (alpha), edge length (Rips) or value (grids). */
  readonly threshold?: number;
  /** The distance between points, for Rips. Default: `euclidean`. */
  readonly pointMetric?: PointMetric;
  /** Sweeps a grid from its highest value down. The bars are those of the negated values. */
  readonly superlevel?: boolean;
  /** Turns a series into points, each made of this many of its values. */
  readonly window?: number;
  /** Steps between the values of a window. Default: 1. */
  readonly delay?: number;
  /** Steps from one window to the next. Default: 1. */
  readonly stride?: number;
  /** Keeps at most this many points, each the farthest from those kept before it. */
  readonly subsample?: number;
  /** Keeps only the atoms with these chemical symbols. */
  readonly elements?: readonly string[];
  /** Drops bars shorter than this. */
  readonly minPersistence?: number;
  /** A cell does not repeat across an empty layer wider than this. Default: no limit, and 7 in `fit`. */
  readonly vacuum?: number;
  /** What to sweep a graph, mesh or thresholded image by. Default: a graph's `values` or `degree`; a mesh's `height`. */
  readonly function?: FunctionName;
  /** For `hks`. Default: 10. */
  readonly diffusionTime?: number;
  /** The direction of `height`. Default: the last axis. */
  readonly toward?: readonly number[];
  /** For `radial`; in an image, in parts of each side. Default: the middle. */
  readonly centre?: readonly number[];
  /** An image's shape is what lies above this. Default: the middle of its range. */
  readonly foreground?: number;
  /** The shape is what lies below `foreground`. */
  readonly dark?: boolean;
}

export interface PersistenceOptions extends FiltrationOptions, ComputeOptions {
  /** Homology dimensions. Default: 1, or 0 for a series, which has no other. */
  readonly dimensions?: readonly number[];
  /** Gives alpha and Rips bars `birthPoints` and `deathPoints`. */
  readonly simplices?: boolean;
  /** Gigabytes that the computation may use. Default: 4. */
  readonly memoryLimit?: number;
}

export const PERSISTENCE_OPTIONS = /* @__PURE__ */ (() => [
  'filtration',
  ...Object.keys(FILTRATION_SETTINGS),
  'dimensions',
  'simplices',
  'memoryLimit',
  ...COMPUTE_OPTIONS,
])() as readonly (keyof PersistenceOptions)[];

export type FiltrationSettings = Omit<Filtration, 'kind'>;

/** The options that compute a recorded filtration again. */
export function filtrationOptions({ kind, elements, toward, centre, ...settings }: Filtration): FiltrationOptions {
  return {
    filtration: kind,
    ...settings,
    ...(elements !== undefined && { elements: elements.split(' ') }),
    ...(toward !== undefined && { toward: vectorOf(toward) }),
    ...(centre !== undefined && { centre: vectorOf(centre) }),
  };
}

/** A vector from the text in which a filtration records it. */
export function vectorOf(text: string): number[] {
  return text.split(' ').map(Number);
}

/** Checks the options, and returns those that differ from their defaults. */
export function settingsOf(options: FiltrationOptions): FiltrationSettings {
  const { threshold, window, subsample, elements, diffusionTime, foreground } = options;
  if (options.filtration !== undefined) checkChoice('filtration', options.filtration, FILTRATION_KINDS);
  const superlevel = checkChoice('superlevel', options.superlevel ?? false, [true, false]);
  const unlimited = threshold === undefined || threshold === (superlevel ? -Infinity : Infinity);
  if (!unlimited && !Number.isFinite(threshold)) {
    throw new InputError(`threshold must be a finite number, not ${String(threshold)}`);
  }
  const settings: FiltrationSettings = {
    threshold: unlimited ? undefined : threshold,
    pointMetric: unless(checkChoice('pointMetric', options.pointMetric ?? 'euclidean', POINT_METRICS), 'euclidean'),
    superlevel: unless(superlevel, false),
    window: window === undefined ? undefined : checkWhole('window', window, 1),
    delay: unless(checkWhole('delay', options.delay ?? 1, 1), 1),
    stride: unless(checkWhole('stride', options.stride ?? 1, 1), 1),
    subsample: subsample === undefined ? undefined : checkWhole('subsample', subsample, 1),
    elements: elements === undefined ? undefined : listElements(elements),
    minPersistence: unless(checkAtLeast('minPersistence', options.minPersistence ?? 0, 0), 0),
    vacuum: (options.vacuum ?? Infinity) === Infinity ? undefined : checkPositive('vacuum', options.vacuum as number),
    function: options.function === undefined ? undefined : checkChoice('function', options.function, FUNCTIONS),
    diffusionTime:
      diffusionTime === undefined
        ? undefined
        : unless(checkPositive('diffusionTime', diffusionTime), DEFAULT_DIFFUSION_TIME),
    toward: listNumbers('toward', options.toward),
    centre: listNumbers('centre', options.centre),
    foreground,
    dark: unless(checkChoice('dark', options.dark ?? false, [true, false]), false),
  };
  if (!Number.isFinite(foreground ?? 0))
    throw new InputError(`foreground must be a finite number, not ${String(foreground)}`);
  for (const [setting, owner] of [
    ['diffusionTime', 'hks'],
    ['toward', 'height'],
    ['centre', 'radial'],
  ] as const) {
    if (options[setting] !== undefined && settings.function !== owner)
      throw new InputError(`${setting} needs the function ${owner}`);
  }
  if (window === undefined && (settings.delay ?? settings.stride) !== undefined) {
    throw new InputError('delay and stride belong to a sliding window; give its length as window');
  }
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

export const DEFAULT_DIFFUSION_TIME = 10;
const DEFAULT_MEMORY_GB = 4;

/** In bytes. */
export function memoryLimitOf({ memoryLimit = DEFAULT_MEMORY_GB }: PersistenceOptions): number {
  return 1e9 * checkPositive('memoryLimit', memoryLimit);
}

/** A chemical symbol as it is usually written, such as `Cl`. */
export function elementSymbol(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1).toLowerCase();
}

function listElements(elements: readonly string[]): string {
  const isSymbol = (text: unknown): boolean => typeof text === 'string' && /^[^\s,]+$/.test(text);
  if (!Array.isArray(elements) || elements.length === 0 || !elements.every(isSymbol)) {
    throw new InputError(`elements must be a list of chemical symbols, not ${JSON.stringify(elements)}`);
  }
  return [...new Set(elements.map(elementSymbol))].sort().join(' ');
}

function listNumbers(name: string, vector: readonly number[] | undefined): string | undefined {
  if (vector === undefined) return undefined;
  const numbers = Array.isArray(vector) ? vector.map(Number) : [];
  if (numbers.length > 0 && numbers.every(Number.isFinite)) return numbers.join(' ');
  throw new InputError(`${name} must be a list of numbers, not ${JSON.stringify(vector)}`);
}

function unless<Value>(value: Value, standard: Value): Value | undefined {
  return value === standard ? undefined : value;
}
