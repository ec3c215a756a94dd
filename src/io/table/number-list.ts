import { checkLimit, MAX_ARRAY_ENTRIES } from '../limits.ts';

/** A Float64Array that grows, outside the JavaScript heap. */
export class NumberList {
  length = 0;
  readonly #fileName: string;
  #values = new Float64Array(8);

  constructor(fileName: string) {
    this.#fileName = fileName;
  }

  push(value: number): void {
    if (this.length === this.#values.length) {
      checkLimit(this.#fileName, this.length + 1, MAX_ARRAY_ENTRIES, 'entries');
      const larger = new Float64Array(Math.min(2 * this.length, MAX_ARRAY_ENTRIES));
      larger.set(this.#values);
      this.#values = larger;
    }
    this.#values[this.length++] = value;
  }

  /** The values so far, not copied. */
  view(): Float64Array {
    return this.#values.subarray(0, this.length);
  }
}
