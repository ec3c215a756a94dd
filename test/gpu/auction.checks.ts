// What the auction shader itself returns, decoded here and checked against the definitions.
import { assert } from 'chai';
import { chooseGpu } from '../../src/compute/context.ts';
import { Auction } from '../../src/distance/auction/auction.ts';
import { GROUP_FIELDS, groupAt, MAX_FLAT_BARS, MAX_GPU_BARS, TOP_COST } from '../../src/distance/auction/result.ts';
import { poseProblem } from '../../src/distance/problem.ts';
import { distance } from '../../src/index.ts';
import { hungarian, norm, toDiagonal, total } from '../distance/oracles.ts';
import { SHAPES, shapedDiagrams } from '../distance/shapes.ts';
import { assertClose } from '../support/numbers.ts';

/** For each row diagram against `column`: the shader's matching, its bound as a distance, and its listed edges. */
async function rawAuction(context, rows, column, options) {
  const { order = 2, ground = 2 } = options;
  const auction = new Auction(await chooseGpu(context, 0), poseProblem(rows, [column], options).problem, true);
  let answers = null;
  while (!answers)
    answers = await auction.solve([{ row: 0, column: 0, rows: rows.length, columns: 1 }], async () => true);
  auction.close();
  const [{ groups, members, reaches, words }] = answers;
  const results = [];
  for (let index = 0; index < groups.length / GROUP_FIELDS; index++) {
    const { firstRow, lanes, widest, firstResult, resultWords, leaves, column: columnMember } = groupAt(groups, index);
    for (let lane = 0; lane < lanes; lane++) {
      const own = words.slice(firstResult + lane * resultWords, firstResult + (lane + 1) * resultWords);
      if (own[0] === 0) continue;
      const indices = new (leaves ? Uint16Array : Uint8Array)(own.buffer);
      const inWord = indices.length / own.length;
      const list = 1 + Math.ceil(widest / inWord);
      const bars = rows[members[firstRow + lane]];
      const mates = bars.map((_, i) => indices[inWord + i] - 1);
      const free = new Set(column.keys());
      const lengths = bars.map((bar, i) => {
        if (mates[i] < 0) return toDiagonal(bar, ground);
        assert.isTrue(
          free.delete(mates[i]),
          `column ${mates[i]} of ${column.length} is matched twice, or does not exist`,
        );
        return norm(column[mates[i]][0] - bar[0], column[mates[i]][1] - bar[1], ground);
      });
      const reach = Math.max(reaches[firstRow + lane], reaches[columnMember]);
      results[members[firstRow + lane]] = {
        cost: total([...lengths, ...[...free].map((j) => toDiagonal(column[j], ground))], order),
        bound: reach * (new Float32Array(own.buffer)[0] / TOP_COST) ** (1 / order),
        mates,
        edges: Array.from({ length: own[list + 1] ?? 0 }, (_, i) => [
          ...indices.slice((list + 2) * inWord + 2 * i).slice(0, 2),
        ]),
      };
    }
  }
  return { results, counts: auction.counts };
}

/** The matching is within `tolerance` of the optimum, and the bound is no further below it. */
function assertBrackets(result, optimum, tolerance, label) {
  assert.isDefined(result, `${label}: the shader gave up`);
  assertClose(result.cost, optimum, tolerance, `${label}, matching`);
  assertClose(result.bound, optimum, tolerance, `${label}, bound`);
  assert.isAtMost(result.bound, optimum * (1 + 2 ** -22), label);
}

const TIED_SHAPES = ['shifted clusters'];

export const checks = {
  async "the auction's own matching and bound are all but optimal, for every shape and both ways of scanning"(context) {
    for (const shape of SHAPES) {
      // Bars that float32 cannot tell apart overflow a list, so these are solved to a tolerance that needs none.
      const tolerance = TIED_SHAPES.includes(shape) ? 1e-3 : 0;
      for (const sizes of [
        [1, 1, 2, 5],
        [33, 30, 1, 3, 4, 64, MAX_FLAT_BARS],
        [MAX_FLAT_BARS + 1, 5, 16, 17, 140],
        [7, 200],
      ]) {
        const [column, ...rows] = shapedDiagrams(shape, sizes).map((bars) => bars.filter(([b, d]) => b < d));
        const { results } = await rawAuction(context, rows, column, { tolerance });
        for (const [i, row] of rows.entries()) {
          assertBrackets(
            results[i],
            hungarian(row, column, 2, 2),
            tolerance || 1e-4,
            `${shape}, ${row.length} and ${column.length} bars`,
          );
        }
      }
    }
  },

  async "the auction's own matching and bound are all but optimal for other orders and ground norms"(context) {
    const [column, ...rows] = shapedDiagrams('uniform', [35, 40, 12]);
    for (const [order, ground] of [
      [1, 1],
      [1, 2],
      [2, Infinity],
      [2.5, 2],
    ]) {
      const { results } = await rawAuction(context, rows, column, { order, ground });
      for (const [i, row] of rows.entries()) {
        assertBrackets(results[i], hungarian(row, column, order, ground), 1e-4, `order ${order}, ground ${ground}`);
      }
    }
  },

  async 'the list holds the edges that float32 cannot tell apart, and few others'(context) {
    // Matching straight and crossed differ by 2e-10 of a cost, either way. The third bars are far from both.
    for (const tilt of [1e-9, -1e-9]) {
      const row = [
        [0, 1.1],
        [0, 0.9],
        [5, 6],
      ];
      const column = [
        [0.1, 1 + tilt],
        [-0.1, 1 - tilt],
        [5, 6.2],
      ];
      const [{ mates, edges }] = (await rawAuction(context, [row], column, {})).results;
      const all = [...mates.entries(), ...edges].map(String).sort();
      assert.deepEqual(all, ['0,0', '0,1', '1,0', '1,1', '2,2']);
    }
  },

  async 'every lane of several workgroups gets its own pair'(context) {
    const [column, ...rows] = shapedDiagrams('near the diagonal', [
      20,
      ...Array.from({ length: 70 }, (_, i) => 1 + ((7 * i) % 31)),
    ]);
    const { results } = await rawAuction(context, rows, column, {});
    for (const [i, row] of rows.entries()) assertBrackets(results[i], hungarian(row, column, 2, 2), 1e-4, `row ${i}`);
  },

  async 'a tolerance is kept by the shader itself, and saves bids'(context) {
    const [column, ...rows] = shapedDiagrams('uniform', Array(10).fill(40));
    const exact = await rawAuction(context, rows, column, {});
    const { results, counts } = await rawAuction(context, rows, column, { tolerance: 0.01 });
    for (const [i, row] of rows.entries()) assertBrackets(results[i], hungarian(row, column, 2, 2), 0.01, `row ${i}`);
    assert.isBelow(counts.bids, 0.8 * exact.counts.bids);
  },

  async 'large pairs resume over many dispatches, up to the largest layer that the GPU takes'(context) {
    const [a, b, few, most] = shapedDiagrams('uniform', [500, 520, 130, MAX_GPU_BARS]);
    const { results, counts } = await rawAuction(context, [a], b, {});
    assertBrackets(results[0], distance(a, b), 1e-4, '500 bars');
    assert.isAbove(counts.dispatches, 16);
    assertBrackets((await rawAuction(context, [few], most, {})).results[0], distance(few, most), 1e-4, 'most columns');
    assertBrackets((await rawAuction(context, [most], few, {})).results[0], distance(few, most), 1e-4, 'most rows');
  },
};
