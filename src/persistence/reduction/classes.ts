// The reduction that every filtration shares, over Z/2. Each cell of one dimension is annotated with a sum of the
// homology classes alive (Dey, Fan and Wang). A boundary whose sum is not zero ends its youngest class, which from
// then on stands for the sum of the others. Sums are brought up to date when read, and kept so, as in the
// retrospective reduction of Bauer, Bin Masood, Giunti, Houry, Kerber and Rathod.
import type { Workspace } from '../../core/workspace.ts';

/** The node of the empty sum. */
export const ZERO = 0;

// A node's fields: where its terms lie in the pool; one more than their number, or 0 for a living class; and how many
// classes had ended when they were last all alive. PARITY is used while adding.
const START = 0;
const STATE = 1;
const CHECKED = 2;
const PARITY = 3;
const FIELDS = 4;

const ALIVE = 0;
const EMPTY = 1;

/** Nodes, numbered from 1. A node is a living class or a sum of other nodes. */
export class Classes {
  /** When each class began. Of two that began together, the one with the higher number is the younger. */
  births: Float64Array;
  readonly #workspace: Workspace;
  #nodes: Int32Array;
  #pool: Int32Array;
  #stack: Int32Array;
  #total: Int32Array;
  #count: number;
  #poolLength = 0;
  #ended = 0;

  /** Starts with a class for each of these births. */
  constructor(births: Float64Array, workspace: Workspace) {
    const count = births.length;
    this.births = workspace.floats(count + 64);
    this.births[ZERO] = -Infinity;
    this.births.set(births, 1);
    this.#workspace = workspace;
    this.#count = count + 1;
    this.#nodes = workspace.ints(FIELDS * (count + 64));
    this.#nodes[FIELDS * ZERO + STATE] = EMPTY;
    this.#pool = workspace.ints(2 * count + 256);
    this.#stack = workspace.ints(256);
    this.#total = workspace.ints(256);
  }

  /** One more than the highest node. */
  get count(): number {
    return this.#count;
  }

  isAlive(node: number): boolean {
    return this.#nodes[FIELDS * node + STATE] === ALIVE;
  }

