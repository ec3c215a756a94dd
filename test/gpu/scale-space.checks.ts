import { assert } from 'chai';
import { gramMatrix, SCALE_SPACE_GPU_ERROR } from '../../src/index.ts';
import { randomDiagrams, scaleSpaceByDefinition } from '../kernel/support.ts';
import { assertAllClose } from '../support/numbers.ts';
import { breakShader, withOwnGpu } from './support.ts';

/** Checks the error bound, and returns how many pairs the device did not answer for. */
async function checkBound(context, diagrams, bandwidth, against) {
  const gram = await gramMatrix(diagrams, { ...context, kernel: 'scale-space', bandwidth, against });
  assert.strictEqual(gram.stats.backend, 'gpu');
  assertAllClose(gram.values, scaleSpaceByDefinition(diagrams, against ?? diagrams, bandwidth), SCALE_SPACE_GPU_ERROR);
  return gram.stats.completedOnCpu;
}

async function checkGpuAlone(context, diagrams, bandwidth, against) {
  assert.strictEqual(await checkBound(context, diagrams, bandwidth, against), 0, 'pairs completed on the CPU');
}

export const checks = {
  async 'scale-space sums stay in float64 unless the GPU or a tolerance is asked for'(context) {
    const options = { kernel: 'scale-space', bandwidth: 0.01 };
    const diagrams = randomDiagrams(Array(60).fill(100));
    const { result } = await withOwnGpu(context, (own, gpu) => {
      gpu.kernel = () => assert.fail('the GPU was used');
      Object.assign(own.engine.slot(), { outran: Infinity, describe: async () => ({ software: false }) });
      return gramMatrix(diagrams, { ...own, ...options, backend: 'auto', onWarning: assert.fail });
    });
    assertAllClose(result.values, (await gramMatrix(diagrams, { ...options, backend: 'cpu' })).values, 0);
  },

  async 'the audit catches a scale-space shader that skips one point'(context) {
    const diagrams = randomDiagrams(Array(12).fill(30));
    const { result, warnings } = await withOwnGpu(context, (own, gpu) => {
      breakShader(gpu, 'for (var i = 0u; i < rowCount', 'for (var i = 1u; i < rowCount');
      return gramMatrix(diagrams, { ...own, kernel: 'scale-space', bandwidth: 0.01 });
    });
    assert.match(warnings.join(), /^the GPU failed a check \(a kernel value was off\)[^,]*, on the CPU$/);
    assert.deepInclude(result.stats, { backend: 'cpu', adapter: null, failedAudit: true });
    assertAllClose(result.values, scaleSpaceByDefinition(diagrams, diagrams, 0.01));
  },

  async 'scale-space sums keep their bound at wide and narrow bandwidths'(context) {
    for (const bandwidth of [1e-3, 0.1, 1e6])
      await checkGpuAlone(context, randomDiagrams([20, 33, 64, 65, 9]), bandwidth);
  },

  async 'scale-space sums cover diagrams of many segments, and more columns than a workgroup'(context) {
    await checkGpuAlone(context, randomDiagrams([128, 129, 700]), 0.01);
    await checkGpuAlone(context, randomDiagrams([300, 5]), 0.01, randomDiagrams(Array(70).fill(6), 2));
  },

  async 'scale-space sums do not cancel for short bars'(context) {
    const diagrams = randomDiagrams([30, 30, 30], 3, (birth, length) => [birth, birth + 1e-9 * length]);
    await checkGpuAlone(context, diagrams, 0.01);
  },

  async 'scale-space sums hold at tiny and huge scales, and far from the origin'(context) {
    for (const scale of [1e-60, 1e60]) {
      const diagrams = randomDiagrams([30, 30], 4, (birth, length) => [birth * scale, (birth + length) * scale]);
      await checkGpuAlone(context, diagrams, 0.01 * scale * scale);
    }
    const apart = randomDiagrams([60, 60], 5, (b, p) => [1e9 + b + (p < 0.5 ? 1e5 : 0), 1e9 + 2e5 + b + p]);
    await checkGpuAlone(context, apart, 0.002);
  },

  async 'scale-space sums keep their bound up to where float32 ends, and the CPU takes the rest'(context) {
    // With 8σ = 1, the exponents run from 0 to 121.
    const row = Array.from({ length: 111 }, (_, i) => [[i / 10, 50]]);
    assert.strictEqual(await checkBound(context, [row[0]], 1 / 8, row), 43);
    assert.strictEqual(await checkBound(context, [[], [[0, 1]], [[0, 1e15]], [[0, 1.5]]], 1 / 8), 7);
  },

  async 'scale-space sums treat dimensions and essential bars as the CPU does'(context) {
    const diagrams = randomDiagrams([8, 9, 10]).map((pairs, i) => ({
      name: `${i}`,
      bars: [
        { dimension: 0, points: Float64Array.of(i / 3, Infinity, 0, 1 + i, -Infinity, i / 2) },
        { dimension: 1, points: Float64Array.from(pairs.flat()) },
      ],
    }));
    const options = { ...context, kernel: 'scale-space', bandwidth: 0.05 };
    const gram = await gramMatrix(diagrams, options);
    assert.strictEqual(gram.stats.completedOnCpu, 0);
    assertAllClose(gram.values, (await gramMatrix(diagrams, { ...options, backend: 'cpu' })).values, 1e-5);
    assert.strictEqual(gram.values[1], gram.values[3]);
  },
};
