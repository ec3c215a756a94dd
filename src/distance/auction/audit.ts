// Checks what is otherwise taken on trust from the shader, by a float64 pass over all pairs of bars: that its bound is a
// lower bound, and that its list has every edge that a cheaper matching could use.
import type { Cost } from '../layer/cost.ts';
import { COLUMNS, LISTED, MATCHING } from './loaded-pair.ts';
import { MAX_GPU_BARS, TOP_COST } from './result.ts';

/** The share of a cost that covers this pass's own rounding, for each bar. */
const ROUNDING = 8 * Number.EPSILON;

/** What the shader says of the loaded pair. */
export interface Claim {
  /** Birth and death of each row bar in turn. */
  readonly rows: Float64Array;
  readonly columnDuals: Int32Array;
  /** The host's cost for 1 of the shader's. */
  readonly unit: number;
  /** The matching's cost. */
  readonly total: number;
  readonly bound: number;
  /** How many edges are in LISTED. Undefined if the bound was near enough. */
  readonly edges: number | undefined;
}

const DUALS = { rows: new Float64Array(MAX_GPU_BARS), columns: new Float64Array(MAX_GPU_BARS + 1) };

/** What is wrong with the claim, or undefined if nothing is. */
export function auditFault(claim: Claim, cost: Cost): string | undefined {
  const bars = claim.rows.length / 2 + claim.columnDuals.length;
  const bound = deriveDuals(claim, cost) + ROUNDING * bars * TOP_COST * claim.unit;
  if (!(claim.bound <= bound)) return 'it overstated a lower bound';
  // A matching costs the duals' sum plus the slack of each of its edges.
  const isWhole = claim.edges === undefined || listsAllWithin(claim.total - bound, claim, claim.edges, cost);
  return isWhole ? undefined : 'it left an edge off a list';
}

/** Makes the columns' duals feasible, gives each row the greatest that they allow, and returns the sum of all. */
function deriveDuals({ rows, columnDuals, unit }: Claim, cost: Cost): number {
  const { births, deaths, diagonals } = COLUMNS;
  const { columns: duals } = DUALS;
  const last = columnDuals.length;
  let sum = 0;
  for (let column = 1; column <= last; column++) {
    duals[column] = Math.min(columnDuals[column - 1] * unit, diagonals[column]);
    sum += duals[column];
  }
  for (let row = 0; row < rows.length / 2; row++) {
    const birth = rows[2 * row];
    const death = rows[2 * row + 1];
    let least = cost.toDiagonal(death - birth);
    for (let column = 1; column <= last; column++) {
      const value = cost.of(births[column] - birth, deaths[column] - death) - duals[column];
      if (value < least) least = value;
    }
    DUALS.rows[row] = least;
    sum += least;
  }
  return sum;
}

/** Whether each edge with less than this slack is matched or listed, or else saves nothing over the diagonal. */
function listsAllWithin(slack: number, { rows, columnDuals }: Claim, edges: number, cost: Cost): boolean {
  const { births, deaths, diagonals } = COLUMNS;
  const { columns: duals } = DUALS;
  const last = columnDuals.length;
  const keyOf = (row: number, column: number): number => row * (last + 1) + column;
  const listed = new Set<number>();
  for (let edge = 0; edge < edges; edge++) listed.add(keyOf(LISTED.rows[edge], LISTED.columns[edge]));
  for (let row = 0; row < rows.length / 2; row++) {
    const birth = rows[2 * row];
    const death = rows[2 * row + 1];
    const limit = DUALS.rows[row] + slack;
    for (let column = 1; column <= last; column++) {
      const value = cost.of(births[column] - birth, deaths[column] - death);
      if (value - duals[column] >= limit || column === MATCHING.columns[row]) continue;
      const saves = value < (cost.toDiagonal(death - birth) + diagonals[column]) * (1 - ROUNDING);
      if (saves && !listed.has(keyOf(row, column))) return false;
    }
  }
  return true;
}
