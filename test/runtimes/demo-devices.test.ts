// The workbench when its graphics device is lost or its work there is cancelled.
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { diagramsOf, distanceMatrix, parseItems, parseMatrix } from '../../src/index.ts';
import { assertAllClose } from '../support/numbers.ts';
import { builtInCages, file } from './demo/data.ts';
import { openWorkbench, serveWorkbench } from './demo/workbench.ts';

const server = await serveWorkbench('build/demo-devices-test');
afterAll(() => server.close());

const text = builtInCages(30)
  .map((cage) => cage.text)
  .join('');

/** In the worker: once `trap` is set, the next work sent to a device calls it with a way to lose that device. */
function setTraps() {
  const spring = (lose) => {
    const { trap } = globalThis;
    globalThis.trap = undefined;
    trap?.(lose);
  };
  const before = (kind, method, hook) => {
    const original = kind?.prototype[method];
    if (!original) return;
    kind.prototype[method] = function (...args) {
      hook(this);
      return original.apply(this, args);
    };
  };
  before(globalThis.GPUDevice, 'createCommandEncoder', (device) => spring(() => device.destroy()));
  before(WebGL2RenderingContext, 'drawArrays', (gl) =>
    spring(() => gl.getExtension('WEBGL_lose_context').loseContext()),
  );
}

async function openOnCages(webgpu) {
  const bench = await openWorkbench(server.url, { webgpu, inWorker: `(${setTraps})()` });
  onTestFinished(async () => {
    await bench.close();
    expect(bench.faults).toEqual([]);
  });
  await bench.choose([file('cages.xyz', text)]);
  const worker = bench.page.workers().find((one) => /assets\/main-/.test(one.url()));
  return { ...bench, setTrap: (trap) => worker.evaluate(`void (globalThis.trap = ${trap})`) };
}

async function expectRightDistances(bench, options = {}) {
  const expected = await distanceMatrix(await diagramsOf(await parseItems('cages.xyz', text), options), {
    backend: 'cpu',
  });
  assertAllClose((await parseMatrix('d.csv', await bench.download('distances.csv'))).values, expected.values);
}

test('a WebGPU device that is lost during a run is not credited with it', async () => {
  const bench = await openOnCages(true);
  await bench.setTrap((lose) => lose());
  await bench.compare({ backend: 'gpu' });
  expect((await bench.speed())['Computed on']).toBe('the CPU');
  expect(await bench.text('#comparison .notes')).toContain('the GPU failed');
  expect(await bench.text('#machine')).toContain('The GPU has failed');
  await expectRightDistances(bench);
});

test('Cancel stops the GPU, which then works again; and one lost during the timing wins no race', async () => {
  const bench = await openOnCages(true);
  // The GPU's first results are held back until Cancel has been pressed, so that the run cannot end first.
  await bench.setTrap(() => {
    const { mapAsync } = GPUBuffer.prototype;
    const cancelled = new Promise((resolve) =>
      addEventListener('message', ({ data }) => data.method === 'cancel' && resolve()),
    );
    GPUBuffer.prototype.mapAsync = async function (...args) {
      await cancelled;
      return mapAsync.apply(this, args);
    };
    new BroadcastChannel('gpu').postMessage('at work');
  });
  await bench.page.evaluate(() => {
    globalThis.news = new BroadcastChannel('gpu');
    news.onmessage = () => document.getElementById('cancel').click();
  });
  await bench.compare({ backend: 'gpu' });
  expect(await bench.text('#status')).toMatch(/^Cancelled/);
  await bench.compare();
  expect((await bench.speed())['Computed on']).not.toContain('the CPU');
  await expectRightDistances(bench);

  await bench.setTrap((lose) => lose());
  await bench.finish(() => bench.page.click('#race'));
  expect(await bench.text('#race-result')).toBe("No comparison: the GPU's run was computed on the CPU.");
});

test('a lost WebGL2 context leaves its work to the CPU, then and later', async () => {
  const bench = await openOnCages(false);
  await bench.compare({ filtration: 'rips', backend: 'gpu' });
  expect(await bench.speed()).toHaveProperty('Entries from WebGL2');
  await bench.setTrap((lose) => lose());
  for (const note of [/WebGL2 context was lost/, /^$/]) {
    await bench.compare();
    expect(await bench.text('#comparison .notes')).toMatch(note);
    expect(await bench.speed()).not.toHaveProperty('Entries from WebGL2');
    await expectRightDistances(bench, { filtration: 'rips', backend: 'cpu' });
  }
});
