// Whole jobs on the GPU backend: their results, and what happens when the shader or the device is at fault.
import { assert } from 'chai';
import { randomLcg } from 'd3-random';
import { MAX_GPU_BARS } from '../../src/distance/auction/result.ts';
import { distanceMatrix } from '../../src/index.ts';
import cases from '../cases/distances.json';
import { shapedDiagrams } from '../distance/shapes.ts';
import { assertAllClose, reviveInfinities } from '../support/numbers.ts';
import { assertSameAsCpu, breakShader, withOwnGpu } from './support.ts';

/** Each bar has a twin too near for float32, as symmetric molecules give. */
function withNearTwins(sizes) {
  const random = randomLcg(5);
  const twin = ([birth, death]) => [birth + 1e-9 * random(), death + 1e-9 * random()];
  return shapedDiagrams('uniform', sizes).map((bars) => [...bars, ...bars.slice(0, 4).map(twin)]);
}

/** Runs a job of many batches, and calls `sabotage` once the first results are in. */
function sabotagedMidway(context, sabotage) {
  return withOwnGpu(context, (own, gpu) => {
    let isSabotaged = false;
    const onProgress = () => {
      if (!isSabotaged) sabotage(gpu);
      isSabotaged = true;
    };
    // Batches of a fixed size, whatever the adapter's speed.
    Object.defineProperty(gpu, 'mostBytes', { value: 2 ** 20 });
    return assertSameAsCpu({ ...own, onProgress }, shapedDiagrams('near the diagonal', Array(330).fill(3)));
  });
}

async function assertSurvives(context, sabotage) {
  const { result, warnings } = await sabotagedMidway(context, sabotage);
  assert.lengthOf(warnings, 1);
  assert.match(warnings[0], /the GPU failed .* on the CPU/);
  assert.isAbove(result.provedFromGpu, 100);
  assert.isAbove(result.solvedOnCpu, 1000);
}

function assertCaught({ result, warnings }, fault) {
  assert.lengthOf(warnings, 1);
  assert.include(warnings[0], `the GPU failed a check (${fault}`);
  assert.deepInclude(result, { backend: 'cpu', adapter: null, failedAudit: true, solvedOnCpu: result.pairs });
}

function withBrokenShader(context, right, wrong, options = {}, sizes = Array(20).fill(12)) {
  return withOwnGpu(context, (own, gpu) => {
    breakShader(gpu, right, wrong);
    return assertSameAsCpu(own, withNearTwins(sizes), options);
  });
}

const UNLISTED = ['if near.z { listEdge', 'if false { listEdge'];

