import type { Matrix } from '../../core/matrix.ts';

/** Too small to change a vote, unless it is tied. */
const NEARER_BONUS = 1e-9;

/** For each row, its `count` columns of least finite cost, nearest first. Ties go to the earlier column. */
export function nearestColumns({ rows, columns, values }: Matrix, count: number): number[][] {
  return Array.from({ length: rows }, (_, row) => {
    const start = row * columns;
    const nearest: number[] = [];
    let limit = Infinity;
    for (let j = 0; j < columns; j++) {
      const cost = values[start + j];
      if (cost >= limit) continue;
      let place = Math.min(nearest.length, count - 1);
      for (; place > 0 && values[start + nearest[place - 1]] > cost; place--) nearest[place] = nearest[place - 1];
      nearest[place] = j;
      if (nearest.length === count) limit = values[start + nearest[count - 1]];
    }
    return nearest;
  });
}

/** The mean of each output over the first `count` of each row's neighbours. A tied vote goes to the nearer class. */
export function neighbourOutputs(
  nearest: readonly number[][],
  count: number,
  outputs: readonly Float64Array[],
): Float64Array[] {
  const bonus = outputs.length > 1 ? NEARER_BONUS : 0;
  return outputs.map((output) =>
    Float64Array.from(nearest, (columns) => {
      const taken = Math.min(count, columns.length);
      let sum = 0;
      for (let rank = 0; rank < taken; rank++) sum += output[columns[rank]] * (1 + bonus / (rank + 1));
      return sum / taken;
    }),
  );
}
