// The default model, as plain data.
import type { Design } from '../observations.ts';
import type { Process } from './process.ts';
import type { Basis } from './sources.ts';

/** Its arrays run over the reference items. */
export interface Mixture {
  readonly model: 'mixture';
  readonly basis: Basis;
  readonly process: Process;
  /** See `FittedProcess`. */
  readonly factor: Float64Array;
  /** Those that have an intercept. */
  readonly groups: readonly string[];
  /** The references' covariates, and then a column of ones and zeros for each of those groups. */
  readonly columns: readonly Float64Array[];
  /** Predicts the size of an error in units of its spread, from the first few references, if that size is uneven. */
  readonly unevenness?: Process;
  /** For each training item, the width by which its held-out error is judged. */
  readonly widths: Float64Array;
  /** The greatest spread of an item in the domain that is not near a training item; for a total, per atom. */
  readonly greatestSpread: number;
}

/** The design's covariates, and then a column for each of these groups. */
export function designColumns({ covariates, groups }: Design, levels: readonly string[]): Float64Array[] {
  const indicators = levels.map((level) =>
    Float64Array.from(groups?.codes ?? [], (code) => +(groups?.levels[code] === level)),
  );
  return [...covariates.map(({ values }) => values), ...indicators];
}

/** The errors' sizes are scaled to a mean of 1, and no item is trusted to do much better than that. */
const LEAST_UNEVENNESS = 0.15;

export function widthsOf(spreads: Float64Array, unevenness?: Float64Array): Float64Array {
  return unevenness ? spreads.map((spread, i) => spread * Math.max(unevenness[i], LEAST_UNEVENNESS)) : spreads;
}
