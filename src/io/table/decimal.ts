// Converts decimals to float64 without making a string of each, which would take most of the time of reading a file.
// The result is always that of Number(). Up to 15 digits need one exact operation (Clinger, 1990); longer ones are
// divided in twice the precision (Dekker, 1971), and left to Number() if that comes too near a tie.

/** A position in a text. */
export interface Cursor {
  readonly text: string;
  at: number;
}

const PLUS = 43;
const MINUS = 45;
export const POINT = 46;
export const ZERO = 48;
const LETTER_E = 101;
const LOWER_CASE_BIT = 32;
/** The powers of ten that float64 holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const FULL = 1e14;
const SPLITTER = 2 ** 27 + 1;
/** Far above the error of the correction, and far below the spacing of float64. */
const TIE_MARGIN = 2 ** -80;

/** Reads a number such as `-1.5e3` and moves past it. Gives NaN if there is none. */
export function scanDecimal(cursor: Cursor): number {
  const { text, at: start } = cursor;
  let at = start;
  let code = text.charCodeAt(at);
  const sign = code === MINUS ? -1 : 1;
  if (code === MINUS || code === PLUS) code = text.charCodeAt(++at);
  const first = at;
  // The first 15 significant digits, and the rest.
  let high = 0;
  let low = 0;
  let lowDigits = 0;
  let point = -1;
  for (; ; code = text.charCodeAt(++at)) {
    const digit = code - ZERO;
    if (digit >= 0 && digit <= 9) {
      if (high < FULL) {
        high = high * 10 + digit;
      } else {
        low = low * 10 + digit;
        lowDigits++;
      }
    } else if (code === POINT && point < 0) {
      point = at;
    } else {
      break;
    }
  }
  if (at - first === (point < 0 ? 0 : 1)) return Number.NaN;
  let exponent = point < 0 ? 0 : point + 1 - at;
  cursor.at = at;
  if ((code | LOWER_CASE_BIT) === LETTER_E) exponent += scanExponent(cursor);
  if (lowDigits === 0 && exponent >= -22 && exponent <= 22) {
    return sign * (exponent < 0 ? high / POWERS[-exponent] : high * POWERS[exponent]);
  }
  const inRange = lowDigits <= 7 && exponent >= -22 && exponent <= 0;
  const value = inRange ? divide(high, POWERS[lowDigits], low, POWERS[-exponent]) : Number.NaN;
  return Number.isNaN(value) ? Number(text.slice(start, cursor.at)) : sign * value;
}

function scanExponent(cursor: Cursor): number {
  const { text } = cursor;
  const sign = text.charCodeAt(++cursor.at);
  if (sign === MINUS || sign === PLUS) cursor.at++;
  const first = cursor.at;
  let exponent = 0;
  for (
    let digit = text.charCodeAt(first) - ZERO;
    digit >= 0 && digit <= 9;
    digit = text.charCodeAt(++cursor.at) - ZERO
  ) {
    exponent = exponent * 10 + digit;
  }
  if (cursor.at === first) return Number.NaN;
  return sign === MINUS ? -exponent : exponent;
}

/** (high × scale + low) / divisor, correctly rounded, or NaN where the rounding is in doubt. */
function divide(high: number, scale: number, low: number, divisor: number): number {
  const product = high * scale;
  const quotient = (product + low) / divisor;
  const back = quotient * divisor;
  const remainder = product - back + low + (productError(high, scale, product) - productError(quotient, divisor, back));
  const correction = remainder / divisor;
  const margin = quotient * TIE_MARGIN;
  const above = quotient + (correction + margin);
  return above === quotient + (correction - margin) ? above : Number.NaN;
}

/** Exactly a × b less its rounded `product`. */
function productError(a: number, b: number, product: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}
