import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import process from 'node:process';

const STDERR = 2;
const FLAGS = constants.O_WRONLY | constants.O_NOCTTY;

/**
 * Runs `work` with standard error pointing nowhere, since native code writes there past Node's streams. Node has no dup2,
 * so the descriptor is closed and opened again by its path. That is the same stream only for a terminal or a pipe: a file
 * would lose its position and a socket cannot be opened, so those keep the messages. So does TOPOKERNEL_DEBUG.
 */
export function withoutNativeMessages<Result>(work: () => Result): Result {
  const saved = process.env.TOPOKERNEL_DEBUG ? undefined : copyOfStderr();
  if (saved === undefined) return work();
  pointStderrAt('/dev/null');
  try {
    return work();
  } finally {
    pointStderrAt(`/dev/fd/${saved}`);
    closeSync(saved);
  }
}

function copyOfStderr(): number | undefined {
  try {
    const stats = fstatSync(STDERR);
    return stats.isCharacterDevice() || stats.isFIFO() ? openSync(`/dev/fd/${STDERR}`, FLAGS) : undefined;
  } catch {
    // Windows has no such path, and another user's terminal cannot be opened.
    return undefined;
  }
}

// A new descriptor takes the lowest free number. Another thread could take it first, to read a file, and then frees it.
function pointStderrAt(path: string): void {
  closeSync(STDERR);
  const deadline = performance.now() + 1000;
  for (let opened = openSync(path, FLAGS); opened !== STDERR; opened = openSync(path, FLAGS)) {
    closeSync(opened);
    if (performance.now() > deadline) throw new Error('standard error could not be opened again');
  }
}
