// Fills a matrix from a function of two items. A pair, a Gram matrix and a cross matrix all come through here, and on the
// CPU an entry does not depend on the tile that holds it.
import type { Context } from '../compute/context.ts';
import type { PairCost } from '../compute/pair-cost.ts';
import { runPairwise } from '../compute/pairwise.ts';
import type { Accelerator, PairwiseResult, TileResult, TileWork } from '../compute/pairwise-job.ts';
import type { Task } from '../compute/task.ts';
import { firstColumnItem, isTriangle, mirror, type Shape } from '../compute/tiles.ts';
import type { Matrix } from '../core/matrix.ts';

/** A tile's entries from a GPU. */
export interface Estimates {
  /** NaN where the CPU must compute the entry. */
  readonly values: Float64Array<ArrayBuffer>;
  /** The most that the others may differ from their true values, as a share of those. */
  readonly error: number;
  /** The CPU checks one of them in this many. */
  readonly auditInterval: number;
}

export type PairTask<Data> = Task<{ shape: Shape; data: Data }, TileWork<Estimates>, TileResult>;

export interface PairJob<Data> {
  readonly shape: Shape;
  readonly data: Data;
  readonly cost: PairCost;
  openAccelerator?(): Promise<Accelerator<Estimates> | undefined>;
}

export function pairTask<Data>(
  name: string,
  measure: (data: Data) => (i: number, j: number) => number,
): PairTask<Data> {
  return {
    name,
    prepare({ shape, data }) {
      const entry = measure(data);
      let sinceAudit = Infinity;
      return ({ tile, answer }, tick) => {
        const { row, rows, columns } = tile;
        const {
          values = new Float64Array(rows * columns).fill(Number.NaN),
          error = 0,
          auditInterval = 0,
        } = answer ?? {};
        const firstColumn = firstColumnItem(shape) + tile.column;
        const triangle = isTriangle(shape, tile);
        let provedFromGpu = 0;
        for (let i = 0; i < rows; i++) {
          for (let j = triangle ? i : 0; j < columns; j++) {
            const estimate = values[i * columns + j];
            if (Number.isNaN(estimate)) {
              values[i * columns + j] = entry(row + i, firstColumn + j);
              continue;
            }
            provedFromGpu++;
            if (++sinceAudit < auditInterval) continue;
            sinceAudit = 0;
            const exact = entry(row + i, firstColumn + j);
            if (!(Math.abs(estimate - exact) <= error * exact)) return { values, fault: 'a kernel value was off' };
          }
          tick((i + 1) / rows);
        }
        return { values: triangle ? mirror(values, rows) : values, provedFromGpu };
      };
    },
    movable: ({ values }) => [values.buffer],
  };
}

export function runPairTask<Data>(context: Context, task: PairTask<Data>, job: PairJob<Data>): Promise<PairwiseResult> {
  const { shape, data, cost, openAccelerator } = job;
  return runPairwise(context, {
    stage: 'kernel',
    shape,
    withDiagonal: true,
    task,
    setup: { shape, data },
    cost,
    openAccelerator,
  });
}

export async function pairwiseMatrix<Data>(
  context: Context,
  task: PairTask<Data>,
  job: PairJob<Data>,
): Promise<Matrix> {
  return (await runPairTask(context, task, job)).matrix;
}
