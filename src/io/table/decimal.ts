// Reads a decimal where it lies in a file. Cutting out a string for Number() takes several times as long.
import { roundingOfProduct } from '../../core/rounding.ts';

/** How a number uses its mark, as a bit. The mark in 1.234 or 1,234 is in doubt, since it may set off thousands. */
export const POINT_MARK = 1;
export const COMMA_MARK = 4;
export const DOUBTFUL = 2;

const [PLUS, COMMA, MINUS, POINT, ZERO] = [43, 44, 45, 46, 48];
const [UPPER_E, LOWER_E] = [69, 101];
/** Every power of ten that a float64 holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** Any whole number of this many digits is below 2^53. */
const EXACT_DIGITS = 15;
const MOST_FURTHER_DIGITS = 1e30;
/** Far above the rounding errors in `rest`, which is of the order of 1. */
const MARGIN = 1e-12;

export class DecimalScanner {
  /** The nearest float64, as Number() gives it, or NaN if that is left to Number(). */
  value = Number.NaN;
  /** `POINT_MARK` or `COMMA_MARK`, times `DOUBTFUL` if it is. 0 for a number with no mark. */
  mark = 0;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #otherMark: number;

  constructor(bytes: Uint8Array, takesComma: boolean) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#otherMark = takesComma ? COMMA : POINT;
  }

  /** Reads a form such as -1.5e-3 from `start`, and returns where it stops. A line feed must follow. */
  scan(start: number): number {
    const bytes = this.#bytes;
    const sign = bytes[start] === MINUS ? -1 : 1;
    const first = sign < 0 || bytes[start] === PLUS ? start + 1 : start;
    // The number is (digits + further / scale) × 10^power. As an unsigned integer, only a digit's value is below 10.
    let digits = 0;
    let further = 0;
    let scale = 1;
    let power = 0;
    let at = first;
    let digit = bytes[at] - ZERO;
    for (; digit >>> 0 < 10; digit = bytes[++at] - ZERO) digits = 10 * digits + digit;
    this.value = Number.NaN;
    this.mark = 0;
    if (at === first || digits > Number.MAX_SAFE_INTEGER) return at;
    const mark = digit + ZERO;
    if (mark === POINT || mark === this.#otherMark) {
      const markAt = at++;
      for (const last = Math.min(first + EXACT_DIGITS + 1, bytes.length) - 4; at <= last; at += 4) {
        const four = fourDigits(this.#view.getInt32(at, true));
        if (four < 0) break;
        digits = 10_000 * digits + four;
      }
      for (digit = bytes[at] - ZERO; digit >>> 0 < 10 && at <= first + EXACT_DIGITS; digit = bytes[++at] - ZERO) {
        digits = 10 * digits + digit;
      }
      power = markAt + 1 - at;
      for (; digit >>> 0 < 10; digit = bytes[++at] - ZERO) {
        further = 10 * further + digit;
        scale *= 10;
      }
      if (at === markAt + 1 || scale > MOST_FURTHER_DIGITS) return at;
      const isDoubtful = at - markAt === 4 && markAt - first < 4 && bytes[first] !== ZERO;
      this.mark = (mark === POINT ? POINT_MARK : COMMA_MARK) * (isDoubtful ? DOUBTFUL : 1);
    }
    if (digit === LOWER_E - ZERO || digit === UPPER_E - ZERO) {
      const direction = bytes[++at] === MINUS ? -1 : 1;
      if (direction < 0 || bytes[at] === PLUS) at++;
      const exponentAt = at;
      let exponent = 0;
      for (; (bytes[at] - ZERO) >>> 0 < 10 && exponent < 1000; at++) exponent = 10 * exponent + bytes[at] - ZERO;
      if (at === exponentAt) return at;
      power = direction < 0 ? power - exponent : power + exponent;
      // With an exponent, a mark is never in doubt.
      if (this.mark > 0) this.mark = mark === POINT ? POINT_MARK : COMMA_MARK;
    }
    // Where both factors are exact, one operation rounds correctly (Clinger, 1990).
    if (power >= 0 && further === 0) {
      if (power < POWERS.length) this.value = sign * digits * POWERS[power];
    } else if (power <= 0 && power > -POWERS.length) {
      const divisor = POWERS[-power | 0];
      const rough = digits / divisor;
      if (further === 0) {
        this.value = sign * rough;
      } else {
        // The number is rough + rest / divisor. If both ends of a margin round alike, so does all between them.
        const rest = digits - rough * divisor - roundingOfProduct(rough, divisor) + further / scale;
        const below = rough + (rest - MARGIN) / divisor;
        if (below === rough + (rest + MARGIN) / divisor) this.value = sign * below;
      }
    }
    return at;
  }
}

/** The number that four bytes spell, the lowest first, or -1 if they are not all digits. */
function fourDigits(word: number): number {
  const values = (word - 0x30303030) | 0;
  // A byte's top bit is set by a borrow if it is below '0', or by the sum if it is above '9'.
  if (((word + 0x46464646) | values) & 0x80808080) return -1;
  const pairs = (Math.imul(10, values) + (values >> 8)) & 0x00ff00ff;
  return 100 * (pairs & 0xff) + (pairs >> 16);
}
