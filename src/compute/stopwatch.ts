import { runtime } from '#runtime';

/** Sums the CPU time of pieces of work that do not await. */
export class Stopwatch {
  seconds = 0;

  time<Result>(work: () => Result): Result {
    const start = runtime.threadSeconds();
    try {
      return work();
    } finally {
      this.seconds += Math.max(0, runtime.threadSeconds() - start);
    }
  }
}
