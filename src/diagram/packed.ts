import type { Diagram } from './diagram.ts';

/**
 * A batch in flat arrays, cheap to send to a worker or a GPU. A layer is one channel of one diagram.
 * Layer k of diagram i has slot `i * layers + k`, and holds bars `offsets[slot]` up to `offsets[slot + 1]`.
 */
export interface PackedDiagrams {
  readonly count: number;
  readonly layers: number;
  readonly offsets: Int32Array;
  /** Birth and death of each bar in turn. */
  readonly points: Float64Array;
}

/** Packs diagrams that `selectBars` has aligned. */
export function packDiagrams(diagrams: readonly Diagram[]): PackedDiagrams {
  const slots = diagrams.flatMap((diagram) => diagram.bars);
  const offsets = new Int32Array(slots.length + 1);
  for (let slot = 0; slot < slots.length; slot++) offsets[slot + 1] = offsets[slot] + slots[slot].points.length / 2;
  const points = new Float64Array(2 * offsets[slots.length]);
  for (let slot = 0; slot < slots.length; slot++) points.set(slots[slot].points, 2 * offsets[slot]);
  return { count: diagrams.length, layers: diagrams[0]?.bars.length ?? 0, offsets, points };
}
