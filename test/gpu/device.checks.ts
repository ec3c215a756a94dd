import { assert } from 'chai';
import { chooseGpu } from '../../src/compute/context.ts';
import { outrunsThreads } from '../../src/compute/gpu-probe.ts';

const doubling = `
@group(0) @binding(0) var<storage, read_write> values: array<u32>;
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { values[id.x] *= 2u; }`;

export const checks = {
  async 'the probe runs on any adapter, and a device that fails does not pass it'(context) {
    const gpu = await chooseGpu(context, 0);
    const failures = [];
    const scope = (work) => gpu.scope(work).catch((error) => Promise.reject(failures.push(error) && error));
    await outrunsThreads({ scope, kernel: (...args) => gpu.kernel(...args) }, 1);
    assert.isEmpty(failures);
    assert.isFalse(await outrunsThreads({ scope, kernel: () => gpu.kernel('not WGSL') }, 1));
  },

  async 'a kernel runs and its buffer is read back'(context) {
    const gpu = await chooseGpu(context, 0);
    const values = await gpu.scope(async (scope) => {
      const buffer = scope.upload(Uint32Array.of(1, 2, 3));
      scope.dispatch(await gpu.kernel(doubling), [buffer], 3);
      return new Uint32Array(await scope.read(buffer, 12));
    });
    assert.deepEqual([...values], [2, 4, 6]);
  },

  async 'a validation error rejects instead of returning zeros'(context) {
    const gpu = await chooseGpu(context, 0);
    const outcome = await gpu
      .scope(async (scope) => {
        const buffer = scope.allocate(4);
        scope.dispatch(await gpu.kernel(doubling), [buffer, buffer], 1);
        return scope.read(buffer, 4);
      })
      .catch((error) => error);
    assert.strictEqual(outcome.name, 'GpuError');
  },
};
