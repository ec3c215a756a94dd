// The flags that say where a command computes.
import type { Command } from 'commander';
import { BACKENDS, type ComputeOptions } from '../compute/context.ts';
import { choice, group, wholeValue } from './flags.ts';

export interface ComputeFlags extends Pick<ComputeOptions, 'backend' | 'gpu' | 'threads'> {
  readonly json?: boolean;
  readonly quiet?: boolean;
}

export function addComputeOptions(command: Command): Command {
  return group(command, 'Running:', () =>
    command
      .addOption(choice('--backend <name>', 'where to compute; auto takes a hardware GPU when that pays', BACKENDS))
      .option('--gpu <number or name>', 'which GPU, as `devices` lists them (default: the first)')
      .option('--threads <count>', 'the most CPU threads to use (default: one for each core)', wholeValue)
      .option('--json', 'print JSON on standard output')
      .option('-q, --quiet', 'show no progress'),
  );
}

/** What the flags mean to the library. */
export function computeOptions({ backend, gpu, threads }: ComputeFlags): ComputeOptions {
  return { backend, gpu, threads };
}
