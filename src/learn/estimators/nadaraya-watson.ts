// The kernel-weighted mean of the targets, or of each class's indicator.
import type { EstimatorDefinition } from '../definition.ts';
import { smooth } from './smooth.ts';

export const nadarayaWatson: EstimatorDefinition<'nadaraya-watson', { readonly outputs: readonly Float64Array[] }> = {
  name: 'nadaraya-watson',
  uses: 'smoother',
  stored: { outputs: ['floats'] },
  fit: (training) => [{ outputs: training.outputs() }],
  outputs({ outputs }, cross, bandwidth) {
    const { costs, scale } = cross.costs(bandwidth);
    const { rows, columns, values } = smooth(costs, { numbers: outputs }, { bandwidth: scale })[0].means;
    return outputs.map((_, c) => Float64Array.from({ length: rows }, (_, i) => values[i * columns + c]));
  },
};
