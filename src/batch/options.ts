// The options of `topokernel/batch`. One that is unknown, or that would have no effect, is an error.
import { COMPUTE_OPTIONS } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import { checkOptions, givenNames } from '../core/options.ts';
import { METRIC_OPTIONS } from '../distance/settings.ts';
import { checkKernelOptions, isDistanceKernel, KERNEL_OPTIONS, type KernelSettings } from '../kernel/settings.ts';
import { QUEUE_OPTIONS } from './queue/options.ts';

const DISTANCE_OPTIONS: readonly string[] = METRIC_OPTIONS;
const COMMON_OPTIONS = [...KERNEL_OPTIONS, ...COMPUTE_OPTIONS, 'tileSize', 'onBlock'];
export const TILE_OPTIONS = [...COMMON_OPTIONS, 'against', ...QUEUE_OPTIONS];
export const WRITE_OPTIONS = [...TILE_OPTIONS, 'dtype', 'restart', 'extend', 'distances'];
export const STORED_GRAM_OPTIONS = [...COMMON_OPTIONS, 'dtype', 'restart'];

type Checked = Partial<KernelSettings & Record<'distances' | 'extend' | 'queue' | 'queueName', unknown>>;

export function checkBatchOptions(caller: string, options: Checked, known: readonly string[]): void {
  checkOptions(caller, options, known);
  const { kernel, distances, extend, queue, queueName } = options;
  if (queueName !== undefined && queue === undefined) throw new InputError('queueName needs the option queue');
  if (kernel === undefined) {
    const ofKernels = [...KERNEL_OPTIONS, 'distances'].filter((name) => !DISTANCE_OPTIONS.includes(name));
    const stray = givenNames(options).find((name) => ofKernels.includes(name));
    if (stray) throw new InputError(`${stray} needs the option kernel`);
    return;
  }
  checkKernelOptions({ ...options, kernel });
  if (distances === undefined) return;
  if (!isDistanceKernel(kernel)) throw new InputError(`distances do not apply to the ${kernel} kernel`);
  if ((extend ?? queue) !== undefined) {
    throw new InputError(`${extend === undefined ? 'queue' : 'extend'} does not apply to distances that are given`);
  }
}
