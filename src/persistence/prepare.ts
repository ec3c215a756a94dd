// Chooses a sample's filtration, and puts the sample in the form that it needs.
import { InputError } from '../core/errors.ts';
import { tooLarge } from '../core/workspace.ts';
import type { FiltrationKind } from '../diagram/filtration.ts';
import { elementSymbol, type Settings } from './options.ts';
import type { Grid, PointCloud, Sample } from './sample.ts';
import { pickPoints } from './spatial-order.ts';

export function defaultKind(sample: Sample, settings: Settings): FiltrationKind {
  if (sample.kind === 'distances' || sample.kind === 'edges') return 'rips';
  const isFunction = settings.superlevel || (sample.kind === 'grid' && !settings.window && !settings.pointMetric);
  if (isFunction) return asGrid(sample).shape.length > 1 ? 'cubical' : 'sublevel';
  const dimension = asPoints(sample, settings).dimension * (settings.window ?? 1);
  return (dimension === 2 || dimension === 3) && !settings.pointMetric ? 'alpha' : 'rips';
}

export function prepareSample(sample: Sample, kind: FiltrationKind, settings: Settings, memoryLimit: number): Sample {
  const { name } = sample;
  if (sample.kind === 'distances' || sample.kind === 'edges') {
    const form = sample.kind === 'edges' ? 'a list of edges' : 'a distance matrix';
    if (kind !== 'rips') throw new InputError(`${name} is ${form}, which takes the rips filtration and not ${kind}`);
    const refused = ['pointMetric', 'window', 'elements', ...(sample.kind === 'edges' ? ['subsample'] : [])];
    const setting = refused.find((key) => key in settings);
    if (setting) throw new InputError(`${name} is ${form}, to which ${setting} does not apply`);
    return sample;
  }
  if (kind === 'cubical' || kind === 'sublevel') {
    const grid = asGrid(sample);
    if (grid.shape.length <= (kind === 'cubical' ? 3 : 1)) return grid;
    const takes = kind === 'cubical' ? 'at most 3 axes' : 'one row or column; use cubical for an image';
    throw new InputError(`${name} is ${grid.shape.join(' × ')}, and the ${kind} filtration takes ${takes}`);
  }
  const cloud = slideWindow(selectElements(asPoints(sample, settings), settings), settings, memoryLimit);
  if (kind === 'alpha' && cloud.dimension > 3) {
    throw new InputError(`${name} has points in ${cloud.dimension} dimensions, and alpha takes at most 3; use rips`);
  }
  if (settings.pointMetric === 'cosine') checkDirections(cloud);
  return cloud;
}

// Axes of length 1 are left out.
function asGrid(sample: PointCloud | Grid): Grid {
  if (sample.kind === 'points' && sample.elements) {
    throw new InputError(`${sample.name} is a molecule, which takes the alpha or rips filtration, with no superlevel`);
  }
  const values = sample.kind === 'grid' ? sample.values : sample.coordinates;
  const shape = sample.kind === 'grid' ? sample.shape : [values.length / sample.dimension, sample.dimension];
  return { kind: 'grid', name: sample.name, shape: shape.filter((length) => length > 1), values };
}

// Rows are points, or the steps of a series. A single row under a window is a series too.
function asPoints(sample: PointCloud | Grid, { window }: Settings): PointCloud {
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

function selectElements(cloud: PointCloud, settings: Settings): PointCloud {
  const { kind, name, dimension, coordinates, elements } = cloud;
  if (settings.elements === undefined) return { kind, name, dimension, coordinates };
  if (!elements) throw new InputError(`${name} has no chemical symbols to select atoms by`);
  const wanted = settings.elements.split(' ');
  const atoms = [...elements.keys()].filter((atom) => wanted.includes(elementSymbol(elements[atom])));
  return { kind, name, ...pickPoints(cloud, atoms) };
}

function slideWindow(series: PointCloud, { window, delay = 1, stride = 1 }: Settings, memoryLimit: number): PointCloud {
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

function checkDirections({ name, dimension, coordinates }: PointCloud): void {
  for (let start = 0; start < coordinates.length; start += dimension) {
    if (coordinates.subarray(start, start + dimension).every((value) => value === 0)) {
      throw new InputError(`${name}: point ${start / dimension + 1} is the origin, which has no cosine distance`);
    }
  }
}
