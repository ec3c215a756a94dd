import { describe, expect, test } from 'vitest';
import { writeMatrix } from '../../src/batch/index.ts';
import { distanceMatrix } from '../../src/index.ts';
import { shapedDiagrams } from '../distance/shapes.ts';
import { breakShader, withOwnGpu } from '../gpu/support.ts';
import { hasGpu } from '../support/gpu.ts';
import { expectMatrix, finishedTileCount, scratch } from './support.ts';

const diagrams = shapedDiagrams('uniform', Array(32).fill(6));
const overstate = (gpu) => breakShader(gpu, 'max(rounded(progress.lower), 0.0)', '2.0 * rounded(progress.lower)');

/** Streams 10 tiles, and calls `sabotage` once three are on disk. */
function write(path, sabotage) {
  return withOwnGpu({ backend: 'gpu' }, (own, gpu) => {
    let blocks = 0;
    const onBlock = () => ++blocks === 3 && sabotage(gpu);
    return writeMatrix(path, diagrams, { ...own, tileSize: 8, onBlock });
  });
}

describe.skipIf(!hasGpu)('a streamed run', () => {
  test('gives up a failed GPU once, and credits it with its own tiles', async () => {
    const path = scratch()('m.npy');
    let attempts = 0;
    const { result, warnings } = await write(path, (gpu) => {
      gpu.device.createBindGroup = () => {
        attempts++;
        throw new Error('the device is lost');
      };
    });
    expect(warnings).toEqual(['the GPU failed (the device is lost); the job goes on, on the CPU']);
    expect(attempts).toBe(1);
    expect(Math.min(result.provedFromGpu, result.solvedOnCpu)).toBeGreaterThan(100);
    await expectMatrix(path, await distanceMatrix(diagrams, { backend: 'cpu' }), 1e-12);
  });

  test('has the CPU compute every tile again after a failed audit', async () => {
    const path = scratch()('m.npy');
    const { result, warnings } = await write(path, overstate);
    expect(warnings).toHaveLength(1);
    expect(result).toMatchObject({ backend: 'cpu', failedAudit: true, pairs: 496, solvedOnCpu: 496 });
    await expectMatrix(path, await distanceMatrix(diagrams, { backend: 'cpu' }));
  });

  test("that stops just after a failed audit keeps none of the GPU's tiles", async () => {
    const path = scratch()('m.npy');
    const controller = new AbortController();
    let [blocks, hasFailed] = [0, false];
    const run = withOwnGpu({ backend: 'gpu' }, (own, gpu) => {
      const onBlock = () => (hasFailed ? controller.abort() : ++blocks === 3 && overstate(gpu));
      const onWarning = () => (hasFailed = true);
      return writeMatrix(path, diagrams, { ...own, tileSize: 8, onBlock, onWarning, signal: controller.signal });
    });
    await expect(run).rejects.toMatchObject({ name: 'AbortError' });
    expect(finishedTileCount(path)).toBeLessThan(3);
    await writeMatrix(path, diagrams, { backend: 'cpu' });
    await expectMatrix(path, await distanceMatrix(diagrams, { backend: 'cpu' }));
  });
});
