import type { Workspace } from '../../core/workspace.ts';

/** What `get` returns for a key that was never set. */
export const MISSING = -1;

/**
 * A hash table from tuples of vertices to whole numbers. Simplices are keyed by their vertices themselves, so there
 * is no simplex index that could outgrow 2^53.
 */
export class TupleTable {
  readonly #width: number;
  readonly #workspace: Workspace;
  /** Each slot holds its value plus one, or 0 if it is free, and then its key. */
  #slots: Int32Array;
  #bits: number;
  #size = 0;

  constructor(width: number, expectedSize: number, workspace: Workspace) {
    this.#width = width;
    this.#workspace = workspace;
    this.#bits = 32 - Math.clz32(Math.ceil(1.5 * expectedSize) + 4);
    this.#slots = workspace.ints((width + 1) * (1 << this.#bits));
  }

  get(key: Int32Array): number {
    return this.#slots[this.#find(key, 0)] - 1;
  }

  /** Sets a key that is not yet in the table. */
  add(key: Int32Array, value: number): void {
    if (4 * ++this.#size > 3 * (1 << this.#bits)) this.#grow();
    this.#write(key, 0, value + 1);
  }

  #find(keys: Int32Array, start: number): number {
    const width = this.#width;
    const slots = this.#slots;
    let hash = 0;
    for (let i = 0; i < width; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ keys[start + i], 0x9e3779b1 | 0);
    for (let at = (hash >>> (32 - this.#bits)) * (width + 1); ; ) {
      if (slots[at] === 0) return at;
      let same = 0;
      while (same < width && slots[at + 1 + same] === keys[start + same]) same++;
      if (same === width) return at;
      at += width + 1;
      if (at === slots.length) at = 0;
    }
  }

  #write(keys: Int32Array, start: number, stored: number): void {
    const at = this.#find(keys, start);
    this.#slots[at] = stored;
    for (let i = 0; i < this.#width; i++) this.#slots[at + 1 + i] = keys[start + i];
  }

  #grow(): void {
    const old = this.#slots;
    this.#workspace.charge(old.byteLength);
    this.#slots = this.#workspace.ints(2 * old.length);
    this.#bits++;
    for (let at = 0; at < old.length; at += this.#width + 1) if (old[at] !== 0) this.#write(old, at + 1, old[at]);
  }
}
