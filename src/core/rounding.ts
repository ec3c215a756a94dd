// What one operation in float64 loses, exactly.

/** Splits a number into halves whose products are exact. */
const SPLITTER = 2 ** 27 + 1;

/** The exact sum less the rounded one (Knuth's two-sum). */
export function roundingOfSum(x: number, y: number): number {
  const sum = x + y;
  return x - (sum - (sum - x)) + (y - (sum - x));
}

/** The exact product less the rounded one (Dekker, 1971). */
export function roundingOfProduct(x: number, y: number): number {
  const xHigh = SPLITTER * x - (SPLITTER * x - x);
  const yHigh = SPLITTER * y - (SPLITTER * y - y);
  const xLow = x - xHigh;
  const yLow = y - yHigh;
  return xHigh * yHigh - x * y + xHigh * yLow + xLow * yHigh + xLow * yLow;
}
