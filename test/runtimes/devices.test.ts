// Choosing among GPUs in Node. Two copies of Chromium's SwiftShader stand in for two identical cards.
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, launch, reply, scratch, topokernel } from '../batch/support.ts';

const SWIFTSHADER = '/usr/lib/chromium/libvk_swiftshader.so';
const FILES = { 'd.json': [[[0, 4]], [[1, 5]]] };

function twoCards(path) {
  const drivers = ['first', 'second'].map((name) => {
    copyFileSync(SWIFTSHADER, path(`${name}.so`));
    const driver = { file_format_version: '1.0.0', ICD: { library_path: path(`${name}.so`), api_version: '1.1.0' } };
    writeFileSync(path(`${name}.json`), JSON.stringify(driver));
    return path(`${name}.json`);
  });
  return { VK_DRIVER_FILES: drivers.join(':') };
}

test.skipIf(!existsSync(SWIFTSHADER))('GPUs are listed, and a choice is followed or refused', async () => {
  const path = scratch(FILES);
  const env = twoCards(path);
  const { gpus } = await reply(topokernel(path, 'devices --json', env));
  expect(gpus.map(({ name }) => /swiftshader/i.test(name))).toEqual([true, true]);
  const choose = (gpu) => topokernel(path, `distances d.json --backend gpu --json --gpu ${gpu}`, env);
  expect(await reply(choose(0))).toMatchObject({ adapter: gpus[0].name, provedFromGpu: 1 });
  for (const [gpu, message] of [
    [1, 'gpu 1 has the name of an earlier one'],
    [2, 'gpu "2" fits none of this machine\'s: 0 is'],
    ['swift', 'gpu "swift" fits several'],
  ]) {
    expect(await choose(gpu).exit).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  }
});

test("Dawn's warnings stay out of a pipe, and our own messages still reach it", async () => {
  const path = scratch(FILES);
  const piped = async (words, env) => {
    const script = `"${process.execPath}" "${CLI}" ${words} 2>&1 >/dev/null | cat`;
    return (await launch('sh', ['-c', script], { cwd: path(), env: { ...process.env, ...env } }).exit).stdout;
  };
  expect(await piped('devices', { TOPOKERNEL_DEBUG: '1' })).toContain('Warning');
  expect(await piped('distances d.json --backend gpu --quiet')).toBe('');
  expect(await piped('distances d.json --gpu 99')).toMatch(/^(topokernel: .*\n)+$/);
});
