// An additive kernel's part of a prediction is Σ coefficient · ⟨reference's features, item's features⟩. Summing the
// references first gives a value at each node of the lattice, and a bar's share is that surface at the bar.
import { zeroMatrix } from '../../core/matrix.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { solve } from '../../numeric/cholesky.ts';
import { addScaled, dot } from '../../numeric/dense.ts';
import { take } from '../observations.ts';
import { addProducts } from './feature-products.ts';
import { combineFeatures, type Features, finiteBars, spreadBars } from './lattice.ts';
import type { Mixture } from './mixture.ts';
import { type Basis, type Sources, sizesAndShares, WIDTHS } from './sources.ts';
import { CONSTANT_VARIANCE, type Term } from './terms.ts';
import { factorWithNoise } from './weights.ts';

/** Items that include a mixture's references, with their channels aligned. */
export interface Joint {
  readonly diagrams: readonly Diagram[];
  readonly sources: Sources;
  readonly references: Int32Array;
}

interface Surface {
  readonly channel: number;
  readonly width: number;
  /** By the key of each node. */
  readonly values: ReadonlyMap<number, number>;
}

/** A sum over an item's bars and atoms, and a constant. For molecules, it is the process times the number of atoms. */
export interface AdditivePart {
  readonly surfaces: readonly Surface[];
  /** For an atom of each of the basis's elements, and last for one of any other. */
  readonly ofAtoms: Float64Array;
  readonly constant: number;
}

export async function additivePart({ basis, process }: Mixture, joint: Joint, output: number): Promise<AdditivePart> {
  const { coefficients, ...line } = process.outputs[output];
  const count = basis.elements.length;
  const slopes = line.slopes.slice(0, count && count + 1);
  let intercept =
    line.intercept + process.unit * CONSTANT_VARIANCE * coefficients.reduce((sum, value) => sum + value, 0);
  const surfaces: Surface[] = [];
  for (const [k, term] of basis.terms.entries()) {
    if (term.kind !== 'additive' && term.kind !== 'line') continue;
    const features = (await joint.sources.of(term)) as Features;
    const factor = (process.unit * process.weights[k]) / term.scale;
    const sums = combineFeatures(features, joint.references, coefficients).map((sum) => factor * sum);
    if (term.kind === 'additive') {
      surfaces.push(surfaceOf(term, features, sums));
      continue;
    }
    for (const [j, { centre, deviation }] of basis.columns.slice(0, slopes.length).entries()) {
      slopes[j] += deviation && sums[j] / deviation;
      intercept -= deviation && (sums[j] * centre) / deviation;
    }
  }
  if (count === 0) return { surfaces, ofAtoms: new Float64Array(1), constant: intercept };
  // The line is per atom: its intercept is what every atom brings, and its slope on 1 / atoms is the constant.
  return { surfaces, ofAtoms: slopes.map((slope, j) => intercept + (j < count ? slope : 0)), constant: slopes[count] };
}

function surfaceOf({ channels, width }: Term, { keys }: Features, sums: Float64Array): Surface {
  return {
    channel: channels[0],
    width: width as number,
    values: new Map(Array.from(keys, (key, node) => [key, sums[node]])),
  };
}

const MOST_FOR_INVARIANT = 400;
const INVARIANT_RIDGE = 0.1;
/** An atom's amount is all but free. */
const ATOM_VARIANCE = 1e4;

/**
 * The smallest amounts for bars that, with any for atoms, add up to about 1 in every training molecule. Every fullerene
 * has 12 pentagons, so no fit can tell their energy from a constant; this finds that each is a twelfth of it.
 */
export async function invariantPart({ basis }: Mixture, joint: Joint): Promise<AdditivePart> {
  const items = joint.references.subarray(0, MOST_FOR_INVARIANT);
  const { sizes, shares } = sizesAndShares(joint.diagrams, basis);
  const own = take(sizes, items);
  const counts = shares.slice(0, -1).map((column) => take(column, items).map((share, i) => share * own[i]));
  const terms = basis.terms.filter(({ kind, width }) => kind === 'additive' && width === WIDTHS[1]);
  const features = (await Promise.all(terms.map((term) => joint.sources.of(term)))) as Features[];
  const gram = zeroMatrix(items.length, items.length);
  for (const part of features) addProducts(gram, 1, part, items, items);
  for (const [i, size] of own.entries()) {
    const row = gram.values.subarray(i * items.length, (i + 1) * items.length);
    for (const [j, other] of own.entries()) row[j] *= size * other;
    for (const column of counts) addScaled(row, ATOM_VARIANCE * column[i], column);
  }
  const coefficients = solve(factorWithNoise(gram, INVARIANT_RIDGE), own.slice().fill(1));
  const weights = coefficients.map((coefficient, i) => coefficient * own[i]);
  return {
    surfaces: terms.map((term, k) => surfaceOf(term, features[k], combineFeatures(features[k], items, weights))),
    ofAtoms: Float64Array.from([
      ...counts.map((column) => ATOM_VARIANCE * dot(column, 0, coefficients, 0, column.length)),
      0,
    ]),
    constant: 0,
  };
}

/** What the part gives each bar of each channel. */
export function barAmounts({ frames }: Basis, { surfaces }: AdditivePart, { bars }: Diagram): Float64Array[] {
  const amounts = bars.map(({ points }) => new Float64Array(points.length / 2));
  for (const { channel, width, values } of surfaces) {
    spreadBars(finiteBars(bars[channel].points, frames[channel]), frames[channel], width, (key, value, bar) => {
      amounts[channel][bar] += value * (values.get(key) ?? 0);
    });
  }
  return amounts;
}
