import type { OptionDefinition } from '../core/options.ts';
import { KERNEL_DEFINITIONS } from './settings.ts';

/** Kernels that share an option's name share its definition. */
export function kernelOwnOptions(): Record<string, OptionDefinition> {
  const merged: Record<string, OptionDefinition> = {};
  for (const { name: kernel, options = {} } of KERNEL_DEFINITIONS) {
    for (const [name, option] of Object.entries<OptionDefinition>(options)) {
      merged[name] = { ...option, help: [merged[name]?.help ?? [], `for ${kernel}, ${option.help}`].flat().join('; ') };
    }
  }
  return merged;
}
