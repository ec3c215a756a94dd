/** Below this, a length may have lost digits to underflow when it was squared. */
export const LEAST_TRUSTED_COST = 1e-130;
const SAFE_UNIT = 1e50;
const LEAST_UNIT = 1e-308;
const LARGEST_WHOLE_ORDER = 1024;

/** A bar's distance to the diagonal in a ground norm, as a share of its persistence. */
export function diagonalShare(ground: number): number {
  return ground === 1 ? 1 : ground === 2 ? Math.SQRT1_2 : 0.5;
}

/** The cost of moving a point: (scale × length) ^ order. The scale keeps powers from overflowing or vanishing. */
export class Cost {
  readonly order: number;
  readonly ground: number;
  readonly scale: number;
  readonly #wholeOrder: number;

  constructor(order: number, ground: number, scale: number) {
    this.order = order;
    this.ground = ground;
    this.scale = scale;
    this.#wholeOrder = Number.isInteger(order) && order <= LARGEST_WHOLE_ORDER ? order : 0;
  }

  of(dx: number, dy: number): number {
    const x = Math.abs(dx * this.scale);
    const y = Math.abs(dy * this.scale);
    return this.#power(this.ground === 2 ? Math.sqrt(x * x + y * y) : this.ground === 1 ? x + y : Math.max(x, y));
  }

  toDiagonal(persistence: number): number {
    return this.#power(persistence * diagonalShare(this.ground) * this.scale);
  }

  /** A step's length in the ground norm, right at any magnitude. */
  length(dx: number, dy: number): number {
    if (this.ground === 1) return Math.abs(dx) + Math.abs(dy);
    return this.ground === 2 ? Math.hypot(dx, dy) : Math.max(Math.abs(dx), Math.abs(dy));
  }

  /** The distance that a total cost stands for. */
  toDistance(total: number): number {
    return (this.order === 2 ? Math.sqrt(total) : total ** (1 / this.order)) / this.scale;
  }

  #power(length: number): number {
    return this.#wholeOrder === 0 ? length ** this.order : wholePower(length, this.#wholeOrder);
  }
}

/** By repeated squaring, which is several times as fast as `**`. */
function wholePower(base: number, exponent: number): number {
  let result = exponent & 1 ? base : 1;
  for (let square = base, rest = exponent >> 1; rest > 0; rest >>= 1) {
    square *= square;
    if (rest & 1) result *= square;
  }
  return result;
}

// The usual costs are classes of their own because V8 hoists nothing out of a loop that has an untaken branch.
class SquaredEuclidean extends Cost {
  override of(dx: number, dy: number): number {
    return dx * dx + dy * dy;
  }

  override toDiagonal(persistence: number): number {
    return 0.5 * persistence * persistence;
  }
}

class EvenEuclidean extends Cost {
  readonly #half: number = this.order >> 1;

  override of(dx: number, dy: number): number {
    const x = dx * this.scale;
    const y = dy * this.scale;
    return wholePower(x * x + y * y, this.#half);
  }
}

class Chebyshev extends Cost {
  override of(dx: number, dy: number): number {
    return Math.max(Math.abs(dx), Math.abs(dy));
  }

  override toDiagonal(persistence: number): number {
    return 0.5 * persistence;
  }
}

export const SQUARED_EUCLIDEAN: Cost = new SquaredEuclidean(2, 2, 1);
const CHEBYSHEV = new Chebyshev(1, Infinity, 1);

/** The cost under which lengths near `typical` cost a moderate amount. */
export function costAt(order: number, ground: number, typical: number): Cost {
  if (order > 2 || typical > SAFE_UNIT || typical < 1 / SAFE_UNIT) {
    const isEven = ground === 2 && order % 2 === 0 && order <= LARGEST_WHOLE_ORDER;
    return new (isEven ? EvenEuclidean : Cost)(order, ground, 1 / Math.max(typical, LEAST_UNIT));
  }
  if (order === 2 && ground === 2) return SQUARED_EUCLIDEAN;
  return order === 1 && ground === Infinity ? CHEBYSHEV : new Cost(order, ground, 1);
}

/** The cost under which the longest bar of a pair goes to the diagonal for a moderate amount. */
export function costFor(order: number, ground: number, a: { longest: number }, b: { longest: number }): Cost {
  return costAt(order, ground, Math.max(a.longest, b.longest) * diagonalShare(ground));
}

/** (a^order + b^order)^(1 / order), without overflow. An infinite order gives the larger. */
export function combine(a: number, b: number, order: number): number {
  const larger = Math.max(a, b);
  const smaller = Math.min(a, b);
  if (smaller === 0 || larger === Infinity || order === Infinity) return larger;
  return order === 1 ? a + b : larger * (1 + (smaller / larger) ** order) ** (1 / order);
}
