import { Buffer } from 'node:buffer';
import { existsSync, openSync, readSync } from 'node:fs';

/** Linux gives the nanoseconds that this thread has run, and then those that it has waited for a core. */
const STATISTICS = '/proc/thread-self/schedstat';
/** Kept open, since opening takes ten times as long as reading. Node closes it when a worker ends. */
let file: number | null | undefined;
const text = Buffer.alloc(64);

/** A clock that stops while other threads have this one's core. Node 20 has no such clock of its own. */
export function threadSeconds(): number {
  if (file === undefined) file = existsSync(STATISTICS) ? openSync(STATISTICS, 'r') : null;
  if (file === null) return performance.now() / 1e3;
  // The core may be taken between the two readings.
  for (let waited = secondsWaited(file); ; ) {
    const now = performance.now() / 1e3;
    const before = waited;
    waited = secondsWaited(file);
    if (waited === before) return now - waited;
  }
}

function secondsWaited(descriptor: number): number {
  return Number(text.toString('latin1', 0, readSync(descriptor, text, 0, text.length, 0)).split(' ')[1]) / 1e9 || 0;
}
