// Arithmetic modulo a prime, large enough that a polynomial in the shifts all but never vanishes by accident.

export const PRIME = 1_073_741_789;
/** Stands for a step along the first cell vector. Its 1024th power stands for the second, and so on. */
const GENERIC = 618_033_989;

export function multiply(a: number, b: number): number {
  // The quotient is right to within 1, so the remainder's low 32 bits settle it.
  const rest = (Math.imul(a, b) - Math.imul(Math.floor((a * b) / PRIME), PRIME)) | 0;
  return rest < 0 ? rest + PRIME : rest >= PRIME ? rest - PRIME : rest;
}

export function power(base: number, exponent: number): number {
  let result = 1;
  for (let rest = exponent, square = base; rest > 0; rest >>= 1, square = multiply(square, square)) {
    if (rest & 1) result = multiply(result, square);
  }
  return result;
}

/** By Fermat's little theorem. */
export function inverse(value: number): number {
  return value === 1 || value === PRIME - 1 ? value : power(value, PRIME - 2);
}

const factors = new Map<number, number>();

/** The factor of a face that lies this shift away. */
export function factorOf(shift: number): number {
  if (shift === 0) return 1;
  const factor = factors.get(shift) ?? power(GENERIC, shift < 0 ? shift + PRIME - 1 : shift);
  factors.set(shift, factor);
  return factor;
}
