import { existsSync, readFileSync } from 'node:fs';

/** Linux gives the nanoseconds that this thread has run, and then those that it has waited for a core. */
const STATISTICS = '/proc/thread-self/schedstat';
let hasStatistics: boolean | undefined;

/** A clock that stops while other threads have this one's core. Node 20 has no such clock of its own. */
export function threadSeconds(): number {
  hasStatistics ??= existsSync(STATISTICS);
  if (!hasStatistics) return performance.now() / 1e3;
  // The core may be taken between the two readings.
  for (let waited = secondsWaited(); ; ) {
    const now = performance.now() / 1e3;
    const before = waited;
    waited = secondsWaited();
    if (waited === before) return now - waited;
  }
}

function secondsWaited(): number {
  return Number(readFileSync(STATISTICS, 'latin1').split(' ')[1]) / 1e9 || 0;
}
