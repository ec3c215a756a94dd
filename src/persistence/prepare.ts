// Chooses a sample's filtration, and puts the sample in the form that it needs.
import { InputError } from '../core/errors.ts';
import { tooLarge } from '../core/workspace.ts';
import type { FiltrationKind } from '../diagram/filtration.ts';
import { elementSymbol, type FiltrationSettings } from './options.ts';
import type { EdgeList, Grid, PointCloud, Sample } from './sample.ts';
import { pickPoints } from './spatial-order.ts';
import { describeCoordinate, firstOutside } from './validate.ts';

export function defaultKind(sample: Sample, settings: FiltrationSettings): FiltrationKind {
  if (isGraph(sample)) {
    const hasFunction = settings.function ?? sample.vertexValues ?? (sample.kind === 'edges' && sample.unweighted);
    if (hasFunction) return (settings.superlevel ?? settings.threshold) === undefined ? 'extended' : 'sublevel';
  }
  if (sample.kind === 'distances' || sample.kind === 'edges') return 'rips';
  const isFunction = settings.superlevel || (sample.kind === 'grid' && !settings.window && !settings.pointMetric);
  if (isFunction) return asGrid(sample, 'cubical').shape.length > 1 ? 'cubical' : 'sublevel';
  const dimension = asPoints(sample, settings).dimension * (settings.window ?? 1);
  return (dimension === 2 || dimension === 3) && !settings.pointMetric ? 'alpha' : 'rips';
}

/** Whether it is a graph or a mesh. */
export function isGraph(sample: Sample): sample is EdgeList | (PointCloud & Required<Pick<PointCloud, 'faces'>>) {
  return sample.kind === 'edges' || (sample.kind === 'points' && sample.faces !== undefined);
}

/** The function on a graph's vertices depends on the graph if none is named, so it is always recorded. */
export function settingsFor(sample: Sample, kind: FiltrationKind, settings: FiltrationSettings): FiltrationSettings {
  if (settings.function || !isGraph(sample) || (kind !== 'extended' && kind !== 'sublevel')) return settings;
  return { ...settings, function: sample.vertexValues ? 'values' : sample.kind === 'edges' ? 'degree' : 'height' };
}

export const FORM_NAMES = { distances: 'a distance matrix', edges: 'a list of edges' };
/** Larger coordinates could give distances that are not finite. */
const LARGEST_COORDINATE = 1e300;

/** The points that a sample stands for, once atoms are selected and a window is slid. */
export function preparePoints(
  sample: Sample,
  kind: FiltrationKind,
  settings: FiltrationSettings,
  memoryLimit: number,
): PointCloud {
  const cloud = asPoints(asArray(sample, kind), settings);
  const { name, dimension, coordinates } = cloud;
  const bad = firstOutside(coordinates, -LARGEST_COORDINATE, LARGEST_COORDINATE);
  if (bad >= 0) {
    const fault = Number.isFinite(coordinates[bad]) ? `is beyond ${LARGEST_COORDINATE}` : 'is not a finite number';
    throw new InputError(`${name}: ${describeCoordinate(bad, dimension)} ${fault}`);
  }
  const refused = kind === 'alpha' ? ['window', 'subsample'].find((setting) => setting in settings) : kind;
  if (cloud.cell && refused) {
    const remedy = 'use --cluster to take its atoms as an isolated cluster';
    throw new InputError(`${name} is periodic, to which ${refused} does not apply; ${remedy}`);
  }
  return slideWindow(selectElements(cloud, settings), settings, memoryLimit);
}

function asArray(sample: Sample, kind: FiltrationKind): PointCloud | Grid {
  if (sample.kind === 'points' || sample.kind === 'grid') return sample;
  const takes = sample.kind === 'edges' ? 'rips, sublevel or extended' : 'rips';
  throw new InputError(
    `${sample.name} is ${FORM_NAMES[sample.kind]}, which takes the ${takes} filtration and not ${kind}`,
  );
}

/** Axes of length 1 are left out. */
export function asGrid(given: Sample, kind: FiltrationKind): Grid {
  const sample = asArray(given, kind);
  if (sample.kind === 'points' && (sample.elements || sample.cell)) {
    throw new InputError(`${sample.name} is a molecule, which takes the alpha or rips filtration, with no superlevel`);
  }
  const values = sample.kind === 'grid' ? sample.values : sample.coordinates;
  const shape = sample.kind === 'grid' ? sample.shape : [values.length / sample.dimension, sample.dimension];
  return { kind: 'grid', name: sample.name, shape: shape.filter((length) => length > 1), values };
}

// Rows are points, or the steps of a series. A single row under a window is a series too.
function asPoints(sample: PointCloud | Grid, { window }: FiltrationSettings): PointCloud {
  const { name } = sample;
  if (sample.kind === 'grid' && sample.shape.length > 2) {
    throw new InputError(`${name} is ${sample.shape.join(' × ')}, which is not a table of points`);
  }
  const cloud: PointCloud =
    sample.kind === 'points'
      ? sample
      : { kind: 'points', name, dimension: sample.shape[1] ?? 1, coordinates: sample.values };
  return window !== undefined && cloud.coordinates.length === cloud.dimension ? { ...cloud, dimension: 1 } : cloud;
}

function selectElements(cloud: PointCloud, settings: FiltrationSettings): PointCloud {
  const { elements, ...bare } = cloud;
  if (settings.elements === undefined) return bare;
  if (!elements) throw new InputError(`${cloud.name} has no chemical symbols to select atoms by`);
  const wanted = settings.elements.split(' ');
  const atoms = [...elements.keys()].filter((atom) => wanted.includes(elementSymbol(elements[atom])));
  return { ...bare, ...pickPoints(cloud, atoms) };
}

function slideWindow(
  series: PointCloud,
  { window, delay = 1, stride = 1 }: FiltrationSettings,
  memoryLimit: number,
): PointCloud {
  if (window === undefined) return series;
  const { kind, name, dimension } = series;
  const length = series.coordinates.length / dimension;
  const span = (window - 1) * delay + 1;
  if (span > length) throw new InputError(`${name} has ${length} steps, and a window spans ${span}`);
  const steps = window * (Math.floor((length - span) / stride) + 1);
  const bytes = 8 * (dimension + 1) * steps;
  if (bytes > memoryLimit) throw tooLarge(name, bytes, memoryLimit, 'take a shorter window or a longer stride');
  const picks = new Int32Array(steps).map((_, i) => Math.floor(i / window) * stride + (i % window) * delay);
  return { kind, name, dimension: window * dimension, coordinates: pickPoints(series, picks).coordinates };
}
