import { checkLimit, MAX_ARRAY_ENTRIES } from '../limits.ts';

const LONGEST_SEGMENT = 1 << 20;

/** Numbers that are gathered outside the JavaScript heap, in segments, so that each is copied only once. */
export class NumberList {
  readonly #fileName: string;
  #full: Float64Array[] = [];
  #inFull = 0;
  #last: Float64Array;
  #inLast = 0;

  /** If it gets just the `expected` count, it is never copied. */
  constructor(fileName: string, expected = 8) {
    this.#last = new Float64Array(Math.min(expected, MAX_ARRAY_ENTRIES));
    this.#fileName = fileName;
  }

  get length(): number {
    return this.#inFull + this.#inLast;
  }

  push(value: number): void {
    if (this.#inLast === this.#last.length) this.#extend();
    this.#last[this.#inLast++] = value;
  }

  pushAll(source: Float64Array, start: number, end: number): void {
    for (let from = start; from < end; ) {
      if (this.#inLast === this.#last.length) this.#extend();
      const last = this.#last;
      let to = this.#inLast;
      for (const stop = Math.min(last.length, to + end - from); to < stop; ) last[to++] = source[from++];
      this.#inLast = to;
    }
  }

  /** The values so far, in a buffer of just their size. It is the same array until the next `push`. */
  view(): Float64Array {
    if (this.#full.length === 0 && this.#inLast === this.#last.length) return this.#last;
    const whole = new Float64Array(this.length);
    let start = 0;
    for (const segment of [...this.#full, this.#last.subarray(0, this.#inLast)]) {
      whole.set(segment, start);
      start += segment.length;
    }
    this.#full = [];
    this.#inFull = 0;
    this.#last = whole;
    this.#inLast = whole.length;
    return whole;
  }

  #extend(): void {
    const { length } = this;
    checkLimit(this.#fileName, length + 1, MAX_ARRAY_ENTRIES, 'entries');
    this.#full.push(this.#last);
    this.#inFull = length;
    this.#last = new Float64Array(Math.min(8 * length + 8, LONGEST_SEGMENT, MAX_ARRAY_ENTRIES - length));
    this.#inLast = 0;
  }
}
