import type { EstimatorDefinition } from '../definition.ts';

export interface NearestNeighbours {
  readonly neighbours: number;
  readonly outputs: readonly Float64Array[];
}

export const knn: EstimatorDefinition<'knn', NearestNeighbours> = {
  name: 'knn',
  uses: 'ranks',
  options: { neighbours: { type: 'whole', value: 'count', help: 'for knn' } },
  stored: { neighbours: 'number', outputs: ['floats'] },
  settings: ({ neighbours }, references) =>
    neighbours ? [neighbours] : [32, 20, 12, 8, 5, 3, 2, 1].filter((count) => count <= references),
  fit(training, _, counts) {
    const outputs = training.outputs();
    return counts.map((neighbours) => ({ neighbours, outputs }));
  },
  outputs: ({ neighbours, outputs }, cross) => neighbourOutputs(cross.nearest(neighbours), neighbours, outputs),
};

/** Too small to change a vote, unless it is tied. */
const NEARER_BONUS = 1e-9;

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
