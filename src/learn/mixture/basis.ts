// Chooses a mixture's terms, and their scales and bandwidths, from the training diagrams alone.
import { randomLcg } from 'd3-random';
import type { Context } from '../../compute/context.ts';
import type { Matrix } from '../../core/matrix.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { bandwidthRange } from '../../kernel/bandwidth.ts';
import { gramFromCosts } from '../../kernel/kernels/geodesic.ts';
import { dot, multiplyVector } from '../../numeric/dense.ts';
import { Lanczos } from '../../numeric/lanczos.ts';
import { mean } from '../../numeric/statistics.ts';
import { moments } from '../line.ts';
import { submatrix } from '../matrices.ts';
import { indices } from '../view.ts';
import { combineFeatures, type Features, frameOf } from './lattice.ts';
import { type Basis, type MixtureItems, type Shape, Sources, sizesAndShares, WIDTHS } from './sources.ts';
import type { Term } from './terms.ts';

/** In units of the median cost: one kernel that is local, and one that is nearly linear in the cost. */
const BANDWIDTHS = [1, 8];
const LAPLACIAN_BANDWIDTH = 2;
const MOST_GEODESIC_CHANNELS = 12;
/** Of pairs × bars^1.5, which is some minutes of one core. Beyond it the geodesic kernels are left out. */
const MOST_GEODESIC_WORK = 4e9;
/** As shares of a term's mean diagonal: a variance that is only rounding, and the least to divide by. */
const NO_VARIANCE = 1e-12;
const LEAST_SCALE = 1e-5;
const LANCZOS_STEPS = 60;
/** Lanczos finds the least eigenvalue from above. */
const SHIFT_MARGIN = 1.2;

/** `references` ascend. */
export async function chooseBasis(
  context: Context,
  items: MixtureItems,
  references: Int32Array,
  periodic: boolean,
): Promise<{ basis: Basis; sources: Sources }> {
  const { diagrams, covariates } = items;
  const lists = diagrams[0].bars;
  const symbols = diagrams.every(({ composition }) => composition)
    ? diagrams.flatMap(({ composition = {} }) => Object.keys(composition))
    : [];
  const elements = [...new Set(symbols)].sort();
  const columns = [...sizesAndShares(diagrams, { elements, periodic }).shares, ...covariates].map((column) => {
    const { centre, deviation } = moments(column);
    return { centre, deviation };
  });
  const terms: Term[] = [];
  const frames = lists.map((_, k) => frameOf(diagrams.map(({ bars }) => bars[k].points)));
  const basis = { frames, elements, periodic, columns, terms };
  const sources = new Sources(context, basis, items, diagrams.length, references);

  const addLinear = async (shape: Shape): Promise<void> => {
    const scale = varianceOf((await sources.of(shape)) as Features);
    if (scale > 0) terms.push({ ...shape, scale });
  };
  const addDecaying = async (shape: Shape, multiples: readonly number[]): Promise<void> => {
    const squares = submatrix((await sources.of(shape)) as Matrix, references, indices(references.length));
    const costs = shape.kind === 'laplacian' ? { ...squares, values: squares.values.map(Math.sqrt) } : squares;
    const { typical } = bandwidthRange(costs);
    for (const bandwidth of multiples.map((multiple) => multiple * typical)) {
      const gram = gramFromCosts(costs, bandwidth);
      const scale = 1 - mean(gram.values);
      const isGeodesic = shape.kind === 'gaussian' || shape.kind === 'laplacian';
      if (scale > LEAST_SCALE) terms.push({ ...shape, bandwidth, scale, ...(isGeodesic && { shift: shiftFor(gram) }) });
    }
  };

  const all = [...lists.keys()];
  const components = all.filter((k) => lists[k].dimension === 0);
  // In molecules, the bars of dimension 0 are the bonds and the nearest contacts.
  const sets = components.length > 1 && components.length < all.length ? [all, components] : [all];
  for (const [done, width] of WIDTHS.entries()) {
    context.onProgress({ stage: 'features', done, total: WIDTHS.length });
    for (const k of all) await addLinear({ kind: 'additive', channels: [k], width });
    for (const channels of sets) await addDecaying({ kind: 'features', channels, width }, BANDWIDTHS);
  }
  context.onProgress({ stage: 'features', done: WIDTHS.length, total: WIDTHS.length });
  if (columns.length > 0) await addLinear({ kind: 'line', channels: [] });
  if (covariates.length > 0) await addDecaying({ kind: 'covariates', channels: [] }, BANDWIDTHS);
  for (const channels of periodic ? [] : geodesicChannels(diagrams, references.length)) {
    await addDecaying({ kind: 'gaussian', channels }, BANDWIDTHS);
    await addDecaying({ kind: 'laplacian', channels }, [LAPLACIAN_BANDWIDTH]);
  }
  return { basis, sources };
}

/** The channels of all the points, where some are of subsets or other filtrations: each alone, and together. */
function geodesicChannels(diagrams: readonly Diagram[], references: number): number[][] {
  const lists = diagrams[0].bars;
  const work = lists.map((_, k) => mean(diagrams.map(({ bars }) => (bars[k].points.length / 2) ** 1.5)));
  const used = [...lists.keys()].filter((k) => work[k] > 0);
  const whole = used.filter((k) => (lists[k].channel ?? 'all') === 'all');
  const chosen = (whole.length > 0 ? whole : used).slice(0, MOST_GEODESIC_CHANNELS);
  const pairs = references * (references < diagrams.length ? diagrams.length : references / 2);
  if (pairs * chosen.reduce((sum, k) => sum + work[k], 0) > MOST_GEODESIC_WORK) return [];
  return [...chosen.map((k) => [k]), ...(chosen.length > 1 ? [chosen] : [])];
}

/** Per item that has any features, so that a rare channel is not blown up. */
function varianceOf(features: Features): number {
  const { starts, values } = features;
  const items = indices(starts.length - 1);
  const sum = combineFeatures(features, items, new Float64Array(items.length).fill(1));
  const squares = dot(values, 0, values, 0, values.length);
  const spread = squares - dot(sum, 0, sum, 0, sum.length) / items.length;
  if (!(spread > NO_VARIANCE * squares)) return 0;
  return Math.max(spread, LEAST_SCALE * squares) / items.filter((item) => starts[item + 1] > starts[item]).length;
}

function shiftFor(gram: Matrix): number {
  const random = randomLcg(1);
  const start = Float64Array.from({ length: gram.rows }, () => random() - 0.5);
  const lanczos = new Lanczos((vector, product) => void multiplyVector(gram, vector, product), start);
  return SHIFT_MARGIN * Math.max(0, -Math.min(...lanczos.extend(LANCZOS_STEPS).basis().values));
}