  /** Starts a class. */
  create(birth: number): number {
    if (this.#count === this.births.length) {
      this.#nodes = this.#workspace.grown(this.#nodes, 0);
      this.births = this.#workspace.grown(this.births, 0);
    }
    this.births[this.#count] = birth;
    return this.#count++;
  }

  /** A node for the sum of `size` nodes that begin at `terms[start]`. */
  sum(terms: Int32Array, start: number, size: number): number {
    const length = this.#evaluate(terms, start, size);
    if (length <= 1) return length * this.#total[0];
    const node = this.create(0);
    this.#store(node, length);
    return node;
  }

  /** Declares a sum to be a boundary. Returns the class that this ends, or ZERO if it was one already. */
  bound(terms: Int32Array, start: number, size: number): number {
    const length = this.#evaluate(terms, start, size);
    const youngest = this.youngest(this.#total, 0, length);
    if (youngest !== ZERO) this.end(youngest, this.#total, 0, length);
    return youngest;
  }

  /** The youngest of some classes, or ZERO if there are none. */
  youngest(terms: Int32Array, start: number, size: number): number {
    const { births } = this;
    let youngest = ZERO;
    for (let i = start; i < start + size; i++) {
      const term = terms[i];
      const isYounger =
        +(births[term] > births[youngest]) | (+(births[term] === births[youngest]) & +(term > youngest));
      youngest ^= (youngest ^ term) * isYounger;
    }
    return youngest;
  }

  /** Ends a living class that occurs once in a boundary, making it the sum of the other terms. */
  end(node: number, terms: Int32Array, start: number, size: number): void {
    let length = 0;
    for (let i = start; i < start + size; i++) {
      this.#total[length] = terms[i];
      length += +(terms[i] !== node) & +(terms[i] !== ZERO);
    }
    this.#store(node, length);
    this.#ended++;
  }

  #evaluate(terms: Int32Array, start: number, size: number): number {
    const height = this.#pushStale(terms, start, size, 0);
    if (height > 0) this.#refresh(height);
    return this.#add(terms, start, size);
  }

  // Pushes the sums that may hold a class that has ended, and returns the new height of the stack.
  #pushStale(terms: Int32Array, start: number, size: number, height: number): number {
    if (height + size > this.#stack.length) this.#stack = this.#workspace.grown(this.#stack, height + size);
    const nodes = this.#nodes;
    let top = height;
    for (let i = start; i < start + size; i++) {
      const at = FIELDS * terms[i];
      this.#stack[top] = terms[i];
      top += +(nodes[at + STATE] > EMPTY) & +(nodes[at + CHECKED] !== this.#ended);
    }
    return top;
  }

  // Rewrites the sums on the stack in living classes, deepest terms first. A complement on the stack is a sum whose
  // terms are done. Chains can be far deeper than the call stack.
  #refresh(firstHeight: number): void {
    const nodes = this.#nodes;
    for (let height = firstHeight; height > 0; ) {
      const entry = this.#stack[--height];
      const node = entry ^ (entry >> 31);
      if (nodes[FIELDS * node + CHECKED] === this.#ended) continue;
      const start = nodes[FIELDS * node + START];
      const size = nodes[FIELDS * node + STATE] - 1;
      if (entry > 0) {
        this.#stack[height] = ~node;
        height = this.#pushStale(this.#pool, start, size, height + 1);
      } else {
        this.#store(node, this.#add(this.#pool, start, size));
      }
    }
  }

  // Adds nodes that are up to date into #total, and returns its length.
  #add(terms: Int32Array, start: number, size: number): number {
    const nodes = this.#nodes;
    let length = 0;
    for (let i = start; i < start + size; i++) {
      const term = terms[i];
      const state = nodes[FIELDS * term + STATE];
      if (length + state >= this.#total.length) this.#total = this.#workspace.grown(this.#total, length + state + 1);
      if (state === ALIVE) length = this.#toggle(term, length);
      for (let at = nodes[FIELDS * term + START], end = at + state - 1; at < end; at++) {
        length = this.#toggle(this.#pool[at], length);
      }
    }
    const total = this.#total;
    let kept = 0;
    for (let i = 0; i < length; i++) {
      const node = total[i];
      total[kept] = node;
      kept += nodes[FIELDS * node + PARITY] & 1;
      nodes[FIELDS * node + PARITY] = 0;
    }
    return kept;
  }

  // Parity is 0 for a class that is not yet in #total, then 3 while its count is odd and 2 while it is even.
  #toggle(node: number, length: number): number {
    const parity = this.#nodes[FIELDS * node + PARITY];
    this.#nodes[FIELDS * node + PARITY] = (parity | 2) ^ 1;
    this.#total[length] = node;
    return length + +(parity === 0);
  }

  // Makes a node the sum of the first `length` entries of #total.
  #store(node: number, length: number): void {
    const nodes = this.#nodes;
    if (length >= nodes[FIELDS * node + STATE]) {
      if (this.#poolLength + length > this.#pool.length) this.#compact(length);
      nodes[FIELDS * node + START] = this.#poolLength;
      this.#poolLength += length;
    }
    const start = nodes[FIELDS * node + START];
    for (let i = 0; i < length; i++) this.#pool[start + i] = this.#total[i];
    nodes[FIELDS * node + STATE] = length + 1;
    nodes[FIELDS * node + CHECKED] = this.#ended;
  }

  // Moves the sums to a new pool, leaving behind the space of those that were rewritten.
  #compact(extra: number): void {
    const nodes = this.#nodes;
    const old = this.#pool;
    let needed = extra;
    for (let node = 1; node < this.#count; node++) needed += nodes[FIELDS * node + STATE];
    this.#workspace.charge(4 * (2 * needed + this.#count - old.length));
    const pool = this.#workspace.ints(2 * needed + this.#count);
    let length = 0;
    for (let node = 1; node < this.#count; node++) {
      const start = nodes[FIELDS * node + START];
      nodes[FIELDS * node + START] = length;
      for (let i = 1; i < nodes[FIELDS * node + STATE]; i++) pool[length++] = old[start + i - 1];
    }
    this.#pool = pool;
    this.#poolLength = length;
  }
}
