// Inner products of sparse features. A node that many columns have is a row of a dense matrix product. Any other has a
// list of the columns that have it, so a pair of items costs only the rare nodes that both have.
import { type Matrix, zeroMatrix } from '../../core/matrix.ts';
import { addCombinations, BLOCK, rowWeights } from '../../numeric/products.ts';
import type { Features } from './lattice.ts';

/** A dense product takes this share of the time of one from a list. */
const DENSE_COST = 0.15;

/** The columns' features, by node. It depends on the columns alone, so a row's products do not depend on the other rows. */
interface NodeIndex {
  /** Each node's row in `common`, or -1. */
  readonly rowOf: Int32Array;
  readonly common: Matrix;
  /** Node n's list is `columns` and `values` from `starts[n]` up to `ends[n]`, in order of column. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly columns: Int32Array;
  readonly values: Float64Array;
}

/**
 * Adds `factor` times the inner products of rows with columns to `sum`. If they are the same list, only the lower
 * triangle is sure to be right.
 */
export function addProducts(
  sum: Matrix,
  factor: number,
  features: Features,
  rows: Int32Array,
  columns: Int32Array,
): void {
  const index = emptyIndex(features, columns);
  const isSquare = rows === columns;
  const panel = zeroMatrix(BLOCK, index.common.rows);
  const used = placesWithFeatures(features, rows);
  // In a square, a column joins the index only when its own row comes.
  if (!isSquare) for (let j = 0; j < columns.length; j++) addColumn(index, features, columns[j], j);
  for (let first = 0; first < used.length; first += BLOCK) {
    const block = used.subarray(first, first + BLOCK);
    panel.values.fill(0);
    for (let r = 0; r < block.length; r++) {
      const i = block[r];
      if (isSquare) addColumn(index, features, rows[i], i);
      addRare(sum.values, i * sum.columns, factor, features, rows[i], index, panel.values, r * panel.columns);
    }
    const span = { first: 0, end: panel.columns, from: 0, to: isSquare ? block[block.length - 1] + 1 : columns.length };
    addCombinations(sum, block, rowWeights(panel, 0, factor), index.common, span);
  }
}

/** The places in `items` of those that have any features. */
export function placesWithFeatures({ starts }: Features, items: Int32Array): Int32Array {
  const places = new Int32Array(items.length);
  let count = 0;
  for (let i = 0; i < items.length; i++) if (starts[items[i] + 1] > starts[items[i]]) places[count++] = i;
  return places.subarray(0, count);
}

function emptyIndex(features: Features, items: Int32Array): NodeIndex {
  const size = features.keys.length;
  const [counts, order] = [new Int32Array(size), new Int32Array(size)];
  const found = countNodes(features, items, counts, order);
  // Densely, a node costs used rows × columns. From its list, it costs about count².
  const least = Math.sqrt(DENSE_COST * placesWithFeatures(features, items).length * items.length);
  const rowOf = new Int32Array(size).fill(-1);
  const starts = new Int32Array(size);
  let [common, listed] = [0, 0];
  for (let k = 0; k < found; k++) {
    const node = order[k];
    if (counts[node] >= least) rowOf[node] = common++;
    else {
      starts[node] = listed;
      listed += counts[node];
    }
  }
  const lists = { starts, ends: starts.slice(), columns: new Int32Array(listed), values: new Float64Array(listed) };
  return { rowOf, common: zeroMatrix(common, items.length), ...lists };
}

/** Lists the items' nodes in `order` as they first appear, and returns how many there are. */
function countNodes({ starts, nodes }: Features, items: Int32Array, counts: Int32Array, order: Int32Array): number {
  let found = 0;
  for (let i = 0; i < items.length; i++) {
    for (let k = starts[items[i]], end = starts[items[i] + 1]; k < end; k++) {
      if (counts[nodes[k]]++ === 0) order[found++] = nodes[k];
    }
  }
  return found;
}

function addColumn(index: NodeIndex, { starts, nodes, values }: Features, item: number, column: number): void {
  const { rowOf, common, ends } = index;
  for (let k = starts[item]; k < starts[item + 1]; k++) {
    const node = nodes[k];
    if (rowOf[node] >= 0) common.values[rowOf[node] * common.columns + column] = values[k];
    else {
      index.columns[ends[node]] = column;
      index.values[ends[node]++] = values[k];
    }
  }
}

/** Adds an item's products over its rare nodes to a row of `total`, and writes its common nodes in a row of `panel`. */
function addRare(
  total: Float64Array,
  row: number,
  factor: number,
  features: Features,
  item: number,
  index: NodeIndex,
  panel: Float64Array,
  panelRow: number,
): void {
  const { rowOf, starts, ends, columns, values } = index;
  for (let k = features.starts[item]; k < features.starts[item + 1]; k++) {
    const node = features.nodes[k];
    if (rowOf[node] >= 0) panel[panelRow + rowOf[node]] = features.values[k];
    const weight = factor * features.values[k];
    for (let at = starts[node], end = ends[node]; at < end; at++) total[(row + columns[at]) | 0] += weight * values[at];
  }
}
