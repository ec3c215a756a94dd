import { assert } from 'chai';
import { chooseGpu } from '../../src/compute/context.ts';
import { distanceMatrix, Engine } from '../../src/index.ts';
import { assertAllClose } from '../support/numbers.ts';

export async function assertSameAsCpu(context, diagrams, options = {}) {
  const found = await distanceMatrix(diagrams, { ...context, ...options });
  const expected = await distanceMatrix(diagrams, { ...context, ...options, backend: 'cpu', onProgress: undefined });
  assertAllClose(found.values, expected.values, 1e-12);
  return found.stats;
}

/** Runs `work` on an engine and a device of its own, which it may break. Returns its result and the warnings. */
export async function withOwnGpu(context, work) {
  const warnings = [];
  const own = { ...context, engine: new Engine(), threads: 1, onWarning: (message) => warnings.push(message) };
  try {
    return { result: await work(own, await chooseGpu(own, 0)), warnings };
  } finally {
    await own.engine.close();
  }
}

/** Makes a device compile its shaders with `right` replaced by `wrong`. */
export function breakShader(gpu, right, wrong) {
  const kernel = gpu.kernel.bind(gpu);
  gpu.kernel = (code, constants) => {
    assert.include(code, right);
    return kernel(code.replace(right, wrong), constants);
  };
}
