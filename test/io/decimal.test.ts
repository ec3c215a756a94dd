import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanDecimal } from '../../src/io/table/decimal.ts';

function scan(text) {
  const cursor = { text: `${text},`, at: 0 };
  const value = scanDecimal(cursor);
  return cursor.at === text.length ? value : Number.NaN;
}

const agrees = (text) => Object.is(scan(text), text === '' ? Number.NaN : Number(text));
const RUNS = { seed: 1, numRuns: 5000 };

test('printed numbers scan to what Number() gives', () => {
  const value = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.integer().map((n) => n / 7919 ** 2),
  );
  fc.assert(
    fc.property(value, fc.integer({ min: 1, max: 25 }), (x, digits) =>
      [`${x}`, x.toPrecision(digits), x.toExponential(digits), x.toFixed(digits)].every(agrees),
    ),
    RUNS,
  );
});

test('decimals at and beside the midpoint of two floats round as Number() rounds them', () => {
  const odd = fc.bigInt(2n ** 52n, 2n ** 53n - 1n).map((significand) => 2n * significand + 1n);
  fc.assert(
    fc.property(odd, fc.integer({ min: 0, max: 60 }), fc.integer({ min: 16, max: 23 }), (midpoint, shift, kept) => {
      // midpoint / 2^shift has these digits exactly.
      const digits = `${midpoint * 5n ** BigInt(shift)}`;
      const cut = BigInt(digits.slice(0, kept));
      const exponent = Math.max(0, digits.length - kept) - shift;
      return [cut - 1n, cut, cut + 1n].every((near) => agrees(`${near}e${exponent}`));
    }),
    RUNS,
  );
});

test('text is a number exactly when Number() says so', () => {
  fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...'019.eE+-'), maxLength: 7 }), agrees), RUNS);
  expect(['-0', '1e400', '1e-400', '.5', '5.', '.', '1e', `0.${'0'.repeat(400)}1e401`].every(agrees)).toBe(true);
});
