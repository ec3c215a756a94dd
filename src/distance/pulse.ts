// Lets long work on one pair tick, so that it can be taken off the calling thread. The solvers pulse only where a throw
// leaves none of the state that they share between pairs half changed.
import type { Tick } from '../core/tick.ts';

/** Roughly, pairs of bars looked at between two ticks. */
const EFFORT_A_TICK = 1e6;

const effort = new Float64Array(1);
let listener: Tick | undefined;

export function withPulse<Result>(tick: Tick, work: () => Result): Result {
  listener = tick;
  try {
    return work();
  } finally {
    listener = undefined;
  }
}

export function pulse(pairsOfBars: number): void {
  effort[0] += pairsOfBars;
  if (effort[0] < EFFORT_A_TICK) return;
  effort[0] = 0;
  listener?.(0);
}
