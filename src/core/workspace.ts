import { inBlocks, SHORT_BLOCK } from './blocks.ts';
import { InputError } from './errors.ts';
import type { Tick } from './tick.ts';

/** Why a sample is refused for its size. */
export function tooLarge(name: string, bytes: number, limit: number, remedy: string): InputError {
  const gigabytes = (value: number): string => `${Number((value / 1e9).toPrecision(2))} GB`;
  return new InputError(
    `${name}: persistence needs ${gigabytes(bytes)} or more, and the memory limit is ${gigabytes(limit)}; ${remedy}, or raise the limit`,
  );
}

/** What one sample may use. */
export interface Allowance {
  readonly name: string;
  /** Bytes that its arrays of known size take. */
  readonly reserved: number;
  readonly limit: number;
  /** How to make the job smaller. */
  readonly remedy: string;
}

const UNLIMITED: Allowance = { name: '', reserved: 0, limit: Infinity, remedy: '' };
const SLAB_BYTES = 1 << 19;
/** Entries of a long loop between two reports of progress. */
export const PROGRESS_STEP = 2048;

/**
 * Memory and progress for one sample at a time. Small arrays are cut from one slab, which the next sample reuses,
 * because allocating them would cost a molecule as much as its persistence.
 */
export class Workspace {
  readonly #slab = new ArrayBuffer(SLAB_BYTES);
  readonly #bytes = new Uint8Array(this.#slab);
  #used = 0;
  #scratch: Int32Array[] = [];
  #allowance: Allowance = UNLIMITED;
  #charged = 0;
  #tick: Tick = () => {};
  #stageStart = 0;
  #stageEnd = 0;

  /** Starts a sample. Arrays handed out before are no longer valid. */
  begin(allowance: Allowance = UNLIMITED, tick: Tick = () => {}): void {
    this.#bytes.fill(0, 0, this.#used);
    this.#used = 0;
    this.#scratch = [];
    this.#allowance = allowance;
    this.#charged = allowance.reserved;
    this.#tick = tick;
    this.#stageEnd = 0;
  }

  /** An array of zeros. */
  ints(length: number): Int32Array {
    const offset = this.#cut(4 * length);
    return offset < 0 ? this.#allocate(Int32Array, length) : new Int32Array(this.#slab, offset, length);
  }

  /** An array of zeros. */
  floats(length: number): Float64Array {
    const offset = this.#cut(8 * length);
    return offset < 0 ? this.#allocate(Float64Array, length) : new Float64Array(this.#slab, offset, length);
  }

  /** An array of zeros. */
  bytes(length: number): Uint8Array {
    const offset = this.#cut(length);
    return offset < 0 ? this.#allocate(Uint8Array, length) : new Uint8Array(this.#slab, offset, length);
  }

  /** The numbers from 0 up to `length`. */
  indices(length: number): Int32Array {
    const array = this.ints(length);
    countUp(array);
    return array;
  }

  /** Three arrays of at least this length, with any contents. The next call gives the same ones if they will do. */
  scratch(length: number): readonly Int32Array[] {
    if (this.#scratch.length === 0 || this.#scratch[0].length < length) {
      this.#scratch = [this.ints(length), this.ints(length), this.ints(length)];
    }
    return this.#scratch;
  }

  /** A copy with room for at least `length` entries, counted against the memory limit. */
  grown<Values extends Int32Array | Float64Array>(array: Values, length: number): Values {
    const capacity = Math.max(length, 2 * array.length);
    this.charge((capacity - array.length) * array.BYTES_PER_ELEMENT);
    const copy = array instanceof Int32Array ? this.ints(capacity) : this.floats(capacity);
    copy.set(array);
    return copy as Values;
  }

  /** Counts memory that is about to be taken, or refuses the sample. */
  charge(bytes: number): void {
    this.require(bytes);
    this.#charged += bytes;
  }

  /** Refuses the sample unless this much more memory is left. */
  require(bytes: number): void {
    const { name, limit, remedy } = this.#allowance;
    if (this.#charged + bytes > limit) throw tooLarge(name, this.#charged + bytes, limit, remedy);
  }

  /** Starts a stage that takes this share of the work that remains. */
  stage(share: number): void {
    this.#stageStart = this.#stageEnd;
    this.#stageEnd += share * (1 - this.#stageEnd);
  }

  /** Reports how much of the stage is done. */
  progress(fraction: number): void {
    this.#tick(this.#stageStart + fraction * (this.#stageEnd - this.#stageStart));
  }

  /** Runs a stage's loop with `inBlocks`, and reports its progress. */
  inSteps<Owner>(
    owner: Owner,
    loop: (this: Owner, start: number, end: number) => void,
    count: number,
    block: number = SHORT_BLOCK,
  ): void {
    for (let start = 0; start < count; start += PROGRESS_STEP) {
      if (start > 0) this.progress(start / count);
      inBlocks(owner, loop, start, Math.min(start + PROGRESS_STEP, count), block);
    }
  }

  // Under a high limit, an array can be too long for 32-bit indices, or for the runtime.
  #allocate<Values>(Type: new (length: number) => Values, length: number): Values {
    const { name, remedy } = this.#allowance;
    try {
      if (length < 2 ** 31) return new Type(length);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
    throw new InputError(
      `${name}: persistence needs an array of ${length} numbers, which cannot be had here; ${remedy}`,
    );
  }

  #cut(bytes: number): number {
    const offset = this.#used;
    if (offset + bytes > SLAB_BYTES) return -1;
    this.#used += (bytes + 7) & ~7;
    return offset;
  }
}

function countUp(array: Int32Array): void {
  for (let i = 0; i < array.length; i++) array[i] = i;
}
