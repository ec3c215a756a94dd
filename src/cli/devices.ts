import type { Command } from 'commander';
import { type Devices, describeDevices } from '../compute/engine.ts';

export function register(program: Command): void {
  program
    .command('devices')
    .description('show the cores and the GPUs that this machine offers')
    .option('--json', 'print JSON on standard output')
    .action(async ({ json }: { json?: boolean }) => {
      const devices = await describeDevices();
      const lines = [`runtime  ${devices.runtime}`, `cores    ${devices.cores}`, ...gpuLines(devices)];
      console.log(json ? JSON.stringify(devices) : lines.join('\n'));
    });
}

function gpuLines({ gpus, reason }: Devices): string[] {
  if (gpus.length === 0) return [`gpu      none: ${reason}`];
  return gpus.map(({ name, software }, index) => {
    const label = gpus.length > 1 ? `gpu ${index}` : 'gpu';
    return `${label.padEnd(9)}${name}${software ? ' (software: used only with --backend gpu)' : ''}`;
  });
}
