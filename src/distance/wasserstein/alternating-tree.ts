import { pulse } from '../pulse.ts';
import { DIAGONAL, type Side } from './pairing.ts';

/**
 * The tree of alternating paths that a search grows from one unmatched bar, its root. "Rows" are the root's side,
 * whichever that is. A path ends at an unmatched column, or by sending its last row to the diagonal.
 */
export class AlternatingTree {
  /** By column: the row from which the search got there. */
  protected previous: Int32Array = new Int32Array(0);
  /** The rows reached, in order. */
  protected reached: Int32Array = new Int32Array(0);
  protected reachedCount = 0;
  /** The end of the best path so far: its last row, and its last column or DIAGONAL. */
  protected lastRow = 0;
  protected lastColumn = DIAGONAL;
  /** By row: the bar through which the search reached it, or -1. */
  #entryBars: Int32Array = new Int32Array(0);

  /** Makes room for sides of up to `sites` sites. */
  protected reserve(sites: number): void {
    if (sites > this.previous.length) this.allocate(Math.ceil(1.25 * sites));
  }

  protected allocate(capacity: number): void {
    this.previous = new Int32Array(capacity);
    this.reached = new Int32Array(capacity);
    this.#entryBars = new Int32Array(capacity).fill(-1);
  }

  protected plant(rows: Side, root: number): void {
    this.#entryBars[root] = rows.freeBar(root);
    this.reached[0] = root;
    this.reachedCount = 1;
  }

  /** Reaches the rows that are matched to a column, all of whose bars have mates. */
  protected reachMates(rows: Side, columns: Side, column: number): void {
    const { firstBar } = columns.layer;
    for (let bar = firstBar[column]; bar < firstBar[column + 1]; bar++) {
      const mate = columns.mates[bar];
      const row = rows.layer.siteOf[mate];
      if (this.#entryBars[row] >= 0) continue;
      this.#entryBars[row] = mate;
      this.reached[this.reachedCount++] = row;
    }
  }

  /** Swaps the matched and unmatched edges of the best path, and clears the tree. */
  protected flip(rows: Side, columns: Side): void {
    const { reached, lastRow, lastColumn } = this;
    const entryBars = this.#entryBars;
    const root = reached[0];
    let columnBar = DIAGONAL;
    if (lastColumn === DIAGONAL) {
      rows.unmatched[lastRow]++;
    } else {
      columnBar = columns.freeBar(lastColumn);
      columns.unmatched[lastColumn]--;
    }
    rows.unmatched[root]--;
    for (let row = lastRow; ; row = this.previous[columns.layer.siteOf[columnBar]]) {
      const bar = entryBars[row];
      const released = rows.mates[bar];
      rows.mates[bar] = columnBar;
      if (columnBar !== DIAGONAL) columns.mates[columnBar] = bar;
      if (row === root) break;
      columnBar = released;
    }
    for (let i = 0; i < this.reachedCount; i++) entryBars[reached[i]] = -1;
    pulse(this.reachedCount * columns.layer.sites);
  }
}
