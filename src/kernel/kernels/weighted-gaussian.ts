// The persistence-weighted Gaussian kernel (Kusano, Fukumizu and Hiraoka, 2016).
import { checkPositive } from '../../core/errors.ts';
import type { SumKernelDefinition } from '../definition.ts';
import { pointScales } from '../point-scales.ts';

export interface WeightOptions {
  /** For `weighted-gaussian`, a bar weighs arctan((persistence / weightScale) ^ weightPower). Default: the median. */
  readonly weightScale?: number;
  /** Default: 5. */
  readonly weightPower?: number;
}

export const weightedGaussian: SumKernelDefinition<'weighted-gaussian', WeightOptions> = {
  name: 'weighted-gaussian',
  form: 'sum',
  options: {
    weightScale: { type: 'number', value: 'length', help: 'the persistence at which a bar has half weight' },
    weightPower: { type: 'number', value: 'p', help: 'how sharply the weight rises there (default: 5)' },
  },
  settle: ({ weightScale, weightPower = 5 }, reference) => ({
    weightScale: checkPositive('weightScale', weightScale ?? pointScales(reference).medianPersistence),
    weightPower: checkPositive('weightPower', weightPower),
  }),
  range: (reference) => pointScales(reference).widths,
  async prepare({ all, shape }, settings) {
    const { pointSumMatrix, toPlanes, weightedGaussianSum } = await import('./numerics.ts');
    const planes = toPlanes(all);
    const { weightScale, weightPower } = settings as Required<WeightOptions>;
    return (context, width) =>
      pointSumMatrix(context, weightedGaussianSum(planes, width, weightScale, weightPower), shape);
  },
};
