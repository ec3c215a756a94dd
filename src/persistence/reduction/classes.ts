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

  /** Starts with a node for each of these births: a class, or the empty sum where `isZero` has a 1. */
  constructor(births: Float64Array, workspace: Workspace, isZero?: Uint8Array) {
    const count = births.length;
    this.births = workspace.floats(count + 64);
    this.births[ZERO] = -Infinity;
    this.births.set(births, 1);
    this.#workspace = workspace;
    this.#count = count + 1;
    this.#nodes = workspace.ints(FIELDS * (count + 64));
    this.#nodes[FIELDS * ZERO + STATE] = EMPTY;
    this.#pool = workspace.ints(8 * count + 1024);
    this.#stack = workspace.ints(1024);
    this.#total = workspace.ints(1024);
    if (isZero) emptyWhere(isZero, this.#nodes);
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
    if (length === 0) return ZERO;
    const { births } = this;
    const total = this.#total;
    let at = 0;
    for (let i = 1; i < length; i++) {
      const birth = births[total[i]];
      const latest = births[total[at]];
      at ^= (at ^ i) & (0 - (+(birth > latest) | (+(birth >= latest) & +(total[i] > total[at]))));
    }
    const youngest = total[at];
    total[at] = total[length - 1];
    this.#store(youngest, length - 1);
    this.#ended++;
    return youngest;
  }

  /** Ends a class as the sum of two older ones, out of turn. It is for use before any other sum is made. */
  endAsSum(node: number, first: number, second: number): void {
    const start = this.#poolLength;
    const middle = start + +(first !== ZERO);
    this.#pool[start] = first;
    this.#pool[middle] = second;
    this.#poolLength = middle + +(second !== ZERO);
    this.#nodes[FIELDS * node + START] = start;
    this.#nodes[FIELDS * node + STATE] = 1 + this.#poolLength - start;
    this.#ended++;
  }

  // Adds some nodes into #total, in living classes, and returns its length. First it rewrites the sums that may hold a
  // class that has ended, deepest terms first, since chains can be far deeper than the call stack. The stack holds
  // sums, with ZERO for the given one, and the complements of those whose terms are done.
  // It is one function, so that V8 compiles it once, and not again within each caller.
  #evaluate(given: Int32Array, givenStart: number, givenSize: number): number {
    const nodes = this.#nodes;
    const ended = this.#ended;
    let stack = this.#stack;
    let total = this.#total;
    for (let entry = ZERO, height = 0; ; entry = stack[--height]) {
      const node = entry ^ (entry >> 31);
      const isGiven = node === ZERO;
      if (nodes[FIELDS * node + CHECKED] === ended && !isGiven) continue;
      const terms = isGiven ? given : this.#pool;
      const start = isGiven ? givenStart : nodes[FIELDS * node + START];
      const end = start + (isGiven ? givenSize : nodes[FIELDS * node + STATE] - 1);
      if (entry >= 0) {
        if (height + end - start >= stack.length)
          this.#stack = stack = this.#workspace.grown(stack, height + end - start + 1);
        let top = height + 1;
        for (let i = start; i < end; i++) {
          const at = FIELDS * terms[i];
          stack[top] = terms[i];
          top += +(nodes[at + STATE] > EMPTY) & +(nodes[at + CHECKED] !== ended);
        }
        if (top > height + 1) {
          stack[height] = ~node;
          height = top;
          continue;
        }
      }
      let count = 0;
      for (let i = start; i < end; i++) {
        const state = nodes[FIELDS * terms[i] + STATE];
        if (count + state >= total.length) this.#total = total = this.#workspace.grown(total, count + state + 1);
        // A living class is its own one term.
        const parts = state === ALIVE ? terms : this.#pool;
        const first = state === ALIVE ? i : nodes[FIELDS * terms[i] + START];
        for (let at = first, last = first + Math.abs(state - 1); at < last; at++) {
          // Parity is 0 for a class that is not yet in the total, then 3 while its count is odd and 2 while it is even.
          const parity = nodes[FIELDS * parts[at] + PARITY];
          total[count] = parts[at];
          nodes[FIELDS * total[count] + PARITY] = (parity | 2) ^ 1;
          count += +(parity === 0);
        }
      }
      let length = 0;
      for (let i = 0; i < count; i++) {
        const at = FIELDS * total[i] + PARITY;
        total[length] = total[i];
        length += nodes[at] & 1;
        nodes[at] = 0;
      }
      if (isGiven) return length;
      this.#store(node, length);
    }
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

function emptyWhere(isZero: Uint8Array, nodes: Int32Array): void {
  for (let i = 0; i < isZero.length; i++) nodes[FIELDS * (i + 1) + STATE] = EMPTY * isZero[i];
}
