// Checks what is otherwise taken on trust from the shader, by a float64 pass over all pairs of bars: that its bound is a
// lower bound, and that its list has every edge that a cheaper matching could use.
import type { Cost } from '../layer/cost.ts';
import { kdSort } from '../layer/kd-order.ts';
import { COLUMNS, LISTED, MATCHING } from './loaded-pair.ts';
import { MAX_FLAT_BARS, MAX_GPU_BARS, TOP_COST } from './result.ts';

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

/** Only bars that overlap can gain from a match, so the pass skips each run of this many neighbouring columns that a row misses. */
const RUN = 16;
const RUNS = {
  columns: new Int32Array(MAX_GPU_BARS),
  births: new Float64Array(MAX_GPU_BARS / RUN),
  deaths: new Float64Array(MAX_GPU_BARS / RUN),
};

/** Edges that save something over the diagonal, and cost little more than their two duals. */
interface NearEdges {
  readonly slack: number;
  readonly edges: { row: number; column: number; reducedCost: number }[];
}

/** What is wrong with the claim, or undefined if nothing is. */
export function auditFault(claim: Claim, cost: Cost): string | undefined {
  const { rows, columnDuals, unit, total, edges } = claim;
  const rounding = ROUNDING * (rows.length / 2 + columnDuals.length) * TOP_COST * unit;
  // A matching costs the duals' sum plus the slack of each of its edges. If the bound holds, no more slack than this matters.
  const near: NearEdges = { slack: edges === undefined ? 0 : Math.max(total - claim.bound, 0), edges: [] };
  const bound = loadColumns(claim) + deriveRowDuals(claim, cost, near) + rounding;
  if (!(claim.bound <= bound)) return 'it overstated a lower bound';
  if (edges === undefined) return undefined;
  const listed = new Set<number>();
  for (let edge = 0; edge < edges; edge++) listed.add(keyOf(LISTED.rows[edge], LISTED.columns[edge]));
  const isWhole = near.edges.every(
    ({ row, column, reducedCost }) =>
      reducedCost >= DUALS.rows[row] + (total - bound) || listed.has(keyOf(row, column)),
  );
  return isWhole ? undefined : 'it left an edge off a list';
}

/** Makes the columns' duals feasible, and returns their sum. */
function loadColumns({ columnDuals, unit }: Claim): number {
  const { births, deaths, diagonals } = COLUMNS;
  const count = columnDuals.length;
  for (let i = 0; i < count; i++) RUNS.columns[i] = i + 1;
  if (count > MAX_FLAT_BARS)
    kdSort(RUNS.columns, [births, deaths], Math.ceil(count / RUN), (run) => Math.min(count, run * RUN));
  let sum = 0;
  for (let i = 0; i < count; i++) {
    const column = RUNS.columns[i];
    const run = Math.floor(i / RUN);
    const isFirst = i % RUN === 0;
    RUNS.births[run] = Math.min(births[column], isFirst ? Infinity : RUNS.births[run]);
    RUNS.deaths[run] = Math.max(deaths[column], isFirst ? -Infinity : RUNS.deaths[run]);
    DUALS.columns[column] = Math.min(columnDuals[column - 1] * unit, diagonals[column]);
    sum += DUALS.columns[column];
  }
  return sum;
}

/** Gives each row the greatest dual that the columns allow, and returns their sum. Collects the near edges. */
function deriveRowDuals({ rows, columnDuals }: Claim, cost: Cost, { slack, edges }: NearEdges): number {
  const { births, deaths, diagonals } = COLUMNS;
  const { columns: duals } = DUALS;
  const count = columnDuals.length;
  let sum = 0;
  for (let row = 0; row < rows.length / 2; row++) {
    const birth = rows[2 * row];
    const death = rows[2 * row + 1];
    const own = MATCHING.columns[row];
    const diagonal = cost.toDiagonal(death - birth);
    let least = diagonal;
    if (own > 0) least = Math.min(least, cost.of(births[own] - birth, deaths[own] - death) - duals[own]);
    let limit = least + slack;
    for (let run = 0, first = 0; first < count; run++, first += RUN) {
      if (RUNS.births[run] >= death || RUNS.deaths[run] <= birth) continue;
      for (let i = first, end = Math.min(first + RUN, count); i < end; i++) {
        const column = RUNS.columns[i];
        const value = cost.of(births[column] - birth, deaths[column] - death);
        const reducedCost = value - duals[column];
        if (!(reducedCost < limit) || column === own) continue;
        if (slack > 0 && value < (diagonal + diagonals[column]) * (1 - ROUNDING))
          edges.push({ row, column, reducedCost });
        least = Math.min(least, reducedCost);
        limit = least + slack;
      }
    }
    DUALS.rows[row] = least;
    sum += least;
  }
  return sum;
}

function keyOf(row: number, column: number): number {
  return row * (MAX_GPU_BARS + 1) + column;
}
