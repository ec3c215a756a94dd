// The sliced Wasserstein kernel (Carrière, Cuturi and Oudot, 2017).
import { InputError } from '../../core/errors.ts';
import { distanceSettings } from '../../distance/settings.ts';
import type { DistanceKernelDefinition } from '../definition.ts';

export const sliced: DistanceKernelDefinition<'sliced'> = {
  name: 'sliced',
  form: 'distance',
  squared: false,
  metricOptions: ['metric', 'tolerance', 'directions'],
  declines: ({ metric }) => (metric === 'sliced' ? [] : ['metric']),
  settle({ metric = 'sliced', ...options }) {
    if (metric !== 'sliced') throw new InputError(`the sliced kernel needs sliced distances, not ${metric}`);
    return distanceSettings({ ...options, metric });
  },
};
