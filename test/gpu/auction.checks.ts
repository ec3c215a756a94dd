import { assert } from 'chai';
import { chooseGpu } from '../../src/compute/context.ts';
import { Auction } from '../../src/distance/auction/auction.ts';
import { MAX_GPU_BARS } from '../../src/distance/auction/plan.ts';
import { compareLayers, Layer } from '../../src/distance/layer/layer.ts';
import { poseProblem } from '../../src/distance/problem.ts';
import { distance, distanceMatrix, Engine } from '../../src/index.ts';
import cases from '../cases/distances.json';
import { hungarian, norm, toDiagonal, total } from '../distance/oracles.ts';
import { SHAPES, shapedDiagrams } from '../distance/shapes.ts';
import { assertAllClose, assertClose, reviveInfinities } from '../support/numbers.ts';

/** The cost of the matching that the shader itself returns, with no proof or repair, and the work that it took. */
async function rawAuction(context, a, b, options) {
  const gpu = await chooseGpu(context, 0);
  const { problem } = poseProblem([a], [b], options);
  const { words, counts } = await gpu.scope(async (scope) => {
    const auction = new Auction(gpu, scope, problem, true);
    const [results] = await auction.run([{ row: 0, column: 0, rows: 1, columns: 1 }]);
    return { words: results.words, counts: auction.counts };
  });
  const [rows, columns] = [a, b]
    .map((bars) => new Layer(Float64Array.from(bars.flat())))
    .sort(compareLayers)
    .map(({ siteOf, births, deaths }) => Array.from(siteOf, (site) => [births[site], deaths[site]]));
  const free = new Set(rows.keys());
  const lengths = columns.map((bar, j) => {
    const i = (words[1 + j] % 2 ** rows.length.toString(2).length) - 1;
    if (i < 0) return toDiagonal(bar, options.ground);
    assert.isTrue(free.delete(i), `row ${i} is matched twice, or does not exist`);
    return norm(rows[i][0] - bar[0], rows[i][1] - bar[1], options.ground);
  });
  const unmatched = [...free].map((i) => toDiagonal(rows[i], options.ground));
  return { cost: total([...lengths, ...unmatched], options.order), counts };
}

async function assertSameAsCpu(context, diagrams, options = {}) {
  const found = await distanceMatrix(diagrams, { ...context, ...options });
  const expected = await distanceMatrix(diagrams, { ...context, ...options, backend: 'cpu' });
  assertAllClose(found.values, expected.values);
  return found.stats;
}

/** Runs a job of many batches on a device of its own, which `sabotage` breaks once the first results are in. */
async function assertSurvives(context, sabotage) {
  const own = { ...context, engine: new Engine() };
  const { device } = await chooseGpu(own, 0);
  const warnings = [];
  let sabotaged = false;
  const stats = await assertSameAsCpu(own, shapedDiagrams('near the diagonal', Array(330).fill(2)), {
    threads: 1,
    onWarning: (message) => warnings.push(message),
    onProgress() {
      if (!sabotaged) sabotage(device);
      sabotaged = true;
    },
  }).finally(() => own.engine.close());
  assert.lengthOf(warnings, 1);
  assert.match(warnings[0], /the GPU failed .* on the CPU/);
  assert.isAbove(stats.provedFromGpu, 1000);
  assert.isAbove(stats.solvedOnCpu, 1000);
}

