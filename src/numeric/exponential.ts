// Exponentials from two tables and a short series, good to 1e-14. Math.exp and Math.expm1 are calls that V8 does not
// inline, and they would take most of the time of a kernel between diagrams.

const STEP_BITS = 10;
const STEPS = 2 ** STEP_BITS;
/** exp(-x) is near the least normal float64 here. */
export const LARGEST_EXPONENT = 700;
/** 1 - exp(-x) rounds to 1 from here. */
const SATURATION = 38;

const WHOLE_DECAY = Float64Array.from({ length: LARGEST_EXPONENT }, (_, i) => Math.exp(-i));
const STEP_DECAY = Float64Array.from({ length: STEPS }, (_, i) => Math.exp(-i / STEPS));
const STEP_RISE = Float64Array.from({ length: STEPS }, (_, i) => -Math.expm1(-i / STEPS));

/** exp(-x), for x ≥ 0. */
export function decay(x: number): number {
  if (!(x < LARGEST_EXPONENT)) return 0;
  const steps = Math.floor(x * STEPS);
  return WHOLE_DECAY[steps >> STEP_BITS] * STEP_DECAY[steps & (STEPS - 1)] * (1 - smallRise(x - steps * (1 / STEPS)));
}

/** 1 - exp(-x), for x ≥ 0, with no cancellation at small x. */
export function rise(x: number): number {
  if (!(x < SATURATION)) return 1;
  const steps = Math.floor(x * STEPS);
  const whole = WHOLE_DECAY[steps >> STEP_BITS];
  const risen = STEP_RISE[steps & (STEPS - 1)];
  return 1 - whole + whole * (risen + (1 - risen) * smallRise(x - steps * (1 / STEPS)));
}

function smallRise(x: number): number {
  return x - x * x * (0.5 - x * (1 / 6 - x * (1 / 24)));
}
