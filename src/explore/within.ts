// Sums of squared distances within a group, for many labellings at once, by the method of the Four Russians: a 4 × 4
// block of the matrix has 256 possible sums, which are tabled once and then looked up for each labelling.
import type { Context } from '../compute/context.ts';
import { runTask } from '../compute/job.ts';
import type { Task } from '../compute/task.ts';
import type { Matrix } from '../core/matrix.ts';

/** Bit k of `nibbles[b * count + p]` says whether item 4b + k is in the group under labelling p. */
export interface Labellings {
  readonly count: number;
  readonly nibbles: Uint8Array;
}

/** `BAND` rows of the squared distances from row `first`, up to the diagonal and padded with zeros. */
interface Band {
  readonly first: number;
  readonly squares: Float64Array;
}

/** Four blocks, which are looked up together. */
const BAND = 16;
const SECONDS_A_LOOKUP = 1e-9;

export function emptyLabellings(count: number, items: number): Labellings {
  return { count, nibbles: new Uint8Array((count * BAND * Math.ceil(items / BAND)) / 4) };
}

/** For each labelling, the sum of the squared distances over the pairs within its group. */
export async function sumWithin(
  context: Context,
  { rows, values }: Matrix,
  labellings: Labellings,
): Promise<Float64Array> {
  const sums = new Float64Array(labellings.count);
  function* bands(): Generator<Band> {
    for (let first = 0; first < rows; first += BAND) {
      const width = first + BAND;
      const squares = new Float64Array(BAND * width);
      for (let i = first; i < Math.min(rows, width); i++) {
        for (let j = 0; j < i; j++) squares[(i - first) * width + j] = values[i * rows + j] * values[i * rows + j];
      }
      yield { first, squares };
    }
  }
  const longestChunkSeconds = SECONDS_A_LOOKUP * (sums.length + 256) * rows;
  const total = Math.ceil(rows / BAND);
  let done = 0;
  await runTask(context, withinTask, {
    setup: labellings,
    cost: { seconds: (longestChunkSeconds * total) / 2, longestChunkSeconds },
    chunks: bands(),
    onResult(part) {
      for (let p = 0; p < sums.length; p++) sums[p] += part[p];
      // Later bands are wider.
      context.onProgress({
        stage: 'permutations',
        done: Math.floor(sums.length * (++done / total) ** 2),
        total: sums.length,
      });
    },
  });
  return sums;
}

export const withinTask: Task<Labellings, Band, Float64Array> = {
  name: 'within-group-sums',
  prepare: (labellings) => (band) => sumBand(labellings, band),
};

const tables = new Float64Array(4 * 256);

function sumBand({ count, nibbles }: Labellings, { first, squares }: Band): Float64Array {
  const sums = new Float64Array(count);
  const width = first + BAND;
  for (let row = 0; row < BAND; row += 4) {
    const own = ((first + row) >> 2) * count;
    for (let column = 0; column < width; column += BAND) {
      for (let block = 0; block < 4; block++) tabulate(squares, row * width + column + 4 * block, width, 256 * block);
      const start = (column >> 2) * count;
      for (let p = 0, at = start; p < count; p++, at++) {
        const rows = nibbles[own + p] << 4;
        sums[p] +=
          tables[rows | nibbles[at]] +
          tables[256 | rows | nibbles[at + count]] +
          (tables[512 | rows | nibbles[at + 2 * count]] + tables[768 | rows | nibbles[at + 3 * count]]);
      }
    }
  }
  return sums;
}

/** Entry 16r + c of the table at `table` is the block's sum over the rows in the bits of r and the columns in those of c. */
function tabulate(squares: Float64Array, corner: number, width: number, table: number): void {
  for (let row = 0; row < 4; row++) {
    const alone = table + (16 << row);
    for (let column = 0; column < 4; column++) {
      const square = squares[corner + row * width + column];
      for (let fewer = 0; fewer < 1 << column; fewer++)
        tables[alone + (1 << column) + fewer] = tables[alone + fewer] + square;
    }
    for (let fewer = 16; fewer < 16 << row; fewer++)
      tables[alone + fewer] = tables[table + fewer] + tables[alone + (fewer & 15)];
  }
}
