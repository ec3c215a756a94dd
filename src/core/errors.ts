/** A fault in the user's data, options or machine. Its message is one sentence that names the cause. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** Returns `value` if it is one of `choices`, for options that arrive from JavaScript unchecked. */
export function checkChoice<T>(option: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  throw new InputError(`${option} must be one of ${choices.join(', ')}, not ${String(value)}`);
}

/** Returns `value` if it is a whole number of at least `least`. */
export function checkWhole(option: string, value: number, least: number): number {
  if (Number.isSafeInteger(value) && value >= least) return value;
  throw new InputError(`${option} must be a whole number of at least ${least}, not ${String(value)}`);
}

/** Returns `value` if it is a finite number of at least `least`. */
export function checkAtLeast(option: string, value: number, least: number): number {
  if (Number.isFinite(value) && value >= least) return value;
  throw new InputError(`${option} must be a finite number of at least ${least}, not ${String(value)}`);
}

/** Returns `value` if it is finite and above zero. */
export function checkPositive(option: string, value: number): number {
  if (Number.isFinite(value) && value > 0) return value;
  throw new InputError(`${option} must be a finite number above 0, not ${String(value)}`);
}
