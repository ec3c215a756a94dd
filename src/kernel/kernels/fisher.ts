// The persistence Fisher kernel (Le and Yamada, 2018).
import { checkPositive } from '../../core/errors.ts';
import type { CostKernelDefinition } from '../definition.ts';
import { pairwiseMatrix } from '../pairwise.ts';
import { toPlanes } from '../planes.ts';
import { pointScales } from '../point-scales.ts';
import { fisherCost, fisherTask } from './fisher-metric.ts';
import { onCpu } from './sum-gram.ts';

export const fisher: CostKernelDefinition<'fisher', { readonly smoothing?: number }> = {
  name: 'fisher',
  form: 'cost',
  options: { smoothing: { type: 'number', value: 'width', help: "the width of each point's Gaussian" } },
  settle: ({ smoothing }, reference) => ({
    smoothing: checkPositive('smoothing', smoothing ?? pointScales(reference).widths.typical),
  }),
  async costs(context, { all, shape }, { smoothing }) {
    const data = { planes: toPlanes(all), smoothing: smoothing as number };
    return onCpu(await pairwiseMatrix(context, fisherTask, { shape, data, cost: fisherCost(data.planes) }), shape);
  },
};
