import type { PackedDiagrams } from '../../diagram/packed.ts';
import { isFiniteBar } from '../layer/layer.ts';

/** The bars that an auction matches: those with two finite ends and some length. Its results number them in this order. */
export function finiteBars(packed: PackedDiagrams): PackedDiagrams {
  const { points } = packed;
  const isKept = (at: number): boolean => isFiniteBar(points[at], points[at + 1]);
  let first = 0;
  while (first < points.length && isKept(first)) first += 2;
  if (first === points.length) return packed;
  const kept = new Float64Array(points.length);
  const offsets = new Int32Array(packed.offsets.length);
  for (let slot = 1, at = 0, length = 0; slot < offsets.length; slot++) {
    for (; at < 2 * packed.offsets[slot]; at += 2) {
      if (!isKept(at)) continue;
      kept[length++] = points[at];
      kept[length++] = points[at + 1];
    }
    offsets[slot] = length / 2;
  }
  return { ...packed, offsets, points: kept };
}
