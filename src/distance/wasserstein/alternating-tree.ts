import { FIRST_LENGTH, grow } from './growth.ts';
import { LINKS, MATCHED, match, NO_LINK, unmatch } from './matching.ts';
import { DIAGONAL } from './pairing.ts';

export const TREE = {
  /** By column: the row from which the search got there. */
  previous: new Int32Array(FIRST_LENGTH),
  /** By row: its link to the column from which the search got there. NO_LINK until it is reached, and 0 for the root. */
  entries: new Int32Array(FIRST_LENGTH),
  /** The rows reached, in order. */
  reached: new Int32Array(FIRST_LENGTH),
};

/**
 * The tree of alternating paths that a search grows from a node with unmatched bars, its root. "Rows" are the root's side,
 * whichever that is. A path ends at a column with unmatched bars, or by sending bars of its last row to the diagonal.
 */
export class AlternatingTree {
  protected reachedCount = 0;
  /** The end of the best path so far: its last row, and its last column or DIAGONAL. */
  protected lastRow = 0;
  protected lastColumn = DIAGONAL;

  /** Gets ready for a pairing with this many nodes. */
  protected prepare(nodes: number): void {
    if (nodes > TREE.reached.length) grow(TREE, nodes);
    const { entries } = TREE;
    for (let node = 0; node < nodes; node++) entries[node] = NO_LINK;
  }

  protected plant(root: number): void {
    TREE.entries[root] = 0;
    TREE.reached[0] = root;
    this.reachedCount = 1;
  }

  /** Reaches the rows that are matched to a column. */
  protected reachMates(column: number): void {
    const { entries, reached } = TREE;
    const { partners, next } = LINKS;
    for (let link = MATCHED.firstLinks[column]; link !== NO_LINK; link = next[link]) {
      const row = partners[link];
      if (entries[row] !== NO_LINK) continue;
      entries[row] = link ^ 1;
      reached[this.reachedCount++] = row;
    }
  }

  /** Moves as many bars along the best path as it has room for, up to `most`. Clears the tree, and returns how many. */
  protected flip(most: number): number {
    const { previous, entries, reached } = TREE;
    const { partners, amounts } = LINKS;
    const { lastRow, lastColumn } = this;
    const root = reached[0];
    let amount = lastColumn === DIAGONAL ? most : Math.min(most, MATCHED.unmatched[lastColumn]);
    for (let row = lastRow; row !== root && amount > 1; row = previous[partners[entries[row]]]) {
      amount = Math.min(amount, amounts[entries[row]]);
    }
    for (let row = lastRow, column = lastColumn; ; row = previous[column]) {
      const released = partners[entries[row]];
      if (row !== root) unmatch(entries[row], amount);
      if (column !== DIAGONAL) match(row, column, amount);
      if (row === root) break;
      column = released;
    }
    for (let i = 0; i < this.reachedCount; i++) entries[reached[i]] = NO_LINK;
    return amount;
  }
}
