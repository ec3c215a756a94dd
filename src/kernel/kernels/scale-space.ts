// The scale-space kernel (Reininghaus, Huber, Bauer and Kwitt, 2015).
import { checkAtLeast } from '../../core/errors.ts';
import type { SumKernelDefinition } from '../definition.ts';
import { pointScales } from '../point-scales.ts';

/** A `tolerance` of at least `SCALE_SPACE_GPU_ERROR` lets a GPU compute it in float32. */
export const scaleSpace: SumKernelDefinition<'scale-space', { readonly tolerance?: number }> = {
  name: 'scale-space',
  form: 'sum',
  metricOptions: ['tolerance'],
  settle: ({ tolerance = 0 }) => (checkAtLeast('tolerance', tolerance, 0) > 0 ? { tolerance } : {}),
  range(reference) {
    const { least, typical, greatest } = pointScales(reference).widths;
    // exp(-d²/8h) is a Gaussian of width 2√h.
    return { least: least ** 2 / 4, typical: typical ** 2 / 4, greatest: greatest ** 2 / 4 };
  },
  async prepare({ all, shape }, { tolerance }) {
    const { scaleSpaceMatrix, toPlanes } = await import('./numerics.ts');
    const planes = toPlanes(all);
    return (context, bandwidth) => scaleSpaceMatrix(context, planes, bandwidth, shape, tolerance);
  },
};