export const checks = {
  async "the auction's own matching is all but optimal, for every shape and workgroup size"(context) {
    for (const shape of SHAPES) {
      for (const sizes of [
        [1, 1],
        [30, 33],
        [100, 70],
        [5, 300],
      ]) {
        const [a, b] = shapedDiagrams(shape, sizes);
        const { cost } = await rawAuction(context, a, b, { order: 2, ground: 2 });
        assertClose(cost, hungarian(a, b, 2, 2), 1e-5, `${shape} ${sizes}`);
      }
    }
  },

  async "the auction's own matching is all but optimal for other orders and ground norms"(context) {
    const [a, b] = shapedDiagrams('uniform', [40, 35]);
    for (const [order, ground] of [
      [1, 1],
      [1, 2],
      [2, Infinity],
      [2.5, 2],
    ]) {
      const { cost } = await rawAuction(context, a, b, { order, ground });
      assertClose(cost, hungarian(a, b, order, ground), 1e-5, `order ${order}, ground ${ground}`);
    }
  },

  async 'a pair too large for workgroup memory resumes over many dispatches'(context) {
    const [a, b] = shapedDiagrams('uniform', [500, 520]);
    const { cost, counts } = await rawAuction(context, a, b, { order: 2, ground: 2 });
    assertClose(cost, distance(a, b), 1e-5);
    assert.isAbove(counts.steps, 2 * 65_535);
  },

  async 'the largest layer that the GPU takes is solved, and a larger one goes to the CPU'(context) {
    const [few, most, tooMany] = shapedDiagrams('uniform', [130, MAX_GPU_BARS, MAX_GPU_BARS + 1]);
    const { cost } = await rawAuction(context, few, most, { order: 2, ground: 2, tolerance: 1e-4 });
    assertClose(cost, distance(few, most), 1e-4);
    assert.strictEqual((await assertSameAsCpu(context, [few, tooMany])).solvedOnCpu, 1);
  },

  async "nearly all pairs are proved from the auction's own matching"(context) {
    for (const shape of ['uniform', 'near the diagonal', 'repeated points']) {
      const sizes = Array.from({ length: 16 }, (_, i) => 10 + 2 * i);
      const { pairs, provedFromGpu, solvedOnCpu } = await assertSameAsCpu(context, shapedDiagrams(shape, sizes));
      assert.isAtLeast(provedFromGpu, 0.9 * pairs, shape);
      assert.strictEqual(solvedOnCpu, 0, shape);
    }
  },

  async 'a tolerance is kept, needs no repair and saves rounds'(context) {
    const diagrams = shapedDiagrams('uniform', Array(10).fill(40));
    const exact = await distanceMatrix(diagrams, context);
    const { values, stats } = await distanceMatrix(diagrams, { ...context, tolerance: 0.01 });
    assert.isTrue(values.every((value, i) => value >= exact.values[i] * (1 - 1e-9) && value <= exact.values[i] * 1.01));
    assert.strictEqual(stats.provedFromGpu, stats.pairs);
    assert.isBelow(stats.auction.rounds, exact.stats.auction.rounds);
  },

  async 'the awkward cases have their known answers'(context) {
    for (const { name, a, b, order, ground, expected } of reviveInfinities(cases)) {
      const { values } = await distanceMatrix([a, b], { ...context, order, ground });
      assertAllClose(values, [0, expected, expected, 0], 1e-9, name);
    }
  },

  async 'cross matrices, several dimensions, essential bars and empty layers work together'(context) {
    const layers = shapedDiagrams('uniform', [8, 0, 12, 5, 0, 0, 20, 9, 3, 30]);
    const diagrams = [0, 1, 2, 3, 4].map((i) => ({
      name: `item ${i}`,
      bars: [[...layers[2 * i], [i, Infinity]], layers[2 * i + 1]].map((bars, dimension) => ({
        dimension,
        points: Float64Array.from(bars.flat()),
      })),
    }));
    const stats = await assertSameAsCpu(context, diagrams.slice(0, 2), { against: diagrams.slice(2) });
    // The third diagram has nothing to auction.
    assert.deepInclude(stats, { pairs: 6, provedFromGpu: 4, solvedOnCpu: 2 });
  },

  'a lost device loses no work'(context) {
    return assertSurvives(context, (device) => device.destroy());
  },

  'a failed allocation loses no work'(context) {
    return assertSurvives(context, (device) => {
      const createBuffer = device.createBuffer.bind(device);
      device.createBuffer = (descriptor) => createBuffer({ ...descriptor, size: 2 * device.limits.maxBufferSize });
    });
  },
};
