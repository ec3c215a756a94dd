// The threshold of the bottleneck search. It rises only as far as the distance is known to be, which takes a search in vain
// for each step. When those have cost too much, it leaps ahead, and then comes back by bisection.
import { LINKS, MATCHED, NO_LINK, unmatch } from './wasserstein/matching.ts';
import { between, NODES, type Pairing } from './wasserstein/pairing.ts';

/** The rows that may be reached in vain, for each node. */
const PATIENCE = 16;

export class Threshold {
  value = 0;
  /** The distance lies between these. */
  #low = 0;
  #high = Infinity;
  #patience = 0;
  #leap = 0;

  reset(nodes: number): void {
    this.value = this.#low = this.#leap = 0;
    this.#high = Infinity;
    this.#patience = PATIENCE * nodes;
  }

  /** A search has reached this many more rows in vain, and shown that no matching is complete below `length`. */
  raise(length: number, rows: number): void {
    this.#patience -= rows;
    if (length <= this.value) return;
    if (this.#patience < 0) this.#leap = Math.max(2 * this.#leap, length - this.value);
    this.#low = length;
    this.value = Math.min(length + this.#leap, this.#halfway());
  }

  /** Comes down from a complete matching, and unmatches the edges that are now too long. False if the matching is optimal. */
  lower({ rows, columns, cost }: Pairing): boolean {
    if (this.value <= this.#low) return false;
    const { partners, amounts, next } = LINKS;
    const edges: { link: number; length: number }[] = [];
    this.#high = 0;
    for (let node = 0; node < columns.end; node++) {
      if (MATCHED.unmatched[node] > 0) this.#high = Math.max(this.#high, NODES.diagonals[node]);
      for (let link = MATCHED.firstLinks[node]; node < rows.end && link !== NO_LINK; link = next[link]) {
        const length = between(cost, node, partners[link]);
        if (length > this.#low) edges.push({ link, length });
        this.#high = Math.max(this.#high, length);
      }
    }
    if (this.#high <= this.#low) return false;
    this.value = this.#halfway();
    for (const { link, length } of edges) if (length > this.value) unmatch(link, amounts[link]);
    return true;
  }

  /** Below the high end unless the two have met, so that bisection ends. */
  #halfway(): number {
    const middle = this.#low / 2 + this.#high / 2;
    return middle < this.#high || middle === Infinity ? Math.max(middle, this.#low) : this.#low;
  }
}
