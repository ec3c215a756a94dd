// Class probabilities from an estimator's scores: p ∝ score^sharpness, with the sharpness fitted to held-out items.
import { indexOfLeast, mean } from '../numeric/statistics.ts';

/** Least squares gives scores below 0. They are bent to stay above it, over about this range. */
const BEND = 0.05;
const SHARPNESSES = Array.from({ length: 57 }, (_, i) => 2 ** (i / 8 - 4));

/** The scores that the classes would have if they were equally common. `codes` are the training items' classes. */
export function balanced(scores: readonly Float64Array[], codes: Float64Array): Float64Array[] {
  return scores.map((column, code) => {
    const share = mean(codes.map((other) => +(other === code)));
    return column.map((score) => score / (share * scores.length));
  });
}

/** A column for each class. The likeliest is the one with the highest score. */
export function probabilitiesOf(scores: readonly Float64Array[], sharpness: number): Float64Array[] {
  const powers = scores.map((column) => column.map((score) => (score + Math.hypot(score, BEND)) ** sharpness));
  const totals = powers[0].map((_, i) => powers.reduce((sum, column) => sum + column[i], 0));
  return powers.map((column) => column.map((power, i) => power / totals[i]));
}

/** By likelihood. As in Platt's scaling, each label is doubted a little, so that no errors do not give certainty. */
export function fitSharpness(scores: readonly Float64Array[], codes: Float64Array, balance: boolean): number {
  const counts = scores.map((_, code) => codes.filter((other) => other === code).length);
  const doubt = 1 / (codes.length + 2);
  const loss = (sharpness: number): number =>
    probabilitiesOf(scores, sharpness).reduce(
      (total, column, code) =>
        column.reduce((sum, probability, i) => {
          const wanted = codes[i] === code ? 1 - doubt : doubt / (scores.length - 1);
          return sum - (wanted * Math.log(probability)) / (balance ? counts[codes[i]] : 1);
        }, total),
      0,
    );
  return SHARPNESSES[indexOfLeast(SHARPNESSES.map(loss))];
}
