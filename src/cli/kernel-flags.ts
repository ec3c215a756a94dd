import type { Command } from 'commander';
import { kernelOwnOptions } from '../kernel/own-options.ts';
import { addDefinedFlags } from './defined-flags.ts';

/** Adds every kernel's own options. Kernels that share a name share its flag. */
export function addKernelFlags(command: Command): Command {
  return addDefinedFlags(command, kernelOwnOptions());
}
