// Kernels that sum a Gaussian over all pairs of points: scale-space (Reininghaus, Huber, Bauer and Kwitt, 2015) and
// persistence-weighted Gaussian (Kusano, Fukumizu and Hiraoka, 2016). The scale-space term is written as
// exp(-‖x-y‖²/8σ) · (1 - exp(-pp'/4σ)), with p the persistence, so every term is positive and nothing cancels.

import type { PairCost } from '../../compute/pair-cost.ts';
import { decay, LARGEST_EXPONENT, rise } from '../../numeric/exponential.ts';
import { pairTask } from '../pairwise.ts';
import { type Planes, precedes } from '../planes.ts';
import { Fields, type PointSum } from './fields.ts';

export type { PointSum };

/** Without its factor 1/8πσ. */
export function scaleSpaceSum(planes: Planes, bandwidth: number): PointSum {
  const scale = 1 / Math.sqrt(8 * bandwidth);
  const weights = weigh(planes, (persistence) => (persistence < Infinity ? Math.SQRT2 * scale * persistence : 1));
  return { planes, scale, weights, mirrored: planes.essential.map((essential) => !essential) };
}

export function weightedGaussianSum(
  planes: Planes,
  bandwidth: number,
  weightScale: number,
  weightPower: number,
): PointSum {
  const weights = weigh(planes, (persistence) => Math.atan((persistence / weightScale) ** weightPower));
  return { planes, scale: Math.SQRT1_2 / bandwidth, weights, mirrored: planes.essential.map(() => false) };
}

const TERM_SECONDS = 6e-9;
/** A term of the direct sum costs as much as this many nodes of two fields. */
const NODES_PER_TERM = 4;
/** All terms left out come to less than exp(-NEGLIGIBLE) of the sum. */
const NEGLIGIBLE = 30;

export const pointSumTask = pairTask('point-sum', (sum: PointSum) => {
  const { offsets, layers } = sum.planes;
  const fields = new Fields(sum);
  return (i, j) => {
    let total = 0;
    for (let plane = 0; plane < layers; plane++) {
      const a = i * layers + plane;
      const b = j * layers + plane;
      const terms = (offsets[a + 1] - offsets[a]) * (offsets[b + 1] - offsets[b]);
      if (terms === 0) continue;
      const product = fields.product(a, b, NODES_PER_TERM * terms);
      if (product > 0) total += product;
      else total += precedes(sum.planes, b, a) ? directSum(sum, b, a) : directSum(sum, a, b);
    }
    return total;
  };
});

export function pointSumCost(sum: PointSum): PairCost {
  const { count, layers, offsets } = sum.planes;
  const fields = new Fields(sum);
  const sizes = new Float64Array(count).fill(2);
  for (let slot = 0; slot < count * layers; slot++) {
    const size = Math.min(offsets[slot + 1] - offsets[slot], Math.sqrt(fields.nodes(slot) / NODES_PER_TERM));
    sizes[Math.floor(slot / layers)] += size;
  }
  return { sizes, seconds: TERM_SECONDS };
}

/** Sweeps both slots in order of birth. As the sum grows, the distance beyond which terms cannot matter shrinks. */
function directSum({ planes, scale, weights, mirrored }: PointSum, a: number, b: number): number {
  const { offsets, points, layers } = planes;
  // Compared here, so that V8 knows it for a boolean inside the loop.
  const isMirrored = mirrored[a % layers] === true;
  const end = offsets[b + 1];
  const terms = (offsets[a + 1] - offsets[a]) * (end - offsets[b]);
  let start = offsets[b];
  let sum = 0;
  let sumAtCutoff = 0;
  let cutoff = LARGEST_EXPONENT;
  let reach = Math.sqrt(cutoff);
  for (let i = offsets[a]; i < offsets[a + 1]; i++) {
    const birth = points[2 * i];
    const death = points[2 * i + 1];
    const weight = weights[i];
    while (start < end && (birth - points[2 * start]) * scale > reach) start++;
    for (let j = start; j < end; j++) {
      const across = (points[2 * j] - birth) * scale;
      if (across > reach) break;
      const up = (points[2 * j + 1] - death) * scale;
      const exponent = across * across + up * up;
      if (exponent < cutoff) sum += decay(exponent) * (isMirrored ? rise(weight * weights[j]) : weight * weights[j]);
    }
    if (sum > 64 * sumAtCutoff) {
      sumAtCutoff = sum;
      cutoff = Math.min(cutoff, NEGLIGIBLE + Math.log(terms / sum));
      reach = Math.sqrt(cutoff);
    }
  }
  return sum;
}

function weigh(
  { count, layers, offsets, points, essential }: Planes,
  weightOf: (persistence: number) => number,
): Float64Array {
  const weights = new Float64Array(points.length / 2);
  for (let slot = 0; slot < count * layers; slot++) {
    for (let i = offsets[slot]; i < offsets[slot + 1]; i++) {
      weights[i] = weightOf(essential[slot % layers] ? Infinity : points[2 * i + 1] - points[2 * i]);
    }
  }
  return weights;
}
