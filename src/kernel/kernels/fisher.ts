// The persistence Fisher kernel (Le and Yamada, 2018).
import { checkPositive } from '../../core/errors.ts';
import type { CostKernelDefinition } from '../definition.ts';
import { pointScales } from '../point-scales.ts';

export const fisher: CostKernelDefinition<'fisher', { readonly smoothing?: number }> = {
  name: 'fisher',
  form: 'cost',
  options: { smoothing: { type: 'number', value: 'width', help: "the width of each point's Gaussian" } },
  settle: ({ smoothing }, reference) => ({
    smoothing: checkPositive('smoothing', smoothing ?? pointScales(reference).widths.typical),
  }),
  async costs(context, { all, shape }, { smoothing }) {
    const { fisherCosts, toPlanes } = await import('./numerics.ts');
    return fisherCosts(context, { planes: toPlanes(all), smoothing: smoothing as number }, shape);
  },
};
