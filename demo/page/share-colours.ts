// A colour for each point's share of a prediction.
import { rounded } from '../words.ts';

/** Blue, white and red, which stay apart under colour blindness. */
const RAMP = [
  [33, 102, 172],
  [247, 247, 247],
  [200, 30, 45],
];

export const RAMP_CSS = `linear-gradient(to right, ${RAMP.map((rgb) => `rgb(${rgb})`)})`;

/** White is the mean share, since every atom brings much the same amount merely by being there. */
export function shareScale(shares: readonly number[]): { colours: string[]; labels: string[] } {
  const mean = shares.reduce((sum, share) => sum + share, 0) / shares.length;
  // Rounding must not colour atoms that symmetry makes equal.
  const reach = Math.max(1e-5 * Math.abs(mean), ...shares.map((share) => Math.abs(share - mean))) || 1;
  const colours = shares.map((share) => {
    const part = (share - mean) / reach;
    return `rgb(${RAMP[part < 0 ? 0 : 2].map((end, k) => Math.round(RAMP[1][k] + Math.abs(part) * (end - RAMP[1][k])))})`;
  });
  const digits = 2 + Math.max(0, Math.ceil(Math.log10(Math.abs(mean) / reach)));
  return { colours, labels: [mean - reach, mean, mean + reach].map((value) => rounded(value, digits)) };
}