export const checks = {
  async "nearly all pairs are proved from the auction's own matching"(context) {
    for (const shape of ['uniform', 'near the diagonal', 'shifted clusters']) {
      const sizes = Array.from({ length: 16 }, (_, i) => 10 + 2 * i);
      const { pairs, provedFromGpu, solvedOnCpu } = await assertSameAsCpu(context, shapedDiagrams(shape, sizes));
      assert.isAtLeast(provedFromGpu, 0.8 * pairs, shape);
      assert.strictEqual(solvedOnCpu, 0, shape);
    }
  },

  async 'differences too small for float32 are repaired on the listed edges'(context) {
    for (const sizes of [Array(20).fill(12), Array(5).fill(150)]) {
      const { pairs, repaired, solvedOnCpu } = await assertSameAsCpu(context, withNearTwins(sizes));
      assert.isAbove(repaired, 0.3 * pairs);
      assert.strictEqual(solvedOnCpu, 0);
    }
  },

  async 'pairs with too many ties to list, and layers past the limit, go to the CPU'(context) {
    const stats = await assertSameAsCpu(
      context,
      [60, 70, 80].map((size) => Array(size).fill([0, 1 + size / 1000])),
    );
    assert.isAbove(stats.solvedOnCpu, 0);
    assert.strictEqual(
      (await assertSameAsCpu(context, shapedDiagrams('uniform', [130, MAX_GPU_BARS + 1]))).solvedOnCpu,
      1,
    );
  },

  async 'a tile that the GPU mostly leaves is finished in chunks, among diagrams of very different sizes'(context) {
    const sizes = [...Array(5).fill(MAX_GPU_BARS + 1), 1, 2, 3, 20, 60, 129, 400];
    const { provedFromGpu, repaired } = await assertSameAsCpu(context, shapedDiagrams('near the diagonal', sizes));
    assert.strictEqual(provedFromGpu + repaired, 21);
  },

  async 'a tolerance is kept, with or without room for lists'(context) {
    const diagrams = shapedDiagrams('uniform', Array(10).fill(40));
    const exact = await distanceMatrix(diagrams, { ...context, backend: 'cpu' });
    for (const tolerance of [0.01, 1e-7]) {
      const { values, stats } = await distanceMatrix(diagrams, { ...context, tolerance });
      assert.isTrue(
        values.every(
          (value, i) => value >= exact.values[i] * (1 - 1e-11) && value <= exact.values[i] * (1 + tolerance),
        ),
      );
      assert.strictEqual(stats.solvedOnCpu, 0);
    }
  },

  async 'the awkward cases have their known answers'(context) {
    for (const { name, a, b, order, ground, expected } of reviveInfinities(cases)) {
      const { values, stats } = await distanceMatrix([a, b], { ...context, order, ground });
      assertAllClose(values, [0, expected, expected, 0], 1e-9, name);
      assert.isUndefined(stats.failedAudit, name);
    }
  },

  async 'diagrams of very different scales and places share a job, and no audit fails'(context) {
    const moves = [
      [1, 0],
      [1, 0],
      [1e-3, 0],
      [1e-3, 0.5],
      [1e3, 0],
      [1, 1e4],
      [1, 1e4],
      [1, 1e9],
      [1e-12, 0],
      [1e30, 0],
    ];
    const diagrams = shapedDiagrams('uniform', Array(10).fill(15)).map((bars, i) =>
      bars.map((bar) => bar.map((value) => value * moves[i][0] + moves[i][1])),
    );
    const stats = await assertSameAsCpu(context, diagrams);
    assert.isUndefined(stats.failedAudit);
    assert.isAbove(stats.provedFromGpu, 15);
  },

  async 'cross matrices, several dimensions, essential bars and empty layers work together'(context) {
    const layers = shapedDiagrams('uniform', [8, 0, 12, 5, 0, 0, 20, 9, 3, 30]);
    const diagrams = [0, 1, 2, 3, 4].map((i) => ({
      name: `item ${i}`,
      bars: [[[i, Infinity], [1, 1], ...layers[2 * i]], layers[2 * i + 1]].map((bars, dimension) => ({
        dimension,
        points: Float64Array.from(bars.flat()),
      })),
    }));
    const [first, second] = [diagrams.slice(0, 2), diagrams.slice(2)];
    // The third diagram has nothing to auction.
    const expected = { pairs: 6, provedFromGpu: 4, solvedOnCpu: 2 };
    assert.deepInclude(await assertSameAsCpu(context, first, { against: second }), expected);
    assert.deepInclude(await assertSameAsCpu(context, second, { against: first }), expected);
  },

  async 'the first 64 pairs are audited, and then one in 256'(context) {
    const diagrams = shapedDiagrams('near the diagonal', Array(64).fill(3));
    const { auction } = await assertSameAsCpu(context, diagrams, {
      against: shapedDiagrams('near the diagonal', Array(64).fill(4), 2),
    });
    assert.strictEqual(auction.audited, 64 + 4096 / 256);
  },

  async 'the audit catches a shader that leaves edges off its list'(context) {
    assertCaught(await withBrokenShader(context, ...UNLISTED), 'it left an edge off a list');
  },

  async 'the audit catches it too in large diagrams, where both skip far bars'(context) {
    assertCaught(await withBrokenShader(context, ...UNLISTED, {}, [140, 150, 160]), 'it left an edge off a list');
  },

  async 'the audit catches a shader that overstates its bound, though not past its own matching'(context) {
    const wrong = 'mix(rounded(progress.lower), rounded(progress.upper), 0.5)';
    const { result, warnings } = await withOwnGpu(context, async (own, gpu) => {
      breakShader(gpu, 'max(rounded(progress.lower), 0.0)', wrong);
      const diagrams = shapedDiagrams('uniform', Array(12).fill(30));
      const { values, stats } = await distanceMatrix(diagrams, { ...own, tolerance: 0.001 });
      assertAllClose(values, (await distanceMatrix(diagrams, { ...own, tolerance: 0.001, backend: 'cpu' })).values, 0);
      return stats;
    });
    assertCaught({ result, warnings }, 'it overstated a lower bound');
  },

  async 'a shader that returns no matches, or one bar twice, is caught on every pair'(context) {
    const right = '(hostIndex(COLUMNS, mate) + 1u)';
    assertCaught(await withBrokenShader(context, right, '(0u * hostIndex(COLUMNS, mate))'), '');
    assertCaught(await withBrokenShader(context, right, '(hostIndex(COLUMNS, mate) | 1u)'), 'it matched a bar twice');
  },

  async 'a failed audit has the tiles that were already finished computed again'(context) {
    const overstated = ['max(rounded(progress.lower), 0.0)', '2.0 * rounded(progress.lower)'];
    assertCaught(
      await sabotagedMidway(context, (gpu) => breakShader(gpu, ...overstated)),
      'it overstated a lower bound',
    );
  },

  'a lost device loses no work'(context) {
    return assertSurvives(context, ({ device }) => device.destroy());
  },

  'a failed allocation loses no work'(context) {
    return assertSurvives(context, ({ device }) => {
      const createBindGroup = device.createBindGroup.bind(device);
      device.createBindGroup = (descriptor) => {
        device.createBuffer({ size: 2 * device.limits.maxBufferSize, usage: 0x80 });
        return createBindGroup(descriptor);
      };
    });
  },

  async 'a GPU that has failed is not opened again, and later statistics name the CPU'(context) {
    const diagrams = shapedDiagrams('uniform', Array(5).fill(8));
    const { result, warnings } = await withOwnGpu(context, async (own, gpu) => {
      breakShader(gpu, 'fn main(', 'fn main((');
      return [await assertSameAsCpu(own, diagrams), await assertSameAsCpu(own, diagrams)];
    });
    assert.lengthOf(warnings, 1);
    for (const stats of result) assert.deepInclude(stats, { backend: 'cpu', adapter: null, solvedOnCpu: 10 });
  },
};
