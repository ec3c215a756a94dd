import type { Command } from 'commander';
import { runWorker, type WorkerOptions } from '../batch/queue/worker.ts';
import { devicesUsed } from '../compute/pair-stats.ts';
import { pick } from '../core/options.ts';
import { withCommas } from '../io/limits.ts';
import { addComputeOptions, type ComputeFlags } from './compute-options.ts';
import { numberValue } from './flags.ts';
import { runSession } from './session.ts';

export function register(program: Command): void {
  const command = program
    .command('worker')
    .description('compute tiles for distances or gram run with --queue')
    .requiredOption('--queue <url>', 'Redis, as redis://host:port')
    .option('--queue-name <name>', 'which jobs on that server (default: tiles)')
    .option('--idle-seconds <seconds>', 'exit after this long with no tile (default: never)', numberValue)
    .option('--lock-seconds <seconds>', 'how long a silent worker keeps its tile (default: 30)', numberValue);
  addComputeOptions(command).action(run);
}

async function run(flags: ComputeFlags & WorkerOptions): Promise<void> {
  await runSession({ ...flags, quiet: true }, async (session) => {
    const note = (message: string): void => void (flags.quiet || session.note(message));
    session.stopGracefully();
    const totals = await runWorker({
      ...pick(flags, ['queue', 'queueName', 'idleSeconds', 'lockSeconds']),
      ...session.compute,
      onReady: (queue) => note(`serving queue ${queue}`),
      onTile: (stats) =>
        note(`${withCommas(stats.pairs)} pairs in ${stats.seconds.toFixed(2)} s on ${devicesUsed(stats)}`),
    });
    await session.finish({
      text: `${withCommas(totals.tiles)} tiles, ${withCommas(totals.pairs)} pairs`,
      json: totals,
    });
  });
}
