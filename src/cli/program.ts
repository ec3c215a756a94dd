import process from 'node:process';
import { Command } from 'commander';
import { description, version } from '../../package.json';
import { InputError } from '../core/errors.ts';
import { describeShortage } from '../core/shortage.ts';
import { printMessage } from './messages.ts';

const COMMANDS = ['diagrams', 'distances', 'gram', 'compare', 'fit', 'predict', 'worker', 'devices'];
const INTERRUPTED = 130;

const commandFiles = import.meta.glob<{ register(program: Command): void }>(
  './{diagrams,distances,gram,compare,fit,predict,worker,devices}.ts',
);

async function main(): Promise<void> {
  const program = new Command('topokernel')
    .description(description)
    .version(version)
    .configureOutput({ outputError: (message) => printMessage(message.replace(/^error: /, '')) });
  // Only the command being run is loaded, so that none pays for another's imports.
  const first = process.argv[2];
  const needed = COMMANDS.includes(first) ? [first] : ['--version', '-V'].includes(first) ? [] : COMMANDS;
  for (const file of await Promise.all(needed.map((name) => commandFiles[`./${name}.ts`]?.()))) file?.register(program);
  await program.parseAsync(process.argv);
}

function report(error: Error): void {
  const shortage = describeShortage(error);
  process.exitCode = error.name === 'AbortError' ? INTERRUPTED : 1;
  if (error.name === 'AbortError') printMessage('interrupted');
  else if (error instanceof InputError) printMessage(error.message);
  else if (process.env.TOPOKERNEL_DEBUG) console.error(error);
  else if (shortage) printMessage(shortage);
  else printMessage(`unexpected fault: ${error.message} (set TOPOKERNEL_DEBUG=1 for details)`);
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may stop early.
  if (error.code === 'EPIPE') process.exit(0);
  printMessage(`cannot write to standard output: ${error.message}`);
  process.exit(1);
});

// Node ignores this signal, so that a file-size limit fails the write. signal-exit, which write-file-atomic uses,
// makes it fatal again unless it finds another listener.
if (process.platform !== 'win32') process.on('SIGXFSZ', () => {});

export const runProgram = (): Promise<void> => main().catch(report);
